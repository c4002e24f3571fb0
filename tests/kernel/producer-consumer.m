// Ten million objects are made on one core and die on another, in memory that stays bounded.
#include "check.h"
#include <bare/heap.h>
#import <objc/NSObject.h>
#include <pthread.h>

enum { OBJECTS = 10000000, BATCH = 50000 };

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static id batches[2][BATCH];
static int made, consumed;
static uintptr_t lowest = UINTPTR_MAX, highest;

static void wait_until(const int *counter, int value) {
    pthread_mutex_lock(&mutex);
    while (*counter < value) pthread_cond_wait(&changed, &mutex);
    pthread_mutex_unlock(&mutex);
}

static void advance(int *counter) {
    pthread_mutex_lock(&mutex);
    ++*counter;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&mutex);
}

static void *consume(void *unused) {
    for (int batch = 0; batch < OBJECTS / BATCH; batch++) {
        wait_until(&made, batch + 1);
        for (int i = 0; i < BATCH; i++) {
            uintptr_t address = (uintptr_t)batches[batch % 2][i];
            if (address < lowest) lowest = address;
            if (address > highest) highest = address;
            [batches[batch % 2][i] release];
        }
        advance(&consumed);
    }
    return NULL;
}

int main(void) {
    [[NSObject new] release];
    size_t live = bare_heap_live_bytes();
    pthread_t consumer;
    CHECK(pthread_create(&consumer, NULL, consume, NULL) == 0);
    for (int batch = 0; batch < OBJECTS / BATCH; batch++) {
        wait_until(&consumed, batch - 1);
        for (int i = 0; i < BATCH; i++) batches[batch % 2][i] = [NSObject alloc];
        advance(&made);
    }
    pthread_join(consumer, NULL);
    CHECK(highest - lowest < 5 << 20 && bare_heap_live_bytes() <= live + 1024);
    printf("%d objects passed through less than 5 MiB\n", consumed * BATCH);
}
