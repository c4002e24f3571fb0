// run: -fno-builtin
// The malloc family at its edges, and the hooks for tests.
#include "check.h"
#include <bare/heap.h>
#include <errno.h>
#include <malloc/malloc.h>
#include <pthread.h>
#include <stdint.h>
#include <string.h>

static void *identity(void *argument) { return argument; }

int main(void) {
    size_t live = bare_heap_live_bytes();
    for (size_t size = 0; size < 3000000; size += 1 + size / 8) {
        char *block = malloc(size);
        CHECK((uintptr_t)block % 16 == 0 && (uintptr_t)block >> 35 == 1);
        CHECK(malloc_size(block) == malloc_good_size(size) && malloc_size(block) - size <= 16);
        CHECK(malloc_size(block + 8) == 0 && bare_heap_live_bytes() >= live + size);
        memset(block, 0xff, size);
        free(block);
        block = calloc(size, 1);
        CHECK(size == 0 || (block[0] == 0 && memcmp(block, block + 1, size - 1) == 0));
        free(block);
    }
    CHECK(malloc_size(NULL) == 0 && malloc_size(&live) == 0 && malloc_size("text") == 0);
    free(NULL);
    puts("every size is rounded to 16, and zeroed by calloc");

    for (size_t alignment = 8; alignment <= 4 << 20; alignment *= 2) {
        for (size_t size = 0; size < 20000; size = size * 5 + 1) {
            void *block;
            CHECK(posix_memalign(&block, alignment, size) == 0);
            CHECK((uintptr_t)block % alignment == 0 && malloc_size(block) >= size);
            free(block);
        }
    }
    void *block;
    CHECK(posix_memalign(&block, 24, 8) == EINVAL &&
          posix_memalign(&block, 1UL << 62, 8) == ENOMEM);
    puts("every alignment is kept");

    unsigned char *grown = NULL;
    int moves = 0;
    for (size_t size = 1; size <= 2000000; size++) {
        unsigned char *next = realloc(grown, size);
        moves += next != grown;
        grown = next;
        grown[size - 1] = size % 251;
    }
    CHECK(moves < 300 && realloc(grown, SIZE_MAX) == NULL && realloc(grown, 1UL << 40) == NULL);
    for (size_t size = 1; size <= 2000000; size++) CHECK(grown[size - 1] == size % 251);
    grown = realloc(grown, 100);
    CHECK(malloc_size(grown) == 112 && grown[99] == 100);
    free(grown);
    puts("realloc keeps the bytes, and seldom moves");

    for (size_t less = 0; less < 2000; less += 7) {
        errno = 0;
        CHECK(malloc(SIZE_MAX - less) == NULL && errno == ENOMEM && !calloc(1, SIZE_MAX - less));
    }
    CHECK(calloc(SIZE_MAX / 2 + 2, 2) == NULL && bare_heap_live_bytes() == live);
    puts("impossible sizes fail, and nothing is left live");

    for (long n = 0; n < 6; n++) {
        bare_heap_fail_after(n);
        for (long i = 0; i < 6; i++) {
            CHECK(bare_heap_failure_is_pending() == (i <= n));
            block = malloc(i % 2 ? 32 : 10000);
            CHECK((block == NULL) == (i == n));
            free(block);
        }
    }
    pthread_t thread;
    bare_heap_fail_after(0);
    CHECK(pthread_create(&thread, NULL, identity, NULL) == EAGAIN);
    bare_heap_fail_after(0);
    bare_heap_fail_after(-1);
    CHECK(malloc(1) != NULL);
    puts("exactly the chosen allocation fails");
}
