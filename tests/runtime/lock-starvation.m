// run: --icount --cores 1
// A thread that waits for a lock gets it while others keep taking it for a millisecond at a time.
#import <objc/NSObject.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static long now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000L + time.tv_nsec;
}

static pthread_rwlock_t shared = PTHREAD_RWLOCK_INITIALIZER;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static id object;
static atomic_long end;

static void *keepReading(void *number) {
    while (now() < end) {
        pthread_rwlock_rdlock(&shared);
        usleep(1000 + 137 * (long)number);
        pthread_rwlock_unlock(&shared);
    }
    return NULL;
}

static void *keepLocking(void *unused) {
    while (now() < end) {
        pthread_mutex_lock(&mutex);
        usleep(1000);
        pthread_mutex_unlock(&mutex);
    }
    return NULL;
}

static void *keepSynchronizing(void *unused) {
    while (now() < end) @synchronized(object) {
            usleep(1000);
        }
    return NULL;
}

static void compete(const char *name, int count, void *(*rival)(void *), void (^take)(void)) {
    pthread_t threads[count];
    end = now() + 2000000000;
    for (long i = 0; i < count; i++) pthread_create(&threads[i], NULL, rival, (void *)i);
    usleep(10000);
    take();
    printf("%s: %s\n", name, now() < end ? "had its turn" : "starved");
    end = 0;
    for (int i = 0; i < count; i++) pthread_join(threads[i], NULL);
}

int main(void) {
    object = [NSObject new];
    compete("writer", 3, keepReading,
            ^{ pthread_rwlock_wrlock(&shared), pthread_rwlock_unlock(&shared); });
    compete("mutex", 1, keepLocking,
            ^{ pthread_mutex_lock(&mutex), pthread_mutex_unlock(&mutex); });
    compete("synchronized", 1, keepSynchronizing, ^{
        @synchronized(object) {
        }
    });
}
