// Dispatch under ARC: lifetimes, sources, interrupt handlers, locks, and races among them all.
#include <bare/interrupts.h>
#include <libkern/OSAtomic.h>
#import <objc/runtime.h>
#include <os/lock.h>

#include "check.h"

static atomic_int living;
static dispatch_semaphore_t done;

@interface Mortal : NSObject
@end
@implementation Mortal
- (instancetype)init {
    living++;
    return self = [super init];
}
- (void)dealloc {
    living--;
}
@end

static dispatch_source_t source_of(dispatch_source_type_t type, dispatch_queue_t queue) {
    return dispatch_source_create(type, 0, 0, queue);
}

static void objects_live_while_they_have_work(void) {
    __weak dispatch_queue_t weak_queue;
    dispatch_semaphore_t go = dispatch_semaphore_create(0);
    @autoreleasepool {
        dispatch_queue_t queue = dispatch_queue_create("brief", NULL);
        weak_queue = queue;
        CHECK([queue isKindOfClass:NSObject.class] &&
              [queue conformsToProtocol:@protocol(OS_dispatch_queue)]);
        objc_setAssociatedObject(queue, &living, [Mortal new], OBJC_ASSOCIATION_RETAIN);
        Mortal *captured = [Mortal new];
        dispatch_async(queue, ^{
            __autoreleasing Mortal *pooled = [Mortal new];
            CHECK(pooled && captured);
            AWAIT(go);
        });
        // The first block has been released, and its pool drained.
        dispatch_async(queue, ^{ CHECK(living == 1); });
    }
    @autoreleasepool {
        CHECK(weak_queue != nil);
    }
    dispatch_semaphore_signal(go);
    EVENTUALLY(living == 0);
    CHECK(weak_queue == nil);
}

static void data_is_merged_while_a_source_is_held(void) {
    dispatch_source_type_t types[] = {DISPATCH_SOURCE_TYPE_DATA_ADD, DISPATCH_SOURCE_TYPE_DATA_OR,
                                      DISPATCH_SOURCE_TYPE_DATA_REPLACE};
    uintptr_t merged[] = {9, 7, 6};
    dispatch_queue_t queue = dispatch_queue_create("events", NULL);
    for (int kind = 0; kind < 3; kind++) {
        __block uintptr_t heard = 0;
        __block int stage = 0;
        dispatch_source_t source = source_of(types[kind], queue);
        Mortal *captured = [Mortal new];
        dispatch_source_set_registration_handler(source, ^{ CHECK(stage++ == 0); });
        dispatch_source_set_event_handler(source, ^{
            CHECK(stage > 0 && captured);
            dispatch_assert_queue(queue);
            heard = dispatch_source_get_data(source);
            dispatch_semaphore_signal(done);
        });
        dispatch_source_set_cancel_handler(source,
                                           ^{ stage = -1, dispatch_semaphore_signal(done); });
        dispatch_source_merge_data(source, 3), dispatch_source_merge_data(source, 6);
        CHECK(dispatch_semaphore_wait(done, AFTER_MS(2)) != 0);
        kind ? dispatch_activate(source) : dispatch_resume(source);
        AWAIT(done);
        CHECK(heard == merged[kind]);

        dispatch_suspend(source);
        dispatch_source_merge_data(source, 1);
        dispatch_source_cancel(source);
        CHECK(dispatch_source_testcancel(source) &&
              dispatch_semaphore_wait(done, AFTER_MS(2)) != 0);
        dispatch_resume(source);
        AWAIT(done);
        CHECK(stage == -1 && heard == merged[kind]);
    }
    EVENTUALLY(living == 0); // cancelling has broken the cycle through the handler
    CHECK(dispatch_source_create(DISPATCH_SOURCE_TYPE_DATA_ADD, 1, 0, queue) == nil);
}

static void add_data(void *context) {
    dispatch_source_t source = (__bridge dispatch_source_t)context;
    CHECK(dispatch_source_get_data(source) == 1);
    dispatch_semaphore_signal(done);
}

