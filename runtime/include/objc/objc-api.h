// The attribute macros that the other headers, and source written for Darwin, rely on.
#ifndef _OBJC_OBJC_API_H_
#define _OBJC_OBJC_API_H_

#include <Availability.h>
#include <AvailabilityMacros.h>
#include <TargetConditionals.h>
#include <stddef.h>
// A cargo project has no C library.
#if __has_include(<sys/types.h>)
#include <sys/types.h>
#endif

/// The generation of the runtime's interface: the one with opaque classes.
#define OBJC_API_VERSION 2

/// There is no garbage collector.
#define OBJC_NO_GC 1

/// Define as 1 to give `IMP` and `objc_msgSend` their old variadic types.
#ifndef OBJC_OLD_DISPATCH_PROTOTYPES
#define OBJC_OLD_DISPATCH_PROTOTYPES 0
#endif

/// Declares a name with C linkage.
#ifndef OBJC_EXTERN
#ifdef __cplusplus
#define OBJC_EXTERN extern "C"
#else
#define OBJC_EXTERN extern
#endif
#endif

/// Keeps a name visible under `-fvisibility=hidden`.
#ifndef OBJC_VISIBLE
#define OBJC_VISIBLE __attribute__((visibility("default")))
#endif

/// Declares a name that the runtime defines.
#ifndef OBJC_EXPORT
#define OBJC_EXPORT OBJC_EXTERN OBJC_VISIBLE
#endif

/// Declares a name that another file defines.
#ifndef OBJC_IMPORT
#define OBJC_IMPORT extern
#endif

/// Defines a function in a header.
#ifndef OBJC_INLINE
#define OBJC_INLINE __inline
#endif

/// Marks a class that has no superclass on purpose.
#ifndef OBJC_ROOT_CLASS
#define OBJC_ROOT_CLASS __attribute__((objc_root_class))
#endif

/// Marks a function that does not return.
#ifndef OBJC_NORETURN
#define OBJC_NORETURN __attribute__((noreturn))
#endif

/// Marks a function that is seldom called.
#ifndef OBJC_COLD
#define OBJC_COLD __attribute__((cold))
#endif

/// Marks a pointer or block parameter that is not kept after the call.
#ifndef OBJC_NOESCAPE
#define OBJC_NOESCAPE __attribute__((noescape))
#endif

/// Marks a function whose caller owns the object it returns.
#ifndef OBJC_RETURNS_RETAINED
#ifdef __OBJC__
#define OBJC_RETURNS_RETAINED __attribute__((ns_returns_retained))
#else
#define OBJC_RETURNS_RETAINED
#endif
#endif

/// Makes any use of a declaration an error, with a message.
#ifndef OBJC_UNAVAILABLE
#define OBJC_UNAVAILABLE(message) __attribute__((unavailable(message)))
#endif

/// Makes any use of a declaration a warning, with a message.
#ifndef OBJC_DEPRECATED
#define OBJC_DEPRECATED(message) __attribute__((deprecated(message)))
#endif

/// Marks what would upset ARC's counting.
#ifndef OBJC_ARC_UNAVAILABLE
#if __has_feature(objc_arc)
#define OBJC_ARC_UNAVAILABLE OBJC_UNAVAILABLE("not available under ARC")
#else
#define OBJC_ARC_UNAVAILABLE
#endif
#endif

/// Marks an `isa` field: the word is packed, so read it with `object_getClass`.
#ifndef OBJC_ISA_AVAILABILITY
#define OBJC_ISA_AVAILABILITY __attribute__((deprecated))
#endif

/// Declare an enumeration, or a set of flags, with a fixed underlying type.
#ifndef OBJC_ENUM
#define OBJC_ENUM(type, name) \
    type name; \
    enum : type
#define OBJC_OPTIONS(type, name) OBJC_ENUM(type, name)
#endif

// Notes about Apple's systems and about Swift, which mean nothing here.
#ifndef OBJC_AVAILABLE
#define OBJC_AVAILABLE(...)
#endif
#ifndef OBJC_SWIFT_UNAVAILABLE
#define OBJC_SWIFT_UNAVAILABLE(message)
#endif

// Clang predefines these older names of the nullability qualifiers only for Darwin.
#ifndef __nonnull
#define __nonnull _Nonnull
#endif
#ifndef __nullable
#define __nullable _Nullable
#endif
#ifndef __null_unspecified
#define __null_unspecified _Null_unspecified
#endif

// Ownership qualifiers vanish in C, so that one header can serve both languages.
#ifndef __strong
#define __strong
#endif
#ifndef __weak
#define __weak
#endif
#ifndef __unsafe_unretained
#define __unsafe_unretained
#endif
#ifndef __autoreleasing
#define __autoreleasing
#endif

#endif
