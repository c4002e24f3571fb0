// When +load and +initialize run.
#include "check.h"

static char beforeMain[sizeof notes];

@interface Top : NSObject
@end
@interface Bottom : Top
@end

@implementation Bottom (Early)
+ (void)load {
    note("Bottom(Early)");
}
@end
@implementation Bottom
+ (void)load {
    note("Bottom");
    [[NSObject new] autorelease];
}
@end
@implementation Top (Late)
+ (void)load {
    note("Top(Late)");
}
@end
@implementation Top
+ (void)load {
    note(self == objc_getClass("Top") && _cmd == @selector(load) ? "Top" : "wrong");
}
+ (void)initialize {
    note(class_getName(self));
}
@end
CLASS(InheritsLoad, Top)

static bool blockWorkedInFirstInitialize;

#pragma clang diagnostic ignored "-Wobjc-protocol-method-implementation"
@implementation NSObject (First)
+ (void)initialize {
    if (self != [NSObject class]) return;
    id (^block)(void) = [^{ return (id)self; } copy];
    blockWorkedInFirstInitialize = block() == self && [block retainCount] == 1;
    [block release];
}
@end

static void the_first_code_to_run_can_use_blocks(void) { CHECK(blockWorkedInFirstInitialize); }

__attribute__((constructor)) static void constructor(void) {
    note("constructor");
    strcpy(beforeMain, notes);
}

static void load_runs_on_superclasses_then_categories_and_initializes_nothing(void) {
    CHECK_TEXT(beforeMain, "Top Bottom Bottom(Early) Top(Late) constructor");
}

static void reflection_does_not_initialize(void) {
    Class cls = objc_getClass("Bottom");
    CHECK(class_getInstanceMethod(cls, @selector(init)) &&
          class_respondsToSelector(cls, @selector(init)));
    CHECK(class_getInstanceSize(cls) && !class_conformsToProtocol(cls, @protocol(NSObject)));
    CHECK_NOTES("");
}

static void an_inherited_initialize_runs_once_for_each_class(void) {
    [Bottom class];
    [Bottom class];
    CHECK_NOTES("Top Bottom");
    CHECK(class_getMethodImplementation(objc_getClass("InheritsLoad"), @selector(init)));
    CHECK_NOTES("InheritsLoad");
    id object = class_createInstance(newClass([Top class], "ByInstance"), 0);
    [object hash];
    object_setClass(object, newClass([Top class], "BySetClass"));
    CHECK_NOTES("ByInstance BySetClass");
    [object release];
    [class_createInstance(newClass([Top class], "ByRelease"), 0) release];
    CHECK_NOTES("ByRelease");
    [object_getClass(newClass([Top class], "ByMetaclass")) hash];
    CHECK_NOTES("");
}

@interface Outer : NSObject
@end
@interface Inner : Outer
@end
@interface Other : NSObject
@end

@implementation Outer
+ (void)initialize {
    note("outer-begins");
    [[Inner new] release];
    [Other class];
    note("outer-ends");
}
@end
@implementation Inner
+ (void)initialize {
    note("inner");
    [[self new] release];
}
@end
@implementation Other
+ (void)initialize {
    note("other");
    [Outer class];
}
@end

static void initialize_may_use_its_own_class_and_subclasses(void) {
    [[Inner new] release];
    CHECK_NOTES("outer-begins inner other outer-ends");
    [[Inner new] release];
    CHECK_NOTES("");
}

static void a_duplicate_shares_its_originals_initialize(void) {
    Class twin = objc_duplicateClass(newClass([Top class], "Original"), "Twin", 0);
    [class_createInstance(twin, 0) release];
    [[twin new] release];
    CHECK_NOTES("Original");
}

static void noteIfNamed(void *prefix, Class cls) {
    if (strncmp(class_getName(cls), prefix, strlen(prefix)) == 0) note("hook");
}

static void a_hook_hears_of_past_and_future_classes(void) {
    _objc_addWillInitializeClassFunc(noteIfNamed, "Bot");
    CHECK_NOTES("hook");
    [newClass([Top class], "Botanist") class];
    CHECK_NOTES("hook Botanist");
}

int main(void) {
    RUN(load_runs_on_superclasses_then_categories_and_initializes_nothing);
    RUN(the_first_code_to_run_can_use_blocks);
    RUN(reflection_does_not_initialize);
    RUN(an_inherited_initialize_runs_once_for_each_class);
    RUN(initialize_may_use_its_own_class_and_subclasses);
    RUN(a_duplicate_shares_its_originals_initialize);
    RUN(a_hook_hears_of_past_and_future_classes);
    return failures != 0;
}