static void timers_repeat_and_count_what_they_miss(void) {
    dispatch_source_t timer = source_of(DISPATCH_SOURCE_TYPE_TIMER, nil);
    __block uintptr_t beats = 0;
    dispatch_time_t start = AFTER_MS(1);
    dispatch_source_set_timer(timer, start, NSEC_PER_MSEC, 0);
    dispatch_source_set_event_handler(timer, ^{
        if (beats == 0) CHECK(dispatch_source_get_data(timer) >= 5);
        beats += dispatch_source_get_data(timer);
        CHECK(beats <= (AFTER_MS(0) - start) / NSEC_PER_MSEC + 1);
        if (beats > 20) dispatch_source_cancel(timer), dispatch_semaphore_signal(done);
    });
    usleep(6000);
    dispatch_activate(timer);
    AWAIT(done);

    // Setting it again replaces a far deadline, and an interval of for ever fires once.
    dispatch_source_t once = source_of(DISPATCH_SOURCE_TYPE_TIMER, GLOBAL);
    dispatch_set_context(once, (__bridge void *)once);
    dispatch_source_set_event_handler_f(once, add_data);
    dispatch_source_set_timer(once, AFTER_MS(100000), NSEC_PER_SEC, 0);
    dispatch_activate(once);
    dispatch_source_set_timer(once, DISPATCH_TIME_NOW, DISPATCH_TIME_FOREVER, 0);
    AWAIT(done);
    CHECK(dispatch_semaphore_wait(done, AFTER_MS(3)) != 0 && !dispatch_source_testcancel(once));

    // A timer that nobody owns stops.
    @autoreleasepool {
        Mortal *captured = [Mortal new];
        dispatch_source_t orphan = source_of(DISPATCH_SOURCE_TYPE_TIMER, GLOBAL);
        dispatch_source_set_event_handler(orphan, ^{ CHECK(captured); });
        dispatch_source_set_timer(orphan, DISPATCH_TIME_NOW, 20 * NSEC_PER_MSEC, 0);
        dispatch_activate(orphan);
    }
    EVENTUALLY(living == 0);
}

/// This runs first, so that it is a handler that starts the first thread.
static void a_handler_reaches_code_that_may_block(void) {
    enum { TICKS = 20 };
    dispatch_queue_t queue = dispatch_queue_create("device", NULL);
    dispatch_source_t source = source_of(DISPATCH_SOURCE_TYPE_DATA_ADD, queue);
    dispatch_semaphore_t ticked = dispatch_semaphore_create(0);
    static atomic_int ticks, blocks, merged;
    dispatch_source_set_event_handler(source, ^{ merged += dispatch_source_get_data(source); });
    dispatch_activate(source);
    bare_handler_t handler = bare_timer_every_block(NSEC_PER_MSEC, ^{
        if (ticks++ >= TICKS) return;
        dispatch_async(queue, ^{
            CHECK(!bare_in_handler());
            @synchronized(queue) {
                usleep(10), blocks++;
            }
        });
        dispatch_source_merge_data(source, 2);
        dispatch_semaphore_signal(ticked);
    });
    @synchronized(queue) {
        for (int tick = 0; tick < TICKS; tick++) AWAIT(ticked);
    }
    bare_handler_detach(handler);
    EVENTUALLY(blocks == TICKS && merged == 2 * TICKS);
    dispatch_source_cancel(source);
}

typedef struct Node {
    int value;
    struct Node *next;
} Node;

