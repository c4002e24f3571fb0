// An autorelease pool as an object, for code without ARC.
#pragma once

#import <Foundation/NSObject.h>

NS_AUTOMATED_REFCOUNT_UNAVAILABLE
@interface NSAutoreleasePool : NSObject
+ (void)addObject:(id)object;
- (void)addObject:(id)object;
/// The same as `-release`.
- (void)drain;
@end
