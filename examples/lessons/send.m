// A send that misses the cache, one that hits it, one that is resolved and one that is forwarded.
#import <objc/NSObject.h>
#import <objc/runtime.h>
#include <stdio.h>

@interface Plumber : NSObject
@end

@implementation Plumber
- (void)mendTap {
    puts("the plumber mends the tap");
}
@end

@interface Host : NSObject
@property Plumber *plumber;
@end

@interface Host (Unimplemented)
- (void)sing;
- (void)mendTap;
@end

static void sing(id self, SEL _cmd) { puts("the host sings"); }

@implementation Host
- (void)cook {
    puts("the host cooks");
}
+ (BOOL)resolveInstanceMethod:(SEL)selector {
    return selector == @selector(sing) && class_addMethod(self, selector, (IMP)sing, "v@:");
}
- (id)forwardingTargetForSelector:(SEL)selector {
    return _plumber;
}
@end

int main(void) {
    Host *host = [Host new];
    host.plumber = [Plumber new];
    [host cook];
    [host cook];
    [host sing];
    [host mendTap];
}
