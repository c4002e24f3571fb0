// The races that other runtimes have lost.
#include "threads.h"
#include <objc/objc-sync.h>
#include <unistd.h>

enum { Alive = 0x600d, Batch = 20000 };

static atomic_long deaths;

@interface Victim : NSObject {
  @public
    atomic_int state;
}
@end
@implementation Victim
- (id)init {
    state = Alive;
    return self;
}
- (void)dealloc {
    CHECK_EQ(atomic_exchange(&state, 0), Alive);
    deaths++;
    [super dealloc];
}
@end

@interface CountingVictim : Victim
@end
@implementation CountingVictim
- (id)retain {
    return [super retain];
}
@end

/// Takes turns among the three ways that a count is kept.
static Victim *newVictim(int turn) {
    return turn % 3 == 0   ? [Victim new]
           : turn % 3 == 1 ? [CountingVictim new]
                           : [newRawInstance([Victim class]) init];
}

static void a_weak_load_races_the_last_release(void) {
    static id slot;
    static atomic_bool done;
    deaths = 0;
    inParallel(3, ^(int index) {
        for (int i = 0; index == 0 && i < Batch; i++) {
            id victim = newVictim(i);
            objc_storeWeak(&slot, victim);
            [victim release];
        }
        if (index == 0) done = true;
        while (!done) {
            Victim *victim = objc_loadWeakRetained(&slot);
            CHECK(!victim || victim->state == Alive);
            [victim release];
        }
    });
    CHECK(deaths == Batch && !slot);
}

static void only_one_of_two_releases_is_the_last(void) {
    static id victims[Batch];
    static atomic_int turns;
    deaths = 0;
    for (int i = 0; i < Batch; i++) victims[i] = [newVictim(i) retain];
    // Neighbouring turns release the same object, so threads meet on it.
    inParallel(4, ^(int index) {
        for (int turn; (turn = turns++) < 2 * Batch;) [victims[turn / 2] release];
    });
    CHECK_EQ(deaths, Batch);
}

static void no_count_is_lost_at_the_spill(void) {
    id victim = [Victim new];
    // Together the threads swing the count by more than 2^19, so it spills and is borrowed back.
    inParallel(4, ^(int index) {
        for (int round = 0; round < 2; round++) {
            for (int i = 0; i < 600000 >> index; i++) objc_retain(victim);
            for (int i = 0; i < 600000 >> index; i++)
                i % 2 ? objc_release(victim) : _objc_rootRelease(victim);
        }
    });
    CHECK_EQ([victim retainCount], 1);
    [victim release];
}

static void a_cache_grows_and_is_flushed_under_its_readers(void) {
    enum { Classes = 30, Methods = 200 };
    static SEL selectors[Methods];
    static id objects[Classes];
    Class base = newClass([NSObject class], "Wide");
    char name[16];
    for (int i = 0; i < Methods; i++) {
        sprintf(name, "method%d", i);
        selectors[i] = sel_registerName(name);
        class_addMethod(base, selectors[i],
                        imp_implementationWithBlock(^(id self) { return selectors[i]; }), ":@:");
    }
    for (int i = 0; i < Classes; i++) {
        sprintf(name, "Wide%d", i);
        objects[i] = [newClass(base, name) new];
    }
    inParallel(4, ^(int index) {
        uint64_t seed = index + 1;
        for (int i = 0; i < Classes * 2000; i++) {
            id object = objects[i / 2000];
            SEL selector = selectors[randomBelow(&seed, Methods)];
            CHECK_EQ(((SEL(*)(id, SEL))objc_msgSend)(object, selector), selector);
            if (i % 500 == index) {
                _objc_flush_caches([object class]);
                free(memset(malloc(16 << i / 500 % 10), 0xff,
                            16 << i / 500 % 10)); // spoils anything just freed
            }
        }
    });
}

static void a_swapped_method_is_never_cached_stale(void) {
    enum { Versions = 3000 };
    static atomic_long published;
    Class base = newClass([NSObject class], "Swapped");
    id object = [[newClass(base, "BelowSwapped") new] autorelease];
    class_addMethod(base, @selector(version),
                    imp_implementationWithBlock(^(id self) { return 0L; }), "q@:");
    inParallel(3, ^(int index) {
        for (long version = 1; index == 0 && version <= Versions; version++) {
            class_replaceMethod(base, @selector(version),
                                imp_implementationWithBlock(^(id self) { return version; }), "q@:");
            published = version;
            CHECK_EQ(SEND(long, object, "version"), version);
        }
        for (uint64_t seed = index + 1; published < Versions;) {
            // At random, or this loop could keep step with the time slice.
            if (randomBelow(&seed, 4)) _objc_flush_caches(base);
            SEND(long, object, "version"); // fills the cache, perhaps during a swap
            long seen = published;
            CHECK(SEND(long, object, "version") >= seen);
        }
    });
}

static atomic_int slowRuns, slowFinished;

@interface Slow : NSObject
@end
@implementation Slow
+ (void)initialize {
    slowRuns++;
    [[self new] release];
    usleep(20000);
    slowFinished = 1;
}
@end

static void other_threads_wait_for_initialize(void) {
    inParallel(6, ^(int index) {
        usleep(index * 2000);
        index % 2 ? [[Slow alloc] release] : (void)[Slow hash];
        CHECK(slowFinished);
    });
    CHECK_EQ(slowRuns, 1);
}

static atomic_int arrived;

@interface Left : NSObject
@end
@interface Right : NSObject
@end
@implementation Left
+ (void)initialize {
    arrived++;
    WAIT_UNTIL(arrived == 2);
    [Right hash];
}
@end
@implementation Right
+ (void)initialize {
    arrived++;
    WAIT_UNTIL(arrived == 2);
    [Left hash];
}
@end

