// Core Foundation's basic types. Each of its objects is the Foundation object that it bridges to.
#pragma once

#include <MacTypes.h>
#include <objc/objc-api.h>
#include <stdbool.h>

#define CF_EXPORT OBJC_EXTERN
#define CF_INLINE static __inline__
#define CF_EXTERN_C_BEGIN __BEGIN_DECLS
#define CF_EXTERN_C_END __END_DECLS
#define CF_ASSUME_NONNULL_BEGIN _Pragma("clang assume_nonnull begin")
#define CF_ASSUME_NONNULL_END _Pragma("clang assume_nonnull end")
#define CF_IMPLICIT_BRIDGING_ENABLED _Pragma("clang arc_cf_code_audited begin")
#define CF_IMPLICIT_BRIDGING_DISABLED _Pragma("clang arc_cf_code_audited end")
#define CF_RETURNS_RETAINED __attribute__((cf_returns_retained))
#define CF_RETURNS_NOT_RETAINED __attribute__((cf_returns_not_retained))
#define CF_CONSUMED __attribute__((cf_consumed))
#define CF_RELEASES_ARGUMENT CF_CONSUMED
#define CF_NOESCAPE OBJC_NOESCAPE
#define CF_ENUM(type, name) OBJC_ENUM(type, name)
#define CF_OPTIONS(type, name) OBJC_ENUM(type, name)
#define CF_AVAILABLE(...)
#define CF_DEPRECATED(...)
#define CF_SWIFT_NAME(...)

/// That of macOS 10.15.
static const double kCFCoreFoundationVersionNumber = 1673.126;

typedef long CFIndex;
typedef unsigned long CFTypeID, CFOptionFlags, CFHashCode;
typedef double CFTimeInterval, CFAbsoluteTime;
static const CFIndex kCFNotFound = -1;

typedef const void *CFTypeRef, *CFPropertyListRef;
typedef const struct __CFString *CFStringRef;
typedef struct __CFString *CFMutableStringRef;
typedef const struct __CFNull *CFNullRef;

typedef CF_ENUM(CFIndex, CFComparisonResult) {
    kCFCompareLessThan = -1,
    kCFCompareEqualTo,
    kCFCompareGreaterThan,
};
typedef CFComparisonResult (*CFComparatorFunction)(const void *first, const void *second,
                                                   void *context);

typedef struct {
    CFIndex location, length;
} CFRange;

CF_INLINE CFRange CFRangeMake(CFIndex location, CFIndex length) {
    return (CFRange){location, length};
}

/// Allocators are ignored.
typedef const struct __CFAllocator *CFAllocatorRef;
static const CFAllocatorRef kCFAllocatorDefault = NULL, kCFAllocatorSystemDefault = NULL;
CF_INLINE CFAllocatorRef CFAllocatorGetDefault(void) { return NULL; }

CF_EXPORT CFTypeRef CFRetain(CFTypeRef object);
CF_EXPORT void CFRelease(CFTypeRef object);
CF_EXPORT CFIndex CFGetRetainCount(CFTypeRef object);
CF_EXPORT CFTypeRef CFAutorelease(CFTypeRef CF_RELEASES_ARGUMENT object);

CF_IMPLICIT_BRIDGING_ENABLED
CF_EXPORT Boolean CFEqual(CFTypeRef first, CFTypeRef second);
CF_EXPORT CFHashCode CFHash(CFTypeRef object);
CF_EXPORT CFStringRef CFCopyDescription(CFTypeRef object);
CF_EXPORT void CFShow(CFTypeRef object);
CF_EXPORT CFTypeID CFGetTypeID(CFTypeRef object);

CF_EXPORT const CFNullRef kCFNull;
CF_EXPORT CFTypeID CFNullGetTypeID(void);
CF_IMPLICIT_BRIDGING_DISABLED
