// Reflection, and changing classes while the program runs.
//
// A function with `copy` in its name returns memory for the caller to `free`. A copied list ends
// with a null entry, is itself null when empty, and has its length stored in `*count` if `count`
// is not null. Given nil, a function does nothing and returns zero, unless its line says otherwise.
#ifndef _OBJC_RUNTIME_H
#define _OBJC_RUNTIME_H

#include <objc/objc.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

// MARK: Types

/// A method of a class.
typedef struct objc_method *Method;

/// An instance variable of a class.
typedef struct objc_ivar *Ivar;

/// A category.
typedef struct objc_category *Category;

/// A declared property of a class or a protocol.
typedef struct objc_property *objc_property_t;

/// A protocol.
#ifdef __OBJC__
@class Protocol;
#else
typedef struct objc_object Protocol;
#endif

/// A method's name and type encoding.
struct objc_method_description {
    SEL name;
    char *types;
};

/// One attribute of a property, such as `T` (its type) or `N` (nonatomic, with an empty value).
typedef struct {
    const char *name;
    const char *value;
} objc_property_attribute_t;

// MARK: Objects

/// A new zeroed instance with room for `extraBytes` more, or nil if there is no memory.
OBJC_EXPORT id class_createInstance(Class cls, size_t extraBytes) OBJC_RETURNS_RETAINED;

/// Like `class_createInstance`, in a `malloc_zone_t`. A null zone means the heap.
OBJC_EXPORT id class_createInstanceFromZone(Class cls, size_t extraBytes,
                                            void *zone) OBJC_RETURNS_RETAINED;

/// Makes an instance in zeroed, aligned memory of at least `class_getInstanceSize` bytes.
OBJC_EXPORT id objc_constructInstance(Class cls, void *bytes) OBJC_ARC_UNAVAILABLE;

/// Destroys an object's ivars, associations and weak references, and returns its memory unfreed.
OBJC_EXPORT void *objc_destructInstance(id object) OBJC_ARC_UNAVAILABLE;

/// A new object with the same bytes, `extraBytes` included. ARC's ivars are copied as ARC would.
OBJC_EXPORT id object_copy(id object, size_t extraBytes) OBJC_ARC_UNAVAILABLE;

/// Destroys and frees an object without sending `-dealloc`. Returns nil.
OBJC_EXPORT id object_dispose(id object) OBJC_ARC_UNAVAILABLE;

/// The object's real class, whatever `-class` says. For a class, its metaclass.
OBJC_EXPORT Class object_getClass(id object);

/// Changes the object's class, and returns the one before.
OBJC_EXPORT Class object_setClass(id object, Class cls);

/// Whether the object is a class or a metaclass.
OBJC_EXPORT BOOL object_isClass(id object);

/// Reads an object ivar, weak or not.
OBJC_EXPORT id object_getIvar(id object, Ivar ivar);

/// Writes an object ivar as its ownership asks. One of unknown ownership is only assigned.
OBJC_EXPORT void object_setIvar(id object, Ivar ivar, id value);

/// Like `object_setIvar`, but an ivar of unknown ownership is taken as strong.
OBJC_EXPORT void object_setIvarWithStrongDefault(id object, Ivar ivar, id value);

/// `object_getIvar` by name, into `*value`. Returns the ivar.
OBJC_EXPORT Ivar object_getInstanceVariable(id object, const char *name,
                                            void **value) OBJC_ARC_UNAVAILABLE;

/// `object_setIvar` by name. Returns the ivar.
OBJC_EXPORT Ivar object_setInstanceVariable(id object, const char *name,
                                            void *value) OBJC_ARC_UNAVAILABLE;

/// `object_setIvarWithStrongDefault` by name. Returns the ivar.
OBJC_EXPORT Ivar object_setInstanceVariableWithStrongDefault(id object, const char *name,
                                                             void *value) OBJC_ARC_UNAVAILABLE;

// MARK: Finding classes

/// The registered class of this name, or Nil.
OBJC_EXPORT Class objc_getClass(const char *name);

/// The same as `objc_getClass`.
OBJC_EXPORT Class objc_lookUpClass(const char *name);

