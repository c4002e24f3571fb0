// A message as an object.
#pragma once

#import <Foundation/NSMethodSignature.h>

@interface NSInvocation : NSObject
+ (NSInvocation *)invocationWithMethodSignature:(NSMethodSignature *)signature;
@property(readonly, retain) NSMethodSignature *methodSignature;

@property(assign) id target;
@property SEL selector;
/// Index 0 is the target, 1 the selector, and -1 the result.
- (void)getArgument:(void *)buffer atIndex:(NSInteger)index;
- (void)setArgument:(void *)buffer atIndex:(NSInteger)index;
- (void)getReturnValue:(void *)buffer;
- (void)setReturnValue:(void *)buffer;

/// From now on, keeps its objects alive, and its own copies of blocks and C strings.
- (void)retainArguments;
@property(readonly) BOOL argumentsRetained;

- (void)invoke;
- (void)invokeWithTarget:(id)target;
/// Calls this function in place of the target's method.
- (void)invokeUsingIMP:(IMP)function;
@end
