// run: -fobjc-arc-exceptions
// NSRunLoop, NSTimer, CFRunLoop, and messages that are sent later or elsewhere.
#include "check.h"

#define DEFAULT NSDefaultRunLoopMode

@interface Listener : Mortal
@property int ticks;
@end
@implementation Listener
- (void)say:(id)word {
    NOTE(@"%@", word);
}
- (void)sayOnMain:(id)word {
    NOTE(@"%@:%d", word, NSThread.isMainThread);
}
- (void)tick:(NSTimer *)timer {
    NOTE(@"%@%d", timer.userInfo, ++self.ticks);
    if (self.ticks == 3) [timer invalidate];
}
- (void)stop {
    CFRunLoopStop(CFRunLoopGetCurrent());
}
@end

static void run_until_finished(void) {
    CHECK(CFRunLoopRunInMode(kCFRunLoopDefaultMode, 1e10, false) == kCFRunLoopRunFinished);
}

static void timers_fire_in_order(void) {
    NSRunLoop *loop = NSRunLoop.currentRunLoop;
    CHECK(loop != NSRunLoop.mainRunLoop && ![loop runMode:DEFAULT beforeDate:NSDate.distantFuture]);
    NSDate *start = IN_MS(2);
    for (NSNumber *step in @[ @3, @1, @2, @1 ]) {
        NSDate *date = [start dateByAddingTimeInterval:step.intValue / 1000.0];
        NSTimer *timer = [[NSTimer alloc] initWithFireDate:date
                                                  interval:5
                                                   repeats:NO
                                                     block:^(NSTimer *timer) {
                                                         CHECK(date.timeIntervalSinceNow <= 0 &&
                                                               [loop.currentMode isEqual:DEFAULT]);
                                                         NOTE(@"%@", step);
                                                     }];
        CHECK([timer.fireDate isEqual:date] && timer.timeInterval == 0);
        [loop addTimer:timer forMode:DEFAULT];
    }
    [loop run];
    NOTED(@"1 1 2 3");
    CHECK(loop.currentMode == nil);

    __weak NSTimer *weak_timer;
    @autoreleasepool {
        weak_timer = [NSTimer scheduledTimerWithTimeInterval:0.001
                                                      target:[Listener new]
                                                    selector:@selector(tick:)
                                                    userInfo:@"t"
                                                     repeats:YES];
    }
    CHECK(living == 1);
    run_until_finished();
    NOTED(@"t1 t2 t3");
    CHECK(living == 0 && weak_timer == nil);

    NSInvocation *invocation = [NSInvocation
        invocationWithMethodSignature:[Listener
                                          instanceMethodSignatureForSelector:@selector(say:)]];
    Listener *listener = [Listener new];
    NSString *word = @"invoked";
    invocation.target = listener, invocation.selector = @selector(say:);
    [invocation setArgument:&word atIndex:2];
    NSTimer *far = [NSTimer scheduledTimerWithTimeInterval:1000 invocation:invocation repeats:NO];
    CHECK(fabs([loop limitDateForMode:DEFAULT].timeIntervalSinceNow - 1000) < 100);
    [loop runUntilDate:IN_MS(2)];
    NOTED(@"");
    far.fireDate = NSDate.distantPast;
    run_until_finished();
    NOTED(@"invoked");

    NSTimer *by_hand = [NSTimer timerWithTimeInterval:1000
                                              repeats:NO
                                                block:^(id _) { NOTE(@"fired"); }];
    [by_hand fire], [by_hand fire];
    NOTED(@"fired");
    CHECK(!by_hand.valid);
}

