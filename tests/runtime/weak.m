// Zeroing weak references.
#include "mortal.h"
#include <Block.h>

static void every_slot_reads_nil_after_the_last_release(void) {
    static id slots[300];
    CHECK_NO_LEAK({
        id object = [NSObject new];
        for (int i = 0; i < 300; i++) CHECK_EQ(objc_initWeak(&slots[i], object), object);
        CHECK(isaOf(object).weakly_referenced && [object retainCount] == 1);
        for (int i = 0; i < 300; i += 3) {
            objc_destroyWeak(&slots[i]);
            slots[i] = object;
        }
        [object release];
        for (int i = 0; i < 300; i++) CHECK_EQ(slots[i], i % 3 ? nil : object);
    });
}

static void a_store_leaves_the_old_object(void) {
    id first = [NSObject new], second = [NSObject new], slot = (id)0x1234;
    CHECK(!objc_initWeak(&slot, nil) && !slot);
    CHECK_EQ(objc_storeWeak(&slot, first), first);
    CHECK_EQ(objc_storeWeak(&slot, first), first);
    CHECK_EQ(objc_storeWeakOrNil(&slot, second), second);
    [first release];
    CHECK_EQ(slot, second);
    CHECK(!objc_storeWeak(&slot, nil) && !slot);
    slot = second;
    [second release];
    CHECK_EQ(slot, second);
}

static void a_load_keeps_the_object_alive(void) {
    id object = mortal("died"), slot;
    objc_initWeak(&slot, object);
    CHECK_EQ(objc_loadWeakRetained(&slot), object);
    [object release];
    @autoreleasepool {
        CHECK_EQ(objc_loadWeak(&slot), object);
        [object release];
        CHECK_NOTES("");
    }
    CHECK_NOTES("died");
    CHECK(!objc_loadWeak(&slot) && !objc_loadWeakRetained(&slot));
}

static void copies_and_moves_are_weak_too(void) {
    id object = [NSObject new], source, copied = (id)0x1234, moved = (id)0x1234;
    objc_initWeak(&source, object);
    objc_copyWeak(&copied, &source);
    objc_moveWeak(&moved, &source);
    CHECK(!source && copied == object && moved == object);
    CHECK_EQ([object retainCount], 1);
    [object release];
    CHECK(!copied && !moved);
    copied = moved = (id)0x1234;
    objc_copyWeak(&copied, &source);
    objc_moveWeak(&moved, &source);
    CHECK(!copied && !moved);
}

@interface Shy : NSObject {
  @public
    BOOL allows, retains;
}
@end
@implementation Shy
- (BOOL)allowsWeakReference {
    return allows;
}
- (BOOL)retainWeakReference {
    return retains && _objc_rootTryRetain(self);
}
@end

static void a_class_can_refuse(void) {
    Shy *shy = [Shy new];
    id slot;
    CHECK(!objc_initWeakOrNil(&slot, shy) && !slot);
    shy->allows = YES;
    CHECK_EQ(objc_storeWeak(&slot, shy), shy);
    CHECK(!objc_loadWeakRetained(&slot));
    shy->retains = YES;
    CHECK_EQ(objc_loadWeakRetained(&slot), shy);
    CHECK_EQ([shy retainCount], 2);
    [shy release];
    [shy release];
    CHECK(!slot);
}

@interface Unready : NSObject
@end
@implementation Unready
+ (void)initialize {
    id slot;
    objc_initWeak(&slot, self);
    note(objc_loadWeak(&slot) == self ? "initialize" : "lost");
    objc_destroyWeak(&slot);
}
@end

static void a_store_initializes_the_class_first(void) {
    id object = class_createInstance(objc_getClass("Unready"), 0), slot;
    objc_initWeak(&slot, object);
    CHECK_NOTES("initialize");
    [object release];
    CHECK(!slot);
}

static void blocks_can_be_weakly_referenced(void) {
    int captured = failures;
    id heap = Block_copy(^{ return captured; }), global = ^{ return 1; }, slot;
    objc_initWeak(&slot, heap);
    @autoreleasepool {
        CHECK_EQ(objc_loadWeak(&slot), heap);
    }
    Block_release(heap);
    CHECK(!slot);
    objc_storeWeak(&slot, global);
    CHECK_EQ(objc_loadWeak(&slot), global);
    objc_destroyWeak(&slot);
}

int main(void) {
    RUN(every_slot_reads_nil_after_the_last_release);
    RUN(a_store_leaves_the_old_object);
    RUN(a_load_keeps_the_object_alive);
    RUN(copies_and_moves_are_weak_too);
    RUN(a_class_can_refuse);
    RUN(a_store_initializes_the_class_first);
    RUN(blocks_can_be_weakly_referenced);
    return failures != 0;
}
