// Random operations on objects, checked against a model of their counts, weak slots and
// associations.
#include "check.h"

enum { Operations = 100000, Objects = 48, WeakSlots = 32, Keys = 3, PoolRoom = 64, None = -1 };

static long deaths, expectedDeaths;

CLASS(Plain, NSObject)

@interface Watched : NSObject
@end
@implementation Watched
- (void)dealloc {
    deaths++;
    [super dealloc];
}
@end

@interface Counting : Watched
@end
@implementation Counting
- (id)retain {
    return [super retain];
}
- (oneway void)release {
    [super release];
}
@end

/// What the model knows of one object. `count` includes the `held` counts that the test itself
/// owns.
static struct {
    id object;
    Class cls;
    int count, held, associations[Keys];
} model[Objects];
static struct {
    id slot;
    int target;
} weak[WeakSlots];
static int pooled[PoolRoom], pooledCount;
static void *pool;
static char keys[Keys];

static id objectAt(int index) { return index == None ? nil : model[index].object; }

static void modelRelease(int index) {
    if (index == None || --model[index].count > 0) return;
    expectedDeaths += model[index].cls != [Plain class];
    for (int i = 0; i < WeakSlots; i++)
        if (weak[i].target == index) weak[i].target = None;
    for (int key = 0; key < Keys; key++) modelRelease(model[index].associations[key]);
}

static void drain(void) {
    objc_autoreleasePoolPop(pool);
    pool = objc_autoreleasePoolPush();
    while (pooledCount) modelRelease(pooled[--pooledCount]);
}

static void release(int index) {
    model[index].held--;
    [model[index].object release];
    modelRelease(index);
}

static void step(uint64_t *seed) {
    Class classes[] = {[Plain class], [Watched class], [Counting class]},
          cls = classes[randomBelow(seed, 3)];
    int index = randomBelow(seed, Objects), key = randomBelow(seed, Keys),
        slot = randomBelow(seed, WeakSlots);
    if (model[index].count == 0) {
        id object = randomBelow(seed, 5) ? [cls new] : newRawInstance(cls);
        model[index] = (typeof(*model)){object, cls, 1, 1, {None, None, None}};
        return;
    }
    id object = model[index].object;
    switch (randomBelow(seed, 9)) {
    case 0:
        [object retain];
        model[index].count++, model[index].held++;
        break;
    case 1:
    case 2:
        if (model[index].held) release(index);
        break;
    case 3:
        if (!model[index].held) break;
        [object autorelease];
        model[index].held--;
        pooled[pooledCount++] = index;
        if (randomBelow(seed, PoolRoom) < (unsigned)pooledCount) drain();
        break;
    case 4:
        weak[slot].target = key ? index : None;
        objc_storeWeak(&weak[slot].slot, objectAt(weak[slot].target));
        break;
    case 5: {
        // A value always has a lower index than its owner, so there are no cycles.
        int value = (int)randomBelow(seed, index + 1) - 1, old = model[index].associations[key];
        if (value != None && model[value].count == 0) value = None;
        objc_setAssociatedObject(object, &keys[key], objectAt(value),
                                 OBJC_ASSOCIATION_RETAIN_NONATOMIC);
        model[index].associations[key] = value;
        if (value != None) model[value].count++;
        modelRelease(old);
        break;
    }
    case 6:
        CHECK_EQ(object_setClass(object, cls), model[index].cls);
        model[index].cls = cls;
        break;
    default:
        CHECK_EQ([object retainCount], model[index].count);
        CHECK_EQ(objc_getAssociatedObject(object, &keys[key]),
                 objectAt(model[index].associations[key]));
    }
    id loaded = objc_loadWeakRetained(&weak[slot].slot);
    CHECK_EQ(loaded, objectAt(weak[slot].target));
    [loaded release];
    CHECK_EQ(deaths, expectedDeaths);
}

static void play(uint64_t seed) {
    for (int i = 0; i < WeakSlots; i++) weak[i].target = None;
    pool = objc_autoreleasePoolPush();
    for (int i = 0; i < Operations && !failures; i++) step(&seed);
    drain();
    objc_autoreleasePoolPop(pool);
    for (int i = 0; i < Objects; i++)
        while (model[i].held) release(i);
    for (int i = 0; i < WeakSlots; i++) CHECK(!weak[i].slot);
    CHECK_EQ(deaths, expectedDeaths);
}

static void the_runtime_agrees_with_the_model_and_leaks_nothing(void) {
    CHECK_NO_LEAK(play(0x9e3779b97f4a7c15));
    CHECK(deaths > Operations / 20);
}

int main(void) {
    RUN(the_runtime_agrees_with_the_model_and_leaks_nothing);
    return failures != 0;
}
