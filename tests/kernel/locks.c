// run: --env BARE_TIME_SLICE_US=200
// Mutexes, conditions, read-write locks and timeouts, with threads switched often.
#include "check.h"
#include <errno.h>
#include <pthread.h>
#include <sys/time.h>
#include <unistd.h>

enum { THREADS = 8, ROUNDS = 20000 };

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static pthread_rwlock_t shared = PTHREAD_RWLOCK_INITIALIZER;
static volatile long counter, twin, turn;

static void run_all(void *(*body)(void *)) {
    pthread_t threads[THREADS];
    for (long i = 0; i < THREADS; i++)
        CHECK(pthread_create(&threads[i], NULL, body, (void *)i) == 0);
    for (long i = 0; i < THREADS; i++) CHECK(pthread_join(threads[i], NULL) == 0);
}

static void *count(void *argument) {
    for (int i = 0; i < ROUNDS; i++) {
        pthread_mutex_lock(&mutex);
        long seen = counter;
        if (i % 1000 == 0) sched_yield();
        counter = seen + 1;
        pthread_mutex_unlock(&mutex);
    }
    return NULL;
}

static void *take_turns(void *index) {
    for (int i = 0; i < 50; i++) {
        pthread_mutex_lock(&mutex);
        while (turn % THREADS != (long)index) pthread_cond_wait(&changed, &mutex);
        turn++;
        pthread_cond_broadcast(&changed);
        pthread_mutex_unlock(&mutex);
    }
    return NULL;
}

static void *read_and_write(void *argument) {
    for (int i = 0; i < 2000; i++) {
        if (i % 4 == 0) {
            pthread_rwlock_wrlock(&shared);
            counter++;
            if (i % 100 == 0) sched_yield();
            twin++;
        } else {
            pthread_rwlock_rdlock(&shared);
            CHECK(counter == twin);
        }
        CHECK(pthread_rwlock_unlock(&shared) == 0);
    }
    return NULL;
}

static struct timespec in_10_ms(void) {
    struct timeval now;
    gettimeofday(&now, NULL);
    long microseconds = now.tv_usec + 10000;
    return (struct timespec){now.tv_sec + microseconds / 1000000, microseconds % 1000000 * 1000};
}

static int has_passed(struct timespec date) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec > date.tv_sec || (now.tv_sec == date.tv_sec && now.tv_nsec >= date.tv_nsec);
}

static void *meddle(void *held) {
    struct timespec date = in_10_ms();
    CHECK(pthread_mutex_trylock(held) == EBUSY && pthread_mutex_unlock(held) == EPERM);
    CHECK(pthread_mutex_timedlock(held, &date) == ETIMEDOUT && has_passed(date));
    return NULL;
}

int main(void) {
    run_all(count);
    printf("counted %ld\n", counter);
    run_all(take_turns);
    printf("took %ld turns\n", turn);
    counter = 0;
    run_all(read_and_write);
    printf("wrote %ld times\n", twin);
    CHECK(pthread_rwlock_unlock(&shared) == EPERM);
    CHECK(pthread_rwlock_tryrdlock(&shared) == 0 && pthread_rwlock_trywrlock(&shared) == EBUSY);

    pthread_mutexattr_t attributes;
    pthread_mutex_t recursive, checked = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER;
    pthread_mutexattr_init(&attributes);
    CHECK(pthread_mutexattr_settype(&attributes, 99) == EINVAL);
    pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(&recursive, &attributes);
    CHECK(pthread_mutex_lock(&recursive) == 0 && pthread_mutex_trylock(&recursive) == 0);
    pthread_t other;
    pthread_create(&other, NULL, meddle, &recursive);
    pthread_join(other, NULL);
    CHECK(pthread_mutex_destroy(&recursive) == EBUSY);

    struct timespec date = in_10_ms();
    CHECK(pthread_cond_timedwait(&changed, &recursive, &date) == ETIMEDOUT && has_passed(date));
    date.tv_nsec = 1000000000;
    CHECK(pthread_cond_timedwait(&changed, &recursive, &date) == EINVAL);
    CHECK(pthread_mutex_unlock(&recursive) == 0 && pthread_mutex_unlock(&recursive) == 0);
    CHECK(pthread_mutex_unlock(&recursive) == EPERM && pthread_cond_destroy(&changed) == 0);
    CHECK(pthread_mutex_lock(&checked) == 0 && pthread_mutex_lock(&checked) == EDEADLK);
    puts("misuse and timeouts are errors");
}
