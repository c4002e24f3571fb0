// Groups: work that is waited for as a whole.
#pragma once

#include <dispatch/queue.h>

DISPATCH_DECL(dispatch_group);

DISPATCH_EXPORT OS_OBJECT_RETURNS_RETAINED dispatch_group_t dispatch_group_create(void);
DISPATCH_EXPORT void dispatch_group_enter(dispatch_group_t group);
/// With no enter to balance, the program stops.
DISPATCH_EXPORT void dispatch_group_leave(dispatch_group_t group);
/// Gives 0 once the group is empty, and another number if the time runs out.
DISPATCH_EXPORT intptr_t dispatch_group_wait(dispatch_group_t group, dispatch_time_t timeout);

DISPATCH_EXPORT void dispatch_group_async(dispatch_group_t group, dispatch_queue_t queue,
                                          dispatch_block_t block);
DISPATCH_EXPORT void dispatch_group_async_f(dispatch_group_t group, dispatch_queue_t queue,
                                            void *context, dispatch_function_t function);

/// Leaves the work on the queue once the group is empty, which may be now.
DISPATCH_EXPORT void dispatch_group_notify(dispatch_group_t group, dispatch_queue_t queue,
                                           dispatch_block_t block);
DISPATCH_EXPORT void dispatch_group_notify_f(dispatch_group_t group, dispatch_queue_t queue,
                                             void *context, dispatch_function_t function);
