// `+new` is inlined behind a guard in a program that edits it, or gives a class another isa.
#import <objc/NSObject.h>
#import <objc/runtime.h>
#include <stdio.h>

static int calls;

@interface Egg : NSObject
@end
@implementation Egg
+ (id)another {
    return [self new];
}
- (id)twin {
    return [[self class] new];
}
@end

@interface Counted : Egg
@end
@implementation Counted
+ (id)new {
    return calls++, [super new];
}
@end

@interface Hen : NSObject
@end
@implementation Hen
@end

static void *nothing(Class self, SEL _cmd) { return calls++, NULL; }

static void report(const char *when) {
    Egg *egg = [Egg alloc];
    int made = !![Egg new] + !![Egg another] + !![egg twin] + !![Counted another] + !![Hen new];
    printf("%s: %d made, %d calls\n", when, made, calls);
    calls = 0;
}

int main(void) {
    report("at first");
    class_addMethod(object_getClass(Egg.class), @selector(new), (IMP)nothing, "@@:");
    report("edited");
    Class mock = objc_allocateClassPair(Hen.class, "Mock", 0);
    class_addMethod(object_getClass(mock), @selector(new), (IMP)nothing, "@@:");
    objc_registerClassPair(mock);
    object_setClass(Hen.class, object_getClass(mock));
    report("reclassed");
}
