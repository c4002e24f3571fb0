// Queues. Each piece of work that a queue starts has its own autorelease pool, and an exception
// that comes out of any stops the program.
#pragma once

#include <dispatch/object.h>
#include <dispatch/time.h>
#include <sys/qos.h>

DISPATCH_DECL(dispatch_queue);
typedef dispatch_queue_t dispatch_queue_global_t;
typedef dispatch_queue_t dispatch_queue_main_t;
typedef dispatch_queue_t dispatch_queue_serial_t;
typedef dispatch_queue_t dispatch_queue_concurrent_t;
typedef qos_class_t dispatch_qos_class_t;

// Attributes are plain values, with nothing to release.
typedef const struct dispatch_queue_attr_s *dispatch_queue_attr_t;
#define DISPATCH_QUEUE_SERIAL NULL
#define DISPATCH_QUEUE_CONCURRENT ((dispatch_queue_attr_t)1)
#define DISPATCH_QUEUE_SERIAL_INACTIVE ((dispatch_queue_attr_t)2)
#define DISPATCH_QUEUE_CONCURRENT_INACTIVE ((dispatch_queue_attr_t)3)
#define DISPATCH_QUEUE_SERIAL_WITH_AUTORELEASE_POOL DISPATCH_QUEUE_SERIAL
#define DISPATCH_QUEUE_CONCURRENT_WITH_AUTORELEASE_POOL DISPATCH_QUEUE_CONCURRENT

typedef OBJC_ENUM(unsigned long, dispatch_autorelease_frequency_t){
    DISPATCH_AUTORELEASE_FREQUENCY_INHERIT,
    DISPATCH_AUTORELEASE_FREQUENCY_WORK_ITEM,
    DISPATCH_AUTORELEASE_FREQUENCY_NEVER,
};

DISPATCH_EXPORT dispatch_queue_attr_t
dispatch_queue_attr_make_initially_inactive(dispatch_queue_attr_t attributes);
DISPATCH_EXPORT dispatch_queue_attr_t dispatch_queue_attr_make_with_autorelease_frequency(
    dispatch_queue_attr_t attributes, dispatch_autorelease_frequency_t frequency);
DISPATCH_EXPORT dispatch_queue_attr_t dispatch_queue_attr_make_with_qos_class(
    dispatch_queue_attr_t attributes, dispatch_qos_class_t qos, int relative_priority);

#define DISPATCH_TARGET_QUEUE_DEFAULT NULL

DISPATCH_EXPORT OS_OBJECT_RETURNS_RETAINED dispatch_queue_t
dispatch_queue_create(const char *label, dispatch_queue_attr_t attributes);
DISPATCH_EXPORT OS_OBJECT_RETURNS_RETAINED dispatch_queue_t dispatch_queue_create_with_target(
    const char *label, dispatch_queue_attr_t attributes, dispatch_queue_t target);
/// Has a queue's work, or a source's handlers, run as work of the target's.
DISPATCH_EXPORT void dispatch_set_target_queue(dispatch_object_t object, dispatch_queue_t target);

typedef long dispatch_queue_priority_t;
#define DISPATCH_QUEUE_PRIORITY_HIGH 2
#define DISPATCH_QUEUE_PRIORITY_DEFAULT 0
#define DISPATCH_QUEUE_PRIORITY_LOW (-2)
#define DISPATCH_QUEUE_PRIORITY_BACKGROUND INT16_MIN

/// `identifier` is a priority or a quality of service, and `flags` is 0.
DISPATCH_EXPORT dispatch_queue_t dispatch_get_global_queue(intptr_t identifier, uintptr_t flags);
/// The main thread runs it, in `dispatch_main` or in its run loop.
DISPATCH_EXPORT dispatch_queue_t dispatch_get_main_queue(void);
DISPATCH_EXPORT dispatch_queue_t dispatch_get_current_queue(void);
DISPATCH_EXPORT OBJC_NORETURN void dispatch_main(void);

#define DISPATCH_CURRENT_QUEUE_LABEL NULL
DISPATCH_EXPORT const char *dispatch_queue_get_label(dispatch_queue_t queue);
DISPATCH_EXPORT dispatch_qos_class_t dispatch_queue_get_qos_class(dispatch_queue_t queue,
                                                                  int *relative_priority);

