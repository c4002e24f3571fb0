// What the compiler calls, what a root class is built from, and the hooks.
//
// Apple keeps these out of its public headers, so programs often declare them for themselves.
// No other header includes this one. ARC does not know which of these change a retain count.
#ifndef _OBJC_INTERNAL_H
#define _OBJC_INTERNAL_H

#include <malloc/malloc.h>
#include <objc/NSObject.h>
#include <objc/message.h>
#include <objc/runtime.h>

// MARK: Allocation

/// `[cls alloc]`, with no message if the class overrides neither that nor `+allocWithZone:`.
OBJC_EXPORT id objc_alloc(Class cls);

/// `[cls allocWithZone:nil]`, with the same short cut.
OBJC_EXPORT id objc_allocWithZone(Class cls);

/// `[[cls alloc] init]`.
OBJC_EXPORT id objc_alloc_init(Class cls);

/// `[cls new]`.
OBJC_EXPORT id objc_opt_new(Class cls);

/// Stores up to `count` new instances in `results`, and returns how many it made.
OBJC_EXPORT unsigned class_createInstances(Class cls, size_t extraBytes, id *results,
                                           unsigned count) OBJC_ARC_UNAVAILABLE;

// MARK: The methods of a root class

/// The body of `+alloc`.
OBJC_EXPORT id _objc_rootAlloc(Class cls);

/// The body of `+allocWithZone:`. The zone is ignored.
OBJC_EXPORT id _objc_rootAllocWithZone(Class cls, malloc_zone_t *zone);

/// The body of `-init`.
OBJC_EXPORT id _objc_rootInit(id object);

/// The body of `-dealloc`.
OBJC_EXPORT void _objc_rootDealloc(id object);

/// The body of `-retain`.
OBJC_EXPORT id _objc_rootRetain(id object);

/// The body of `-release`.
OBJC_EXPORT void _objc_rootRelease(id object);

/// The body of `-autorelease`.
OBJC_EXPORT id _objc_rootAutorelease(id object);

/// The body of `-retainCount`.
OBJC_EXPORT uintptr_t _objc_rootRetainCount(id object);

/// Retains the object unless it is dying, and says whether it did.
OBJC_EXPORT bool _objc_rootTryRetain(id object);

/// Whether the object's last release has happened.
OBJC_EXPORT bool _objc_rootIsDeallocating(id object);

// MARK: Retain counts

/// `[object retain]`, with no message unless the class overrides it.
OBJC_EXPORT id objc_retain(id object);

/// `[object release]`, with no message unless the class overrides it.
OBJC_EXPORT void objc_release(id object);

/// `[object autorelease]`, with no message unless the class overrides it.
OBJC_EXPORT id objc_autorelease(id object);

/// Retains, then autoreleases.
OBJC_EXPORT id objc_retainAutorelease(id object);

/// `_Block_copy`, as ARC calls it.
OBJC_EXPORT id objc_retainBlock(id block);

/// Retains the object, stores it, and releases what was there.
OBJC_EXPORT void objc_storeStrong(id *location, id object);

/// Returns an owned object: hands it to a caller that accepts it, or else autoreleases it.
OBJC_EXPORT id objc_autoreleaseReturnValue(id object);

/// Retains, then `objc_autoreleaseReturnValue`.
OBJC_EXPORT id objc_retainAutoreleaseReturnValue(id object);

/// Takes ownership of a returned object: accepts it if it was handed over, or else retains it.
OBJC_EXPORT id objc_retainAutoreleasedReturnValue(id object);

/// The same, for a caller with no marker instruction.
OBJC_EXPORT id objc_claimAutoreleasedReturnValue(id object);

/// Declines a returned object: releases it if it was handed over.
OBJC_EXPORT id objc_unsafeClaimAutoreleasedReturnValue(id object);

// MARK: Autorelease pools

/// Starts a pool, and returns its token.
OBJC_EXPORT void *objc_autoreleasePoolPush(void);