static void two_initializes_that_need_each_other_both_end(void) {
    inParallel(2, ^(int index) { index ? [Left hash] : [Right hash]; });
    CHECK_EQ(arrived, 2);
}

@interface Holder : NSObject {
  @public
    id value;
}
@property(atomic, retain) id value;
@end
@implementation Holder
@synthesize value;
@end

static int needyRuns;

/// Its +initialize waits for a thread that takes every stripe of the weak and property locks.
@interface Needy : NSObject
@end
@implementation Needy
+ (void)initialize {
    inParallel(1, ^(int index) {
        for (int i = 0; i < 1024; i++) {
            Holder *holder = [[Holder new] autorelease];
            id slot;
            holder.value = nil;
            objc_initWeak(&slot, holder);
            objc_destroyWeak(&slot);
        }
    });
    needyRuns++;
}
- (id)retain {
    return [super retain];
}
@end

static id uninitializedInstance(const char *name) {
    return class_createInstance(newClass([Needy class], name), 0);
}

static void initialize_never_starts_under_a_table_lock(void) {
    Holder *holder = [Holder new];
    holder->value = uninitializedInstance("ByGetter");
    CHECK_EQ(holder.value, holder->value);
    holder.value = uninitializedInstance("BySetter");
    id slot;
    objc_initWeak(&slot, uninitializedInstance("ByWeakStore"));
    object_setClass(slot, newClass([Needy class], "BySetClass"));
    CHECK(objc_loadWeak(&slot));
    objc_destroyWeak(&slot);
    objc_setAssociatedObject(holder, &slot, uninitializedInstance("ByAssociation"),
                             OBJC_ASSOCIATION_RETAIN);
    CHECK_EQ(needyRuns, 6);
}

static void a_getter_races_a_setter(void) {
    Holder *holder = [[Holder new] autorelease];
    deaths = 0;
    inParallel(4, ^(int index) {
        for (int i = 0; i < Batch / 4; i++) @autoreleasepool {
                Victim *victim = newVictim(i);
                if (index % 2)
                    holder.value = victim;
                else
                    objc_setAssociatedObject(holder, &deaths, victim, OBJC_ASSOCIATION_RETAIN);
                [victim release];
                victim = i % 2 ? holder.value : objc_getAssociatedObject(holder, &deaths);
                CHECK(!victim || victim->state == Alive);
            }
    });
    holder.value = nil;
    objc_removeAssociatedObjects(holder);
    CHECK_EQ(deaths, Batch);
}

/// Blocks under the runtime's locks, as a `-retain` that prints or takes a mutex may.
@interface Sleepy : NSObject
@end
@implementation Sleepy
- (id)retain {
    usleep(100);
    return [super retain];
}
- (BOOL)retainWeakReference {
    usleep(100);
    return _objc_rootTryRetain(self);
}
@end

static void a_thread_may_block_in_code_that_runs_under_a_lock(void) {
    Holder *holder = [[Holder new] autorelease];
    id sleepy = holder.value = [[Sleepy new] autorelease];
    static id weak;
    objc_storeWeak(&weak, sleepy);
    inParallel(8, ^(int index) {
        id slot = nil;
        for (int i = 0; i < 20; i++) {
            CHECK(holder.value == sleepy && objc_loadWeak(&weak) == sleepy);
            objc_storeWeak(&slot, [[NSObject new] autorelease]);
            objc_storeWeak(&slot, sleepy); // takes two stripes
        }
        objc_destroyWeak(&slot);
    });
    holder.value = nil;
}

static void synchronized_is_recursive_and_excludes_other_threads(void) {
    id lock = [[NSObject new] autorelease];
    @synchronized(lock) {
        CHECK(objc_sync_try_enter(lock) && objc_sync_exit(lock) == OBJC_SYNC_SUCCESS);
        inParallel(1, ^(int index) {
            CHECK(!objc_sync_try_enter(lock) &&
                  objc_sync_exit(lock) == OBJC_SYNC_NOT_OWNING_THREAD_ERROR);
        });
    }
    static volatile long total;
    inParallel(6, ^(int index) {
        for (int i = 0; i < 2000; i++) @synchronized(lock) {
                long seen = total;
                @synchronized(lock) {
                    if (i % 100 == 0) sched_yield();
                }
                total = seen + 1;
            }
    });
    CHECK_EQ(total, 12000);
}

static void *autoreleaseWithNoPool(void *object) { return [(id)object autorelease]; }

static void a_thread_drains_its_pool_as_it_ends(void) {
    pthread_t thread;
    deaths = 0;
    pthread_create(&thread, NULL, autoreleaseWithNoPool, [Victim new]);
    pthread_join(thread, NULL);
    CHECK_EQ(deaths, 1);
}

int main(void) {
    RUN(a_weak_load_races_the_last_release);
    RUN(only_one_of_two_releases_is_the_last);
    RUN(no_count_is_lost_at_the_spill);
    RUN(a_cache_grows_and_is_flushed_under_its_readers);
    RUN(a_swapped_method_is_never_cached_stale);
    RUN(other_threads_wait_for_initialize);
    RUN(two_initializes_that_need_each_other_both_end);
    RUN(initialize_never_starts_under_a_table_lock);
    RUN(a_getter_races_a_setter);
    RUN(a_thread_may_block_in_code_that_runs_under_a_lock);
    RUN(synchronized_is_recursive_and_excludes_other_threads);
    RUN(a_thread_drains_its_pool_as_it_ends);
    return failures != 0;
}
