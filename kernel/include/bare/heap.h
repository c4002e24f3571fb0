// Figures about the heap, and a way to make it fail, for tests.
#ifndef BARE_HEAP_H
#define BARE_HEAP_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/// The bytes that the heap has to hand out, free or not. Stacks come out of them.
size_t bare_heap_capacity(void);

/// The bytes in live blocks, as rounded up by the heap. Stacks are left out.
/// It is exact while no other thread or handler is allocating or freeing.
size_t bare_heap_live_bytes(void);

/// Lets `n` more allocations succeed, then fails one; later ones succeed again. A negative `n`
/// calls that off. A thread's stack counts as an allocation. A thread that is running elsewhere at
/// the time of the call is counted only once its own free lists run out.
void bare_heap_fail_after(long n);

/// Whether the failure that `bare_heap_fail_after` asked for is still to come.
bool bare_heap_failure_is_pending(void);

#ifdef __cplusplus
}
#endif

#endif
