// Tests, and suites of them.
#pragma once

#import <XCTest/XCTIssue.h>

@interface XCTest : NSObject
@property(readonly, copy) NSString *name;
@property(readonly) NSUInteger testCaseCount;
- (BOOL)setUpWithError:(NSError **)error;
- (void)setUp;
- (void)tearDown;
- (BOOL)tearDownWithError:(NSError **)error;
@end

@interface XCTestSuite : XCTest
+ (instancetype)testSuiteWithName:(NSString *)name;
+ (instancetype)testSuiteForTestCaseClass:(Class)testCaseClass;
- (instancetype)initWithName:(NSString *)name;
- (void)addTest:(XCTest *)test;
@property(readonly, copy) NSArray<__kindof XCTest *> *tests;
@end

/// What has become of a test so far.
@interface XCTestRun : NSObject
@property(readonly) NSUInteger failureCount;
@property(readonly) NSUInteger unexpectedExceptionCount;
@property(readonly) NSUInteger totalFailureCount;
@property(readonly) BOOL hasBeenSkipped;
@property(readonly) BOOL hasSucceeded;
@end

/// Each method of a subclass that starts with `test`, and takes and returns nothing, is a test.
@interface XCTestCase : XCTest
+ (instancetype)testCaseWithSelector:(SEL)selector;
+ (instancetype)testCaseWithInvocation:(NSInvocation *)invocation;
- (instancetype)initWithSelector:(SEL)selector;
- (instancetype)initWithInvocation:(NSInvocation *)invocation;
@property(class, readonly, copy) NSArray<NSInvocation *> *testInvocations;
@property(class, readonly) XCTestSuite *defaultTestSuite;

/// Run once, around all the tests of the class.
+ (void)setUp;
+ (void)tearDown;

@property(strong) NSInvocation *invocation;
@property(readonly) XCTestRun *testRun;
@property BOOL continueAfterFailure;
/// Setting it gives the running test this long from now, in place of `--timeout`.
@property(nonatomic) NSTimeInterval executionTimeAllowance;

/// Sets up, runs the test's method and tears down.
- (void)invokeTest;
/// The blocks run before `tearDown`, the last one first.
- (void)addTeardownBlock:(void (^)(void))block;

/// Every failure passes through here, so an override can watch or drop it.
- (void)recordIssue:(XCTIssue *)issue;
- (void)recordFailureWithDescription:(NSString *)description
                              inFile:(NSString *)path
                              atLine:(NSUInteger)line
                            expected:(BOOL)expected;
@end

typedef NSString *XCTPerformanceMetric;
FOUNDATION_EXPORT XCTPerformanceMetric const XCTPerformanceMetric_WallClockTime;

@interface XCTestCase (Measuring)
@property(class, readonly, copy) NSArray<XCTPerformanceMetric> *defaultPerformanceMetrics;
/// Runs the block ten times, and prints how long it took.
- (void)measureBlock:(void(NS_NOESCAPE ^)(void))block;
- (void)measureMetrics:(NSArray<XCTPerformanceMetric> *)metrics
    automaticallyStartMeasuring:(BOOL)startsAtOnce
                       forBlock:(void(NS_NOESCAPE ^)(void))block;
- (void)startMeasuring;
- (void)stopMeasuring;
@end

/// The rest of the test, or the block, must fail, and that does not count against it.
FOUNDATION_EXPORT void XCTExpectFailure(NSString *reason);
FOUNDATION_EXPORT void XCTExpectFailureInBlock(NSString *reason, void(NS_NOESCAPE ^ block)(void));
