// Threads. Each runs inside an autorelease pool. Priorities are remembered, and change nothing.
#pragma once

#import <Foundation/NSArray.h>
#import <Foundation/NSDate.h>
#import <Foundation/NSException.h>
#import <Foundation/NSNotification.h>

typedef NS_ENUM(NSInteger, NSQualityOfService) {
    NSQualityOfServiceUserInteractive = 0x21,
    NSQualityOfServiceUserInitiated = 0x19,
    NSQualityOfServiceUtility = 0x11,
    NSQualityOfServiceBackground = 0x09,
    NSQualityOfServiceDefault = -1,
};

FOUNDATION_EXPORT NSNotificationName const NSWillBecomeMultiThreadedNotification;
FOUNDATION_EXPORT NSNotificationName const NSDidBecomeSingleThreadedNotification;
FOUNDATION_EXPORT NSNotificationName const NSThreadWillExitNotification;

@interface NSThread : NSObject
+ (void)detachNewThreadSelector:(SEL)selector toTarget:(id)target withObject:(id)argument;
+ (void)detachNewThreadWithBlock:(void (^)(void))block;
- (instancetype)initWithTarget:(id)target selector:(SEL)selector object:(id)argument;
- (instancetype)initWithBlock:(void (^)(void))block;
- (void)start;
/// A subclass may override it.
- (void)main;
/// Only sets `cancelled`, which the thread itself must look at.
- (void)cancel;
/// As with `pthread_exit`, nothing on the thread's stack is cleaned up.
+ (void)exit;

+ (void)sleepForTimeInterval:(NSTimeInterval)seconds;
+ (void)sleepUntilDate:(NSDate *)date;

@property(class, readonly, strong) NSThread *currentThread;
@property(class, readonly, strong) NSThread *mainThread;
@property(class, readonly) BOOL isMainThread;
@property(readonly) BOOL isMainThread;
+ (BOOL)isMultiThreaded;
@property(class, readonly, copy) NSArray<NSNumber *> *callStackReturnAddresses;
@property(class, readonly, copy) NSArray<NSString *> *callStackSymbols;

@property(readonly, getter=isExecuting) BOOL executing;
@property(readonly, getter=isFinished) BOOL finished;
@property(readonly, getter=isCancelled) BOOL cancelled;
@property(readonly, retain) NSMutableDictionary *threadDictionary;
@property(copy) NSString *name;
@property NSUInteger stackSize;
@property NSQualityOfService qualityOfService;
@property double threadPriority;
+ (double)threadPriority;
+ (BOOL)setThreadPriority:(double)priority;
@end

@interface NSObject (NSThreadPerformAdditions)
- (void)performSelectorInBackground:(SEL)selector withObject:(id)argument;

// The thread's run loop sends the message, in a common mode unless modes are given.
- (void)performSelectorOnMainThread:(SEL)selector withObject:(id)argument waitUntilDone:(BOOL)waits;
- (void)performSelectorOnMainThread:(SEL)selector
                         withObject:(id)argument
                      waitUntilDone:(BOOL)waits
                              modes:(NSArray<NSString *> *)modes;
- (void)performSelector:(SEL)selector
               onThread:(NSThread *)thread
             withObject:(id)argument
          waitUntilDone:(BOOL)waits;
- (void)performSelector:(SEL)selector
               onThread:(NSThread *)thread
             withObject:(id)argument
          waitUntilDone:(BOOL)waits
                  modes:(NSArray<NSString *> *)modes;
@end
