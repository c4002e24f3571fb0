// Several cores die at once.
#include <pthread.h>

static void *recurse(void *outer) {
    void *volatile inner = outer;
    return outer == (void *)1 ? outer : recurse((void *)&inner);
}

int main(void) {
    pthread_t thread;
    for (int i = 0; i < 8; i++) pthread_create(&thread, NULL, recurse, NULL);
    pthread_join(thread, NULL);
}