/// Returns at once.
DISPATCH_EXPORT void dispatch_async(dispatch_queue_t queue, dispatch_block_t block);
DISPATCH_EXPORT void dispatch_async_f(dispatch_queue_t queue, void *context,
                                      dispatch_function_t function);

DISPATCH_EXPORT void dispatch_after(dispatch_time_t when, dispatch_queue_t queue,
                                    dispatch_block_t block);
DISPATCH_EXPORT void dispatch_after_f(dispatch_time_t when, dispatch_queue_t queue, void *context,
                                      dispatch_function_t function);

/// Returns once the work has run. If this thread is running the queue, the program stops.
DISPATCH_EXPORT void dispatch_sync(dispatch_queue_t queue,
                                   DISPATCH_NOESCAPE dispatch_block_t block);
DISPATCH_EXPORT void dispatch_sync_f(dispatch_queue_t queue, void *context,
                                     dispatch_function_t function);
DISPATCH_EXPORT void dispatch_async_and_wait(dispatch_queue_t queue,
                                             DISPATCH_NOESCAPE dispatch_block_t block);
DISPATCH_EXPORT void dispatch_async_and_wait_f(dispatch_queue_t queue, void *context,
                                               dispatch_function_t function);

/// On a concurrent queue that the program has made, a barrier runs alone.
DISPATCH_EXPORT void dispatch_barrier_async(dispatch_queue_t queue, dispatch_block_t block);
DISPATCH_EXPORT void dispatch_barrier_async_f(dispatch_queue_t queue, void *context,
                                              dispatch_function_t function);
DISPATCH_EXPORT void dispatch_barrier_sync(dispatch_queue_t queue,
                                           DISPATCH_NOESCAPE dispatch_block_t block);
DISPATCH_EXPORT void dispatch_barrier_sync_f(dispatch_queue_t queue, void *context,
                                             dispatch_function_t function);
DISPATCH_EXPORT void dispatch_barrier_async_and_wait(dispatch_queue_t queue,
                                                     DISPATCH_NOESCAPE dispatch_block_t block);
DISPATCH_EXPORT void dispatch_barrier_async_and_wait_f(dispatch_queue_t queue, void *context,
                                                       dispatch_function_t function);

#define DISPATCH_APPLY_AUTO ((dispatch_queue_t)0)

/// Calls the work with each index below `count`, on every core if the queue is concurrent.
DISPATCH_EXPORT void dispatch_apply(size_t count, dispatch_queue_t queue,
                                    DISPATCH_NOESCAPE void (^block)(size_t index));
DISPATCH_EXPORT void dispatch_apply_f(size_t count, dispatch_queue_t queue, void *context,
                                      void (*function)(void *context, size_t index));

/// The destructor is called, later, with a value that is replaced or whose queue is freed.
DISPATCH_EXPORT void dispatch_queue_set_specific(dispatch_queue_t queue, const void *key,
                                                 void *value, dispatch_function_t destructor);
DISPATCH_EXPORT void *dispatch_queue_get_specific(dispatch_queue_t queue, const void *key);
/// Asks the current queue, then its target, and so on.
DISPATCH_EXPORT void *dispatch_get_specific(const void *key);

DISPATCH_EXPORT void dispatch_assert_queue(dispatch_queue_t queue);
DISPATCH_EXPORT void dispatch_assert_queue_barrier(dispatch_queue_t queue);
DISPATCH_EXPORT void dispatch_assert_queue_not(dispatch_queue_t queue);
#ifdef NDEBUG
#define dispatch_assert_queue_debug(queue) ((void)0)
#define dispatch_assert_queue_barrier_debug(queue) ((void)0)
#define dispatch_assert_queue_not_debug(queue) ((void)0)
#else
#define dispatch_assert_queue_debug dispatch_assert_queue
#define dispatch_assert_queue_barrier_debug dispatch_assert_queue_barrier
#define dispatch_assert_queue_not_debug dispatch_assert_queue_not
#endif
