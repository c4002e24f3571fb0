// What musl's start-up code would have set.
#include "pthread_impl.h"

#define PAGE_BITS 12

struct __libc __libc = {.threaded = 1, .need_locks = 1, .page_size = 1 << PAGE_BITS};

static _Thread_local struct pthread record = {.locale = &libc.global_locale};

uintptr_t __get_tp(void) {
    // No two threads have their variables in one page, and an address has 36 bits.
    record.tid = (uintptr_t)&record >> PAGE_BITS;
    return (uintptr_t)&record;
}

int __pthread_setcancelstate(int state, int *old) {
    if (old) *old = PTHREAD_CANCEL_DISABLE;
    return 0;
}
weak_alias(__pthread_setcancelstate, pthread_setcancelstate);
