// A method added with no implementation hides the inherited one, so its message is forwarded.
#import <objc/NSObject.h>
#import <objc/message.h>
#import <objc/runtime.h>
#include <stdio.h>

@interface Lamp : NSObject
@end
@implementation Lamp
- (int)watts {
    return 40;
}
- (int)volts {
    return 230;
}
@end

@interface DeskLamp : Lamp
@end
@implementation DeskLamp
@end

static const char *route(SEL name) {
    IMP found = class_getMethodImplementation([DeskLamp class], name);
    return found == (IMP)_objc_msgForward ? "forwarded" : "implemented";
}

int main(void) {
    IMP none = NULL;
    printf("before: %s\n", route(@selector(watts)));
    printf("added: %d\n", class_addMethod([DeskLamp class], @selector(watts), none, "i@:"));
    printf("after adding: %s\n", route(@selector(watts)));
    class_replaceMethod([DeskLamp class], @selector(volts), none, "i@:");
    printf("after replacing: %s\n", route(@selector(volts)));
    printf("superclass: %d\n", [[Lamp new] watts]);
}