/// Releases what this pool and those inside it hold, newest first, and ends them.
OBJC_EXPORT void objc_autoreleasePoolPop(void *token);

/// The same as `objc_autoreleasePoolPush`.
OBJC_EXPORT void *_objc_autoreleasePoolPush(void);

/// The same as `objc_autoreleasePoolPop`.
OBJC_EXPORT void _objc_autoreleasePoolPop(void *token);

/// Lists this thread's pools on standard error.
OBJC_EXPORT void _objc_autoreleasePoolPrint(void);

// MARK: Weak references

/// Like `objc_storeWeak`, for a variable that holds rubbish.
OBJC_EXPORT id objc_initWeak(id *location, id object);

/// Like `objc_initWeak`, but stores nil if the object is dying or refuses.
OBJC_EXPORT id objc_initWeakOrNil(id *location, id object);

/// Like `objc_storeWeak`, but stores nil if the object is dying or refuses.
OBJC_EXPORT id objc_storeWeakOrNil(id *location, id object);

/// Reads a weak variable. The caller owns the result, which is nil once the object is dying.
OBJC_EXPORT id objc_loadWeakRetained(id *location);

/// Starts a weak variable with the value of another.
OBJC_EXPORT void objc_copyWeak(id *destination, id *source);

/// Starts a weak variable with the value of another, which becomes nil.
OBJC_EXPORT void objc_moveWeak(id *destination, id *source);

/// Ends a weak variable.
OBJC_EXPORT void objc_destroyWeak(id *location);

// MARK: Property accessors

/// Reads the object at `offset`. An atomic read retains and autoreleases it.
OBJC_EXPORT id objc_getProperty(id self, SEL _cmd, ptrdiff_t offset, BOOL atomic);

/// Stores at `offset` the value retained (`copy` is 0), copied (1) or mutably copied (2).
OBJC_EXPORT void objc_setProperty(id self, SEL _cmd, ptrdiff_t offset, id value, BOOL atomic,
                                  signed char copy);

/// The setter of an `atomic, strong` property.
OBJC_EXPORT void objc_setProperty_atomic(id self, SEL _cmd, id value, ptrdiff_t offset);

/// The setter of a `nonatomic, strong` property.
OBJC_EXPORT void objc_setProperty_nonatomic(id self, SEL _cmd, id value, ptrdiff_t offset);

/// The setter of an `atomic, copy` property.
OBJC_EXPORT void objc_setProperty_atomic_copy(id self, SEL _cmd, id value, ptrdiff_t offset);

/// The setter of a `nonatomic, copy` property.
OBJC_EXPORT void objc_setProperty_nonatomic_copy(id self, SEL _cmd, id value, ptrdiff_t offset);

/// Copies a structure to or from a property. `hasStrong` is ignored.
OBJC_EXPORT void objc_copyStruct(void *destination, const void *source, ptrdiff_t size, BOOL atomic,
                                 BOOL hasStrong);

/// Runs `copy` under the locks of both addresses, for an atomic property of a C++ type.
OBJC_EXPORT void objc_copyCppObjectAtomic(void *destination, const void *source,
                                          void (*copy)(void *destination, const void *source));

// MARK: Messages

/// What `[super ...]` calls: like `objc_msgSendSuper`, but searches from the named class's
/// superclass.
OBJC_EXPORT _OBJC_DISPATCH(objc_msgSendSuper2, struct objc_super *target, SEL selector);

/// For assembly: leaves in x17 the code that `objc_msgSend` would run, and keeps the arguments.
OBJC_EXPORT void objc_msgLookup(void);

/// The same for `objc_msgSendSuper2`. It leaves the receiver in x0.
OBJC_EXPORT void objc_msgLookupSuper2(void);

/// `[object self]`.
OBJC_EXPORT id objc_opt_self(id object);

/// `[object class]`.
OBJC_EXPORT Class objc_opt_class(id object);

