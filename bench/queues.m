// Queues, timers, locks, run loops and observers, and how their cost grows with what is pending.
#import <Foundation/Foundation.h>
#include <os/lock.h>

#include "measure.h"

@interface Gauge : NSObject
@property(nonatomic) long level;
@end
@implementation Gauge
@end

static long done;

@interface Listener : NSObject
@end
@implementation Listener
- (void)hear:(id)unused {
    done++;
}
- (void)observeValueForKeyPath:(NSString *)path
                      ofObject:(id)object
                        change:(NSDictionary *)change
                       context:(void *)context {
    done++;
}
@end

static dispatch_queue_t serial, concurrent;
static dispatch_semaphore_t finished;
static Listener *listener;
static Gauge *gauge;

/// Makes a row of a statement that adds one to `done`, and then one that waits for them all.
#define COUNTING(name, step, ...) \
    ROW(name) { \
        done = 0; \
        for (long i = 0; i < n; i++) step; \
        __VA_ARGS__; \
        return done; \
    }

static void await(void) { dispatch_semaphore_wait(finished, DISPATCH_TIME_FOREVER); }

COUNTING(sync_serial, dispatch_sync(serial, ^{ done++; }))
COUNTING(sync_concurrent, dispatch_sync(concurrent, ^{ done++; }))

/// The queue is busy with the block that submits them, so all are pending before any runs.
ROW(async_serial) {
    done = 0;
    dispatch_sync(serial, ^{
        for (long i = 0; i < n; i++) dispatch_async(serial, ^{ done += i >= 0; });
    });
    dispatch_sync(serial, ^{});
    return done;
}

ROW(async_global_in_group) {
    static _Atomic long count;
    dispatch_group_t group = dispatch_group_create();
    count = 0;
    for (long i = 0; i < n; i++)
        dispatch_group_async(group, dispatch_get_global_queue(0, 0), ^{ count += i >= 0; });
    dispatch_group_wait(group, DISPATCH_TIME_FOREVER);
    return count;
}

/// Each is due already, so that no time passes asleep.
ROW(after) {
    done = 0;
    for (long i = 0; i < n; i++)
        dispatch_after(i + 1, serial, ^{
            if (++done == n) dispatch_semaphore_signal(finished);
        });
    await();
    return done;
}

COUNTING(semaphore_signal_wait, (dispatch_semaphore_signal(finished), await(), done++))

ROW(unfair_lock) {
    static os_unfair_lock lock;
    done = 0;
    for (long i = 0; i < n; i++) os_unfair_lock_lock(&lock), done++, os_unfair_lock_unlock(&lock);
    return done;
}

ROW(ns_lock) {
    NSLock *lock = [NSLock new];
    done = 0;
    for (long i = 0; i < n; i++) [lock lock], done++, [lock unlock];
    return done;
}

static void run_until_done(long n) {
    while (done < n) CFRunLoopRunInMode(kCFRunLoopDefaultMode, 0, false);
}

ROW(timer) {
    done = 0;
    @autoreleasepool {
        NSDate *past = NSDate.distantPast;
        for (long i = 0; i < n; i++)
            [NSRunLoop.currentRunLoop addTimer:[[NSTimer alloc] initWithFireDate:past
                                                                        interval:0
                                                                          target:listener
                                                                        selector:@selector(hear:)
                                                                        userInfo:nil
                                                                         repeats:NO]
                                       forMode:NSDefaultRunLoopMode];
    }
    run_until_done(n);
    return done;
}

COUNTING(perform_on_main,
         [listener performSelectorOnMainThread:@selector(hear:) withObject:nil waitUntilDone:NO],
         run_until_done(n))
COUNTING(run_loop_turn, (CFRunLoopRunInMode(kCFRunLoopDefaultMode, 0, false), done++))

ROW(operation) {
    NSOperationQueue *queue = [NSOperationQueue new];
    queue.maxConcurrentOperationCount = 1;
    done = 0;
    for (long i = 0; i < n; i++) [queue addOperationWithBlock:^{ done += i >= 0; }];
    [queue waitUntilAllOperationsAreFinished];
    return done;
}

COUNTING(post, [NSNotificationCenter.defaultCenter postNotificationName:@"GaugeMoved" object:gauge])
COUNTING(set_observed, gauge.level = i)

ROW(add_and_remove_observer) {
    Gauge *other = [Gauge new];
    for (long i = 0; i < n; i++) {
        [other addObserver:listener forKeyPath:@"level" options:0 context:NULL];
        [other removeObserver:listener forKeyPath:@"level"];
    }
    return n;
}

static void observe(Gauge *observed) {
    [observed addObserver:listener
               forKeyPath:@"level"
                  options:NSKeyValueObservingOptionNew
                  context:NULL];
    [NSNotificationCenter.defaultCenter addObserver:listener
                                           selector:@selector(hear:)
                                               name:@"GaugeMoved"
                                             object:observed];
}

static void observe_others(long count) {
    static NSMutableArray *others;
    others = others ?: [NSMutableArray new];
    while (others.count < count) [others addObject:[Gauge new]], observe(others.lastObject);
}

int main(void) {
    serial = dispatch_queue_create("serial", DISPATCH_QUEUE_SERIAL);
    concurrent = dispatch_queue_create("concurrent", DISPATCH_QUEUE_CONCURRENT);
    finished = dispatch_semaphore_create(0);
    listener = [Listener new], gauge = [Gauge new];
    observe(gauge);

    RUN(sync_serial, 1000);
    RUN(sync_concurrent, 1000);
    RUN(semaphore_signal_wait, 1000);
    RUN(unfair_lock, 1000);
    RUN(ns_lock, 1000);
    RUN(run_loop_turn, 200);
    RUN(perform_on_main, 500);
    RUN(add_and_remove_observer, 200);
    RUN_AS("timer_1k", timer, 1000);
    observe_others(1000);
    RUN_AS("post_beside_1k", post, 500);
    RUN_AS("set_observed_beside_1k", set_observed, 500);

    // From here on only the clock counts. Threads would take other turns in a trace, which is slow.
    RUN_AS("async_serial_100k", async_serial, 100000);
    RUN(async_global_in_group, 1000);
    RUN(operation, 500);
    RUN_AS("async_serial_1k", async_serial, 1000);
    RUN_AS("after_1k", after, 1000);
    RUN_AS("after_100k", after, 100000);
    RUN_AS("timer_100k", timer, 100000);
    observe_others(100000);
    RUN_AS("post_beside_100k", post, 500);
    RUN_AS("set_observed_beside_100k", set_observed, 500);
    return wrong_rows != 0;
}
