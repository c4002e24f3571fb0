// `self` is not always an instance of the method's class, and nor is it always there.
#include "../runtime/check.h"

@interface Shape : NSObject
@end
@implementation Shape
- (int)sides {
    return 0;
}
- (int)corners {
    return [self sides];
}
- (int)edges {
    return [self sides] + 100;
}
- (BOOL)isShape {
    return [super isKindOfClass:[Shape class]];
}
@end

@interface Square : Shape
@end
@implementation Square
- (int)sides {
    return 4;
}
- (instancetype)initFailing {
    self = nil;
    CHECK_EQ([super edges], 100);
    return self;
}
@end

@interface Stranger : NSObject
@end
@implementation Stranger
- (int)sides {
    return 7;
}
- (BOOL)isStranger {
    return [super isKindOfClass:[Stranger class]] && [super respondsToSelector:@selector(sides)];
}
@end

@interface Butterfly : NSObject
@end
@implementation Butterfly
- (int)legs {
    return 6;
}
@end

@interface Caterpillar : NSObject
@end
@implementation Caterpillar
- (int)legs {
    return 16;
}
- (int)legsAfterChanging {
    int before = [self legs];
    object_setClass(self, [Butterfly class]);
    return 100 * before + [self legs];
}
@end

@interface Lazy : NSObject
@end
@implementation Lazy
+ (void)initialize {
    note("initialize");
}
+ (void)load {
    note("load");
    [self greet];
}
+ (void)greet {
    note("greet");
}
@end

static void a_borrowed_method_sends_to_its_new_receiver(void) {
    IMP corners = class_getMethodImplementation([Shape class], @selector(corners));
    CHECK_EQ(((int (*)(id, SEL))corners)([Stranger new], @selector(corners)), 7);
    CHECK_EQ([[Square new] corners], 4);
}

static void super_passes_nil_on(void) { CHECK(![[Square alloc] initFailing]); }

static void super_asks_about_the_receiver(void) {
    CHECK([[Square new] isShape]);
    CHECK([[Stranger new] isStranger]);
}

static void an_object_answers_as_its_new_class(void) {
    id insect = [Caterpillar new];
    CHECK_EQ([insect legs], 16);
    CHECK_EQ([insect legsAfterChanging], 1606);
    CHECK_EQ([insect legs], 6);
}

int main(void) {
    CHECK_NOTES("load initialize greet");
    RUN(a_borrowed_method_sends_to_its_new_receiver);
    RUN(super_passes_nil_on);
    RUN(super_asks_about_the_receiver);
    RUN(an_object_answers_as_its_new_class);
    return failures;
}
