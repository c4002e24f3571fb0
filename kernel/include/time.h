// picolibc's time.h, with the POSIX clocks and Darwin's CLOCKS_PER_SEC.
#ifndef BARE_TIME_H
#define BARE_TIME_H

#include_next <time.h>

#undef CLOCKS_PER_SEC
#define CLOCKS_PER_SEC ((clock_t)1000000)

// Processor time is not tracked: those two clocks count from boot, as the monotonic ones do.
#define CLOCK_PROCESS_CPUTIME_ID ((clockid_t)2)
#define CLOCK_THREAD_CPUTIME_ID ((clockid_t)3)
#define CLOCK_MONOTONIC ((clockid_t)4)
#ifndef CLOCK_MONOTONIC_RAW
#define CLOCK_MONOTONIC_RAW ((clockid_t)5)
#endif
#define CLOCK_UPTIME_RAW CLOCK_MONOTONIC_RAW

#ifdef __cplusplus
extern "C" {
#endif

int clock_gettime(clockid_t, struct timespec *);
int clock_getres(clockid_t, struct timespec *);
int nanosleep(const struct timespec *, struct timespec *);

#ifdef __cplusplus
}
#endif

#endif
