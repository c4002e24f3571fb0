// The C allocator and threads. Prints "row <name> <ops> <ns per op>", as ops.m does.
// One operation of a heap row is an allocation and its free, the loop included.
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define NOINLINE __attribute__((noinline))
#define KEEP(value) __asm__ volatile("" : : "r"(value) : "memory")

static void *blocks[1000000];

static inline uint32_t next_random(uint32_t *state) {
    return (*state = *state * 1664525 + 1013904223) >> 8;
}

#define PAIRS(name, allocation) \
    NOINLINE static void name(long n) { \
        for (long i = 0; i < n; i++) { \
            void *block = allocation; \
            KEEP(block); \
            free(block); \
        } \
    }

PAIRS(malloc_16, malloc(16))
PAIRS(calloc_256, calloc(1, 256))
PAIRS(malloc_20000, malloc(20000))
PAIRS(malloc_2000000, malloc(2000000))
PAIRS(aligned_256, aligned_alloc(256, 256))

NOINLINE static void realloc_by_16(long n) {
    void *block = NULL;
    for (long i = 1; i <= n; i++) KEEP(block = realloc(block, i * 16));
    free(block);
}

NOINLINE static void live_16(long n) {
    for (long i = 0; i < n; i++) blocks[i] = malloc(16);
    KEEP(blocks);
    for (long i = 0; i < n; i++) free(blocks[i]);
}

static inline void shuffled(long n, size_t least, size_t spread) {
    uint32_t state = 1;
    for (long i = 0; i < n; i++)
        if (!(blocks[i] = malloc(least + next_random(&state) % spread))) abort();
    for (long left = n; left > 0; left--) {
        void **chosen = &blocks[next_random(&state) % left];
        free(*chosen);
        *chosen = blocks[left - 1];
    }
}

NOINLINE static void shuffled_small(long n) { shuffled(n, 1, 256); }
NOINLINE static void shuffled_large(long n) { shuffled(n, 5000, 95000); }

NOINLINE static void mutex_lock_unlock(long n) {
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    for (long i = 0; i < n; i++) {
        pthread_mutex_lock(&mutex);
        pthread_mutex_unlock(&mutex);
    }
}

static void *identity(void *argument) { return argument; }

NOINLINE static void thread_create_join(long n) {
    for (long i = 0; i < n; i++) {
        pthread_t thread;
        if (pthread_create(&thread, NULL, identity, NULL) || pthread_join(thread, NULL)) abort();
    }
}

NOINLINE uint64_t bench_counter(void) {
    uint64_t ticks;
    __asm__ volatile("isb; mrs %0, cntvct_el0" : "=r"(ticks) : : "memory");
    return ticks;
}

static void measure(const char *name, void (*row)(long), long n) {
    uint64_t hertz;
    __asm__("mrs %0, cntfrq_el0" : "=r"(hertz));
    row(n);
    uint64_t start = bench_counter();
    row(n);
    printf("row %s %ld %.1f\n", name, n, (bench_counter() - start) * 1e9 / hertz / n);
}

int main(void) {
    measure("malloc_16", malloc_16, 512);
    measure("calloc_256", calloc_256, 512);
    measure("malloc_20000", malloc_20000, 512);
    measure("malloc_2000000", malloc_2000000, 512);
    measure("aligned_256", aligned_256, 512);
    measure("realloc_by_16", realloc_by_16, 4096);
    measure("mutex_lock_unlock", mutex_lock_unlock, 512);
    measure("thread_create_join", thread_create_join, 16);
    measure("live_16_x4000", live_16, 4000);
    measure("shuffled_large_x1000", shuffled_large, 1000);
    measure("live_16_x1000000", live_16, 1000000);
    measure("shuffled_small_x1000000", shuffled_small, 1000000);
}
