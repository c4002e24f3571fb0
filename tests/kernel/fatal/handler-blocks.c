#include <bare/interrupts.h>
#include <pthread.h>
#include <unistd.h>

static void lock(void *mutex) { pthread_mutex_lock(mutex); }

int main(void) {
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    lock(&mutex);
    bare_timer_after(0, lock, &mutex);
    pause();
}
