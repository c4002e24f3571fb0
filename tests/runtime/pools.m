// Autorelease pools, and returned objects when the caller does not take part in the handshake.
#include "mortal.h"

static void a_pool_releases_its_newest_object_first(void) {
    void *outer = objc_autoreleasePoolPush();
    [mortal("a") autorelease];
    void *inner = _objc_autoreleasePoolPush();
    [mortal("b") autorelease];
    [[mortal("c") retain] autorelease];
    CHECK(!objc_autorelease(nil));
    _objc_autoreleasePoolPop(inner);
    CHECK_NOTES("b");
    objc_retainAutorelease([mortal("d") autorelease]);
    objc_autoreleasePoolPop(outer);
    CHECK_NOTES("d a");
}

static void popping_a_pool_pops_those_inside_it(void) {
    void *outer = objc_autoreleasePoolPush();
    for (int i = 0; i < 3000; i++) objc_autoreleasePoolPush();
    [mortal("deep") autorelease];
    objc_autoreleasePoolPop(outer);
    CHECK_NOTES("deep");
}

static void a_pool_can_start_at_any_depth(void) {
    id object = [[NSObject new] autorelease];
    for (int depth = 1; depth <= 1200; depth++) {
        objc_retainAutorelease(object);
        @autoreleasepool {
            objc_retainAutorelease(object);
            @autoreleasepool {
                objc_retainAutorelease(object);
            }
        }
        CHECK_EQ([object retainCount], depth + 1);
    }
}

static void a_large_pool_gives_its_memory_back(void) {
    size_t before = bare_heap_live_bytes();
    @autoreleasepool {
        for (int i = 0; i < 200000; i++) [[NSObject new] autorelease];
    }
    CHECK(bare_heap_live_bytes() < before + 65536);
}

@interface Nester : NSObject
@end
@implementation Nester
- (void)dealloc {
    @autoreleasepool {
        [mortal("inner") autorelease];
    }
    [mortal("outer") autorelease];
    [super dealloc];
}
@end

static void dealloc_may_use_pools_during_a_pop(void) {
    @autoreleasepool {
        [mortal("first") autorelease];
        [[Nester new] autorelease];
    }
    CHECK_NOTES("inner outer first");
}

static void an_unclaimed_return_value_is_autoreleased_in_order(void) {
    @autoreleasepool {
        objc_autoreleaseReturnValue(mortal("a"));
        objc_autoreleaseReturnValue(mortal("b"));
        [mortal("c") autorelease];
        objc_autoreleaseReturnValue(mortal("d"));
        @autoreleasepool {
            objc_autoreleaseReturnValue(mortal("e"));
        }
        CHECK_NOTES("e");
    }
    CHECK_NOTES("d c b a");
}

static void a_later_claim_does_not_steal_from_the_pool(void) {
    @autoreleasepool {
        id object = objc_autoreleaseReturnValue(mortal("died"));
        CHECK_EQ([object retainCount], 1);
        CHECK_EQ(objc_unsafeClaimAutoreleasedReturnValue(object), object);
        objc_release(objc_retainAutoreleasedReturnValue(object));
        objc_release(objc_claimAutoreleasedReturnValue(object));
        CHECK_EQ([objc_retainAutoreleaseReturnValue(object) retainCount], 2);
        CHECK_NOTES("");
    }
    CHECK_NOTES("died");
}

int main(void) {
    RUN(a_pool_releases_its_newest_object_first);
    RUN(popping_a_pool_pops_those_inside_it);
    RUN(a_pool_can_start_at_any_depth);
    RUN(a_large_pool_gives_its_memory_back);
    RUN(dealloc_may_use_pools_during_a_pop);
    RUN(an_unclaimed_return_value_is_autoreleased_in_order);
    RUN(a_later_claim_does_not_steal_from_the_pool);
    return failures != 0;
}
