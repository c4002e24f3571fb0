// Waiting for expectations.
#import "Private.h"

NSErrorDomain const XCTestErrorDomain = @"com.apple.XCTestErrorDomain";

/// How long the run loop runs between looks at the expectations.
static const NSTimeInterval PAUSE = 0.002;

@interface XCTWaiter ()
/// Why the last wait did not complete.
@property NSString *xct_complaint;
@end

@implementation XCTWaiter
+ (XCTWaiterResult)waitForExpectations:(NSArray<XCTestExpectation *> *)expectations
                               timeout:(NSTimeInterval)seconds {
    return [[self new] waitForExpectations:expectations timeout:seconds];
}

+ (XCTWaiterResult)waitForExpectations:(NSArray<XCTestExpectation *> *)expectations
                               timeout:(NSTimeInterval)seconds
                          enforceOrder:(BOOL)isOrdered {
    return [[self new] waitForExpectations:expectations timeout:seconds enforceOrder:isOrdered];
}

- (XCTWaiterResult)waitForExpectations:(NSArray<XCTestExpectation *> *)expectations
                               timeout:(NSTimeInterval)seconds {
    return [self waitForExpectations:expectations timeout:seconds enforceOrder:NO];
}

- (XCTWaiterResult)waitForExpectations:(NSArray<XCTestExpectation *> *)expectations
                               timeout:(NSTimeInterval)seconds
                          enforceOrder:(BOOL)isOrdered {
    if (expectations.count == 0)
        [NSException raise:NSInternalInconsistencyException
                    format:@"API violation - call made to wait without any expectations having "
                           @"been set."];
    [XCTestCaseRun.current.unwaitedExpectations removeObjectsInArray:expectations];
    NSTimeInterval deadline = XCTNow() + seconds;
    XCTWaiterResult result;
    for (;;) {
        @autoreleasepool {
            BOOL isOver = XCTNow() >= deadline;
            result = [self xct_judge:expectations inOrder:isOrdered after:isOver ? seconds : -1];
            if (result) break;
            NSDate *next = [NSDate dateWithTimeIntervalSinceNow:PAUSE];
            if (![NSRunLoop.currentRunLoop runMode:NSDefaultRunLoopMode beforeDate:next])
                [NSThread sleepForTimeInterval:PAUSE];
        }
    }
    [expectations makeObjectsPerformSelector:@selector(xct_finish)];
    return result;
}

/// The result, or 0 if there is none yet. `timeout` is negative until it has passed.
- (XCTWaiterResult)xct_judge:(NSArray<XCTestExpectation *> *)expectations
                     inOrder:(BOOL)isOrdered
                       after:(NSTimeInterval)timeout {
    NSMutableArray<XCTestExpectation *> *fulfilled = [NSMutableArray array];
    NSMutableArray<XCTestExpectation *> *pending = [NSMutableArray array];
    XCTestExpectation *previous;
    _fulfilledExpectations = fulfilled;
    for (XCTestExpectation *expectation in expectations) {
        NSUInteger rank = expectation.xct_rank;
        if (rank && expectation.inverted) {
            _xct_complaint =
                [NSString stringWithFormat:@"Fulfilled inverted expectation \"%@\".", expectation];
            return XCTWaiterResultInvertedFulfillment;
        }
        if (expectation.inverted) continue;
        if (isOrdered && rank && previous && (!previous.xct_rank || previous.xct_rank > rank)) {
            _xct_complaint =
                [NSString stringWithFormat:@"Failed due to expectation fulfilled in incorrect "
                                           @"order: requires '%@', actually fulfilled '%@'.",
                                           previous, expectation];
            return XCTWaiterResultIncorrectOrder;
        }
        [rank ? fulfilled : pending addObject:expectation];
        previous = expectation;
    }
    [fulfilled sortUsingComparator:^(XCTestExpectation *a, XCTestExpectation *b) {
        return [@(a.xct_rank) compare:@(b.xct_rank)];
    }];
    // Only inverted expectations make a wait last its whole time.
    if (pending.count == 0)
        return fulfilled.count > 0 || timeout >= 0 ? XCTWaiterResultCompleted : 0;
    if (timeout < 0) return 0;
    _xct_complaint =
        [NSString stringWithFormat:@"Asynchronous wait failed: Exceeded timeout of %g "
                                   @"seconds, with unfulfilled expectations: \"%@\".",
                                   timeout, [pending componentsJoinedByString:@"\", \""]];
    return XCTWaiterResultTimedOut;
}
@end

