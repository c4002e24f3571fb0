// From +alloc to a block of memory: the routes, the sizes, zones and failure.
#include "check.h"

@interface Five : NSObject {
    long fields[4];
}
@end
@implementation Five
@end
@interface Odd : NSObject {
    char letter;
}
@end
@implementation Odd
@end
@interface Vast : NSObject {
    char bytes[70000];
}
@end
@implementation Vast
@end
@interface Impossible : NSObject {
    char bytes[2000000000];
}
@end
@implementation Impossible
@end

CLASS(Plain, NSObject)

@interface Slow : NSObject
@end
@implementation Slow
+ (void)initialize {
    note("initialize");
}
@end

@interface OwnAlloc : NSObject
@end
@implementation OwnAlloc
+ (id)alloc {
    note("alloc");
    return [super alloc];
}
@end
CLASS(InheritsAlloc, OwnAlloc)

@interface OwnZone : NSObject
@end
@implementation OwnZone
+ (id)allocWithZone:(struct _NSZone *)zone {
    note(zone ? "zone" : "no-zone");
    return [super allocWithZone:zone];
}
- (id)init {
    note("init");
    return self;
}
@end

@interface OwnNew : NSObject
@end
@implementation OwnNew
+ (id)new {
    note("new");
    return [super new];
}
@end

@interface GivesNil : NSObject
@end
@implementation GivesNil
+ (id)allocWithZone:(struct _NSZone *)zone {
    return nil;
}
@end

static void a_nil_class_gives_nil(void) {
    CHECK(!objc_alloc(Nil) && !objc_allocWithZone(Nil) && !objc_alloc_init(Nil) &&
          !objc_opt_new(Nil));
    CHECK(!class_createInstance(Nil, 0) && !class_createInstanceFromZone(Nil, 0, NULL));
    Class cls = [GivesNil class];
    CHECK(!objc_alloc(cls) && !objc_alloc_init(cls) && !objc_opt_new(cls));
}

static void the_first_alloc_initializes_the_class_and_later_ones_do_not(void) {
    Class cls = objc_getClass("Slow");
    id early = class_createInstance(cls, 0);
    CHECK_NOTES("");
    id first = objc_alloc(cls);
    CHECK_NOTES("initialize");
    id later = objc_alloc(cls);
    CHECK_NOTES("");
    CHECK_EQ(isaOf(first).word, isaOf(later).word);
    CHECK_EQ(isaOf(first).word, isaOf(early).word);
}

static void each_entry_point_sends_just_what_is_overridden(void) {
    for (int round = 0; round < 2; round++) {
        Class alloc = objc_getClass("InheritsAlloc"), zone = objc_getClass("OwnZone");
        [objc_alloc(alloc) release];
        [objc_alloc_init(alloc) release];
        CHECK_NOTES("alloc alloc");
        [objc_opt_new(alloc) release];
        [[alloc new] release];
        CHECK_NOTES("alloc alloc");
        [objc_allocWithZone(alloc) release];
        [_objc_rootAlloc(alloc) release];
        CHECK_NOTES("");

        [objc_alloc(zone) release];
        [objc_allocWithZone(zone) release];
        [_objc_rootAlloc(zone) release];
        CHECK_NOTES("no-zone no-zone no-zone");
        [objc_alloc_init(zone) release];
        [objc_opt_new(zone) release];
        CHECK_NOTES("no-zone init no-zone init");
        [_objc_rootAllocWithZone(zone, NULL) release];
        [class_createInstance(zone, 0) release];
        CHECK_NOTES("");

        [objc_opt_new(objc_getClass("OwnNew")) release];
        CHECK_NOTES("new");
    }
}

static void a_fresh_isa_holds_the_class_and_the_magic(void) {
    id object = [[Plain new] autorelease];
    CHECK_EQ(isaOf(object).word, (uintptr_t)[Plain class] | 0x000001a000000001);
    CHECK_EQ(isaOf(object).shiftcls >> 32, 1);
    CHECK_EQ(isaOf([Plain class]).word, object_getClass([Plain class]));
}

