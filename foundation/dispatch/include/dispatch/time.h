// Times at which to run work, or to stop waiting.
#pragma once

#include <dispatch/base.h>

#define NSEC_PER_SEC 1000000000ull
#define NSEC_PER_MSEC 1000000ull
#define NSEC_PER_USEC 1000ull
#define USEC_PER_SEC 1000000ull
#define MSEC_PER_SEC 1000ull

typedef uint64_t dispatch_time_t;

#define DISPATCH_TIME_NOW (0ull)
#define DISPATCH_WALLTIME_NOW (~1ull)
#define DISPATCH_TIME_FOREVER (~0ull)

struct timespec;

DISPATCH_EXPORT dispatch_time_t dispatch_time(dispatch_time_t base, int64_t nanoseconds);
/// A null date is now.
DISPATCH_EXPORT dispatch_time_t dispatch_walltime(const struct timespec *date, int64_t nanoseconds);

/// Calls the block `count` times, and gives the mean time of a call in nanoseconds.
DISPATCH_EXPORT uint64_t dispatch_benchmark(size_t count, dispatch_block_t block);
