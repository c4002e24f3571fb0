// Every feature at once, on 16 threads and in a timer's handler. Each object must die exactly once,
// and nothing may leak. The arguments are how many operations to do, and a seed.
#include "threads.h"
#include <Block.h>
#include <bare/interrupts.h>

enum { Threads = 16, Places = 24, Alive = 0x600d, HandlerPeriod = 300000 };

static atomic_long births, deaths, handlerCalls;

@protocol Answering
- (long)answer;
@end

@interface Cell : NSObject <Answering> {
  @public
    atomic_int state;
    __weak id friend;
}
@end
@implementation Cell
- (id)init {
    state = Alive;
    births++;
    return self;
}
- (long)answer {
    return state;
}
- (id)copyWithZone:(struct _NSZone *)zone {
    return [Cell new];
}
- (void)dealloc {
    CHECK_EQ(atomic_exchange(&state, 0), Alive);
    [[self retain] release];
    deaths++;
    [super dealloc];
}
@end

@interface CountingCell : Cell
@end
@implementation CountingCell
- (id)retain {
    return [super retain];
}
@end

/// What the threads share.
@interface Place : NSObject {
  @public
    id weak;
    long inside, entries;
}
@property(atomic, retain) Cell *cell;
@property(atomic, copy) long (^block)(void);
@end
@implementation Place
- (id)forwardingTargetForSelector:(SEL)selector {
    return self.cell ?: [[Cell new] autorelease];
}
@end

static Place *places[Places];
static Class kinds[2];

static long sameAnswer(Cell *self, SEL _cmd) { return self->state; }
static void checkAlive(Cell *cell) { CHECK(!cell || [cell answer] == Alive); }

static Cell *newCell(uint64_t *seed) {
    Class cls = kinds[randomBelow(seed, 2)];
    return randomBelow(seed, 8) ? [cls new] : [newRawInstance(cls) init];
}

static void useOwnClass(uint64_t *seed) {
    char name[32];
    sprintf(name, "Own%p", seed);
    Class cls = newClass([Cell class], name);
    class_addMethod(cls, @selector(answer), (IMP)sameAnswer, "q@:");
    Cell *cell = [objc_getClass(name) new];
    checkAlive(cell);
    [cell release];
    objc_disposeClassPair(cls);
}

static void useLock(Place *place, Cell *cell) {
    @try {
        @synchronized(place) {
            CHECK_EQ(place->inside++, 0);
            checkAlive(place.cell);
            place->inside--;
            if (place->entries++ % 4 == 0) @throw cell;
        }
    } @catch (Cell *caught) { CHECK_EQ(caught, cell); }
}

static void operate(uint64_t *seed) {
    Place *place = places[randomBelow(seed, Places)];
    const void *key = &places[randomBelow(seed, 3)];
    Cell *cell = randomBelow(seed, 2) ? [newCell(seed) autorelease] : place.cell ?: [newCell(seed) autorelease];
    switch (randomBelow(seed, 14)) {
    case 0: place.cell = [newCell(seed) autorelease]; break;
    case 1: objc_storeWeak(&place->weak, cell); break;
    case 2: checkAlive(objc_loadWeak(&place->weak)); break;
    case 3:
        cell->friend = place.cell;
        checkAlive(cell->friend);
        break;
    case 4: objc_setAssociatedObject(place, key, cell, OBJC_ASSOCIATION_RETAIN); break;
    case 5: checkAlive(objc_getAssociatedObject(place, key)); break;
    case 6: objc_setAssociatedObject(cell, key, cell, OBJC_ASSOCIATION_COPY); break;
    case 7: {
        __block atomic_long calls = 0;
        place.block = ^{ return calls++, [cell answer]; };
        break;
    }
    case 8: CHECK_EQ(place.block(), Alive); break;
    case 9: object_setClass(cell, kinds[randomBelow(seed, 2)]); break;
    case 10:
        CHECK([(id<Answering>)place answer] == Alive &&
              [cell conformsToProtocol:@protocol(Answering)]);
        break;
    case 11: @try { @throw cell;
        } @catch (Cell *caught) { checkAlive(caught); }
        break;
    case 12:
        if (!bare_in_handler()) useLock(place, cell);
        break;
    default:
        switch (randomBelow(seed, 32)) {
        case 0: useOwnClass(seed); break;
        case 1:
            method_exchangeImplementations(class_getInstanceMethod(kinds[0], @selector(answer)),
                                           class_getInstanceMethod(kinds[0], @selector(spare)));
            break;
        case 2: objc_removeAssociatedObjects(place); break;
        case 3: {
            IMP imp = imp_implementationWithBlock(^(id self) { return [cell answer]; });
            CHECK(((long (*)(id, SEL))imp)(nil, NULL) == Alive && imp_removeBlock(imp));
            break;
        }
        default: free(malloc(randomBelow(seed, 6000)));
        }
    }
}

static void play(long operations, uint64_t firstSeed) {
    for (int i = 0; i < Places; i++) {
        places[i] = [Place new];
        places[i].block = ^{ return (long)Alive; };
    }
    __block uint64_t handlerSeed = ~firstSeed;
    bare_handler_t timer = bare_timer_every_block(HandlerPeriod, ^{
        handlerCalls++;
        operate(&handlerSeed);
    });
    inParallel(Threads, ^(int index) {
        uint64_t seed = (firstSeed * Threads + index + 1) * 0x9e3779b97f4a7c15;
        for (long done = 0; done < operations / Threads && !failures; done += 5) @autoreleasepool {
                for (int i = 0; i < 5; i++) operate(&seed);
            }
    });
    CHECK(bare_handler_detach(timer));
    for (int i = 0; i < Places; i++) {
        places[i].cell = nil;
        places[i].block = nil;
        objc_removeAssociatedObjects(places[i]);
    }
    for (int i = 0; i < Places; i++) {
        CHECK(!places[i]->weak);
        [places[i] release];
    }
    CHECK_EQ(deaths, births);
}

/// Some messages are sent only when a race is lost. Caching them late would look like a leak.
static void cacheEveryRootMethod(void) {
    Class *classes = objc_copyClassList(NULL);
    Method *methods = class_copyMethodList([NSObject class], NULL);
    for (Class *cls = classes; *cls; cls++)
        for (Method *method = methods; *method; method++)
            class_getMethodImplementation(*cls, method_getName(*method));
    free(classes);
    free(methods);
}

/// So would the table of classes growing, the first time that many threads have one at once.
static void growClassTable(void) {
    Class classes[4 * Threads];
    for (int i = 0; i < 4 * Threads; i++) {
        char name[16];
        sprintf(name, "Spare%d", i);
        classes[i] = newClass([NSObject class], name);
    }
    for (int i = 0; i < 4 * Threads; i++) objc_disposeClassPair(classes[i]);
}

int main(int argc, char **argv) {
    long operations = argc > 1 ? atol(argv[1]) : 60000;
    uint64_t seed = argc > 2 ? atol(argv[2]) : 1;
    kinds[0] = [Cell class];
    kinds[1] = [CountingCell class];
    class_addMethod(kinds[0], @selector(spare), (IMP)sameAnswer, "q@:");

    cacheEveryRootMethod();
    growClassTable();
    play(30000, 0); // fills the caches that are never given back
    size_t live = bare_heap_live_bytes();
    play(operations, seed);
    CHECK_EQ(bare_heap_live_bytes(), live);
    CHECK(handlerCalls > 10);
    fprintf(stderr, "%ld objects, %ld handler calls\n", (long)births, (long)handlerCalls);
    puts(failures ? "FAILED" : "ok");
    return failures != 0;
}