static void nothing_is_lost_in_a_race(void) {
    enum { THREADS = 4, ROUNDS = 200, TOTAL = THREADS * ROUNDS };
    static os_unfair_lock unfair = OS_UNFAIR_LOCK_INIT;
    static OSSpinLock spin = OS_SPINLOCK_INIT;
    static OSQueueHead nodes = OS_ATOMIC_QUEUE_INIT;
    static volatile int counts[5];
    static int32_t atomic;
    static Node spare[THREADS];
    static dispatch_once_t once;
    dispatch_queue_t serial = dispatch_queue_create("serial", NULL);
    dispatch_queue_t table = dispatch_queue_create("table", DISPATCH_QUEUE_CONCURRENT);
    dispatch_semaphore_t one = dispatch_semaphore_create(1);
    dispatch_group_t group = dispatch_group_create();
    for (int thread = 0; thread < THREADS; thread++)
        dispatch_group_async(group, GLOBAL, ^{
            dispatch_once(&once, ^{ usleep(1000), atomic += TOTAL; });
            OSAtomicEnqueue(&nodes, &spare[thread], offsetof(Node, next));
            for (int round = 0; round < ROUNDS; round++) {
                (round % 3 ? dispatch_sync : dispatch_async)(serial, ^{ counts[0]++; });
                (round % 2 ? dispatch_barrier_sync
                           : dispatch_barrier_async)(table, ^{ counts[1]++, counts[1]++; });
                dispatch_sync(table, ^{ CHECK(counts[1] % 2 == 0); });
                while (dispatch_semaphore_wait(one, dispatch_time(0, 20000))) {}
                counts[2]++, dispatch_semaphore_signal(one);
                os_unfair_lock_lock(&unfair), counts[3]++, os_unfair_lock_unlock(&unfair);
                OSSpinLockLock(&spin), counts[4]++, OSSpinLockUnlock(&spin);
                OSAtomicIncrement32(&atomic);
                Node *node = OSAtomicDequeue(&nodes, offsetof(Node, next));
                node->value++, OSAtomicEnqueue(&nodes, node, offsetof(Node, next));
            }
        });
    AWAIT_GROUP(group);
    dispatch_sync(serial, ^{}), dispatch_barrier_sync(table, ^{});
    for (int kind = 0; kind < 5; kind++) CHECK(counts[kind] == (kind == 1 ? 2 * TOTAL : TOTAL));
    int uses = 0;
    for (Node *node; (node = OSAtomicDequeue(&nodes, offsetof(Node, next)));) uses += node->value;
    CHECK(atomic == 2 * TOTAL && uses == TOTAL);

    CHECK(os_unfair_lock_trylock(&unfair) && !os_unfair_lock_trylock(&unfair));
    os_unfair_lock_assert_owner(&unfair), os_unfair_lock_unlock(&unfair);
    os_unfair_lock_assert_not_owner(&unfair);
    CHECK(OSSpinLockTry(&spin) && !OSSpinLockTry(&spin));
}

static void old_atomics_give_what_darwin_gives(void) {
    int64_t wide = 1ll << 40;
    uint32_t bits = 0x0f;
    uint8_t bytes[2] = {0};
    void *pointer = NULL;
    CHECK(OSAtomicAdd64Barrier(2, &wide) == (1ll << 40) + 2 &&
          OSAtomicDecrement64(&wide) == (1ll << 40) + 1);
    CHECK(OSAtomicOr32(0x30, &bits) == 0x3f && OSAtomicAnd32Orig(0x11, &bits) == 0x3f &&
          OSAtomicXor32Barrier(1, &bits) == 0x10);
    CHECK(OSAtomicCompareAndSwapPtrBarrier(NULL, bytes, &pointer) &&
          !OSAtomicCompareAndSwapPtr(NULL, NULL, &pointer));
    CHECK(!OSAtomicTestAndSet(9, bytes) && bytes[1] == 0x40 &&
          OSAtomicTestAndClearBarrier(9, bytes) && !bytes[1]);
}

int main(void) {
    done = dispatch_semaphore_create(0);
    a_handler_reaches_code_that_may_block();
    data_is_merged_while_a_source_is_held();
    timers_repeat_and_count_what_they_miss();
    objects_live_while_they_have_work();
    nothing_is_lost_in_a_race();
    old_atomics_give_what_darwin_gives();
    puts("passed");
}
