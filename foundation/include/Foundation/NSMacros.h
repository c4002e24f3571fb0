// The annotations that source written for Apple's Foundation uses.
#pragma once

#include <objc/objc-api.h>

#define FOUNDATION_EXTERN OBJC_EXTERN
#define FOUNDATION_EXPORT OBJC_EXTERN
#define FOUNDATION_IMPORT OBJC_EXTERN
#define NS_INLINE static __inline__ __attribute__((always_inline))
#define FOUNDATION_STATIC_INLINE static __inline__

// `typedef NS_ENUM(type, Name) {...}` names an enumeration, and `NS_ENUM(type) {...}` does not.
#define __NS_THIRD(first, second, third, ...) third
#define __NS_NAMED_ENUM(type, name) \
    enum name : type name; \
    enum name : type
#define __NS_ANONYMOUS_ENUM(type) enum : type
#define NS_ENUM(...) __NS_THIRD(__VA_ARGS__, __NS_NAMED_ENUM, __NS_ANONYMOUS_ENUM, )(__VA_ARGS__)
#define NS_CLOSED_ENUM(type, name) NS_ENUM(type, name)
#define NS_ERROR_ENUM(domain, name) NS_ENUM(NSInteger, name)
#ifdef __cplusplus
// C++ would not let `A | B` be stored in an enumeration.
#define NS_OPTIONS(type, name) \
    type name; \
    enum : type
#else
#define NS_OPTIONS(type, name) \
    enum __attribute__((flag_enum)) name : type name; \
    enum name : type
#endif
#pragma clang diagnostic ignored "-Welaborated-enum-base"

#define NS_ASSUME_NONNULL_BEGIN _Pragma("clang assume_nonnull begin")
#define NS_ASSUME_NONNULL_END _Pragma("clang assume_nonnull end")
#define NS_HEADER_AUDIT_BEGIN(...) NS_ASSUME_NONNULL_BEGIN
#define NS_HEADER_AUDIT_END(...) NS_ASSUME_NONNULL_END

#define NS_FORMAT_FUNCTION(text, first) __attribute__((format(__NSString__, text, first)))
#define NS_FORMAT_ARGUMENT(text) __attribute__((format_arg(text)))
#define NS_REQUIRES_NIL_TERMINATION __attribute__((sentinel(0, 1)))
#define NS_REQUIRES_SUPER __attribute__((objc_requires_super))
#define NS_REQUIRES_PROPERTY_DEFINITIONS __attribute__((objc_requires_property_definitions))
#define NS_RETURNS_RETAINED __attribute__((ns_returns_retained))
#define NS_RETURNS_NOT_RETAINED __attribute__((ns_returns_not_retained))
#define NS_RETURNS_INNER_POINTER __attribute__((objc_returns_inner_pointer))
#define NS_RELEASES_ARGUMENT __attribute__((ns_consumed))
#define NS_VALID_UNTIL_END_OF_SCOPE __attribute__((objc_precise_lifetime))
#define NS_WARN_UNUSED_RESULT __attribute__((warn_unused_result))
#define NS_REPLACES_RECEIVER __attribute__((ns_consumes_self)) NS_RETURNS_RETAINED
#define NS_AUTOMATED_REFCOUNT_WEAK_UNAVAILABLE __attribute__((objc_arc_weak_reference_unavailable))
#define NS_PROTOCOL_REQUIRES_EXPLICIT_IMPLEMENTATION \
    __attribute__((objc_protocol_requires_explicit_implementation))
#define NS_NO_TAIL_CALL __attribute__((not_tail_called))
#define NS_NOESCAPE OBJC_NOESCAPE
#define NS_ROOT_CLASS OBJC_ROOT_CLASS
#define NS_UNAVAILABLE UNAVAILABLE_ATTRIBUTE
#define NS_AUTOMATED_REFCOUNT_UNAVAILABLE OBJC_ARC_UNAVAILABLE
#define NS_NONATOMIC_IOSONLY atomic

// Notes about Apple's systems and about Swift, which mean nothing here.
#define NS_AVAILABLE(...)
#define NS_AVAILABLE_IOS(...)
#define NS_AVAILABLE_MAC(...)
#define NS_CALENDAR_DEPRECATED(...)
#define NS_CLASS_AVAILABLE(...)
#define NS_CLASS_AVAILABLE_IOS(...)
#define NS_CLASS_AVAILABLE_MAC(...)
#define NS_CLASS_DEPRECATED(...)
#define NS_CLASS_DEPRECATED_IOS(...)
#define NS_CLASS_DEPRECATED_MAC(...)
#define NS_DEPRECATED(...)
#define NS_DEPRECATED_IOS(...)
#define NS_DEPRECATED_MAC(...)
#define NS_ENUM_AVAILABLE(...)
#define NS_ENUM_AVAILABLE_IOS(...)
#define NS_ENUM_AVAILABLE_MAC(...)
#define NS_ENUM_DEPRECATED(...)
#define NS_ENUM_DEPRECATED_IOS(...)
#define NS_ENUM_DEPRECATED_MAC(...)
#define NS_EXTENSIBLE_STRING_ENUM
#define NS_EXTENSION_UNAVAILABLE(...)
#define NS_EXTENSION_UNAVAILABLE_IOS(...)
#define NS_EXTENSION_UNAVAILABLE_MAC(...)
#define NS_REFINED_FOR_SWIFT
#define NS_STRING_ENUM
#define NS_SWIFT_ASYNC(...)
#define NS_SWIFT_ASYNC_NAME(...)
#define NS_SWIFT_BRIDGED_TYPEDEF
#define NS_SWIFT_DISABLE_ASYNC
#define NS_SWIFT_NAME(...)
#define NS_SWIFT_NONISOLATED
#define NS_SWIFT_NONSENDABLE
#define NS_SWIFT_NOTHROW
#define NS_SWIFT_SENDABLE
#define NS_SWIFT_UI_ACTOR
#define NS_SWIFT_UNAVAILABLE(...)
#define NS_SWIFT_UNAVAILABLE_FROM_ASYNC(...)
#define NS_TYPED_ENUM
#define NS_TYPED_EXTENSIBLE_ENUM

#ifndef TRUE
#define TRUE 1
#endif
#ifndef FALSE
#define FALSE 0
#endif

// Each argument is evaluated once. The counter keeps nested uses from sharing a name.
#define __NS_CHOOSE(a, b, test, id) __NS_CHOOSE_WITH(a, b, test, id)
#define __NS_CHOOSE_WITH(a, b, test, id) \
    ({ \
        __typeof__(a) __first##id = (a); \
        __typeof__(b) __second##id = (b); \
        __first##id test __second##id ? __first##id : __second##id; \
    })
#ifndef MIN
#define MIN(a, b) __NS_CHOOSE(a, b, <, __COUNTER__)
#endif
#ifndef MAX
#define MAX(a, b) __NS_CHOOSE(a, b, >=, __COUNTER__)
#endif
#ifndef ABS
#define ABS(a) \
    ({ \
        __typeof__(a) __signed_value = (a); \
        __signed_value < 0 ? -__signed_value : __signed_value; \
    })
#endif
