// Retain counts in the isa and the side table, and the order in which an object dies.
#include "mortal.h"

enum { Half = 1 << 18, Full = 1 << 19 };

static void retainMany(id object, long count) {
    while (count--) objc_retain(object);
}
static void releaseMany(id object, long count) {
    while (count--) objc_release(object);
}

static void half_of_a_full_count_spills_and_is_borrowed_back(void) {
    id object = mortal("died");
    retainMany(object, Full - 1);
    CHECK_EQ(isaOf(object).extra_rc, Full - 1);
    CHECK(!isaOf(object).has_sidetable_rc);
    [object retain];
    CHECK_EQ(isaOf(object).extra_rc, Half);
    CHECK(isaOf(object).has_sidetable_rc);
    CHECK_EQ([object retainCount], Full + 1);
    releaseMany(object, Half);
    CHECK_EQ(isaOf(object).extra_rc, 0);
    CHECK_EQ([object retainCount], Half + 1);
    [object release];
    CHECK_EQ(isaOf(object).extra_rc, Half - 1);
    releaseMany(object, Half - 1);
    CHECK_NOTES("");
    [object release];
    CHECK_NOTES("died");
}

static void a_raw_isa_counts_in_the_side_table(void) {
    id object = newRawInstance([Mortal class]);
    retainMany(object, 1000);
    CHECK(_objc_rootTryRetain(object) && !_objc_rootIsDeallocating(object));
    CHECK_EQ(_objc_rootRetainCount(object), 1002);
    CHECK_EQ(isaOf(object).word, [Mortal class]);
    releaseMany(object, 1001);
    CHECK_NOTES("");
    [object release];
    CHECK_NOTES("unnamed");
}

static void classes_are_not_counted(void) {
    id cls = [Mortal class];
    CHECK(objc_retain(cls) == cls && objc_autorelease(cls) == cls);
    releaseMany(cls, 5);
    releaseMany(object_getClass(cls), 5);
    CHECK_EQ([cls retainCount], NSUIntegerMax);
}

static void store_strong_retains_before_it_releases(void) {
    id slot = mortal("first"), second = mortal("second");
    objc_storeStrong(&slot, slot);
    CHECK_NOTES("");
    objc_storeStrong(&slot, second);
    CHECK_NOTES("first");
    CHECK_EQ([second retainCount], 2);
    [second release];
    objc_storeStrong(&slot, nil);
    CHECK_NOTES("second");
}

static void the_bridging_functions_count_nothing(void) {
    id object = [[NSObject new] autorelease];
    CHECK_EQ(objc_retainedObject(objc_unretainedPointer(object)), object);
    CHECK_EQ(objc_unretainedObject(object), object);
    CHECK_EQ([object retainCount], 1);
}

static id weakToDying;

@interface Dying : NSObject
@end
@implementation Dying
- (void)dealloc {
    note("dealloc");
    CHECK(_objc_rootIsDeallocating(self) && !_objc_rootTryRetain(self));
    CHECK(isaOf(self).deallocating || !isaOf(self).nonpointer);
    CHECK(SEND(BOOL, self, "_isDeallocating") && !SEND(BOOL, self, "allowsWeakReference"));
    CHECK(!objc_loadWeak(&weakToDying));
    [[self retain] release];
    [super dealloc];
    CHECK(!weakToDying);
    note("freed");
}
@end

static void an_object_dies_once_and_in_order(void) {
    id objects[] = {[Dying new], newRawInstance([Dying class])};
    for (int i = 0; i < 2; i++) {
        id value = mortal("association");
        objc_setAssociatedObject(objects[i], "", value, OBJC_ASSOCIATION_RETAIN);
        [value release];
        objc_initWeak(&weakToDying, objects[i]);
        [objects[i] release];
        CHECK_NOTES("dealloc association freed");
    }
}

static void dispose_skips_dealloc_and_forgets_the_count(void) {
    CHECK_NO_LEAK(id object = mortal("died"); retainMany(object, Full);
                  CHECK(!object_dispose(object)));
    CHECK_NOTES("");
}

static void a_new_class_keeps_the_count_and_the_flags(void) {
    id object = class_createInstance([NSObject class], 8), weak;
    objc_initWeak(&weak, [object retain]);
    objc_setAssociatedObject(object, &weak, object, OBJC_ASSOCIATION_ASSIGN);
    CHECK_EQ(object_setClass(object, [Mortal class]), [NSObject class]);
    Isa isa = isaOf(object);
    CHECK(isa.nonpointer && isa.has_assoc && isa.weakly_referenced && isa.extra_rc == 1);
    releaseMany(object, 2);
    CHECK_NOTES("unnamed");
    CHECK(!weak);

    id blank = calloc(1, 16);
    CHECK_EQ(object_setClass(blank, [Mortal class]), Nil);
    [[blank retain] release];
    CHECK_NOTES("");
    [blank release];
    CHECK_NOTES("unnamed");
}

static id postponed;

@interface Postponing : Mortal
@end
@implementation Postponing
- (void)_objc_initiateDealloc {
    postponed = self;
}
@end
CLASS(PostponingChild, Postponing)
CLASS(LatePostponingChild, Postponing)

static void a_class_can_choose_when_dealloc_runs(void) {
    [[PostponingChild new] release];
    CHECK_NOTES("unnamed");
    _class_setCustomDeallocInitiation([Postponing class]);
    Class classes[] = {[Postponing class], [PostponingChild class], [LatePostponingChild class]};
    for (int i = 0; i < 3; i++) {
        id object = [classes[i] new];
        [object release];
        CHECK_EQ(postponed, object);
        CHECK_NOTES("");
        [postponed dealloc];
        CHECK_NOTES("unnamed");
    }
}

int main(void) {
    RUN(half_of_a_full_count_spills_and_is_borrowed_back);
    RUN(a_raw_isa_counts_in_the_side_table);
    RUN(classes_are_not_counted);
    RUN(store_strong_retains_before_it_releases);
    RUN(the_bridging_functions_count_nothing);
    RUN(an_object_dies_once_and_in_order);
    RUN(dispose_skips_dealloc_and_forgets_the_count);
    RUN(a_new_class_keeps_the_count_and_the_flags);
    RUN(a_class_can_choose_when_dealloc_runs);
    return failures != 0;
}
