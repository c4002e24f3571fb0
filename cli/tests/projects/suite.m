// Each part of XCTest, passing and failing. suite.txt is what it prints.
#import <XCTest/XCTest.h>

static int fail(NSString *name) {
    [NSException raise:name format:@"why"];
    return 0;
}

@interface Passing : XCTestCase
@property int level;
@end

@implementation Passing
- (void)testTruth {
    XCTAssert(1);
    XCTAssertTrue(0.5, @"%d", fail(@"a note is not evaluated"));
    XCTAssertFalse(nil);
    XCTAssertNil(nil);
    XCTAssertNotNil(self);
}
- (void)testComparisons {
    int count = 0;
    XCTAssertEqual(++count, 1);
    XCTAssertEqual(count, 1);
    XCTAssertEqual([self class], [Passing class]);
    XCTAssertNotEqual(NAN, NAN);
    XCTAssertEqualObjects((@[ @1, @2 ]), (@[ @1, @2 ]));
    XCTAssertEqualObjects(nil, nil);
    XCTAssertNotEqualObjects(nil, @1);
    XCTAssertIdentical(self, self);
    XCTAssertNotIdentical([NSMutableArray array], [NSMutableArray array]);
    XCTAssertEqualWithAccuracy(1u, 2u, 1u);
    XCTAssertNotEqualWithAccuracy(1.0, 1.2, 0.1);
    XCTAssertGreaterThan(2, 1);
    XCTAssertGreaterThanOrEqual(1, 1);
    XCTAssertLessThan(1, 2);
    XCTAssertLessThanOrEqual(1, 1);
}
- (void)testThrowing {
    XCTAssertThrows(fail(@"A"));
    XCTAssertThrowsSpecific(fail(@"A"), NSException);
    XCTAssertThrowsSpecificNamed(fail(@"A"), NSException, @"A");
    XCTAssertNoThrow([self class]);
    XCTAssertNoThrowSpecific(fail(@"A"), NSString);
    XCTAssertNoThrowSpecificNamed(fail(@"A"), NSException, @"B");
}
- (void)testWaiting {
    XCTestExpectation *twice = [self expectationWithDescription:@"twice"];
    twice.expectedFulfillmentCount = 2;
    dispatch_async(dispatch_get_main_queue(), ^{ [twice fulfill]; });
    dispatch_async(dispatch_get_global_queue(0, 0), ^{ [twice fulfill]; });
    [self expectationWithDescription:@"never"].inverted = YES;
    [self expectationForNotification:@"Ping" object:nil handler:nil];
    [self keyValueObservingExpectationForObject:self keyPath:@"level" expectedValue:@2];
    [NSNotificationCenter.defaultCenter postNotificationName:@"Ping" object:nil];
    self.level = 2;
    [self waitForExpectationsWithTimeout:50 handler:^(NSError *error) { XCTAssertNil(error); }];
    XCTAssertThrows([twice fulfill]);
}
- (void)testMeasuring {
    __block int passes = 0;
    [self measureBlock:^{ passes++; }];
    XCTAssertEqual(passes, 10);
}
- (void)testExpectedFailure {
    XCTExpectFailureInBlock(@"known", ^{ XCTFail(); });
}
- (void)testSkip {
    XCTSkipIf(0);
    XCTSkipUnless(1 > 2, @"not %s", "today");
    XCTFail();
}
- (void)testTakesAnArgument:(int)argument {
    XCTFail();
}
@end

@interface Failing : XCTestCase
@end

@implementation Failing
- (void)testAssertions {
    XCTFail(@"café %d", 1);
    XCTAssert(0);
    XCTAssertTrue(fail(@"A"));
    XCTAssertFalse(2 > 1, "plain");
    XCTAssertNil(@"a");
    XCTAssertNotNil(nil);
    XCTAssertEqual((short)-1, 2ul);
    XCTAssertEqual(0.1f, 0.1);
    XCTAssertNotEqual(YES, YES);
    XCTAssertEqualObjects(@1, nil);
    XCTAssertNotEqualObjects(@"a", @"a");
    XCTAssertIdentical(@"a", @"b");
    XCTAssertNotIdentical(nil, nil);
    XCTAssertEqualWithAccuracy(NAN, 1.0, 0.5);
    XCTAssertNotEqualWithAccuracy(1, 2, 1);
    XCTAssertGreaterThan(1, 1);
    XCTAssertGreaterThanOrEqual(1, 2);
    XCTAssertLessThan(1, 1);
    XCTAssertLessThanOrEqual(2, 1);
    XCTAssertThrows([self class]);
    XCTAssertThrowsSpecific(fail(@"A"), NSString);
    XCTAssertThrowsSpecificNamed(fail(@"A"), NSException, @"B");
    XCTAssertNoThrow(fail(@"A"));
    XCTAssertNoThrowSpecific(fail(@"A"), NSException);
    XCTAssertNoThrowSpecificNamed(fail(@"A"), NSException, @"A");
}
- (void)testStopsAtTheFirst {
    self.continueAfterFailure = NO;
    XCTAssertNoThrow(^{ XCTFail(@"first"); }());
    XCTFail(@"second");
}
- (void)testUnmetExpectedFailure {
    XCTExpectFailure(@"known");
}
- (void)testWaiting {
    XCTestExpectation *a = [self expectationWithDescription:@"a"];
    XCTestExpectation *b = [self expectationWithDescription:@"b"];
    XCTestExpectation *inverted = [self expectationWithDescription:@"inverted"];
    [self waitForExpectations:@[ [self expectationWithDescription:@"late"] ] timeout:0.01];
    inverted.inverted = YES;
    [@[ b, a, inverted ] makeObjectsPerformSelector:@selector(fulfill)];
    [self waitForExpectations:@[ a, b ] timeout:50 enforceOrder:YES];
    [self waitForExpectations:@[ inverted ] timeout:50];
    [self expectationWithDescription:@"forgotten"];
}
@end

@interface Order : XCTestCase
@end

@implementation Order
+ (void)setUp {
    puts("+setUp");
}
+ (void)tearDown {
    puts("+tearDown");
}
- (BOOL)setUpWithError:(NSError **)error {
    return printf("setUpWithError ");
}
- (void)setUp {
    printf("setUp ");
}
- (void)tearDown {
    printf("tearDown ");
}
- (BOOL)tearDownWithError:(NSError **)error {
    return printf("tearDownWithError");
}
- (void)testThrows {
    [self addTeardownBlock:^{ printf("second "); }];
    [self addTeardownBlock:^{ printf("first "); }];
    fail(@"A");
}
@end

@interface Mishaps : XCTestCase
@end

@implementation Mishaps
- (void)test1Crash {
    *(volatile int *)8 = 1;
}
- (void)test2Hang {
    self.executionTimeAllowance = 0.5;
    __asm__ volatile("msr daifset, #15\n0: b 0b");
}
- (void)test3Exit {
    exit(0);
}
- (void)test4Calm {
}
@end

@interface MishapsInSetUp : Mishaps
@end

@implementation MishapsInSetUp
+ (void)setUp {
    abort();
}
@end

@interface Watching : XCTestCase
@end

@implementation Watching
- (void)recordFailureWithDescription:(NSString *)text
                              inFile:(NSString *)path
                              atLine:(NSUInteger)line
                            expected:(BOOL)expected {
    printf("saw %s\n", text.UTF8String);
}
- (void)testTheOlderMethodSeesEveryIssue {
    XCTFail();
    [self recordIssue:[[XCTIssue alloc] initWithType:0 compactDescription:@"an issue"]];
}
@end
