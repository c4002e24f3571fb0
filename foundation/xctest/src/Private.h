// What XCTest's files share.
#pragma once

#import <XCTest/XCTest.h>

/// Tells the command how the run is going. `cli/src/xctest/events.rs` lists the events.
void XCTSendEvent(NSString *format, ...) NS_FORMAT_FUNCTION(1, 2);

/// Prints a line after whatever the test has printed.
void XCTPrint(NSString *format, ...) NS_FORMAT_FUNCTION(1, 2);

/// Seconds since boot.
NSTimeInterval XCTNow(void);

/// `file` may be nil.
XCTIssue *XCTMakeIssue(XCTIssueType type, NSString *description, NSString *file, NSInteger line);

/// Records an issue in the running test, or outside any if none is running.
void XCTRecord(XCTIssue *issue);

/// Runs part of a test, and records what it throws. Returns whether it reached its end.
BOOL XCTGuard(void(NS_NOESCAPE ^ part)(void));

/// Ends the running test's current part.
void XCTInterrupt(void) __attribute__((noreturn));

@interface XCTSourceCodeLocation ()
@property(readonly) NSString *xct_path;
@end

@interface XCTestRun ()
@property NSUInteger failureCount;
@property NSUInteger unexpectedExceptionCount;
@property BOOL hasBeenSkipped;
@end

/// The state of a running test. It is kept out of `XCTestCase`, whose subclasses may use any name.
@interface XCTestCaseRun : XCTestRun
/// That of the running test, or nil.
@property(class) XCTestCaseRun *current;
@property(weak) XCTestCase *test;
@property(readonly) NSMutableArray<void (^)(void)> *teardownBlocks;
@property(readonly) NSMutableArray<XCTestExpectation *> *unwaitedExpectations;
/// Why a failure is expected now, or nil.
@property(copy) NSString *expectedFailureReason;
@property NSUInteger expectedFailureCount;
/// The clock's readings in one pass of `measureBlock:`, or zero.
@property NSTimeInterval measuringStart, measuringStop;
@end

@interface XCTestCase ()
/// Runs the test, and reports it.
- (void)xct_run;
@end

@interface XCTestExpectation ()
/// Counts from 1 over all expectations, in the order in which they were fulfilled. Otherwise 0.
@property(readonly) NSUInteger xct_rank;
/// Stops watching for whatever would fulfil it.
- (void)xct_finish;
@end
