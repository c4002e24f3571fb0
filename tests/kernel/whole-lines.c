// run: --env BARE_TIME_SLICE_US=100
// Eight threads and a timer print the same line at once: any mixing would show.
#include "check.h"
#include <bare/interrupts.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int lines;

static void print(void *unused) {
    if (lines++ >= 200) return;
    printf("%s %d %.1f\n", "whole", 12345, 2.5);
}

static void *keep_printing(void *unused) {
    while (lines < 200) print(NULL);
    return NULL;
}

int main(void) {
    bare_handler_t timer = bare_timer_every(100000, print, NULL);
    pthread_t threads[8];
    for (int i = 0; i < 8; i++) CHECK(pthread_create(&threads[i], NULL, keep_printing, NULL) == 0);
    for (int i = 0; i < 8; i++) pthread_join(threads[i], NULL);
    bare_handler_detach(timer);
}
