// What queues, groups, semaphores and sources have in common. They are Objective-C objects, which
// ARC manages.
#pragma once

#include <dispatch/base.h>

#ifndef OS_OBJECT_USE_OBJC
#ifdef __OBJC__
#define OS_OBJECT_USE_OBJC 1
#else
#define OS_OBJECT_USE_OBJC 0
#endif
#endif
#define OS_OBJECT_HAVE_OBJC_SUPPORT OS_OBJECT_USE_OBJC

#if OS_OBJECT_USE_OBJC
#import <objc/NSObject.h>
@protocol OS_dispatch_object <NSObject>
@end
typedef NSObject<OS_dispatch_object> *dispatch_object_t;
// clang-format off
#define DISPATCH_DECL(name) \
    @protocol OS_##name <OS_dispatch_object> @end typedef NSObject<OS_##name> *name##_t
// clang-format on
#define OS_OBJECT_RETURNS_RETAINED DISPATCH_RETURNS_RETAINED
#else
typedef void *dispatch_object_t;
#define DISPATCH_DECL(name) typedef struct name##_s *name##_t
#define OS_OBJECT_RETURNS_RETAINED
#endif

#if OS_OBJECT_USE_OBJC && __has_feature(objc_arc)
#define OS_OBJECT_USE_OBJC_RETAIN_RELEASE 1
DISPATCH_EXPORT void dispatch_retain(dispatch_object_t object) OBJC_ARC_UNAVAILABLE;
DISPATCH_EXPORT void dispatch_release(dispatch_object_t object) OBJC_ARC_UNAVAILABLE;
#else
#define OS_OBJECT_USE_OBJC_RETAIN_RELEASE 0
DISPATCH_EXPORT void dispatch_retain(dispatch_object_t object);
DISPATCH_EXPORT void dispatch_release(dispatch_object_t object);
#endif

DISPATCH_EXPORT void *dispatch_get_context(dispatch_object_t object);
DISPATCH_EXPORT void dispatch_set_context(dispatch_object_t object, void *context);
/// Once the object is freed, its target queue calls this with the context, unless that is null.
DISPATCH_EXPORT void dispatch_set_finalizer_f(dispatch_object_t object,
                                              dispatch_function_t finalizer);

/// Starts a source, or a queue that was made inactive.
DISPATCH_EXPORT void dispatch_activate(dispatch_object_t object);
/// Holds back work that has not started. Suspensions add up.
DISPATCH_EXPORT void dispatch_suspend(dispatch_object_t object);
/// Undoes one suspension, or else activates. With neither to do, the program stops.
DISPATCH_EXPORT void dispatch_resume(dispatch_object_t object);
