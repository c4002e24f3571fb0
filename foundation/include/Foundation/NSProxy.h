// A root class that forwards nearly every message.
#pragma once

#import <Foundation/NSObject.h>

NS_ROOT_CLASS
@interface NSProxy <NSObject> {
    __unsafe_unretained Class isa;
}
+ (id)alloc;
+ (id)allocWithZone:(NSZone *)zone NS_AUTOMATED_REFCOUNT_UNAVAILABLE;
+ (Class)class;
+ (BOOL)respondsToSelector:(SEL)selector;
- (void)dealloc;
- (void)finalize;

// A subclass overrides these two.
- (NSMethodSignature *)methodSignatureForSelector:(SEL)selector;
- (void)forwardInvocation:(NSInvocation *)invocation;

@property(readonly, copy) NSString *description;
@property(readonly, copy) NSString *debugDescription;
@end
