// run: -fobjc-arc-exceptions
// NSOperation and NSOperationQueue.
#include "check.h"

static NSBlockOperation *noting(NSString *word) {
    Mortal *captured = [Mortal new];
    return [NSBlockOperation blockOperationWithBlock:^{ CHECK(captured), note(word); }];
}

/// It ends when it is told to, and gives notice by hand.
@interface Download : NSOperation
@end
@implementation Download {
    atomic_int _stage;
}
- (void)start {
    [self willChangeValueForKey:@"isExecuting"], _stage = 1,
                                                 [self didChangeValueForKey:@"isExecuting"];
}
- (void)end {
    [self willChangeValueForKey:@"isFinished"], _stage = 2,
                                                [self didChangeValueForKey:@"isFinished"];
}
- (BOOL)isExecuting {
    return _stage == 1;
}
- (BOOL)isFinished {
    return _stage == 2;
}
@end

/// Its setters give notice by themselves.
@interface Gated : NSOperation
@property(getter=isFinished) BOOL finished;
@property(getter=isReady) BOOL ready;
@end
@implementation Gated
@synthesize finished = _finished, ready = _ready;
- (void)start {
    NOTE(@"gated"), self.finished = YES;
}
@end

@interface Helper : Mortal
@end
@implementation Helper
- (NSString *)shout:(NSString *)word {
    if (!word) [NSException raise:@"Silent" format:@""];
    return word.uppercaseString;
}
- (NSRange)range {
    return NSMakeRange(1, 2);
}
- (void)nothing {
}
- (void)observeValueForKeyPath:(NSString *)path
                      ofObject:(id)object
                        change:(NSDictionary *)change
                       context:(void *)context {
    NOTE(@"%@=%@", path, change[NSKeyValueChangeNewKey]);
}
@end

static NSOperationQueue *serial_queue(void) {
    NSOperationQueue *queue = [NSOperationQueue new];
    queue.maxConcurrentOperationCount = 1;
    return queue;
}

static void an_operation_runs_by_itself(void) {
    NSBlockOperation *operation = noting(@"ran"), *first = noting(@"first");
    NS_VALID_UNTIL_END_OF_SCOPE Helper *helper = [Helper new];
    for (NSString *key in @[ @"isExecuting", @"finished" ])
        [operation addObserver:helper
                    forKeyPath:key
                       options:NSKeyValueObservingOptionNew
                       context:NULL];
    [operation addDependency:first], [operation addDependency:first];
    CHECK(!operation.ready && [operation.dependencies isEqual:@[ first ]]);
    RAISES(NSInvalidArgumentException, [operation start]);
    [first start], [operation start], [operation waitUntilFinished];
    NOTED(@"first isExecuting=1 ran isExecuting=0 finished=1");
    RAISES(NSInvalidArgumentException, [operation addExecutionBlock:^{}]);
    RAISES(NSInvalidArgumentException, [[NSOperationQueue new] addOperation:operation]);

    // Its blocks run at the same time.
    dispatch_semaphore_t there = dispatch_semaphore_create(0), back = dispatch_semaphore_create(0);
    NSBlockOperation *pair = [NSBlockOperation
        blockOperationWithBlock:^{ dispatch_semaphore_signal(there), AWAIT(back); }];
    [pair addExecutionBlock:^{ AWAIT(there), dispatch_semaphore_signal(back); }];
    pair.completionBlock = ^{ dispatch_semaphore_signal(there); };
    CHECK(pair.executionBlocks.count == 2 && pair.completionBlock);
    [pair start], AWAIT(there);
    CHECK(pair.finished && !pair.completionBlock);
}

static void invocations_keep_their_results(void) {
    NSInvocationOperation * (^ran)(SEL, id) = ^(SEL selector, id argument) {
        NSInvocationOperation *operation =
            [[NSInvocationOperation alloc] initWithTarget:[Helper new]
                                                 selector:selector
                                                   object:argument];
        [serial_queue() addOperations:@[ operation ] waitUntilFinished:YES];
        return operation;
    };
    CHECK([ran(@selector(shout:), @"a long enough word").result isEqual:@"A LONG ENOUGH WORD"]);
    CHECK([ran(@selector(range), nil).result rangeValue].length == 2);
    RAISES(@"Silent", (void)ran(@selector(shout:), nil).result);
    RAISES(NSInvocationOperationVoidResultException, (void)ran(@selector(nothing), nil).result);
    CHECK(![[NSInvocationOperation alloc] initWithTarget:[Helper new]
                                                selector:@selector(count)
                                                  object:nil]);
}

