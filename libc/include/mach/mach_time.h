// The time since boot. It is in nanoseconds, so the timebase is one to one.
#pragma once

#include <stdint.h>
#include <time.h>

typedef int kern_return_t;
#define KERN_SUCCESS 0

typedef struct mach_timebase_info {
    uint32_t numer, denom;
} mach_timebase_info_data_t, *mach_timebase_info_t;

static inline kern_return_t mach_timebase_info(mach_timebase_info_t info) {
    info->numer = info->denom = 1;
    return KERN_SUCCESS;
}

static inline uint64_t mach_absolute_time(void) { return clock_gettime_nsec_np(CLOCK_UPTIME_RAW); }
static inline uint64_t mach_continuous_time(void) { return mach_absolute_time(); }
