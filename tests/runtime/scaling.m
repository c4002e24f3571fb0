// run: --icount --cores 1 --memory 512M
// Ten times as many objects cost at most 1.5 times as many instructions each.
// Under --icount the counter measures instructions, so the figures on stderr are exact.
#include "check.h"
#include <objc/objc-sync.h>

static id *slots;

static void liveObjects(long count) {
    for (long i = 0; i < count; i++) slots[i] = objc_alloc_init([NSObject class]);
    for (long i = 0; i < count; i++) objc_release(slots[i * 7919 % count]);
}

static void weakReferencesToOneObject(long count) {
    id object = [NSObject new];
    for (long i = 0; i < count; i++) objc_initWeak(&slots[i], object);
    for (long i = 0; i < count; i++) objc_release(objc_loadWeakRetained(&slots[i]));
    for (long i = 0; i < count; i += 2) objc_destroyWeak(&slots[i]);
    [object release];
    CHECK(!slots[count - 1]);
}

static void objectsWithAssociations(long count) {
    id value = [[NSObject new] autorelease];
    long found = 0;
    for (long i = 0; i < count; i++)
        objc_setAssociatedObject(slots[i] = [NSObject new], &slots, value,
                                 OBJC_ASSOCIATION_RETAIN_NONATOMIC);
    for (long i = 0; i < count; i++) found += objc_getAssociatedObject(slots[i], &slots) == value;
    for (long i = 0; i < count; i++) objc_release(slots[i]);
    CHECK(found == count && [value retainCount] == 1);
}

static void heldLocks(long count) {
    for (long i = 0; i < count; i++) objc_sync_try_enter(slots[i] = [NSObject new]);
    for (long i = 0; i < count; i++) {
        CHECK_EQ(objc_sync_exit(slots[i]), OBJC_SYNC_SUCCESS);
        objc_release(slots[i]);
    }
}

static void pooledObjects(long count) {
    @autoreleasepool {
        for (long i = 0; i < count; i++) [[NSObject new] autorelease];
    }
}

static long answer(id self, SEL _cmd) { return 1; }

static void classesMadeAtRunTime(long count) {
    for (long i = 0; i < count; i++) {
        char name[24];
        sprintf(name, "Made%07ld", i);
        slots[i] = newClass([NSObject class], name);
        class_addMethod(object_getClass(slots[i]), sel_registerName(name), (IMP)answer, "q@:");
        CHECK(SEND(long, objc_getClass(name), name));
    }
    for (long i = 0; i < count; i++) objc_disposeClassPair(slots[i]);
}

static double instructionsEach(void (*work)(long), long count) {
    uint64_t start = __builtin_arm_rsr64("cntvct_el0");
    work(count);
    return (__builtin_arm_rsr64("cntvct_el0") - start) * 1e9 / __builtin_arm_rsr64("cntfrq_el0") /
           count;
}

static void compare(const char *name, void (*work)(long), long count) {
    double tenth = instructionsEach(work, count / 10), whole = instructionsEach(work, count);
    fprintf(stderr, "%s: %.1f instructions each for %ld, and %.1f for a tenth\n", name, whole,
            count, tenth);
    printf("%s %s\n", whole <= 1.5 * tenth ? "ok" : "FAILED", name);
}

int main(void) {
    slots = calloc(1000000, sizeof(id));
    @autoreleasepool {
        compare("live objects", liveObjects, 1000000);
        compare("weak references to one object", weakReferencesToOneObject, 100000);
        compare("objects with associations", objectsWithAssociations, 100000);
        compare("pooled objects", pooledObjects, 1000000);
        compare("held locks", heldLocks, 20000);
        compare("classes made at run time", classesMadeAtRunTime, 5000);
    }
    return failures != 0;
}
