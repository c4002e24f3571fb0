// Counting semaphores.
#pragma once

#include <dispatch/object.h>
#include <dispatch/time.h>

DISPATCH_DECL(dispatch_semaphore);

/// Gives null if the count is negative.
DISPATCH_EXPORT OS_OBJECT_RETURNS_RETAINED dispatch_semaphore_t
dispatch_semaphore_create(intptr_t count);
/// Gives 0 unless a thread was waiting.
DISPATCH_EXPORT intptr_t dispatch_semaphore_signal(dispatch_semaphore_t semaphore);
/// Gives 0 unless the time runs out. With `DISPATCH_TIME_NOW` it never blocks.
DISPATCH_EXPORT intptr_t dispatch_semaphore_wait(dispatch_semaphore_t semaphore,
                                                 dispatch_time_t timeout);