static size_t blockSize(Class cls, size_t extra) {
    id object = class_createInstance(cls, extra);
    size_t size = malloc_size(object);
    CHECK_EQ((uintptr_t)object % 16, 0);
    CHECK_EQ((char *)object_getIndexedIvars(object) - (char *)object, class_getInstanceSize(cls));
    object_dispose(object);
    return size;
}

static void sizes_round_to_8_and_blocks_to_16(void) {
    CHECK_EQ(class_getInstanceSize([NSObject class]), 8);
    CHECK_EQ(class_getInstanceSize([Odd class]), 16);
    CHECK_EQ(class_getInstanceSize([Five class]), 40);
    CHECK_EQ(blockSize([NSObject class], 0), 16);
    CHECK_EQ(blockSize([NSObject class], 8), 16);
    CHECK_EQ(blockSize([NSObject class], 9), 32);
    CHECK_EQ(blockSize([Odd class], 1), 32);
    CHECK_EQ(blockSize([Five class], 0), 48);
    CHECK_EQ(blockSize([Five class], 8), 48);
    CHECK(blockSize([Vast class], 3) >= 70011);
}

static void memory_is_zeroed_at_every_size(void) {
    long dirty = 0;
    for (size_t size = 8; size <= 4200; size += 8) {
        Class cls = objc_allocateClassPair([NSObject class], "Sized", 0);
        class_addIvar(cls, "bytes", size, 0, "?");
        objc_registerClassPair(cls);
        for (int round = 0; round < 3; round++) {
            volatile long *words = (volatile long *)[cls alloc];
            for (size_t i = 1; i <= size / 8; i++) {
                dirty += words[i] != 0;
                words[i] = -1;
            }
            [(id)words release];
        }
        objc_disposeClassPair(cls);
    }
    CHECK_EQ(dirty, 0);
}

static void objects_share_the_heap_with_malloc(void) {
    CHECK_NO_LEAK(free(objc_destructInstance([Five new])));
    CHECK_NO_LEAK([objc_constructInstance([Five class], calloc(1, 40)) release]);
    CHECK_EQ(malloc_good_size(17), 32);
    CHECK_EQ(malloc_size(&failures), 0);
}

static struct {
    malloc_zone_t zone;
    _Alignas(16) char block[80000];
    size_t asked;
    bool used;
} arena;

static void *arenaCalloc(malloc_zone_t *zone, size_t count, size_t size) {
    if (arena.used) return NULL;
    arena.used = true;
    arena.asked = count * size;
    return memset(arena.block, 0, arena.asked);
}
static size_t arenaSize(malloc_zone_t *zone, const void *block) {
    return arena.used && block == arena.block ? arena.asked : 0;
}
static void arenaFree(malloc_zone_t *zone, void *block) {
    CHECK_EQ(block, arena.block);
    arena.used = false;
}

static size_t askedOfZone(Class cls, size_t extra) {
    [class_createInstanceFromZone(cls, extra, &arena.zone) release];
    return arena.asked;
}

static void a_zone_supplies_the_block_and_gets_it_back(void) {
    arena.zone = (malloc_zone_t){.size = arenaSize, .calloc = arenaCalloc, .free = arenaFree};
    id object = class_createInstanceFromZone([Five class], 0, &arena.zone), weak;
    CHECK_EQ(object, arena.block);
    CHECK_EQ(isaOf(object).word, [Five class]);
    CHECK(!class_createInstanceFromZone([Five class], 0, &arena.zone));
    objc_initWeak(&weak, object);
    CHECK_EQ([[object retain] retainCount], 2);
    CHECK_EQ(isaOf(object).word, [Five class]);
    [object release];
    CHECK(arena.used);
    [object release];
    CHECK(!arena.used && !weak);

    object = [Five allocWithZone:(struct _NSZone *)&arena.zone];
    CHECK(!arena.used && isaOf(object).nonpointer);
    [object release];
    CHECK_NO_LEAK([class_createInstanceFromZone([Five class], 0, malloc_default_zone()) release]);
    CHECK_NO_LEAK(
        malloc_zone_free(malloc_default_zone(), malloc_zone_calloc(malloc_default_zone(), 2, 8)));
}

