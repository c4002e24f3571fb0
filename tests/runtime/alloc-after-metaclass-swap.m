// A class is given another metaclass, which overrides +alloc. Every way of allocating must see it.
#import <objc/NSObject.h>
#import <objc/message.h>
#import <objc/runtime.h>
#include <stdio.h>

@interface Widget : NSObject
@end
@implementation Widget
@end

static int calls;
static id countingAlloc(Class cls, SEL selector) {
    calls++;
    return class_createInstance(cls, 0);
}

static void allocateThreeWays(void) {
    calls = 0;
    [[Widget alloc] release];
    printf("alloc %d\n", calls);
    calls = 0;
    [[[Widget alloc] init] release];
    printf("alloc and init %d\n", calls);
    calls = 0;
    [((id(*)(Class, SEL))objc_msgSend)([Widget class], sel_registerName("alloc")) release];
    printf("message %d\n", calls);
}

int main(void) {
    [[Widget new] release];
    Class original = object_getClass([Widget class]);
    Class donor = objc_allocateClassPair([Widget class], "WidgetDonor", 0);
    objc_registerClassPair(donor);

    object_setClass([Widget class], object_getClass(donor));
    class_addMethod(object_getClass(donor), @selector(alloc), (IMP)countingAlloc, "@16@0:8");
    allocateThreeWays();

    object_setClass([Widget class], original);
    allocateThreeWays();
}
