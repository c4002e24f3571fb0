// What the generated programs share. Each folds all that it sees into `trace`.
#import <objc/NSObject.h>
#import <objc/runtime.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>

static unsigned long trace, lives;
static long live, born, fuel;

// These make no call, so that a method which uses them can still be one that releases nothing.
#define MIX(value) (trace = trace * 1000003 + (unsigned long)(value))
#define SEE(object) MIX((object) ? (object)->mark : 1)
// What depends on when objects die is kept apart, and decides nothing.
#define SEE_LIFE(weakly_held) \
    (lives = lives * 1000003 + live + (weakly_held ? weakly_held->mark << 8 : 0))
#define FLIP() ((trace >> 7) & 1)

static inline void *run_block(void *block) {
    @autoreleasepool {
        ((__bridge void (^)(void))block)();
    }
    return 0;
}

static inline void on_a_thread(void (^block)(void)) {
    pthread_t thread;
    pthread_create(&thread, 0, run_block, (__bridge void *)block);
    pthread_join(thread, 0);
}

// Runs the block while another thread retains and releases the object, which the caller owns.
static inline void while_shared(id object, void (^block)(void)) {
    static id held;
    __block atomic_int started = 0, done = 0;
    __weak id weak = object;
    void (^hammer)(void) = ^{
        do {
            held = weak;
            started = 1;
            held = nil;
        } while (!done);
    };
    pthread_t thread;
    pthread_create(&thread, 0, run_block, (__bridge void *)hammer);
    while (!started) sched_yield();
    @try {
        block();
    } @finally {
        done = 1;
        pthread_join(thread, 0);
    }
}

#ifdef UNOPTIMISED
// With no other pass run, LLVM would fuse a result's retain and its autorelease into a call that is
// no tail call, and so leaves the result in the pool. A call between the two keeps them apart.
static void nothing(int *unused) {}
#define return \
    for (__attribute__((cleanup(nothing))) int unused = 0;;) return
#endif
