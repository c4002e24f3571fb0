// run: --icount --cores 1
// A sleeper wakes on time beside busy threads, and threads that keep waking do not starve those.
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { BUSY = 16, RING = 8 };
static atomic_int isDone;
static atomic_long work;

static long now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000L + time.tv_nsec;
}

static void *spin(void *unused) {
    for (; !isDone; work++)
        for (volatile int i = 0; i < 1000; i++) {}
    return NULL;
}

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t turns[RING];
static long turn;

static void *passOn(void *number) {
    pthread_mutex_lock(&mutex);
    for (int isLast = 0; !isLast; isLast = isDone == 2) {
        while (turn != (long)number && isDone != 2) pthread_cond_wait(&turns[(long)number], &mutex);
        turn = ((long)number + 1) % RING;
        pthread_cond_signal(&turns[turn]);
    }
    pthread_mutex_unlock(&mutex);
    return NULL;
}

/// Sleeps 1 ms at a time for 100 ms. Gives the work done meanwhile, and the longest sleep.
static long observe(long *longest) {
    long before = work;
    *longest = 0;
    for (long end = now() + 100000000, start; (start = now()) < end;) {
        usleep(1000);
        if (now() - start > *longest) *longest = now() - start;
    }
    return work - before;
}

int main(void) {
    pthread_t threads[BUSY + RING];
    long longest;
    for (long i = 0; i < RING; i++) pthread_cond_init(&turns[i], NULL);
    turn = -1;
    for (long i = 0; i < RING; i++) pthread_create(&threads[BUSY + i], NULL, passOn, (void *)i);
    for (int i = 0; i < BUSY; i++) pthread_create(&threads[i], NULL, spin, NULL);
    long alone = observe(&longest);
    printf("beside busy threads: %s\n", longest < 1100000 ? "on time" : "late");
    pthread_mutex_lock(&mutex), turn = 0, pthread_cond_signal(turns), pthread_mutex_unlock(&mutex);
    long shared = observe(&longest);
    printf("beside a ring of wakers: %s\n", longest < 5000000 ? "on time" : "late");
    printf("the busy threads: %s\n", shared > alone * 4 / 10 ? "kept their half" : "starved");
    isDone = 2;
    for (int i = 0; i < BUSY + RING; i++) pthread_join(threads[i], NULL);
}
