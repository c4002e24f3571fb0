// A class with ivars past byte 256, a +load, and enough methods for its cache to grow.
#import <objc/NSObject.h>
#import <objc/runtime.h>

@interface Wide : NSObject {
  @public
    char filler[300];
    unsigned before : 3, bits : 4;
}
@property(nonatomic) int late;
@property(nonatomic) Wide *other;
@end

@implementation Wide
+ (void)load {
}
- (double)sum:(int)whole and:(double)part {
    return whole + part;
}
@end

static void stopHere(void) {}

int main(void) {
    Wide *wide = [Wide alloc];
    wide.other = wide;
    wide.late = 77;
    wide->bits = 5;
    [wide sum:wide.other.late and:0];
    stopHere();
    method_setImplementation(class_getInstanceMethod([Wide class], @selector(late)), (IMP)stopHere);
    _objc_flush_caches([Wide class]);
    wide.other = nil;
}
