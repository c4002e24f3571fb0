// musl's time.h, with Darwin's clocks.
#pragma once

#include_next <time.h>

#define CLOCK_UPTIME_RAW CLOCK_MONOTONIC_RAW

__BEGIN_DECLS
/// A clock's time in nanoseconds, or 0 if there is no such clock.
__UINT64_TYPE__ clock_gettime_nsec_np(clockid_t);
__END_DECLS
