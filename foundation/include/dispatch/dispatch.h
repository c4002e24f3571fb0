// `dispatch_once`. There are no queues.
#pragma once

#include <objc/objc-api.h>
#include <stdint.h>

#define NSEC_PER_SEC 1000000000ull
#define NSEC_PER_MSEC 1000000ull
#define NSEC_PER_USEC 1000ull
#define USEC_PER_SEC 1000000ull

typedef void (^dispatch_block_t)(void);
typedef void (*dispatch_function_t)(void *context);

/// It starts as zero, and is -1 once the work has been done.
typedef intptr_t dispatch_once_t;

/// Runs the block unless it has run already. Other threads wait until it has finished.
OBJC_EXPORT void dispatch_once(dispatch_once_t *once, OBJC_NOESCAPE dispatch_block_t block);
OBJC_EXPORT void dispatch_once_f(dispatch_once_t *once, void *context,
                                 dispatch_function_t function);