static XCTestExpectation *adopt(XCTestCase *test, XCTestExpectation *expectation) {
    XCTestCaseRun *run = (XCTestCaseRun *)test.testRun;
    @synchronized(run) {
        [run.unwaitedExpectations addObject:expectation];
    }
    return expectation;
}

static void waitOrFail(NSArray<XCTestExpectation *> *expectations, NSTimeInterval seconds,
                       BOOL isOrdered, XCWaitCompletionHandler handler) {
    XCTWaiter *waiter = [XCTWaiter new];
    XCTWaiterResult result = [waiter waitForExpectations:expectations
                                                 timeout:seconds
                                            enforceOrder:isOrdered];
    NSError *error;
    if (result != XCTWaiterResultCompleted) {
        XCTRecord(XCTMakeIssue(XCTIssueTypeAssertionFailure, waiter.xct_complaint, nil, 0));
        XCTestErrorCode code = result == XCTWaiterResultTimedOut
                                   ? XCTestErrorCodeTimeoutWhileWaiting
                                   : XCTestErrorCodeFailureWhileWaiting;
        error = [NSError errorWithDomain:XCTestErrorDomain code:code userInfo:nil];
    }
    if (handler) handler(error);
}

@implementation XCTestCase (Waiting)
- (XCTestExpectation *)expectationWithDescription:(NSString *)description {
    XCTestExpectation *expectation = [[XCTestExpectation alloc] initWithDescription:description];
    expectation.assertForOverFulfill = YES;
    return adopt(self, expectation);
}

- (XCTestExpectation *)expectationForNotification:(NSNotificationName)name
                                           object:(id)object
                                          handler:(XCNotificationExpectationHandler)handler {
    XCTNSNotificationExpectation *expectation =
        [[XCTNSNotificationExpectation alloc] initWithName:name object:object];
    expectation.handler = handler;
    return adopt(self, expectation);
}

- (XCTestExpectation *)keyValueObservingExpectationForObject:(id)object
                                                     keyPath:(NSString *)keyPath
                                               expectedValue:(id)value {
    return adopt(self, [[XCTKVOExpectation alloc] initWithKeyPath:keyPath
                                                           object:object
                                                    expectedValue:value]);
}

- (XCTestExpectation *)keyValueObservingExpectationForObject:(id)object
                                                     keyPath:(NSString *)keyPath
                                                     handler:(XCKeyValueObservingExpectationHandler)
                                                                 handler {
    XCTKVOExpectation *expectation = [[XCTKVOExpectation alloc] initWithKeyPath:keyPath
                                                                         object:object];
    expectation.handler = handler;
    return adopt(self, expectation);
}

- (void)waitForExpectationsWithTimeout:(NSTimeInterval)seconds
                               handler:(XCWaitCompletionHandler)handler {
    waitOrFail([((XCTestCaseRun *)self.testRun).unwaitedExpectations copy], seconds, NO, handler);
}

- (void)waitForExpectations:(NSArray<XCTestExpectation *> *)expectations {
    waitOrFail(expectations, INFINITY, NO, nil);
}

- (void)waitForExpectations:(NSArray<XCTestExpectation *> *)expectations
                    timeout:(NSTimeInterval)seconds {
    waitOrFail(expectations, seconds, NO, nil);
}

- (void)waitForExpectations:(NSArray<XCTestExpectation *> *)expectations
                    timeout:(NSTimeInterval)seconds
               enforceOrder:(BOOL)isOrdered {
    waitOrFail(expectations, seconds, isOrdered, nil);
}
@end
