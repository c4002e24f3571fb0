// run: --env BARE_TIME_SLICE_US=50
// Threads share streams. `flockfile` keeps other threads out, even across a sleep, but no handler.
#include "check.h"
#include <bare/interrupts.h>
#include <pthread.h>
#include <unistd.h>

enum { THREADS = 4, LINES = 300 };

static FILE *file;

static void *write_lines(void *unused) {
    for (int i = 0; i < LINES; i++) {
        fprintf(file, "%s %d\n", "whole", 12345);
        flockfile(file);
        for (const char *next = "whole 12345\n"; *next; next++) putc(*next, file);
        funlockfile(file);
    }
    flockfile(stdout);
    printf("in ");
    usleep(1000);
    putchar('3');
    puts(" parts");
    funlockfile(stdout);
    return NULL;
}

static _Atomic int has_printed;

static void print(void *unused) {
    putchar('a'), printf(" %s ", "handler"), puts("gets in");
    has_printed = 1;
}

static void *wait_for_ever(void *stream) {
    flockfile(stream);
    pause();
    return NULL;
}

int main(void) {
    file = tmpfile();
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, write_lines, NULL);
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    rewind(file);
    int whole = 0;
    for (char line[99]; fgets(line, sizeof line, file);) whole += !strcmp(line, "whole 12345\n");
    CHECK(whole == 2 * THREADS * LINES && fclose(file) == 0);

    flockfile(stdout);
    bare_timer_after(1000, print, NULL);
    while (!has_printed) usleep(1000);
    funlockfile(stdout);

    // A thread that is stuck in a read does not hold up the end.
    pthread_create(threads, NULL, wait_for_ever, stdin);
    while (ftrylockfile(stdin) == 0) funlockfile(stdin), usleep(1000);
}
