// run: --memory 64M --cores 1
// A large block grows and shrinks where it is, and moves down into free memory as a last resort.
#include <bare/heap.h>
#include <stdio.h>
#include <stdlib.h>

enum { MEBIBYTE = 1 << 20 };

static char *volatile block;

static const char *resize(size_t mebibytes) {
    volatile size_t old = (size_t)block;
    char *resized = realloc(block, mebibytes * MEBIBYTE);
    if (!resized) return "failed";
    block = resized;
    for (int at = 0; at < MEBIBYTE; at += 999)
        if (block[at] != (char)at) return "damaged";
    return (size_t)block == old ? "stayed" : "moved";
}

int main(void) {
    puts("start");
    size_t live = bare_heap_live_bytes();
    void *volatile below = malloc(15 * MEBIBYTE);
    block = malloc(MEBIBYTE);
    for (int at = 0; at < MEBIBYTE; at++) block[at] = (char)at;
    printf("to 25: %s\n", resize(25));
    printf("to 42: %s\n", resize(42));
    free(below);
    printf("to 42, with room below: %s\n", resize(42));
    printf("to 2: %s\n", resize(2));
    printf("live: %zu MiB\n", (bare_heap_live_bytes() - live) / MEBIBYTE);
    free(block);
    printf("then: %zu bytes\n", bare_heap_live_bytes() - live);
}
