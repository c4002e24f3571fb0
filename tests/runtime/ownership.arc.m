// What ARC's code expects: the return-value handshake, and reflection that respects ownership.
#include "mortal.h"

@interface Maker : NSObject {
  @public
    id held;
}
@end
@implementation Maker
- (id)fresh {
    return mortal("fresh");
}
- (id)relayed {
    id object = [self fresh];
    return object;
}
- (id)held {
    return held;
}
- (void)fill:(id __autoreleasing *)result {
    *result = mortal("filled");
}
@end

static void a_returned_object_skips_the_pool(void) {
    Maker *maker = [Maker new];
    for (int round = 0; round < 2; round++) {
        { __unused id object = [maker fresh]; }
        CHECK_NOTES("fresh");
        { __unused id object = [maker relayed]; }
        CHECK_NOTES("fresh");
        [maker fresh];
        CHECK_NOTES("fresh");
        maker->held = mortal("held");
        { __unused id object = [maker held]; }
        maker->held = nil;
        CHECK_NOTES("held");
    }
}

static void an_out_parameter_waits_for_the_pool(void) {
    @autoreleasepool {
        {
            id result;
            [[Maker new] fill:&result];
        }
        CHECK_NOTES("");
    }
    CHECK_NOTES("filled");
}

@interface Padded : NSObject {
    char odd;
}
@end
@implementation Padded
@end

@interface Holder : Padded {
  @public
    char letter;
    id strong;
    __weak id weak;
    __unsafe_unretained id unowned;
    id pair[2];
}
@end
@implementation Holder
- (void)dealloc {
    note("dealloc");
}
@end

@interface Heir : Holder {
  @public
    id own;
}
@end
@implementation Heir
@end

static Ivar ivar(const char *name) { return class_getInstanceVariable([Heir class], name); }

static void ivars_are_released_after_dealloc_and_before_associations(void) {
    {
        Heir *heir = [Heir new];
        CHECK(isaOf(heir).has_cxx_dtor && !isaOf([Padded new]).has_cxx_dtor);
        heir->strong = mortal("inherited");
        heir->own = mortal("own");
        objc_setAssociatedObject(heir, "", mortal("association"), OBJC_ASSOCIATION_RETAIN);
    }
    CHECK_NOTES("dealloc own inherited association");
}

static void a_new_class_brings_its_destructor(void) {
    {
        Holder *holder = class_createInstance([Padded class], 64);
        object_setClass(holder, [Holder class]);
        holder->strong = mortal("strong");
    }
    CHECK_NOTES("dealloc strong");
}

static void layouts_count_words_from_the_first_aligned_ivar(void) {
    CHECK_TEXT(class_getIvarLayout([Holder class]), "\x01\x22");
    CHECK_TEXT(class_getWeakIvarLayout([Holder class]), "\x11");
    CHECK(!class_getWeakIvarLayout([Heir class]));
}

static void setting_an_ivar_follows_its_ownership(void) {
    __attribute__((objc_precise_lifetime)) Heir *heir = [Heir new];
    object_setIvar(heir, ivar("strong"), mortal("strong"));
    CHECK_NOTES("");
    object_setIvar(heir, ivar("weak"), heir->strong);
    object_setIvarWithStrongDefault(heir, ivar("unowned"), heir->strong);
    @autoreleasepool {
        CHECK(object_getIvar(heir, ivar("weak")) == heir->unowned);
    }
    object_setIvar(heir, ivar("strong"), nil);
    CHECK_NOTES("strong");
    CHECK(!object_getIvar(heir, ivar("weak")));
}

id copyObject(id, size_t) __asm__("object_copy") OBJC_RETURNS_RETAINED;

static void a_copy_owns_what_the_original_owns(void) {
    __attribute__((objc_precise_lifetime)) Heir *copy;
    {
        __attribute__((objc_precise_lifetime)) Heir *heir = [Heir new];
        heir->weak = heir->pair[1] = mortal("element");
        copy = copyObject(heir, 0);
    }
    CHECK_NOTES("dealloc");
    CHECK(copy->weak == copy->pair[1]);
    copy->pair[1] = nil;
    CHECK_NOTES("element");
    CHECK(!copy->weak);
}

static void blocks_capture_strong_weak_and_shared_variables(void) {
    BOOL (^volatile block)(void);
    {
        id strong = mortal("strong");
        __attribute__((objc_precise_lifetime)) id target = mortal("target");
        __weak id weak = target;
        __block __weak id sharedWeak = target;
        __block id shared = mortal("shared");
        block = ^{
            shared = nil;
            return (BOOL)(strong && !weak && !sharedWeak);
        };
    }
    CHECK_NOTES("target");
    CHECK(block());
    CHECK_NOTES("shared");
    block = nil;
    CHECK_NOTES("strong");
}

static void a_long_chain_of_owners_dies_whole(void) {
    CHECK_NO_LEAK({
        Maker *head = nil;
        for (int i = 0; i < 1000; i++) {
            Maker *link = [Maker new];
            link->held = head;
            head = link;
        }
    });
}

int main(void) {
    RUN(a_returned_object_skips_the_pool);
    RUN(an_out_parameter_waits_for_the_pool);
    RUN(ivars_are_released_after_dealloc_and_before_associations);
    RUN(a_new_class_brings_its_destructor);
    RUN(layouts_count_words_from_the_first_aligned_ivar);
    RUN(setting_an_ivar_follows_its_ownership);
    RUN(a_copy_owns_what_the_original_owns);
    RUN(blocks_capture_strong_weak_and_shared_variables);
    RUN(a_long_chain_of_owners_dies_whole);
    return failures != 0;
}
