// Waiting for what happens later. The thread's run loop runs meanwhile.
#pragma once

#import <XCTest/XCTestCase.h>

FOUNDATION_EXPORT NSErrorDomain const XCTestErrorDomain;

typedef NS_ENUM(NSInteger, XCTestErrorCode) {
    XCTestErrorCodeTimeoutWhileWaiting,
    XCTestErrorCodeFailureWhileWaiting,
};

@interface XCTestExpectation : NSObject
- (instancetype)initWithDescription:(NSString *)description;
@property(copy) NSString *expectationDescription;
/// It is a failure for an inverted expectation to be fulfilled.
@property(getter=isInverted) BOOL inverted;
@property NSUInteger expectedFulfillmentCount;
@property BOOL assertForOverFulfill;
- (void)fulfill;
@end

typedef BOOL (^XCNotificationExpectationHandler)(NSNotification *notification);

@interface XCTNSNotificationExpectation : XCTestExpectation
- (instancetype)initWithName:(NSNotificationName)name;
- (instancetype)initWithName:(NSNotificationName)name object:(id)object;
- (instancetype)initWithName:(NSNotificationName)name
                      object:(id)object
          notificationCenter:(NSNotificationCenter *)center;
/// Says whether a notification fulfils the expectation. Without it, any does.
@property(copy) XCNotificationExpectationHandler handler;
@end

typedef BOOL (^XCKeyValueObservingExpectationHandler)(id object, NSDictionary *change);

@interface XCTKVOExpectation : XCTestExpectation
- (instancetype)initWithKeyPath:(NSString *)keyPath object:(id)object;
- (instancetype)initWithKeyPath:(NSString *)keyPath object:(id)object expectedValue:(id)value;
/// Says whether a change fulfils the expectation, in place of the expected value.
@property(copy) XCKeyValueObservingExpectationHandler handler;
@end

typedef NS_ENUM(NSInteger, XCTWaiterResult) {
    XCTWaiterResultCompleted = 1,
    XCTWaiterResultTimedOut,
    XCTWaiterResultIncorrectOrder,
    XCTWaiterResultInvertedFulfillment,
    XCTWaiterResultInterrupted,
};

/// Waits, and leaves it to the caller whether the result is a failure.
@interface XCTWaiter : NSObject
+ (XCTWaiterResult)waitForExpectations:(NSArray<XCTestExpectation *> *)expectations
                               timeout:(NSTimeInterval)seconds;
+ (XCTWaiterResult)waitForExpectations:(NSArray<XCTestExpectation *> *)expectations
                               timeout:(NSTimeInterval)seconds
                          enforceOrder:(BOOL)isOrdered;
- (XCTWaiterResult)waitForExpectations:(NSArray<XCTestExpectation *> *)expectations
                               timeout:(NSTimeInterval)seconds;
- (XCTWaiterResult)waitForExpectations:(NSArray<XCTestExpectation *> *)expectations
                               timeout:(NSTimeInterval)seconds
                          enforceOrder:(BOOL)isOrdered;
@property(readonly) NSArray<XCTestExpectation *> *fulfilledExpectations;
@end

typedef void (^XCWaitCompletionHandler)(NSError *error);

/// A test fails if it makes an expectation with one of these methods, and never waits for it.
@interface XCTestCase (Waiting)
- (XCTestExpectation *)expectationWithDescription:(NSString *)description;
- (XCTestExpectation *)expectationForNotification:(NSNotificationName)name
                                           object:(id)object
                                          handler:(XCNotificationExpectationHandler)handler;
- (XCTestExpectation *)keyValueObservingExpectationForObject:(id)object
                                                     keyPath:(NSString *)keyPath
                                               expectedValue:(id)value;
- (XCTestExpectation *)keyValueObservingExpectationForObject:(id)object
                                                     keyPath:(NSString *)keyPath
                                                     handler:(XCKeyValueObservingExpectationHandler)
                                                                 handler;
- (void)waitForExpectationsWithTimeout:(NSTimeInterval)seconds
                               handler:(XCWaitCompletionHandler)handler;
- (void)waitForExpectations:(NSArray<XCTestExpectation *> *)expectations;
- (void)waitForExpectations:(NSArray<XCTestExpectation *> *)expectations
                    timeout:(NSTimeInterval)seconds;
- (void)waitForExpectations:(NSArray<XCTestExpectation *> *)expectations
                    timeout:(NSTimeInterval)seconds
               enforceOrder:(BOOL)isOrdered;
@end
