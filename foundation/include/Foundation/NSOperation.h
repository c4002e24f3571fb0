// Operations, and the queues that start each once all that it depends on has finished.
#pragma once

#import <Foundation/NSKeyValueObserving.h>
#import <Foundation/NSThread.h>
#include <dispatch/dispatch.h>

@class NSInvocation;

typedef NS_ENUM(NSInteger, NSOperationQueuePriority) {
    NSOperationQueuePriorityVeryLow = -8,
    NSOperationQueuePriorityLow = -4,
    NSOperationQueuePriorityNormal = 0,
    NSOperationQueuePriorityHigh = 4,
    NSOperationQueuePriorityVeryHigh = 8,
};

static const NSInteger NSOperationQueueDefaultMaxConcurrentOperationCount = -1;

FOUNDATION_EXPORT NSExceptionName const NSInvocationOperationVoidResultException;
FOUNDATION_EXPORT NSExceptionName const NSInvocationOperationCancelledException;

@interface NSOperation : NSObject
/// A subclass overrides this. One that ends later overrides `start`, `isExecuting` and `isFinished`
/// instead, and gives key-value notice of their changes.
- (void)main;
- (void)start;
/// One that has not started then finishes without running `main`, whatever it depends on.
- (void)cancel;
- (void)waitUntilFinished;

@property(readonly, getter=isReady) BOOL ready;
@property(readonly, getter=isExecuting) BOOL executing;
@property(readonly, getter=isFinished) BOOL finished;
@property(readonly, getter=isCancelled) BOOL cancelled;
@property(readonly, getter=isAsynchronous) BOOL asynchronous;
@property(readonly, getter=isConcurrent) BOOL concurrent;

- (void)addDependency:(NSOperation *)operation;
- (void)removeDependency:(NSOperation *)operation;
@property(readonly, copy) NSArray<NSOperation *> *dependencies;

/// It runs on another thread once the operation has finished, and is then set to nil.
@property(copy) void (^completionBlock)(void);
@property NSOperationQueuePriority queuePriority;
@property NSQualityOfService qualityOfService;
@property(copy) NSString *name;
@end

/// Runs its blocks at the same time.
@interface NSBlockOperation : NSOperation
+ (instancetype)blockOperationWithBlock:(void (^)(void))block;
- (void)addExecutionBlock:(void (^)(void))block;
@property(readonly, copy) NSArray<void (^)(void)> *executionBlocks;
@end

@interface NSInvocationOperation : NSOperation
/// Gives nil if the target has no such method.
- (instancetype)initWithTarget:(id)target selector:(SEL)selector object:(id)argument;
- (instancetype)initWithInvocation:(NSInvocation *)invocation;
@property(readonly, retain) NSInvocation *invocation;
/// Raises whatever the method raised.
@property(readonly, retain) id result;
@end

@interface NSOperationQueue : NSObject
@property(class, readonly, strong) NSOperationQueue *mainQueue;
@property(class, readonly, strong) NSOperationQueue *currentQueue;

- (void)addOperation:(NSOperation *)operation;
- (void)addOperations:(NSArray<NSOperation *> *)operations waitUntilFinished:(BOOL)waits;
- (void)addOperationWithBlock:(void (^)(void))block;
/// It runs after all that was added before it, and before all that is added later.
- (void)addBarrierBlock:(void (^)(void))block;
- (void)cancelAllOperations;
- (void)waitUntilAllOperationsAreFinished;
@property(readonly, copy) NSArray<__kindof NSOperation *> *operations;
@property(readonly) NSUInteger operationCount;

@property NSInteger maxConcurrentOperationCount;
@property(getter=isSuspended) BOOL suspended;
@property(copy) NSString *name;
@property NSQualityOfService qualityOfService;
@property(assign) dispatch_queue_t underlyingQueue;
@end