static void only_a_cached_size_is_rounded_to_16(void) {
    CHECK_EQ(askedOfZone([NSObject class], 0), 16);
    CHECK_EQ(askedOfZone([Five class], 0), 48);
    CHECK_EQ(askedOfZone([Five class], 9), 64);
    CHECK_EQ(askedOfZone([Vast class], 0), 70008);
    CHECK_EQ(askedOfZone([Vast class], 3), 70011);
}

static id standIn(Class cls) {
    note(class_getName(cls));
    return [Plain new];
}

static void only_alloc_calls_the_bad_alloc_handler(void) {
    _objc_setBadAllocHandler(standIn);
    CHECK(!class_createInstance([Impossible class], 0));
    CHECK_NOTES("");
    CHECK_EQ([[[Impossible alloc] autorelease] class], [Plain class]);
    CHECK_EQ([[[Impossible new] autorelease] class], [Plain class]);
    CHECK_EQ([[[[Impossible alloc] init] autorelease] class], [Plain class]);
    CHECK_NOTES("Impossible Impossible Impossible");
}

static void a_batch_is_made_of_ordinary_objects(void) {
    id objects[20];
    CHECK_EQ(class_createInstances(Nil, 0, objects, 20), 0);
    CHECK_EQ(class_createInstances([Five class], SIZE_MAX, objects, 20), 0);
    CHECK_EQ(class_createInstances([Five class], 24, objects, 20), 20);
    for (int i = 0; i < 20; i++) {
        CHECK([objects[i] isMemberOfClass:[Five class]] && [objects[i] retainCount] == 1);
        CHECK_EQ(malloc_size(objects[i]), 64);
        [objects[i] release];
    }
}

static void an_object_can_live_in_the_callers_memory(void) {
    _Alignas(16) char bytes[40] = {0};
    id object = objc_constructInstance([Five class], bytes), weak;
    CHECK(object == (id)bytes && isaOf(object).nonpointer);
    objc_initWeak(&weak, [object retain]);
    objc_setAssociatedObject(object, bytes, [Five class], OBJC_ASSOCIATION_ASSIGN);
    CHECK_EQ(objc_destructInstance(object), bytes);
    CHECK(!weak);

    object = objc_constructInstance([Five class], bytes);
    CHECK_EQ([object retainCount], 1);
    CHECK(!objc_getAssociatedObject(object, bytes));
    objc_destructInstance(object);
}

static void a_copy_takes_the_bytes_but_not_the_count(void) {
    id original = [class_createInstance([Five class], 6) autorelease];
    strcpy(object_getIndexedIvars([[original retain] autorelease]), "extra");
    objc_setAssociatedObject(original, "", original, OBJC_ASSOCIATION_ASSIGN);
    id copy = [object_copy(original, 6) autorelease];
    CHECK_TEXT(object_getIndexedIvars(copy), "extra");
    CHECK_EQ(isaOf(copy).word, (uintptr_t)[Five class] | 0x000001a000000001);
}

int main(void) {
    RUN(a_nil_class_gives_nil);
    RUN(the_first_alloc_initializes_the_class_and_later_ones_do_not);
    RUN(each_entry_point_sends_just_what_is_overridden);
    RUN(a_fresh_isa_holds_the_class_and_the_magic);
    RUN(sizes_round_to_8_and_blocks_to_16);
    RUN(memory_is_zeroed_at_every_size);
    RUN(objects_share_the_heap_with_malloc);
    RUN(a_zone_supplies_the_block_and_gets_it_back);
    RUN(only_a_cached_size_is_rounded_to_16);
    RUN(only_alloc_calls_the_bad_alloc_handler);
    RUN(a_batch_is_made_of_ordinary_objects);
    RUN(an_object_can_live_in_the_callers_memory);
    RUN(a_copy_takes_the_bytes_but_not_the_count);
    return failures != 0;
}
