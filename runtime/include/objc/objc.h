// The language's basic types: objects, classes, selectors and booleans.
#ifndef _OBJC_OBJC_H_
#define _OBJC_OBJC_H_

#include <objc/objc-api.h>
#include <stdbool.h>

/// A class.
typedef struct objc_class *Class;

/// What every object starts with.
struct objc_object {
    Class isa OBJC_ISA_AVAILABILITY;
};

/// Any object.
typedef struct objc_object *id;

/// A method's name. Two selectors with the same name are the same pointer.
typedef struct objc_selector *SEL;

/// A method's code. Cast it to the method's real type, `self` and `_cmd` first, to call it.
#if OBJC_OLD_DISPATCH_PROTOTYPES
typedef id (*IMP)(id, SEL, ...);
#else
typedef void (*IMP)(void);
#endif

/// A truth value. It is C's `bool`, as on Apple's arm64.
typedef bool BOOL;
#define OBJC_BOOL_IS_BOOL 1
#define OBJC_BOOL_DEFINED

/// The two values of `BOOL`.
#ifdef __OBJC__
#define YES __objc_yes
#define NO __objc_no
#else
#define YES ((BOOL)1)
#define NO ((BOOL)0)
#endif

/// No object.
#ifndef nil
#if __has_feature(cxx_nullptr)
#define nil nullptr
#else
#define nil NULL
#endif
#endif

/// No class.
#ifndef Nil
#define Nil nil
#endif

/// An object pointer that ARC does not manage.
typedef const void *objc_objectptr_t;

/// The selector's name, or "<null selector>".
OBJC_EXPORT const char *sel_getName(SEL selector);

/// The one selector with this name, made if need be. The name is copied.
OBJC_EXPORT SEL sel_registerName(const char *name);

/// The same as `sel_registerName`.
OBJC_EXPORT SEL sel_getUid(const char *name);

/// Whether this pointer is a registered selector.
OBJC_EXPORT BOOL sel_isMapped(SEL selector);

/// The name of the object's class, or "nil".
OBJC_EXPORT const char *object_getClassName(id object);

/// The extra bytes that were allocated after the object's ivars.
OBJC_EXPORT void *object_getIndexedIvars(id object);

/// Returns its argument, handing its count to ARC. A `__bridge_transfer` cast does the same.
OBJC_EXPORT id objc_retainedObject(objc_objectptr_t pointer) OBJC_RETURNS_RETAINED;

/// Returns its argument as an object. A `__bridge` cast does the same.
OBJC_EXPORT id objc_unretainedObject(objc_objectptr_t pointer);

/// Returns its argument as a plain pointer. A `__bridge` cast does the same.
OBJC_EXPORT objc_objectptr_t objc_unretainedPointer(id object);

#endif
