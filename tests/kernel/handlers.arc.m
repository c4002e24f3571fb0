// Timer handlers, as functions and blocks, that use objects while the interrupted thread does too.
#include "check.h"
#include <bare/heap.h>
#include <bare/interrupts.h>
#include <errno.h>
#import <objc/NSObject.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

static atomic_long born, died, ticks;

@interface Counted : NSObject
@end
@implementation Counted
- (instancetype)init {
    born++;
    return [super init];
}
- (void)dealloc {
    died++;
}
@end

static void tick(void *argument) {
    CHECK(bare_in_handler() && argument == &ticks);
    __autoreleasing id pooled = [Counted new];
    (void)pooled;
    errno = ENOENT;
    ticks++;
}

static void use_objects_under_a_timer(void) {
    bare_handler_t timer = bare_timer_every(200000, tick, &ticks);
    errno = 0;
    for (long end = ticks + 100; ticks < end;) (void)[Counted new];
    CHECK(errno == 0 && bare_handler_detach(timer) && !bare_handler_detach(timer));
}

int main(void) {
    // The runtime allocates something once, and timing decides in which round.
    for (int round = 0; round < 4; round++) use_objects_under_a_timer();
    size_t live = bare_heap_live_bytes();
    use_objects_under_a_timer();
    long last = ticks;
    usleep(2000);
    CHECK(ticks == last && born == died && bare_heap_live_bytes() == live && !bare_in_handler());
    puts("a function's objects die with its pool");

    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    static pthread_cond_t fired = PTHREAD_COND_INITIALIZER;
    static atomic_int calls;
    static _Atomic bare_handler_t own;
    {
        Counted *captured = [Counted new];
        own = bare_timer_every_block(1000000, ^{
            if (own == 0 || ![captured isKindOfClass:[Counted class]] || ++calls < 3) return;
            printf("a block detaches itself: %d\n", bare_handler_detach(own));
            pthread_cond_signal(&fired);
        });
    }
    pthread_mutex_lock(&mutex);
    while (born != died) pthread_cond_timedwait(&fired, &mutex, &(struct timespec){0});
    CHECK(calls == 3);

    bare_timer_after_block(1000000, ^{ calls++; });
    bare_handler_detach(bare_timer_after_block(3600000000000, ^{ abort(); }));
    while (calls == 3) usleep(1000);
    usleep(3000);
    CHECK(calls == 4);
    puts("a single shot fires once");

    CHECK(bare_timer_every(0, tick, NULL) == 0 && errno == EINVAL);
    CHECK(bare_timer_after(1, NULL, NULL) == 0 && errno == EINVAL);
    CHECK(bare_interrupt_attach(5000, tick, NULL) == 0 && errno == EINVAL);
    CHECK(bare_interrupt_attach(50, tick, NULL) != 0);
    CHECK(bare_interrupt_attach(50, tick, NULL) == 0 && errno == EBUSY);
    int attached = 0;
    while (bare_timer_after(UINT64_MAX, tick, NULL) != 0) attached++;
    CHECK(errno == EAGAIN && attached >= 62);

    uintptr_t state = bare_interrupts_mask();
    puts("bad handlers are refused");
    bare_interrupts_restore(state);
}
