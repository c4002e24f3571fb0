// Associated objects.
#include "mortal.h"
#include <Block.h>

static char key, otherKey;

static void give(id owner, const void *key, const char *name) {
    id value = mortal(name);
    objc_setAssociatedObject(owner, key, value, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
    [value release];
}

static void each_policy_holds_its_value_in_its_own_way(void) {
    static const struct {
        objc_AssociationPolicy policy;
        int count, countAfterRead;
        bool copies;
    } cases[] = {
        {OBJC_ASSOCIATION_ASSIGN, 1, 1, false}, {OBJC_ASSOCIATION_RETAIN_NONATOMIC, 2, 2, false},
        {OBJC_ASSOCIATION_RETAIN, 2, 3, false}, {OBJC_ASSOCIATION_COPY_NONATOMIC, 1, 1, true},
        {OBJC_ASSOCIATION_COPY, 1, 2, true},
    };
    for (int i = 0; i < 5; i++) {
        id owner = [NSObject new], value = mortal("value");
        objc_setAssociatedObject(owner, &key, value, cases[i].policy);
        CHECK_EQ([value retainCount], cases[i].count);
        @autoreleasepool {
            id read = objc_getAssociatedObject(owner, &key);
            CHECK_EQ(read != value, cases[i].copies);
            CHECK_EQ([read retainCount], cases[i].countAfterRead);
        }
        [owner release];
        CHECK_NOTES(cases[i].copies ? "copy" : "");
        [value release];
        CHECK_NOTES("value");
    }
}

static void a_value_is_released_when_replaced_or_removed(void) {
    id owner = [[NSObject new] autorelease];
    CHECK(!objc_getAssociatedObject(owner, &key) && !isaOf(owner).has_assoc);
    give(owner, &key, "first");
    give(owner, NULL, "under-null");
    give(owner, &key, "second");
    CHECK_NOTES("first");
    objc_setAssociatedObject(owner, &key, objc_getAssociatedObject(owner, &key),
                             OBJC_ASSOCIATION_RETAIN);
    CHECK_NOTES("");
    objc_setAssociatedObject(owner, &key, nil, OBJC_ASSOCIATION_ASSIGN);
    CHECK_NOTES("second");
    objc_removeAssociatedObjects(owner);
    CHECK_NOTES("under-null");
    CHECK(!objc_getAssociatedObject(owner, NULL) && isaOf(owner).has_assoc);
}

static void an_assigned_value_need_not_be_an_object(void) {
    static char keys[500];
    CHECK_NO_LEAK({
        id owner = [NSObject new];
        for (long i = 0; i < 500; i++)
            objc_setAssociatedObject(owner, &keys[i], (id)(i + 1), OBJC_ASSOCIATION_ASSIGN);
        for (long i = 0; i < 500; i += 2)
            objc_setAssociatedObject(owner, &keys[i], nil, OBJC_ASSOCIATION_ASSIGN);
        for (long i = 0; i < 500; i++)
            CHECK_EQ(objc_getAssociatedObject(owner, &keys[i]), i % 2 ? i + 1 : 0);
        [owner release];
    });
}

@interface Meddler : NSObject {
  @public
    id owner;
}
@end
@implementation Meddler
- (void)dealloc {
    give(owner, &otherKey, "late");
    [super dealloc];
}
@end

static void a_dying_value_may_add_another(void) {
    id owner = [NSObject new];
    Meddler *meddler = [Meddler new];
    meddler->owner = owner;
    objc_setAssociatedObject(owner, &key, meddler, OBJC_ASSOCIATION_RETAIN);
    [meddler release];
    [owner release];
    CHECK_NOTES("late");
}

static void a_system_object_outlasts_the_others(void) {
    id owner = [NSObject new], value = mortal("system");
    objc_setAssociatedObject(owner, &key, value,
                             OBJC_ASSOCIATION_RETAIN_NONATOMIC | _OBJC_ASSOCIATION_SYSTEM_OBJECT);
    [value release];
    give(owner, &otherKey, "removed");
    objc_removeAssociatedObjects(owner);
    CHECK_EQ(objc_getAssociatedObject(owner, &key), value);
    give(owner, &otherKey, "ordinary");
    [owner release];
    CHECK_NOTES("removed ordinary system");
}

static void classes_and_blocks_can_be_owners(void) {
    Class cls = newClass([NSObject class], "Owner");
    give(cls, &key, "of-class");
    CHECK(objc_getAssociatedObject(cls, &key) &&
          !objc_getAssociatedObject(object_getClass(cls), &key));
    objc_disposeClassPair(cls);
    CHECK_NOTES("of-class");

    int captured = failures;
    id block = Block_copy(^{ return captured; });
    give(block, &key, "of-block");
    Block_release(block);
    CHECK_NOTES("of-block");
}

static void the_copy_policy_moves_a_block_to_the_heap(void) {
    id owner = [[NSObject new] autorelease];
    id block = ^{ return owner; };
    objc_setAssociatedObject(owner, &key, block, OBJC_ASSOCIATION_COPY);
    id (^copy)(void) = objc_getAssociatedObject(owner, &key);
    CHECK(copy != block && copy() == owner);
    objc_removeAssociatedObjects(owner);
}

int main(void) {
    RUN(each_policy_holds_its_value_in_its_own_way);
    RUN(a_value_is_released_when_replaced_or_removed);
    RUN(an_assigned_value_need_not_be_an_object);
    RUN(a_dying_value_may_add_another);
    RUN(a_system_object_outlasts_the_others);
    RUN(classes_and_blocks_can_be_owners);
    RUN(the_copy_policy_moves_a_block_to_the_heap);
    return failures != 0;
}
