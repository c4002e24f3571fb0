// run: --icount --cores 1
// No waiter starves, a release costs the same however many wait, and a reader may read again.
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

static pthread_rwlock_t shared = PTHREAD_RWLOCK_INITIALIZER, outer = PTHREAD_RWLOCK_INITIALIZER;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static atomic_long end;

static void holdToRead(long pause) {
    pthread_rwlock_rdlock(&outer), pthread_rwlock_rdlock(&shared);
    usleep(pause);
    pthread_rwlock_rdlock(&shared), pthread_rwlock_unlock(&shared);
    pthread_rwlock_unlock(&shared), pthread_rwlock_unlock(&outer);
}

static void holdToWrite(long pause) {
    pthread_rwlock_wrlock(&shared), usleep(pause), pthread_rwlock_unlock(&shared);
}

static void holdMutex(long pause) {
    pthread_mutex_lock(&mutex), usleep(pause), pthread_mutex_unlock(&mutex);
}

static void (*rivalry)(long);

static void *rival(void *number) {
    while (now() < end) rivalry(1000 + 137 * (long)number);
    return NULL;
}

static void compete(const char *name, void (*rivals)(long), void (*own)(long)) {
    pthread_t threads[3];
    rivalry = rivals, end = now() + 1000000000;
    for (long i = 0; i < 3; i++) pthread_create(&threads[i], NULL, rival, (void *)i);
    usleep(10000);
    long start = now();
    own(0);
    printf("%s: %s\n", name, now() - start < 20000000 ? "had its turn" : "starved");
    end = 0;
    for (int i = 0; i < 3; i++) pthread_join(threads[i], NULL);
}

static atomic_long lastTurn;

static void *writeOnce(void *unused) {
    pthread_rwlock_wrlock(&shared), lastTurn = now(), pthread_rwlock_unlock(&shared);
    pthread_rwlock_rdlock(&outer), pthread_rwlock_unlock(&outer);
    return NULL;
}

static long costOfEachTurn(int count) {
    pthread_t threads[count];
    pthread_rwlock_wrlock(&outer), pthread_rwlock_wrlock(&shared);
    for (int i = 0; i < count; i++) pthread_create(&threads[i], NULL, writeOnce, NULL);
    usleep(100000);
    long start = now();
    pthread_rwlock_unlock(&shared), usleep(100000), pthread_rwlock_unlock(&outer);
    for (int i = 0; i < count; i++) pthread_join(threads[i], NULL);
    return (lastTurn - start) / count;
}

int main(void) {
    compete("writer among readers", holdToRead, holdToWrite);
    compete("reader among writers", holdToWrite, holdToRead);
    compete("writer among writers", holdToWrite, holdToWrite);
    compete("mutex", holdMutex, holdMutex);
    printf("ten times the waiters: %s\n",
           costOfEachTurn(200) < 2 * costOfEachTurn(20) ? "same cost each" : "dearer");
}
