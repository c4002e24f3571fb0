// picolibc's sched.h, with sched_yield.
#ifndef BARE_SCHED_H
#define BARE_SCHED_H

#include_next <sched.h>

#ifdef __cplusplus
extern "C" {
#endif

int sched_yield(void);

#ifdef __cplusplus
}
#endif

#endif
