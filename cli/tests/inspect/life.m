#import <objc/NSObject.h>
#import <objc/runtime.h>

#include <stdio.h>

@protocol Chores
@optional
- (void)cook;
- (void)clean;
@end

@interface Helper : NSObject
@end

@implementation Helper
- (void)clean {
}
@end

@interface Host : NSObject <Chores>
@property(nonatomic) Helper *helper;
@end

static void cook(id self, SEL _cmd) {}

@implementation Host
+ (BOOL)resolveInstanceMethod:(SEL)selector {
    return selector == @selector(cook) && class_addMethod(self, selector, (IMP)cook, "v@:");
}
- (id)forwardingTargetForSelector:(SEL)selector {
    return _helper;
}
- (void)dealloc {
    puts("-[Host dealloc] runs");
}
@end

int main(void) {
    Host *host = [[Host alloc] init];
    host.helper = [Helper new];
    [host cook];
    [host cook];
    [host clean];
    __weak Host *weak = host;
    Host *other = weak;
    other = nil;
    host = nil;
    return weak != nil;
}
