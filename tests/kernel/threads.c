// Starting, ending, joining and detaching threads, and what each has for itself.
#include "check.h"
#include <bare/heap.h>
#include <bare/interrupts.h>
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

static _Thread_local long initialised = 7;
static _Thread_local _Alignas(256) char zeroed[5000];
static atomic_int arrived, cores_seen, destroyed, cleaned, once_runs;
static pthread_key_t key;

static pthread_t start(void *(*body)(void *), void *argument) {
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, body, argument) == 0);
    return thread;
}

static long finish(pthread_t thread) {
    void *result;
    CHECK(pthread_join(thread, &result) == 0);
    return (long)result;
}

static void *identity(void *argument) { return argument; }

// More of these than cores spin until all have run, which only preemption can bring about.
static void *spin_with_own_state(void *argument) {
    long index = (long)argument;
    CHECK(initialised == 7 && zeroed[4999] == 0 && (uintptr_t)zeroed % 256 == 0);
    CHECK(!pthread_main_np());
    initialised = zeroed[4999] = errno = (char)index;
    double sum = 0.5 * index;
    arrived++;
    while (arrived < 12 || __builtin_popcount(cores_seen) < sysconf(_SC_NPROCESSORS_ONLN)) {
        cores_seen |= 1 << bare_current_core();
        __asm__ volatile("yield" : "+w"(sum) : : "memory");
    }
    CHECK(initialised == index && zeroed[4999] == index && errno == index && sum == 0.5 * index);
    return (void *)(index * 2);
}

static void destroy_and_set_again(void *value) {
    destroyed++;
    pthread_setspecific(key, value);
}

static void count_cleanup(void *amount) { cleaned += (int)(long)amount; }

static void *exit_early(void *argument) {
    CHECK(pthread_getspecific(key) == NULL && pthread_setspecific(key, argument) == 0);
    pthread_cleanup_push(count_cleanup, (void *)100);
    pthread_cleanup_pop(0);
    pthread_cleanup_push(count_cleanup, (void *)1);
    pthread_exit(pthread_getspecific(key));
    pthread_cleanup_pop(0);
}

static void slow_once(void) {
    usleep(5000);
    once_runs++;
}

static void *call_once(void *argument) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, slow_once);
    return (void *)(long)once_runs;
}

static void *use_a_big_frame(void *argument) {
    volatile char frame[20 << 20];
    frame[0] = 42;
    return (void *)(long)frame[0];
}

static void *allocate_and_free(void *argument) {
    void *volatile block = malloc(100);
    free(block);
    arrived++;
    return NULL;
}

static void *outlive_main(void *main_thread) {
    printf("main gave %ld\n", finish(main_thread));
    return NULL;
}

int main(void) {
    pthread_t threads[12];
    for (long i = 0; i < 12; i++) threads[i] = start(spin_with_own_state, (void *)(i + 1));
    for (long i = 0; i < 12; i++) CHECK(finish(threads[i]) == 2 * (i + 1));
    CHECK(initialised == 7 && pthread_main_np());
    puts("every core ran threads, each with its own variables");

    CHECK(pthread_join(threads[0], NULL) == ESRCH && pthread_detach(threads[0]) == ESRCH);
    CHECK(pthread_join(pthread_self(), NULL) == EDEADLK && pthread_join(NULL, NULL) == ESRCH);
    puts("joining twice, or oneself, is an error");

    CHECK(pthread_key_create(&key, destroy_and_set_again) == 0);
    CHECK(finish(start(exit_early, (void *)5)) == 5);
    CHECK(destroyed == PTHREAD_DESTRUCTOR_ITERATIONS && cleaned == 1);
    CHECK(pthread_key_delete(key) == 0 && pthread_setspecific(key, &key) == EINVAL);
    puts("an exit runs clean-ups and key destructors");

    for (int i = 0; i < 12; i++) threads[i] = start(call_once, NULL);
    for (int i = 0; i < 12; i++) CHECK(finish(threads[i]) == 1);
    puts("once runs once, and the others wait for it");

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    CHECK(pthread_attr_setstacksize(&attributes, 100) == EINVAL);
    pthread_attr_setstacksize(&attributes, 21 << 20);
    CHECK(pthread_create(threads, &attributes, use_a_big_frame, NULL) == 0);
    CHECK(finish(threads[0]) == 42);
    for (int shift = 0; shift < 64; shift += 29) {
        pthread_attr_setstacksize(&attributes, SIZE_MAX >> shift | bare_heap_capacity());
        CHECK(pthread_create(threads, &attributes, identity, NULL) == EAGAIN);
    }
    puts("a stack is as big as asked, or else an error");

    // More than there are ids or memory for, if any were lost.
    size_t live = bare_heap_live_bytes();
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    arrived = 0;
    for (int i = 0; i < 4200; i++) {
        CHECK(pthread_create(threads, &attributes, allocate_and_free, NULL) == 0);
        CHECK(pthread_join(threads[0], NULL) != 0);
        while (i - arrived > 50) usleep(100);
    }
    while (arrived < 4200) usleep(100);
    // The last of them are still giving their free lists back, and nothing can join them.
    for (int tries = 0; bare_heap_live_bytes() != live; tries++) {
        CHECK(tries < 1000);
        usleep(10000);
    }
    puts("detached threads leave nothing behind");

    start(outlive_main, pthread_self());
    pthread_exit((void *)9);
}
