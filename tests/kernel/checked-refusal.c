// run: --check --memory 64M
// The checker refuses too large a block soon, though it holds back many and other cores want it.
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { THREADS = 3 };
static atomic_int freed, isDone;

static void *churn(void *unused) {
    for (; !isDone; freed++) {
        void *volatile block = malloc(32);
        free(block);
    }
    return NULL;
}

int main(void) {
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, churn, NULL);
    while (freed < 5000) usleep(1000);
    void *volatile held = malloc(32 << 20), *volatile block = malloc(32 << 20);
    isDone = 1;
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    puts(held && !block ? "refused" : "wrong");
}
