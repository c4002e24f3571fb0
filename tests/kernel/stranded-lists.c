// run: --memory 64M --cores 1
// Memory that threads have freed can be allocated again, even while those threads keep running.
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum { THREADS = 20 };
static atomic_int finished, failures, isDone;

// It never holds more than 512 KiB, and ends up holding nothing.
static void *work(void *unused) {
    for (int kib = 8; kib <= 22; kib++) {
        void *volatile blocks[64];
        for (int i = 0; i < 512 / kib; i++) failures += !(blocks[i] = malloc(kib << 10));
        for (int i = 0; i < 512 / kib; i++) free(blocks[i]);
    }
    finished++;
    while (!isDone) sched_yield();
    return NULL;
}

int main(void) {
    pthread_t threads[THREADS];
    int started = 0;
    while (started < THREADS && pthread_create(&threads[started], NULL, work, NULL) == 0)
        for (started++; finished < started;) sched_yield();
    void *volatile block = malloc(1 << 20);
    printf("%d threads, %d failures, then a mebibyte: %s\n", started, failures,
           block ? "yes" : "no");
    isDone = 1;
    while (started > 0) pthread_join(threads[--started], NULL);
}