static void modes_keep_timers_apart(void) {
    NSRunLoop *loop = NSRunLoop.currentRunLoop;
    void (^add)(NSString *) = ^(NSString *mode) {
        [loop addTimer:[NSTimer timerWithTimeInterval:0
                                              repeats:NO
                                                block:^(id _) { NOTE(@"%@", mode); }]
               forMode:mode];
    };
    add(@"tracking"), add(DEFAULT), add(NSRunLoopCommonModes);
    CHECK([loop runMode:[@"track" stringByAppendingString:@"ing"] beforeDate:NSDate.distantFuture]);
    NOTED(@"tracking");
    CHECK(![loop runMode:@"tracking" beforeDate:NSDate.distantFuture]);
    CFRunLoopAddCommonMode(loop.getCFRunLoop, (__bridge CFStringRef) @"tracking");
    [loop runMode:@"tracking" beforeDate:NSDate.distantFuture];
    NOTED(@"kCFRunLoopCommonModes");
    run_until_finished();
    NOTED(@"kCFRunLoopDefaultMode");

    // A loop inside a timer does not fire that timer, and an exception leaves the loop whole.
    [NSTimer scheduledTimerWithTimeInterval:0
                                    repeats:YES
                                      block:^(NSTimer *timer) {
                                          NOTE(@"outer");
                                          [loop runUntilDate:IN_MS(2)];
                                          [timer invalidate];
                                          [NSException raise:@"Late" format:@""];
                                      }];
    RAISES(@"Late", [loop run]);
    NOTED(@"outer");
    CHECK(loop.currentMode == nil && ![loop runMode:DEFAULT beforeDate:NSDate.distantFuture]);
}

static void messages_wait_for_the_loop(void) {
    NSRunLoop *loop = NSRunLoop.currentRunLoop;
    Listener *listener = [Listener new], *other = [Listener new];
    for (NSString *word in @[ @"a", @"b", @"c" ])
        [listener performSelector:@selector(say:) withObject:word afterDelay:0];
    [other performSelector:@selector(say:) withObject:@"other" afterDelay:1000];
    [NSObject cancelPreviousPerformRequestsWithTarget:listener
                                             selector:@selector(say:)
                                               object:[@"B" lowercaseString]];
    [NSObject cancelPreviousPerformRequestsWithTarget:other];
    [loop performSelector:@selector(say:)
                   target:listener
                 argument:@"second"
                    order:2
                    modes:@[ DEFAULT ]];
    [loop performSelector:@selector(say:)
                   target:listener
                 argument:@"first"
                    order:1
                    modes:@[ DEFAULT, @"elsewhere" ]];
    [loop performSelector:@selector(say:)
                   target:other
                 argument:@"never"
                    order:0
                    modes:@[ DEFAULT ]];
    [loop cancelPerformSelectorsWithTarget:other];
    [loop performBlock:^{ NOTE(@"block"); }];
    NOTED(@"");
    run_until_finished();
    NOTED(@"first second block a c");
    CHECK(![loop runMode:@"elsewhere" beforeDate:NSDate.distantFuture]);
}

static void observe(CFRunLoopObserverRef observer, CFRunLoopActivity activity, void *info) {
    NOTE(@"%lu", activity);
}
static void perform(void *info) { NOTE(@"perform"); }
static void schedule(void *info, CFRunLoopRef loop, CFRunLoopMode mode) {
    NOTE(@"in:%d", loop == CFRunLoopGetCurrent() && [(__bridge id)mode isEqual:DEFAULT]);
}
static void cancel(void *info, CFRunLoopRef loop, CFRunLoopMode mode) { NOTE(@"out"); }
static void ring(CFRunLoopTimerRef timer, void *info) { NOTE(@"ring"); }

static void a_common_item_can_leave_one_mode(void) {
    CFRunLoopRef loop = CFRunLoopGetCurrent();
    CFRunLoopMode other = (__bridge CFRunLoopMode) @"also common";
    CFRunLoopAddCommonMode(loop, other);
    CFRunLoopTimerRef timer = CFRunLoopTimerCreate(NULL, 0, 0, 0, 0, ring, NULL);
    CFRunLoopAddTimer(loop, timer, kCFRunLoopCommonModes);
    CFRunLoopRemoveTimer(loop, timer, other);
    CHECK(!CFRunLoopContainsTimer(loop, timer, other) &&
          CFRunLoopContainsTimer(loop, timer, kCFRunLoopDefaultMode));
    CHECK(CFRunLoopRunInMode(other, 1, false) == kCFRunLoopRunFinished);
    NOTED(@"");
    run_until_finished();
    NOTED(@"ring");
    CFRelease(timer);
}