/// Like `objc_getClass`, but stops the program if there is no such class.
OBJC_EXPORT Class objc_getRequiredClass(const char *name);

/// The metaclass of the class of this name, or Nil.
OBJC_EXPORT Class objc_getMetaClass(const char *name);

/// Stores at most `capacity` registered classes, and returns how many there are in all.
OBJC_EXPORT int objc_getClassList(Class *buffer, int capacity);

/// Every registered class.
OBJC_EXPORT Class *objc_copyClassList(unsigned int *count);

/// The `image` that asks `objc_enumerateClasses` for the classes made at run time.
#define OBJC_DYNAMIC_CLASSES ((const void *)-1)

#ifdef __BLOCKS__
/// Calls the block with each class that passes the filters that are not null, until it sets
/// `*stop`. A null `image` means the compiled classes. A class is not a subclass of itself.
OBJC_EXPORT void objc_enumerateClasses(const void *image, const char *namePrefix,
                                       Protocol *conformingTo, Class subclassing,
                                       void (^block)(Class cls, BOOL *stop) OBJC_NOESCAPE);
#endif

/// Looks for a class that the runtime does not know. Stores it and returns YES, or asks the hook
/// before.
typedef BOOL (*objc_hook_getClass)(const char *name, Class *found);
#define OBJC_GETCLASSHOOK_DEFINED 1

/// Installs a hook for failed look-ups, first storing the one before, which is never null.
OBJC_EXPORT void objc_setHook_getClass(objc_hook_getClass hook, objc_hook_getClass *previous);

// MARK: Classes

/// The class's name, or "nil".
OBJC_EXPORT const char *class_getName(Class cls);

/// Whether the class is a metaclass.
OBJC_EXPORT BOOL class_isMetaClass(Class cls);

/// The superclass, or Nil for a root class.
OBJC_EXPORT Class class_getSuperclass(Class cls);

/// Changes the superclass, and returns the one before. Ivars do not move.
OBJC_EXPORT Class class_setSuperclass(Class cls, Class superclass);

/// The number that `class_setVersion` stored. It starts as 0, or 7 for a metaclass.
OBJC_EXPORT int class_getVersion(Class cls);

/// Stores a number with the class.
OBJC_EXPORT void class_setVersion(Class cls, int version);

/// The size of the ivars, inherited ones included, rounded up to 8.
OBJC_EXPORT size_t class_getInstanceSize(Class cls);

/// Starts a class and its metaclass, each with `extraBytes` after it. Nil if the name is taken.
OBJC_EXPORT Class objc_allocateClassPair(Class superclass, const char *name, size_t extraBytes);

/// Finishes a class from `objc_allocateClassPair`, so that it can be found and used.
OBJC_EXPORT void objc_registerClassPair(Class cls);

/// Frees a class from `objc_allocateClassPair`. It must have no instances and no subclasses.
OBJC_EXPORT void objc_disposeClassPair(Class cls);

/// A registered copy of a class, with its own methods and the original's metaclass.
OBJC_EXPORT Class objc_duplicateClass(Class original, const char *name, size_t extraBytes);

// MARK: Instance variables

/// The ivar of this name in the class or a superclass.
OBJC_EXPORT Ivar class_getInstanceVariable(Class cls, const char *name);

/// The ivar of this name in the class's metaclass.
OBJC_EXPORT Ivar class_getClassVariable(Class cls, const char *name);

/// The class's own ivars.
OBJC_EXPORT Ivar *class_copyIvarList(Class cls, unsigned int *count);

/// Adds an ivar, aligned to `1 << log2Alignment`, to a class that is not yet registered.
OBJC_EXPORT BOOL class_addIvar(Class cls, const char *name, size_t size, uint8_t log2Alignment,
                               const char *types);

/// Which words of the class's own ivars are strong: each byte skips some, then counts some.
OBJC_EXPORT const uint8_t *class_getIvarLayout(Class cls);

/// Which words of the class's own ivars are weak, in the same form.
OBJC_EXPORT const uint8_t *class_getWeakIvarLayout(Class cls);