static void readiness_comes_before_priority(void) {
    NSOperationQueue *queue = serial_queue();
    NSOperation *low = noting(@"low"), *plain = noting(@"plain"), *high = noting(@"high"),
                *late = noting(@"late");
    NSOperation *cancelled = noting(@"cancelled"), *never = noting(@"never"),
                *freed = noting(@"freed");
    queue.suspended = YES;
    [late addDependency:low], [cancelled addDependency:never], [freed addDependency:never];
    late.queuePriority = NSOperationQueuePriorityVeryHigh, low.queuePriority = -5;
    [queue addOperations:@[ late, low, plain, high, cancelled, freed ] waitUntilFinished:NO];
    high.queuePriority = NSOperationQueuePriorityHigh;
    [cancelled cancel], [freed removeDependency:never];
    RAISES(NSInvalidArgumentException, [queue addOperation:low]);
    CHECK(queue.operationCount == 6 && queue.operations[0] == late &&
          low.queuePriority == NSOperationQueuePriorityLow);
    queue.suspended = NO;
    [queue waitUntilAllOperationsAreFinished];
    NOTED(@"high plain freed low late");
    CHECK(cancelled.finished && cancelled.cancelled && queue.operationCount == 0);

    queue.suspended = YES;
    [queue addOperation:noting(@"dropped")], [queue cancelAllOperations];
    queue.suspended = NO;
    [queue waitUntilAllOperationsAreFinished];
    NOTED(@"");
}

static void a_subclass_keeps_its_own_state(void) {
    NSOperationQueue *queue = serial_queue();
    Download *download = [Download new];
    Gated *gated = [Gated new];
    NSOperation *next = noting(@"next");
    [queue addOperations:@[ gated, download, next ] waitUntilFinished:NO];
    EVENTUALLY(download.executing);
    usleep(2000);
    NOTED(@"");
    [download end], [next waitUntilFinished];
    gated.ready = YES;
    [queue waitUntilAllOperationsAreFinished];
    NOTED(@"next gated");
    CHECK(gated.class == Gated.class);
}

static void queues_limit_and_fence(void) {
    NSOperationQueue *queue = [NSOperationQueue new];
    static atomic_int running, most, finished;
    queue.maxConcurrentOperationCount = 3;
    for (int round = 1; round <= 3; round++) {
        for (int number = 0; number < 10; number++)
            [queue addOperationWithBlock:^{
                CHECK(++running <= 3 && NSOperationQueue.currentQueue == queue &&
                      finished / 10 == round - 1);
                if (running == 3) most = 3;
                EVENTUALLY(most == 3);
                running--, finished++;
            }];
        [queue addBarrierBlock:^{ CHECK(running == 0 && finished == 10 * round); }];
    }
    [queue waitUntilAllOperationsAreFinished];
    CHECK(finished == 30);

    dispatch_queue_t underlying = dispatch_queue_create("under", NULL);
    queue.underlyingQueue = underlying;
    [queue addOperationWithBlock:^{ dispatch_assert_queue(underlying); }];
    [queue waitUntilAllOperationsAreFinished];
    on_another_thread(^{ CHECK(NSOperationQueue.currentQueue == nil); });
}

static void a_long_chain_is_freed_without_recursing(void) {
    NSThread *thread = [[NSThread alloc] initWithBlock:^{
        NSOperation *last = noting(@"");
        for (int link = 0; link < 1000; link++) @autoreleasepool {
                NSOperation *next = [NSOperation new];
                [next addDependency:last], last = next;
            }
    }];
    thread.stackSize = 32 << 10;
    [thread start];
    EVENTUALLY(thread.finished);
}

static void the_main_queue_needs_its_loop(void) {
    NSNotificationCenter *center = NSNotificationCenter.defaultCenter;
    NSOperationQueue *main = NSOperationQueue.mainQueue;
    CHECK(NSOperationQueue.currentQueue == main && main.maxConcurrentOperationCount == 1);
    id token = [center addObserverForName:@"Done"
                                   object:nil
                                    queue:main
                               usingBlock:^(id _) { NOTE(@"heard:%d", NSThread.isMainThread); }];
    [center postNotificationName:@"Done" object:nil];
    [[NSOperationQueue new] addOperationWithBlock:^{
        [center postNotificationName:@"Done" object:nil];
        NOTE(@"posted");
        [main addOperationWithBlock:^{ CFRunLoopStop(CFRunLoopGetCurrent()); }];
    }];
    CFRunLoopRun();
    NOTED(@"heard:1 heard:1 posted");
    [center removeObserver:token];
}

static void test(void) {
    an_operation_runs_by_itself();
    invocations_keep_their_results();
    readiness_comes_before_priority();
    a_subclass_keeps_its_own_state();
    queues_limit_and_fence();
    a_long_chain_is_freed_without_recursing();
    the_main_queue_needs_its_loop();
}