static void observers_see_each_stage(void) {
    CFRunLoopRef loop = CFRunLoopGetCurrent();
    Mortal *info = [Mortal new];
    CFRunLoopObserverContext context = {0, (__bridge void *)info, CFRetain, CFRelease}, kept;
    CFRunLoopObserverRef observer =
        CFRunLoopObserverCreate(NULL, kCFRunLoopAllActivities, true, 0, observe, &context);
    CFRunLoopObserverRef once = CFRunLoopObserverCreateWithHandler(
        NULL, kCFRunLoopEntry, false, -1,
        ^(CFRunLoopObserverRef _, CFRunLoopActivity __) { NOTE(@"once"); });
    CFRunLoopAddObserver(loop, observer, kCFRunLoopCommonModes);
    CFRunLoopAddObserver(loop, once, kCFRunLoopDefaultMode);
    CFRunLoopObserverGetContext(observer, &kept);
    CHECK(kept.info == context.info &&
          CFRunLoopContainsObserver(loop, observer, kCFRunLoopDefaultMode));
    run_until_finished(); // observers alone do not keep it going
    NOTED(@"");

    CFRunLoopTimerRef timer =
        CFRunLoopTimerCreate(NULL, CFAbsoluteTimeGetCurrent() + 0.002, 0, 0, 7, ring, NULL);
    CFRunLoopAddTimer(loop, timer, kCFRunLoopDefaultMode);
    CHECK(CFRunLoopGetNextTimerFireDate(loop, kCFRunLoopDefaultMode) ==
          CFRunLoopTimerGetNextFireDate(timer));
    run_until_finished();
    NOTED(@"once 1 2 4 32 64 ring 128");
    CHECK(!CFRunLoopTimerIsValid(timer) && CFRunLoopTimerGetOrder(timer) == 7 &&
          !CFRunLoopObserverIsValid(once));

    CFRunLoopSourceContext callbacks = {.perform = perform, .schedule = schedule, .cancel = cancel};
    CFRunLoopSourceRef source = CFRunLoopSourceCreate(NULL, 0, &callbacks);
    CFRunLoopAddSource(loop, source, kCFRunLoopDefaultMode);
    CHECK(CFRunLoopRunInMode(kCFRunLoopDefaultMode, 0, true) == kCFRunLoopRunTimedOut);
    NOTED(@"in:1 1 2 4 128");
    dispatch_async(GLOBAL, ^{
        EVENTUALLY(CFRunLoopIsWaiting(loop));
        CFRunLoopSourceSignal(source), CFRunLoopWakeUp(loop);
    });
    CHECK(CFRunLoopRunInMode(kCFRunLoopDefaultMode, 1e10, true) == kCFRunLoopRunHandledSource);
    NOTED(@"1 2 4 32 64 2 4 perform 128");

    CFRunLoopRemoveObserver(loop, observer, kCFRunLoopCommonModes);
    CFRunLoopPerformBlock(loop, kCFRunLoopCommonModes, ^{ CFRunLoopStop(loop); });
    CHECK(CFRunLoopRunInMode(kCFRunLoopDefaultMode, 1e10, false) == kCFRunLoopRunStopped);
    CFRunLoopSourceInvalidate(source);
    NOTED(@"out");
    CFRelease(observer), CFRelease(once), CFRelease(timer), CFRelease(source);
}

static void each_turn_has_a_pool(void) {
    __block int turns = 0;
    int before = living;
    [NSTimer scheduledTimerWithTimeInterval:0
                                    repeats:YES
                                      block:^(NSTimer *timer) {
                                          CHECK(living == before);
                                          __autoreleasing Mortal *pooled = [Mortal new];
                                          if (pooled && ++turns == 3) [timer invalidate];
                                      }];
    run_until_finished();
}

