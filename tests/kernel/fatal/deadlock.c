#include <pthread.h>

static void *join(void *other) { return (void *)(long)pthread_join(other, NULL); }

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, join, pthread_self());
    join(thread);
}
