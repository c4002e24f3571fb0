// Every way of making an instance gives it the alignment that its ivars need.
#include "check.h"

typedef struct __attribute__((aligned(128))) {
    char byte;
} Line;

@interface Typed : NSObject {
    Line line;
}
@end
@implementation Typed
@end

@interface Inner : NSObject {
    char before[20];
    char aligned __attribute__((aligned(32)));
    char after[13];
}
@end
@implementation Inner
@end

static void checkEachWay(Class cls, long alignment) {
    for (int i = 0; i < 8; i++) {
        id plain = [[cls new] autorelease], roomy = [class_createInstance(cls, 16) autorelease];
        CHECK_EQ(((long)plain | (long)roomy) % alignment, 0);
        CHECK_EQ((long)[object_copy(plain, 0) autorelease] % alignment, 0);
    }
}

static void compiled_classes(void) {
    CHECK_NO_LEAK(checkEachWay([Typed class], 128), checkEachWay([Inner class], 32));
}

static void classes_made_at_run_time(void) {
    Class paged = objc_allocateClassPair([NSObject class], "Paged", 0);
    CHECK(class_addIvar(paged, "page", 8, 12, "q"));
    objc_registerClassPair(paged);
    Class heir = objc_allocateClassPair(paged, "Heir", 0);
    objc_registerClassPair(heir);
    CHECK_NO_LEAK(checkEachWay(paged, 4096), checkEachWay(heir, 4096));
    CHECK_NO_LEAK(
        checkEachWay(objc_getClass("Twin") ?: objc_duplicateClass(paged, "Twin", 0), 4096));
}

int main(void) {
    RUN(compiled_classes);
    RUN(classes_made_at_run_time);
    return failures != 0;
}
