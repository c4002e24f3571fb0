// musl's stdlib.h, with Darwin's additions.
#pragma once

#define qsort_r __posix_qsort_r
#include_next <stdlib.h>
#undef qsort_r

#include <stdint.h>

__BEGIN_DECLS
uint32_t arc4random(void);
uint32_t arc4random_uniform(uint32_t);
void arc4random_buf(void *, size_t);
void srandomdev(void);
void sranddev(void);
const char *getprogname(void);
void *reallocf(void *, size_t);
#ifdef __BLOCKS__
void qsort_b(void *, size_t, size_t,
             int (^__attribute__((__noescape__)))(const void *, const void *));
#endif

// POSIX and Darwin each have a `qsort_r`, with the arguments in another order. Either works.
__attribute__((__overloadable__)) void qsort_r(void *, size_t, size_t,
                                               int (*)(const void *, const void *, void *),
                                               void *) __asm__("qsort_r");
__attribute__((__overloadable__)) void qsort_r(void *, size_t, size_t, void *,
                                               int (*)(void *, const void *,
                                                       const void *)) __asm__("__darwin_qsort_r");
__END_DECLS
