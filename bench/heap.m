// The C allocator and threads.
// One operation of a heap row is an allocation and its free, the loop included.
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>

#include "measure.h"

static void *blocks[1000000];

static inline uint32_t next_random(uint32_t *state) {
    return (*state = *state * 1664525 + 1013904223) >> 8;
}

#define PAIRS(name, allocation) \
    ROW(name) { \
        for (long i = 0; i < n; i++) { \
            void *block = allocation; \
            KEEP(block); \
            free(block); \
        } \
        return n; \
    }

PAIRS(malloc_16, malloc(16))
PAIRS(calloc_256, calloc(1, 256))
PAIRS(malloc_20000, malloc(20000))
PAIRS(malloc_2000000, malloc(2000000))
PAIRS(aligned_256, aligned_alloc(256, 256))

ROW(realloc_by_16) {
    void *block = NULL;
    for (long i = 1; i <= n; i++) KEEP(block = realloc(block, i * 16));
    free(block);
    return n;
}

ROW(live_16) {
    for (long i = 0; i < n; i++) blocks[i] = malloc(16);
    KEEP(blocks);
    for (long i = 0; i < n; i++) free(blocks[i]);
    return n;
}

static inline long shuffled(long n, size_t least, size_t spread) {
    uint32_t state = 1;
    for (long i = 0; i < n; i++)
        if (!(blocks[i] = malloc(least + next_random(&state) % spread))) abort();
    for (long left = n; left > 0; left--) {
        void **chosen = &blocks[next_random(&state) % left];
        free(*chosen);
        *chosen = blocks[left - 1];
    }
    return n;
}

ROW(shuffled_small) { return shuffled(n, 1, 256); }
ROW(shuffled_large) { return shuffled(n, 5000, 95000); }

ROW(mutex_lock_unlock) {
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    for (long i = 0; i < n; i++) {
        pthread_mutex_lock(&mutex);
        pthread_mutex_unlock(&mutex);
    }
    return n;
}

static void *identity(void *argument) { return argument; }

ROW(thread_create_join) {
    for (long i = 0; i < n; i++) {
        pthread_t thread;
        if (pthread_create(&thread, NULL, identity, NULL) || pthread_join(thread, NULL)) abort();
    }
    return n;
}

int main(void) {
    RUN(malloc_16, 512);
    RUN(calloc_256, 512);
    RUN(malloc_20000, 512);
    RUN(malloc_2000000, 512);
    RUN(aligned_256, 512);
    RUN(realloc_by_16, 4096);
    RUN(mutex_lock_unlock, 512);
    RUN(thread_create_join, 16);
    RUN_AS("live_16_x4000", live_16, 4000);
    RUN_AS("shuffled_large_x1000", shuffled_large, 1000);
    RUN_AS("live_16_x1000000", live_16, 1000000);
    RUN_AS("shuffled_small_x1000000", shuffled_small, 1000000);
}
