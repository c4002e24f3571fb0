// What C++ needs with no standard library.
#include "check.h"
#include <bare/heap.h>
#include <pthread.h>
#include <unistd.h>

struct Noisy {
    const char *name;
    explicit Noisy(const char *name) : name(name) {
        usleep(2000); // long enough for other threads to find it half made
        printf("made %s\n", name);
    }
    ~Noisy() { printf("destroyed %s\n", name); }
};

struct alignas(512) Wide {
    virtual ~Wide() = default;
};

static Noisy global("the global");

static void *use_static(void *) {
    static Noisy shared("the local static");
    return &shared;
}

static void *use_thread_local(void *) {
    static thread_local Noisy own("a thread's own");
    return nullptr;
}

int main() {
    size_t live = bare_heap_live_bytes();
    Wide *volatile wide = new Wide, *volatile many = new Wide[3];
    int *volatile numbers = new int[100]();
    CHECK((uintptr_t)wide % 512 == 0 && (uintptr_t)many % 512 == 0 && numbers[99] == 0);
    delete wide;
    delete[] many;
    delete[] numbers;
    CHECK(bare_heap_live_bytes() == live);

    pthread_t threads[6];
    for (pthread_t &thread : threads) pthread_create(&thread, nullptr, use_static, nullptr);
    for (pthread_t thread : threads) pthread_join(thread, nullptr);
    pthread_create(threads, nullptr, use_thread_local, nullptr);
    pthread_join(threads[0], nullptr);
    use_thread_local(nullptr);
}