/// Sets the strong layout of a class that is not yet registered.
OBJC_EXPORT void class_setIvarLayout(Class cls, const uint8_t *layout);

/// Sets the weak layout of a class that is not yet registered.
OBJC_EXPORT void class_setWeakIvarLayout(Class cls, const uint8_t *layout);

/// The ivar's name.
OBJC_EXPORT const char *ivar_getName(Ivar ivar);

/// The ivar's type encoding.
OBJC_EXPORT const char *ivar_getTypeEncoding(Ivar ivar);

/// The ivar's distance in bytes from the start of an object.
OBJC_EXPORT ptrdiff_t ivar_getOffset(Ivar ivar);

// MARK: Methods

/// The instance method of this name in the class or a superclass, resolved if need be.
OBJC_EXPORT Method class_getInstanceMethod(Class cls, SEL name);

/// The class method of this name in the class or a superclass, resolved if need be.
OBJC_EXPORT Method class_getClassMethod(Class cls, SEL name);

/// The code that this message to an instance would run: `_objc_msgForward` if there is no method.
OBJC_EXPORT IMP class_getMethodImplementation(Class cls, SEL name);

/// The old name of `class_getMethodImplementation`.
OBJC_EXPORT IMP class_lookupMethod(Class cls, SEL name);

/// Whether instances have, or can resolve, a method of this name.
OBJC_EXPORT BOOL class_respondsToSelector(Class cls, SEL name);

/// The old name of `class_respondsToSelector`.
OBJC_EXPORT BOOL class_respondsToMethod(Class cls, SEL name);

/// The class's own methods, those of its categories included.
OBJC_EXPORT Method *class_copyMethodList(Class cls, unsigned int *count);

/// Adds a method, unless the class itself already has one of this name.
OBJC_EXPORT BOOL class_addMethod(Class cls, SEL name, IMP imp, const char *types);

/// Replaces the code of the class's own method and returns the old code, or adds it and returns
/// null.
OBJC_EXPORT IMP class_replaceMethod(Class cls, SEL name, IMP imp, const char *types);

/// The method's name.
OBJC_EXPORT SEL method_getName(Method method);

/// The method's code.
OBJC_EXPORT IMP method_getImplementation(Method method);

/// Replaces the method's code, and returns the old code.
OBJC_EXPORT IMP method_setImplementation(Method method, IMP imp);

/// Swaps the code of two methods.
OBJC_EXPORT void method_exchangeImplementations(Method first, Method second);

/// The encoding of the method's result and arguments.
OBJC_EXPORT const char *method_getTypeEncoding(Method method);

/// The method's name and type encoding together.
OBJC_EXPORT struct objc_method_description *method_getDescription(Method method);

/// How many arguments the method takes, `self` and `_cmd` included.
OBJC_EXPORT unsigned int method_getNumberOfArguments(Method method);

/// The encoding of the method's result.
OBJC_EXPORT char *method_copyReturnType(Method method);

/// The encoding of one argument, or null if there is no such argument.
OBJC_EXPORT char *method_copyArgumentType(Method method, unsigned int index);

/// Writes the encoding of the method's result, as `strncpy` would.
OBJC_EXPORT void method_getReturnType(Method method, char *buffer, size_t size);

/// Writes the encoding of one argument, as `strncpy` would: "" if there is no such argument.
OBJC_EXPORT void method_getArgumentType(Method method, unsigned int index, char *buffer,
                                        size_t size);

/// Whether two selectors are the same.
OBJC_EXPORT BOOL sel_isEqual(SEL first, SEL second);

/// Code for a method that calls a copy of the block, with `self` and the arguments but no `_cmd`.
OBJC_EXPORT IMP imp_implementationWithBlock(id block);

/// The block behind code from `imp_implementationWithBlock`, or nil for any other code.
OBJC_EXPORT id imp_getBlock(IMP imp);

/// Frees code from `imp_implementationWithBlock` and releases its block. NO for any other code.
OBJC_EXPORT BOOL imp_removeBlock(IMP imp);

/// Empties the method caches of a class and its subclasses, or of every class for Nil.
OBJC_EXPORT void _objc_flush_caches(Class cls);

