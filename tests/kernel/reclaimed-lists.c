// run: --memory 64M --env BARE_TIME_SLICE_US=200
// Threads that never block or yield give back what they have freed, even in mid-allocation.
#include <bare/heap.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { THREADS = 8, MEBIBYTE = 1 << 20 };
static atomic_int filled, mixUps, isDone;

static void *work(void *mark) {
    for (int size = 2048; size <= 8192; size += 1024) {
        void *volatile blocks[256];
        for (int i = 0; i < 500000 / size; i++) blocks[i] = malloc(size);
        for (int i = 0; i < 500000 / size; i++) free(blocks[i]);
    }
    filled++;
    while (!isDone) {
        void *volatile *blocks[8];
        for (int i = 0; i < 8; i++)
            if ((blocks[i] = malloc(32))) blocks[i][0] = blocks[i][1] = (char *)mark + i;
        for (int i = 0; i < 8; i++) {
            mixUps +=
                blocks[i] && (blocks[i][0] != (char *)mark + i || blocks[i][1] != blocks[i][0]);
            free((void *)blocks[i]);
        }
    }
    return NULL;
}

/// How much of the heap can be had, in pieces of 256 KiB.
static long available(void) {
    void *volatile pieces[256];
    long count = 0;
    while ((pieces[count] = malloc(MEBIBYTE / 4))) count++;
    for (int i = 0; i < count; i++) free(pieces[i]);
    return count * MEBIBYTE / 4;
}

int main(void) {
    pthread_t threads[THREADS];
    long before = available(), most = 0, live = bare_heap_live_bytes();
    for (long i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, work, (void *)(i << 8));
    while (filled < THREADS) usleep(1000);
    for (int round = 0; round < 20; round++) {
        long found = available();
        most = found > most ? found : most;
    }
    isDone = 1;
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    // Each had freed over 3 MiB. The stacks take 5 MiB in all, and pieces do not fill every gap.
    printf("given back: %s\n", before - most < 12 * MEBIBYTE ? "yes" : "no");
    printf("%d mix-ups, %ld bytes lost\n", mixUps, (long)bare_heap_live_bytes() - live);
}