static void queued_notifications_coalesce(void) {
    NSNotificationCenter *center = NSNotificationCenter.defaultCenter;
    id token = [center addObserverForName:nil
                                   object:notes
                                    queue:nil
                               usingBlock:^(NSNotification *posted) { NOTE(@"%@", posted.name); }];
    void (^enqueue)(NSString *, NSPostingStyle) = ^(NSString *name, NSPostingStyle style) {
        [NSNotificationQueue.defaultQueue
            enqueueNotification:[NSNotification notificationWithName:name object:notes]
                   postingStyle:style];
    };
    enqueue(@"idle", NSPostWhenIdle), enqueue(@"soon", NSPostASAP), enqueue(@"soon", NSPostASAP);
    enqueue(@"now", NSPostWhenIdle), enqueue(@"now", NSPostNow);
    [NSTimer scheduledTimerWithTimeInterval:0 repeats:NO block:^(id _) { NOTE(@"timer"); }];
    run_until_finished();
    NOTED(@"now soon idle timer");
    [center removeObserver:token];
}

static void messages_cross_threads(void) {
    Listener *listener = [Listener new];
    NSThread *thread = [[NSThread alloc] initWithBlock:^{
        [NSRunLoop.currentRunLoop addPort:NSMachPort.port forMode:DEFAULT];
        [NSTimer scheduledTimerWithTimeInterval:1000
                                         target:[Listener new]
                                       selector:@selector(tick:)
                                       userInfo:nil
                                        repeats:YES];
        CFRunLoopRun();
    }];
    [listener performSelector:@selector(sayOnMain:)
                     onThread:thread
                   withObject:@"early"
                waitUntilDone:NO];
    [thread start];
    for (int number = 0; number < 3; number++)
        [listener performSelector:@selector(sayOnMain:)
                         onThread:thread
                       withObject:@(number)
                    waitUntilDone:number == 2];
    NOTED(@"early:0 0:0 1:0 2:0");
    [listener performSelector:@selector(stop) onThread:thread withObject:nil waitUntilDone:NO];
    EVENTUALLY(thread.finished);
    RAISES(NSDestinationInvalidException, [listener performSelector:@selector(stop)
                                                           onThread:thread
                                                         withObject:nil
                                                      waitUntilDone:YES]);

    [listener performSelectorOnMainThread:@selector(sayOnMain:)
                               withObject:@"later"
                            waitUntilDone:NO];
    [listener performSelectorOnMainThread:@selector(sayOnMain:)
                               withObject:@"at once"
                            waitUntilDone:YES];
    dispatch_async(GLOBAL, ^{
        [listener performSelectorOnMainThread:@selector(sayOnMain:)
                                   withObject:@"awaited"
                                waitUntilDone:YES];
        dispatch_sync(dispatch_get_main_queue(), ^{ [listener sayOnMain:@"queue"]; });
        dispatch_after(AFTER_MS(2), dispatch_get_main_queue(), ^{ [listener sayOnMain:@"last"]; });
    });
    // It ends by itself, once no thread is left that could give it work.
    [NSRunLoop.mainRunLoop run];
    NOTED(@"at once:1 later:1 awaited:1 queue:1 last:1");

    dispatch_async(dispatch_get_main_queue(), ^{ NOTE(@"common only"); });
    CHECK(![NSRunLoop.mainRunLoop runMode:@"private" beforeDate:IN_MS(1)]);
    NOTED(@"");
    NSDate *limit = IN_MS(3);
    [NSRunLoop.mainRunLoop runUntilDate:limit];
    CHECK(limit.timeIntervalSinceNow <= 0);
    NOTED(@"common only");
}

static void test(void) {
    on_another_thread(^{
        timers_fire_in_order();
        modes_keep_timers_apart();
        messages_wait_for_the_loop();
        observers_see_each_stage();
        a_common_item_can_leave_one_mode();
        each_turn_has_a_pool();
        queued_notifications_coalesce();
    });
    messages_cross_threads();
}