/// Sets the code that `_objc_msgForward` jumps to. The second handler is unused on arm64.
OBJC_EXPORT void objc_setForwardHandler(void *handler, void *structHandler);

// MARK: Properties

/// The property of this name in the class or a superclass. A metaclass has the class properties.
OBJC_EXPORT objc_property_t class_getProperty(Class cls, const char *name);

/// The class's own properties, those of its categories included.
OBJC_EXPORT objc_property_t *class_copyPropertyList(Class cls, unsigned int *count);

/// Adds a property, unless the class has or inherits one of this name.
OBJC_EXPORT BOOL class_addProperty(Class cls, const char *name,
                                   const objc_property_attribute_t *attributes, unsigned int count);

/// Replaces a property's attributes, or adds the property.
OBJC_EXPORT void class_replaceProperty(Class cls, const char *name,
                                       const objc_property_attribute_t *attributes,
                                       unsigned int count);

/// The property's name.
OBJC_EXPORT const char *property_getName(objc_property_t property);

/// The property's attributes as one string, such as `T@,&,N,V_owner`.
OBJC_EXPORT const char *property_getAttributes(objc_property_t property);

/// The property's attributes, split up. One `free` frees the strings too.
OBJC_EXPORT objc_property_attribute_t *property_copyAttributeList(objc_property_t property,
                                                                  unsigned int *count);

/// The value of one attribute, or null if the property does not have it.
OBJC_EXPORT char *property_copyAttributeValue(objc_property_t property, const char *name);

// MARK: Protocols

/// The registered protocol of this name, or nil.
OBJC_EXPORT Protocol *objc_getProtocol(const char *name);

/// Every registered protocol.
OBJC_EXPORT Protocol *__unsafe_unretained *objc_copyProtocolList(unsigned int *count);

/// Whether the class itself adopts the protocol, or one that includes it. Superclasses do not
/// count.
OBJC_EXPORT BOOL class_conformsToProtocol(Class cls, Protocol *protocol);

/// The protocols that the class itself and its categories name.
OBJC_EXPORT Protocol *__unsafe_unretained *class_copyProtocolList(Class cls, unsigned int *count);

/// Makes the class adopt a protocol, unless it conforms already.
OBJC_EXPORT BOOL class_addProtocol(Class cls, Protocol *protocol);

/// The protocol's name, or "nil".
OBJC_EXPORT const char *protocol_getName(Protocol *protocol);

/// Whether the two are the same protocol.
OBJC_EXPORT BOOL protocol_isEqual(Protocol *protocol, Protocol *other);

/// Whether the protocol is the other one or includes it, however deeply.
OBJC_EXPORT BOOL protocol_conformsToProtocol(Protocol *protocol, Protocol *other);

/// The protocols that this one names.
OBJC_EXPORT Protocol *__unsafe_unretained *protocol_copyProtocolList(Protocol *protocol,
                                                                     unsigned int *count);

/// A method of the protocol or of one it includes. Both fields are null if there is none.
OBJC_EXPORT struct objc_method_description
protocol_getMethodDescription(Protocol *protocol, SEL name, BOOL isRequired, BOOL isInstance);

/// The protocol's own methods of one kind.
OBJC_EXPORT struct objc_method_description *protocol_copyMethodDescriptionList(Protocol *protocol,
                                                                               BOOL isRequired,
                                                                               BOOL isInstance,
                                                                               unsigned int *count);

/// A property of the protocol or of one it includes. Every property counts as required.
OBJC_EXPORT objc_property_t protocol_getProperty(Protocol *protocol, const char *name,
                                                 BOOL isRequired, BOOL isInstance);

/// The protocol's own instance properties.
OBJC_EXPORT objc_property_t *protocol_copyPropertyList(Protocol *protocol, unsigned int *count);

/// The protocol's own instance or class properties. Every property counts as required.
OBJC_EXPORT objc_property_t *protocol_copyPropertyList2(Protocol *protocol, unsigned int *count,
                                                        BOOL isRequired, BOOL isInstance);

/// Starts a protocol. Nil if the name is taken.
OBJC_EXPORT Protocol *objc_allocateProtocol(const char *name);

