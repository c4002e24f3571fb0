// Whatever reads a class's metaclass reads the one that its isa names now.
#include "check.h"

@interface Widget : NSObject
@end
@implementation Widget
+ (int)rank {
    return 1;
}
@end

static int calls;
static id countingAlloc(Class cls, SEL selector) { return calls++, class_createInstance(cls, 0); }
static int two(Class cls, SEL selector) { return 2; }

static Class makeSubclass(const char *name) {
    Class made = objc_allocateClassPair([Widget class], name, 0);
    objc_registerClassPair(made);
    return made;
}

static void look_ups_see_the_new_metaclass(void) {
    Class own = object_getClass([Widget class]), lender = makeSubclass("Lender");
    class_addMethod(object_getClass(lender), @selector(rank), (IMP)two, "i@:");
    class_addMethod(object_getClass(lender), @selector(new), (IMP)countingAlloc, "@@:");
    CHECK_EQ(object_setClass([Widget class], object_getClass(lender)), own);
    CHECK_EQ([Widget rank], 2);
    CHECK_EQ(method_getImplementation(class_getClassMethod([Widget class], @selector(rank))), two);
    CHECK_EQ(objc_getMetaClass("Widget"), object_getClass(lender));
    calls = 0;
    [objc_opt_new([Widget class]) release];
    CHECK_EQ(calls, 1);
    Class heir = makeSubclass("Heir");
    CHECK_EQ([heir rank], 2);

    object_setClass([Widget class], own);
    CHECK_EQ([Widget rank], 1);
    objc_disposeClassPair(heir);
    objc_disposeClassPair(lender);
    CHECK(!objc_getClass("Lender") && [Widget rank] == 1);
}

static void a_duplicate_sees_an_alloc_added_to_the_metaclass_that_it_shares(void) {
    Class original = makeSubclass("Original"), twin = objc_duplicateClass(original, "Twin", 0);
    [[twin alloc] release];
    class_addMethod(object_getClass(original), @selector(alloc), (IMP)countingAlloc, "@@:");
    calls = 0;
    [[twin alloc] release];
    CHECK_EQ(calls, 1);
}

int main(void) {
    RUN(look_ups_see_the_new_metaclass);
    RUN(a_duplicate_sees_an_alloc_added_to_the_metaclass_that_it_shares);
    return failures != 0;
}
