// Running a block on several threads at once.
#pragma once

#include "check.h"
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

typedef struct {
    void (^body)(int);
    int index;
    pthread_t thread;
} Worker;

static inline void *work(void *worker) {
    @autoreleasepool {
        ((Worker *)worker)->body(((Worker *)worker)->index);
    }
    return NULL;
}

/// Runs `body` with each index below `count`, each on a new thread, and waits for them all.
static inline void inParallel(int count, void (^body)(int index)) {
    Worker workers[count];
    for (int i = 0; i < count; i++) {
        workers[i] = (Worker){.body = body, .index = i};
        CHECK_EQ(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
    }
    for (int i = 0; i < count; i++) pthread_join(workers[i].thread, NULL);
}

#define WAIT_UNTIL(condition) \
    while (!(condition)) sched_yield()