/// `[object isKindOfClass:cls]`.
OBJC_EXPORT BOOL objc_opt_isKindOfClass(id object, Class cls);

/// `[object respondsToSelector:selector]`.
OBJC_EXPORT BOOL objc_opt_respondsToSelector(id object, SEL selector);

/// Takes the object's `@synchronized` lock if that needs no waiting, and says whether it did.
OBJC_EXPORT BOOL objc_sync_try_enter(id object);

// MARK: Reflection

/// The selector with this name, or null if none is registered.
OBJC_EXPORT SEL sel_lookUpByName(const char *name);

/// `class_getMethodImplementation` of the object's class.
OBJC_EXPORT IMP object_getMethodImplementation(id object, SEL name);

/// `class_addMethod` for many. Returns the names that were refused, as a copied list.
OBJC_EXPORT SEL *class_addMethodsBulk(Class cls, const SEL *names, const IMP *imps,
                                      const char **types, uint32_t count, uint32_t *refusedCount);

/// `class_replaceMethod` for many.
OBJC_EXPORT void class_replaceMethodsBulk(Class cls, const SEL *names, const IMP *imps,
                                          const char **types, uint32_t count);

/// The encoding of a protocol's method with class names and block signatures, if it was compiled.
OBJC_EXPORT const char *_protocol_getMethodTypeEncoding(Protocol *protocol, SEL name,
                                                        BOOL isRequired, BOOL isInstance);

/// Whether the compiler marked the block as returning a structure through a hidden first argument.
OBJC_EXPORT bool _Block_use_stret(void *block);

/// Added to a policy: the value survives `objc_removeAssociatedObjects`, and is released last.
#define _OBJC_ASSOCIATION_SYSTEM_OBJECT (1 << 16)

// MARK: Hooks

/// Sets what `+alloc` calls when it fails. The handler may stop, throw, or return a stand-in.
OBJC_EXPORT void _objc_setBadAllocHandler(id (*handler)(Class cls));

/// Makes the last release of an instance send `-_objc_initiateDealloc`, which must lead to
/// `-dealloc`.
OBJC_EXPORT void _class_setCustomDeallocInitiation(Class cls);
#define OBJC_SETCUSTOMDEALLOCINITIATION_DEFINED 1

/// Hears of a class just before its `+initialize`. It must not send the class a message.
typedef void (*_objc_func_willInitializeClass)(void *context, Class cls);
#define OBJC_WILLINITIALIZECLASSFUNC_DEFINED 1

/// Adds such a function, and calls it at once for each class whose `+initialize` has begun.
OBJC_EXPORT void _objc_addWillInitializeClassFunc(_objc_func_willInitializeClass function,
                                                  void *context);

// MARK: Tagged pointers
//
// Bit 63 is set, and bits 60-62 hold a tag from 0 to 6 above a 60-bit payload. If they hold 7,
// bits 52-59 hold a tag from 8 to 263, less 8, above a 52-bit payload.

#define OBJC_HAVE_TAGGED_POINTERS 1

/// Says which class a tagged pointer has.
typedef uint16_t objc_tag_index_t;

/// The tags that Foundation uses, and the ranges of all tags.
enum {
    OBJC_TAG_NSAtom = 0,
    OBJC_TAG_1 = 1,
    OBJC_TAG_NSString = 2,
    OBJC_TAG_NSNumber = 3,
    OBJC_TAG_NSIndexPath = 4,
    OBJC_TAG_NSManagedObjectID = 5,
    OBJC_TAG_NSDate = 6,
    OBJC_TAG_RESERVED_7 = 7,
    OBJC_TAG_First60BitPayload = 0,
    OBJC_TAG_Last60BitPayload = 6,
    OBJC_TAG_First52BitPayload = 8,
    OBJC_TAG_Last52BitPayload = 263,
    OBJC_TAG_RESERVED_264 = 264
};

/// The bit that marks a tagged pointer.
OBJC_EXPORT uintptr_t objc_debug_taggedpointer_mask;

