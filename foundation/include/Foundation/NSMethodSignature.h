// The types of a method's result and arguments.
#pragma once

#import <Foundation/NSObject.h>

@interface NSMethodSignature : NSObject
+ (NSMethodSignature *)signatureWithObjCTypes:(const char *)types;

/// It counts `self` and `_cmd`.
@property(readonly) NSUInteger numberOfArguments;
- (const char *)getArgumentTypeAtIndex:(NSUInteger)index NS_RETURNS_INNER_POINTER;
@property(readonly) const char *methodReturnType NS_RETURNS_INNER_POINTER;
@property(readonly) NSUInteger methodReturnLength;
@property(readonly) NSUInteger frameLength;
- (BOOL)isOneway;
@end
