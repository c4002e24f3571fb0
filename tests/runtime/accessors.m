// The functions behind synthesized accessors.
#include "mortal.h"

typedef struct {
    long a, b, c, d, e;
} Wide;

@interface Box : NSObject {
  @public
    id slot;
}
@property(atomic, retain) id shared;
@property(nonatomic, retain) id plain;
@property(atomic, copy) id sharedCopy;
@property(nonatomic, copy) id plainCopy;
@property(atomic) Wide wide;
@end
@implementation Box
@end
CLASS(OtherBox, Box)

static void setters_retain_or_copy(void) {
    Box *box = [[Box new] autorelease];
    id value = mortal("value");
    box.shared = box.plain = value;
    box.shared = box.plain = value;
    box.sharedCopy = value;
    box.plainCopy = value;
    CHECK_EQ([value retainCount], 3);
    [value release];
    box.sharedCopy = nil;
    box.plainCopy = nil;
    box.shared = box.plain = nil;
    CHECK_NOTES("copy copy value");
}

static void only_an_atomic_getter_keeps_the_value_alive(void) {
    Box *box = [[Box new] autorelease];
    box->slot = mortal("value");
    CHECK_EQ([objc_getProperty(box, NULL, 8, NO) retainCount], 1);
    @autoreleasepool {
        CHECK_EQ([objc_getProperty(box, NULL, 8, YES) retainCount], 2);
        objc_setProperty(box, NULL, 8, nil, YES, 0);
        CHECK_NOTES("");
    }
    CHECK_NOTES("value");
    CHECK(!objc_getProperty(box, NULL, 8, YES));
}

static void the_general_setter_knows_three_ways_to_hold(void) {
    Box *box = [[Box new] autorelease];
    for (int atomic = 0; atomic < 2; atomic++) {
        id value = mortal("value");
        for (signed char copy = 0; copy <= 2; copy++)
            objc_setProperty(box, NULL, 8, value, atomic, copy);
        objc_setProperty(box, NULL, 8, nil, atomic, 1);
        [value release];
        CHECK_NOTES("copy mutable-copy value");
    }
}

static void offset_zero_is_the_class(void) {
    Box *box = [[Box new] autorelease];
    objc_setProperty_nonatomic(box, NULL, [OtherBox class], 0);
    CHECK_EQ(objc_getProperty(box, NULL, 0, YES), [OtherBox class]);
    CHECK(isaOf(box).nonpointer);
}

static void structures_are_copied_whole_even_when_they_overlap(void) {
    Box *box = [[Box new] autorelease];
    box.wide = (Wide){1, 2, 3, 4, 5};
    CHECK(box.wide.a == 1 && box.wide.e == 5);
    for (int atomic = 0; atomic < 2; atomic++) {
        char text[] = "abcdef";
        objc_copyStruct(text + 1, text, 4, atomic, NO);
        objc_copyStruct(text, text, 6, atomic, NO);
        CHECK_TEXT(text, "aabcdf");
    }
}

@interface Curious : NSObject {
  @public
    Box *box;
    BOOL asking;
}
@end
@implementation Curious
- (id)retain {
    if (asking) {
        asking = NO;
        note(box.shared == self ? "reentered" : "lost");
    }
    return [super retain];
}
- (void)dealloc {
    note(box.shared ? "still-set" : "cleared");
    [super dealloc];
}
@end

static void a_value_may_use_the_property_that_holds_it(void) {
    Curious *curious = [Curious new];
    Box *box = curious->box = [[Box new] autorelease];
    box.shared = curious;
    curious->asking = YES;
    @autoreleasepool {
        CHECK_EQ(box.shared, curious);
    }
    [curious release];
    box.shared = nil;
    CHECK_NOTES("reentered cleared");
}

int main(void) {
    RUN(setters_retain_or_copy);
    RUN(only_an_atomic_getter_keeps_the_value_alive);
    RUN(the_general_setter_knows_three_ways_to_hold);
    RUN(offset_zero_is_the_class);
    RUN(structures_are_copied_whole_even_when_they_overlap);
    RUN(a_value_may_use_the_property_that_holds_it);
    return failures != 0;
}