/// What Apple's runtime scrambles tagged pointers with. Here it is 0.
OBJC_EXPORT uintptr_t objc_debug_taggedpointer_obfuscator;

/// Gives a tag its class. A tag that is invalid, or has another class, stops the program.
OBJC_EXPORT void _objc_registerTaggedPointerClass(objc_tag_index_t tag, Class cls);

/// The class of a tag, or Nil.
OBJC_EXPORT Class _objc_getClassForTag(objc_tag_index_t tag);

/// Whether tagged pointers can be used. They always can.
static inline bool _objc_taggedPointersEnabled(void) { return objc_debug_taggedpointer_mask != 0; }

/// Whether the pointer is tagged.
static inline bool _objc_isTaggedPointer(const void *pointer) { return (intptr_t)pointer < 0; }

/// A tagged pointer with as many of the payload's low bits as fit.
static inline void *_objc_makeTaggedPointer(objc_tag_index_t tag, uintptr_t payload) {
    if (tag <= OBJC_TAG_Last60BitPayload) return (void *)((0x8UL + tag) << 60 | payload << 4 >> 4);
    return (void *)((0xf00UL + tag - OBJC_TAG_First52BitPayload) << 52 | payload << 12 >> 12);
}

/// The tag of a tagged pointer.
static inline objc_tag_index_t _objc_getTaggedPointerTag(const void *pointer) {
    uintptr_t top = (uintptr_t)pointer >> 52;
    return (objc_tag_index_t)(top < 0xf00 ? top >> 8 & 7
                                          : top - 0xf00 + OBJC_TAG_First52BitPayload);
}

/// The payload of a tagged pointer, with its top bit taken as a sign.
static inline intptr_t _objc_getTaggedPointerSignedValue(const void *pointer) {
    int tagBits = _objc_getTaggedPointerTag(pointer) <= OBJC_TAG_Last60BitPayload ? 4 : 12;
    return (intptr_t)((uintptr_t)pointer << tagBits) >> tagBits;
}

/// The payload of a tagged pointer.
static inline uintptr_t _objc_getTaggedPointerValue(const void *pointer) {
    int tagBits = _objc_getTaggedPointerTag(pointer) <= OBJC_TAG_Last60BitPayload ? 4 : 12;
    return (uintptr_t)pointer << tagBits >> tagBits;
}

// MARK: What compiled code points at

/// The method cache that every compiled class starts with.
OBJC_EXPORT struct objc_cache _objc_empty_cache;

/// The class of `@"..."` under `-fconstant-cfstrings`.
OBJC_EXPORT int __CFConstantStringClassReference[];

/// The type that `@catch (id)` names.
OBJC_EXPORT struct objc_typeinfo OBJC_EHTYPE_id;

/// What marks a type in an exception table as an Objective-C class.
OBJC_EXPORT const void *objc_ehtype_vtable[];

struct _Unwind_Exception;
struct _Unwind_Context;

/// The personality of Objective-C frames. Unwind tables name it; programs do not call it.
OBJC_EXPORT int __objc_personality_v0(int version, int actions, uint64_t exceptionClass,
                                      struct _Unwind_Exception *, struct _Unwind_Context *);

/// The personality of C frames that have cleanups.
OBJC_EXPORT int __gcc_personality_v0(int version, int actions, uint64_t exceptionClass,
                                     struct _Unwind_Exception *, struct _Unwind_Context *);

/// The personality of C++ frames.
OBJC_EXPORT int __gxx_personality_v0(int version, int actions, uint64_t exceptionClass,
                                     struct _Unwind_Exception *, struct _Unwind_Context *);

/// Carries on with a throw after a frame's cleanups.
OBJC_EXPORT void _Unwind_Resume(struct _Unwind_Exception *record);

/// Starts a C++ `catch`, as `objc_begin_catch` does a `@catch`.
OBJC_EXPORT void *__cxa_begin_catch(void *record) __attribute__((nothrow));

#endif
