// run: --icount --cores 1
// Threads get an object in the order that they asked for it, and each costs the same however many
// wait.
#include "check.h"
#include <pthread.h>
#include <sched.h>
#include <time.h>

static id object;
static long arrived, served, outOfTurn;

static void *waitInLine(void *unused) {
    long place = arrived++;
    @synchronized(object) {
        outOfTurn += place != served++;
    }
    return NULL;
}

static long now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000L + time.tv_nsec;
}

static long instructionsForEach(long count) {
    pthread_t threads[count];
    arrived = served = 0;
    @synchronized(object) {
        for (long i = 0; i < count; i++) {
            pthread_create(&threads[i], NULL, waitInLine, NULL);
            while (arrived <= i) sched_yield();
            sched_yield();
        }
    }
    long start = now();
    for (long i = 0; i < count; i++) pthread_join(threads[i], NULL);
    return (now() - start) / count;
}

static void waiters_are_served_in_order_and_woken_one_at_a_time(void) {
    object = [NSObject new];
    long few = instructionsForEach(20), many = instructionsForEach(200);
    CHECK_EQ(outOfTurn, 0);
    CHECK(many < 2 * few);
}

int main(void) {
    RUN(waiters_are_served_in_order_and_woken_one_at_a_time);
    return failures != 0;
}
