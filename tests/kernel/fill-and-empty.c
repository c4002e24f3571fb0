// run: --memory 64M
// Memory freed at one size serves any other, whichever thread's lists it was left in.
#include "check.h"
#include <bare/heap.h>
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

static void **chain;
static atomic_bool emptied;

static size_t fill(void) {
    size_t bytes = 0;
    for (void **block; (block = malloc(16)) != NULL; bytes += 16) {
        *block = chain;
        chain = block;
    }
    CHECK(errno == ENOMEM);
    return bytes;
}

// The blocks freed last, which stay in a list, are spread over the whole heap.
static void empty(void) {
    void **spared = NULL;
    for (long i = 0; chain != NULL; i++) {
        void **block = chain;
        chain = *block;
        if (i % 4000 == 0) {
            *block = spared;
            spared = block;
        } else {
            free(block);
        }
    }
    for (void **next; spared != NULL; spared = next) {
        next = *spared;
        free(spared);
    }
}

static void *empty_and_stay(void *unused) {
    while (!emptied) usleep(1000);
    empty();
    emptied = 0;
    pause();
    return NULL;
}

static void take_most_of(size_t bytes) {
    void *volatile block = NULL;
    for (int attempt = 0; attempt < 100 && !(block = malloc(bytes / 10 * 9)); attempt++)
        usleep(1000);
    CHECK(block != NULL);
    free(block);
}

int main(void) {
    size_t bytes = fill();
    CHECK(bytes > bare_heap_capacity() - (10 << 20)); // all but stacks and other sizes
    empty();
    void *volatile block = malloc(bytes / 100 * 99);
    CHECK(block != NULL);
    free(block);
    puts("99% in one block, after this thread freed it");

    pthread_t other;
    CHECK(pthread_create(&other, NULL, empty_and_stay, NULL) == 0);
    bytes = fill();
    CHECK(pthread_create(&other, NULL, empty_and_stay, NULL) == EAGAIN);
    for (emptied = 1; emptied;) usleep(1000);
    take_most_of(bytes);
    puts("90% in one block, after a thread that now sleeps freed it");
}
