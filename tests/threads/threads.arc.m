// run: -fobjc-arc-exceptions
// NSThread, and the locks.
#include <pthread.h>

#include "check.h"

@interface Worker : Mortal
@end
@implementation Worker
- (void)work:(NSString *)word {
    NOTE(@"%@:%d", word, NSThread.isMainThread);
}
- (void)signal:(dispatch_semaphore_t)done {
    dispatch_semaphore_signal(done);
}
- (void)leave {
    NSThread.currentThread.threadDictionary[@"kept"] = [Mortal new];
    [NSThread exit];
    NOTE(@"too far");
}
@end

@interface Patient : NSThread
@end
@implementation Patient
- (void)main {
    CHECK(NSThread.currentThread == self && self.executing && [self.name isEqual:@"patient"]);
    EVENTUALLY(self.cancelled);
}
@end

static void *adopted(void *unused) {
    CHECK(NSThread.currentThread == NSThread.currentThread && !NSThread.currentThread.isMainThread);
    NSThread.currentThread.threadDictionary[@"kept"] = [Mortal new];
    return NULL;
}

static void threads(void) {
    NSNotificationCenter *center = NSNotificationCenter.defaultCenter;
    id first = [center addObserverForName:NSWillBecomeMultiThreadedNotification
                                   object:nil
                                    queue:nil
                               usingBlock:^(id _) { NOTE(@"multi"); }];
    CHECK(NSThread.isMainThread && NSThread.currentThread == NSThread.mainThread &&
          !NSThread.isMultiThreaded);
    CHECK([NSThread.mainThread.description hasSuffix:@"{number = 1, name = main}"]);

    NSThread *thread = [[NSThread alloc] initWithTarget:[Worker new]
                                               selector:@selector(work:)
                                                 object:@"job"];
    id last = [center addObserverForName:NSThreadWillExitNotification
                                  object:thread
                                   queue:nil
                              usingBlock:^(NSNotification *posted) {
                                  NOTE(@"exit:%d", posted.object == NSThread.currentThread);
                              }];
    CHECK(!thread.executing && !thread.finished && thread.stackSize == 512 << 10);
    thread.stackSize = 64 << 10;
    [thread start];
    EVENTUALLY(thread.finished && living == 0);
    NOTED(@"multi job:0 exit:1");
    CHECK(!thread.executing && NSThread.isMultiThreaded);
    RAISES(NSInvalidArgumentException, [thread start]);
    [center removeObserver:first], [center removeObserver:last];

    Patient *patient = [Patient new];
    patient.name = @"patient";
    [patient start], usleep(1000), [patient cancel];
    EVENTUALLY(patient.finished);

    NSThread *never = [[NSThread alloc] initWithBlock:^{ CHECK(false); }];
    [never cancel], [never start];
    CHECK(never.finished);

    dispatch_semaphore_t done = dispatch_semaphore_create(0);
    [NSThread detachNewThreadSelector:@selector(signal:) toTarget:[Worker new] withObject:done];
    [[Worker new] performSelectorInBackground:@selector(signal:) withObject:done];
    [NSThread detachNewThreadWithBlock:^{ dispatch_semaphore_signal(done); }];
    AWAIT(done), AWAIT(done), AWAIT(done);

    NSThread *leaver = [[NSThread alloc] initWithTarget:[Worker new]
                                               selector:@selector(leave)
                                                 object:nil];
    [leaver start];
    EVENTUALLY(leaver.finished && living == 0);
    NOTED(@"");

    pthread_t plain;
    CHECK(!pthread_create(&plain, NULL, adopted, NULL) && !pthread_join(plain, NULL) &&
          living == 0);
    CHECK([NSThread setThreadPriority:0.75] && NSThread.mainThread.threadPriority == 0.75);
}

static void locks_exclude(void) {
    enum { THREADS = 4, ROUNDS = 150 };
    NSArray<id<NSLocking>> *locks =
        @[ [NSLock new], [NSRecursiveLock new], [NSCondition new], [NSConditionLock new] ];
    static volatile int counts[4];
    dispatch_group_t group = dispatch_group_create();
    for (int thread = 0; thread < THREADS; thread++)
        dispatch_group_async(group, GLOBAL, ^{
            for (int step = 0; step < 4 * ROUNDS; step++)
                [locks[step % 4] lock], counts[step % 4]++, [locks[step % 4] unlock];
        });
    AWAIT_GROUP(group);
    for (int kind = 0; kind < 4; kind++)
        CHECK(counts[kind] == THREADS * ROUNDS &&
              [(id)locks[kind] conformsToProtocol:@protocol(NSLocking)]);
}

static void locks_time_out(void) {
    NSLock *lock = [NSLock new];
    lock.name = @"door";
    CHECK([lock.description hasSuffix:@"{name = door}"]);
    CHECK([lock tryLock] && ![lock tryLock] && ![lock lockBeforeDate:IN_MS(1)]);
    on_another_thread(^{
        NSDate *limit = IN_MS(2);
        CHECK(![lock lockBeforeDate:limit] && limit.timeIntervalSinceNow <= 0);
    });
    [lock unlock];
    CHECK([lock lockBeforeDate:NSDate.distantPast]);
    [lock unlock];

    NSRecursiveLock *recursive = [NSRecursiveLock new];
    [recursive lock];
    CHECK([recursive tryLock] && [recursive lockBeforeDate:NSDate.distantFuture]);
    [recursive unlock], [recursive unlock];
    on_another_thread(^{ CHECK(![recursive tryLock]); });
    [recursive unlock];
    on_another_thread(^{ CHECK([recursive tryLock]), [recursive unlock]; });
}

static void conditions_pass_turns(void) {
    NSCondition *condition = [NSCondition new];
    __block int turn = 0;
    [condition lock];
    CHECK(![condition waitUntilDate:IN_MS(1)]);
    for (int player = 3; player > 0; player--)
        [NSThread detachNewThreadWithBlock:^{
            [condition lock];
            while (turn != player - 1) [condition wait];
            NOTE(@"%d", ++turn);
            [condition broadcast], [condition unlock];
        }];
    while (turn < 3) [condition wait];
    [condition unlock];
    NOTED(@"1 2 3");

    NSConditionLock *stages = [[NSConditionLock alloc] initWithCondition:10];
    CHECK(![stages tryLockWhenCondition:11] && ![stages lockWhenCondition:11 beforeDate:IN_MS(1)]);
    for (int stage = 12; stage >= 10; stage--)
        [NSThread detachNewThreadWithBlock:^{
            [stages lockWhenCondition:stage], NOTE(@"%d", stage),
                [stages unlockWithCondition:stage + 1];
        }];
    [stages lockWhenCondition:13];
    CHECK(stages.condition == 13 && ![stages tryLock]);
    [stages unlock];
    NOTED(@"10 11 12");
}

static void test(void) {
    threads();
    locks_exclude();
    locks_time_out();
    conditions_pass_turns();
}
