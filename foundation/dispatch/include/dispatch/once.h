// Work that is done once, however many threads ask for it.
#pragma once

#include <dispatch/base.h>

/// It starts as zero, and is -1 once the work has been done.
typedef intptr_t dispatch_once_t;

/// Runs the block unless it has run already. Other threads wait until it has finished.
DISPATCH_EXPORT void dispatch_once(dispatch_once_t *once, DISPATCH_NOESCAPE dispatch_block_t block);
DISPATCH_EXPORT void dispatch_once_f(dispatch_once_t *once, void *context,
                                     dispatch_function_t function);

// Once the work is done, a call is one load.
static __inline__ __attribute__((always_inline)) void
_dispatch_once(dispatch_once_t *once, DISPATCH_NOESCAPE dispatch_block_t block) {
    if (__builtin_expect(__atomic_load_n(once, __ATOMIC_ACQUIRE) != -1, 0)) {
        dispatch_once(once, block);
    }
}
#define dispatch_once _dispatch_once