/// Finishes a protocol from `objc_allocateProtocol`. It cannot change after this.
OBJC_EXPORT void objc_registerProtocol(Protocol *protocol);

/// Adds a method to a protocol that is not yet registered.
OBJC_EXPORT void protocol_addMethodDescription(Protocol *protocol, SEL name, const char *types,
                                               BOOL isRequired, BOOL isInstance);

/// Makes a protocol that is not yet registered include one that is.
OBJC_EXPORT void protocol_addProtocol(Protocol *protocol, Protocol *addition);

/// Adds a required property to a protocol that is not yet registered. An optional one is ignored.
OBJC_EXPORT void protocol_addProperty(Protocol *protocol, const char *name,
                                      const objc_property_attribute_t *attributes,
                                      unsigned int count, BOOL isRequired, BOOL isInstance);

// MARK: Associated objects

/// How an association holds its value. The last two also retain and autorelease it on each read.
typedef OBJC_ENUM(uintptr_t, objc_AssociationPolicy){
    OBJC_ASSOCIATION_ASSIGN = 0, OBJC_ASSOCIATION_RETAIN_NONATOMIC = 1,
    OBJC_ASSOCIATION_COPY_NONATOMIC = 3, OBJC_ASSOCIATION_RETAIN = 01401,
    OBJC_ASSOCIATION_COPY = 01403};

/// Attaches a value to an object under a key, until the object dies. Nil removes it.
OBJC_EXPORT void objc_setAssociatedObject(id object, const void *key, id value,
                                          objc_AssociationPolicy policy);

/// The value attached under this key, or nil.
OBJC_EXPORT id objc_getAssociatedObject(id object, const void *key);

/// Removes every value attached to the object.
OBJC_EXPORT void objc_removeAssociatedObjects(id object);

// MARK: Weak references

/// Reads a weak variable. The object is retained and autoreleased.
OBJC_EXPORT id objc_loadWeak(id *location);

/// Writes a weak variable, and returns the object. A dying object stops the program.
OBJC_EXPORT id objc_storeWeak(id *location, id object);

// MARK: Fast enumeration

/// What `for ... in` calls when its collection changes. With no handler it stops the program.
OBJC_EXPORT void objc_enumerationMutation(id collection);

/// Sets the function that `objc_enumerationMutation` calls.
OBJC_EXPORT void objc_setEnumerationMutationHandler(void (*handler)(id collection));

// MARK: Type encodings

// Scalars.
#define _C_CHR 'c'
#define _C_UCHR 'C'
#define _C_SHT 's'
#define _C_USHT 'S'
#define _C_INT 'i'
#define _C_UINT 'I'
#define _C_LNG 'l'
#define _C_ULNG 'L'
#define _C_LNG_LNG 'q'
#define _C_ULNG_LNG 'Q'
#define _C_INT128 't'
#define _C_UINT128 'T'
#define _C_FLT 'f'
#define _C_DBL 'd'
#define _C_LNG_DBL 'D'
#define _C_BOOL 'B'
#define _C_BFLD 'b'
#define _C_VOID 'v'
#define _C_UNDEF '?'

// Pointers.
#define _C_ID '@'
#define _C_CLASS '#'
#define _C_SEL ':'
#define _C_PTR '^'
#define _C_CHARPTR '*'
#define _C_ATOM '%'

// Aggregates: `_B` begins one and `_E` ends it.
#define _C_ARY_B '['
#define _C_ARY_E ']'
#define _C_UNION_B '('
#define _C_UNION_E ')'
#define _C_STRUCT_B '{'
#define _C_STRUCT_E '}'
#define _C_VECTOR '!'

// Qualifiers, which come before a type.
#define _C_COMPLEX 'j'
#define _C_ATOMIC 'A'
#define _C_CONST 'r'
#define _C_IN 'n'
#define _C_INOUT 'N'
#define _C_OUT 'o'
#define _C_BYCOPY 'O'
#define _C_BYREF 'R'
#define _C_ONEWAY 'V'
#define _C_GNUREGISTER '+'

#endif
