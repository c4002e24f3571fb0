// An exception can leave every entry point that runs the program's code, and leaves no lock held.
#include "check.h"
#include <Block.h>

/// The name of the one method that is to throw, the next time it runs.
static const char *armed;

static void trip(const char *name) {
    if (!armed || strcmp(armed, name) != 0) return;
    armed = NULL;
    @throw [NSObject class];
}
#define TRIP() trip(sel_getName(_cmd))

static bool interruptsAreOn() { return !(__builtin_arm_rsr("daif") & 0x80); }

// The pointer hides from the compiler that some of these entry points are declared not to throw.
template <class Function> static Function *hide(Function *volatile function) { return function; }

#define CHECK_THROWS(name, ...) \
    do { \
        bool caught = false; \
        armed = name; \
        @try { \
            __VA_ARGS__; \
        } @catch (id exception) { caught = exception == [NSObject class]; } \
        checkNumber(__FILE_NAME__, __LINE__, "throwing from " name, caught, true); \
        CHECK(interruptsAreOn()); \
        armed = NULL; \
    } while (0)

@interface Trap : NSObject {
  @public
    id slot;
}
@end
@implementation Trap
+ (void)initialize {
    TRIP();
}
+ (id)alloc {
    TRIP();
    return [super alloc];
}
+ (id)allocWithZone:(struct _NSZone *)zone {
    TRIP();
    return [super allocWithZone:zone];
}
+ (id)new {
    TRIP();
    return [super new];
}
+ (BOOL)resolveInstanceMethod:(SEL)selector {
    TRIP();
    return NO;
}
+ (BOOL)resolveClassMethod:(SEL)selector {
    TRIP();
    return NO;
}
- (id)init {
    TRIP();
    return self;
}
- (id)retain {
    TRIP();
    return [super retain];
}
- (oneway void)release {
    TRIP();
    [super release];
}
- (id)autorelease {
    TRIP();
    return [super autorelease];
}
- (BOOL)allowsWeakReference {
    TRIP();
    return YES;
}
- (BOOL)retainWeakReference {
    TRIP();
    return _objc_rootTryRetain(self);
}
- (id)copyWithZone:(struct _NSZone *)zone {
    TRIP();
    return [self retain];
}
- (id)mutableCopyWithZone:(struct _NSZone *)zone {
    TRIP();
    return [self retain];
}
- (id)self {
    TRIP();
    return self;
}
- (Class)class {
    TRIP();
    return [super class];
}
- (id)forwardingTargetForSelector:(SEL)selector {
    TRIP();
    return nil;
}
- (void)doesNotRecognizeSelector:(SEL)selector {
    TRIP();
}
@end

/// Overrides only what the fast paths still have to call.
@interface Quick : NSObject
@end
@implementation Quick
- (id)init {
    TRIP();
    return self;
}
- (void)dealloc {
    TRIP();
    [super dealloc];
}
@end

struct Member {
    Member() { trip("construct"); }
    Member(const Member &) { trip("copy-construct"); }
    ~Member() noexcept(false) { trip("destruct"); }
};

@interface Composite : NSObject {
    Member member;
}
@end
@implementation Composite
@end

@interface Impossible : NSObject {
    char bytes[2000000000];
}
@end
@implementation Impossible
@end

static Class uninitializedClass() {
    static int count;
    char name[16];
    sprintf(name, "Fresh%d", count++);
    return newClass([Trap class], name);
}

static void allocation() {
    Class trap = [Trap class], quick = [Quick class], composite = [Composite class];
    CHECK_THROWS("alloc", objc_alloc(trap));
    CHECK_THROWS("alloc", objc_alloc_init(trap));
    CHECK_THROWS("alloc", [trap new]);
    CHECK_THROWS("allocWithZone:", objc_alloc(trap));
    CHECK_THROWS("allocWithZone:", objc_allocWithZone(trap));
    CHECK_THROWS("allocWithZone:", _objc_rootAlloc(trap));
    CHECK_THROWS("new", objc_opt_new(trap));
    for (int warm = 0; warm < 2; warm++) {
        CHECK_THROWS("init", objc_alloc_init(trap));
        CHECK_THROWS("init", objc_alloc_init(quick));
        CHECK_THROWS("init", objc_opt_new(quick));
        CHECK_THROWS("init", [quick new]);
        [[quick new] release];
    }
    id objects[2];
    long bytes[2] = {};
    CHECK_NO_LEAK({
        CHECK_THROWS("construct", objc_alloc(composite));
        CHECK_THROWS("construct", [composite new]);
        CHECK_THROWS("construct", class_createInstance(composite, 0));
        CHECK_THROWS("construct",
                     class_createInstanceFromZone(composite, 0, malloc_default_zone()));
        CHECK_THROWS("construct", class_createInstances(composite, 0, objects, 2));
        CHECK_THROWS("construct", objc_constructInstance(composite, bytes));
    });
    _objc_setBadAllocHandler([](Class) -> id {
        trip("handler");
        return nil;
    });
    CHECK_THROWS("handler", [Impossible alloc]);
    CHECK_THROWS("handler", [Impossible new]);
}

static void counting() {
    id trap = [Trap new], slot = nil;
    CHECK_THROWS("retain", objc_retain(trap));
    CHECK_THROWS("retain", objc_retainAutorelease(trap));
    CHECK_THROWS("retain", objc_retainAutoreleaseReturnValue(trap));
    CHECK_THROWS("retain", objc_retainAutoreleasedReturnValue(trap));
    CHECK_THROWS("retain", objc_claimAutoreleasedReturnValue(trap));
    CHECK_THROWS("retain", objc_storeStrong(&slot, trap));
    CHECK_THROWS("release", objc_release(trap));
    CHECK_THROWS("release", slot = trap; objc_storeStrong(&slot, nil));
    CHECK_THROWS("autorelease", objc_autorelease(trap));
    CHECK_THROWS("autorelease", objc_retainAutorelease(trap));
}

static void dying() {
    for (int warm = 0; warm < 2; warm++) {
        CHECK_THROWS("dealloc", objc_release([Quick new]));
        CHECK_THROWS("dealloc", SEND(void, [Quick new], "release"));
        CHECK_THROWS("dealloc", _objc_rootRelease([Quick new]));
        CHECK_THROWS("dealloc", id slot = [Quick new]; objc_storeStrong(&slot, nil));
        CHECK_THROWS("destruct", objc_release([Composite new]));
        CHECK_THROWS("destruct", _objc_rootDealloc([Composite new]));
        CHECK_THROWS("destruct", object_dispose([Composite new]));
        CHECK_THROWS("destruct", objc_destructInstance([Composite new]));
    }
}

static void popping() {
    id survivor = [NSObject new];
    void *outer = objc_autoreleasePoolPush(), *inner = objc_autoreleasePoolPush();
    objc_retainAutorelease(survivor);
    [[Quick new] autorelease];
    [[Trap new] autorelease];
    CHECK_THROWS("release", objc_autoreleasePoolPop(inner));
    CHECK_THROWS("dealloc", _objc_autoreleasePoolPop(inner));
    objc_autoreleasePoolPop(outer);
    CHECK_EQ([survivor retainCount], 1);
}

static void weak_references() {
    id trap = [Trap new], weak = nil, other;
    CHECK_THROWS("allowsWeakReference", objc_initWeak(&other, trap));
    CHECK_THROWS("allowsWeakReference", objc_initWeakOrNil(&other, trap));
    CHECK_THROWS("allowsWeakReference", objc_storeWeak(&weak, trap));
    CHECK_THROWS("allowsWeakReference", objc_storeWeakOrNil(&weak, trap));
    objc_storeWeak(&weak, trap);
    CHECK_THROWS("retainWeakReference", objc_loadWeakRetained(&weak));
    CHECK_THROWS("retainWeakReference", objc_loadWeak(&weak));
    [trap release];
    CHECK(!weak);
}

static void accessors() {
    Trap *owner = [Trap new], *value = [Trap new];
    CHECK_THROWS("retain", objc_setProperty_atomic(owner, NULL, value, 8));
    CHECK_THROWS("retain", objc_setProperty_nonatomic(owner, NULL, value, 8));
    CHECK_THROWS("copyWithZone:", objc_setProperty_atomic_copy(owner, NULL, value, 8));
    CHECK_THROWS("copyWithZone:", objc_setProperty_nonatomic_copy(owner, NULL, value, 8));
    CHECK_THROWS("mutableCopyWithZone:", objc_setProperty(owner, NULL, 8, value, YES, 2));
    owner->slot = value;
    CHECK_THROWS("retain", objc_getProperty(owner, NULL, 8, YES));
    CHECK_THROWS("release", objc_setProperty_atomic(owner, NULL, nil, 8));
    CHECK_THROWS("dealloc", owner->slot = [Quick new];
                 objc_setProperty_atomic(owner, NULL, nil, 8));
    CHECK_THROWS("helper", objc_copyCppObjectAtomic(owner, value,
                                                    [](void *, const void *) { trip("helper"); }));
    Ivar slot = class_getInstanceVariable([Trap class], "slot");
    CHECK_THROWS("retain", object_setIvarWithStrongDefault(owner, slot, value));
    CHECK_THROWS("retain", object_setInstanceVariableWithStrongDefault(owner, "slot", value));
}

static void associations() {
    id owner = [NSObject new], value = [Trap new];
    auto set = [&](id value) {
        objc_setAssociatedObject(owner, &armed, value, OBJC_ASSOCIATION_RETAIN);
    };
    CHECK_THROWS("retain", set(value));
    CHECK_THROWS("copyWithZone:",
                 objc_setAssociatedObject(owner, &armed, value, OBJC_ASSOCIATION_COPY));
    set(value);
    CHECK_THROWS("retain", objc_getAssociatedObject(owner, &armed));
    CHECK_THROWS("release", set(nil));
    CHECK_THROWS("release", set(value); objc_removeAssociatedObjects(owner));
    CHECK_THROWS("release", set(value);[owner release]);
}

static void blocks() {
    Member member;
    __block Member shared;
    id block = ^{ (void)member; }, sharing = ^{ (void)shared; };
    CHECK_THROWS("copy-construct", hide(_Block_copy)(block));
    CHECK_THROWS("copy-construct", objc_retainBlock(block));
    CHECK_THROWS("copy-construct", [block copy]);
    CHECK_THROWS("copy-construct", imp_implementationWithBlock(block));
    CHECK_THROWS("destruct", hide(_Block_release)(_Block_copy(block)));
    CHECK_THROWS("destruct", objc_release([block copy]));
    CHECK_THROWS("destruct", imp_removeBlock(imp_implementationWithBlock(block)));
    CHECK_THROWS("copy-construct", hide(_Block_copy)(sharing));
    id trap = [Trap new], captured;
    CHECK_THROWS("retain", hide(_Block_object_assign)(&captured, trap, 3));
    CHECK_THROWS("release", hide(_Block_object_dispose)(trap, 3));
}

static void initializing() {
    id weak;
    CHECK_THROWS("initialize", [uninitializedClass() hash]);
    CHECK_THROWS("initialize", objc_alloc(uninitializedClass()));
    CHECK_THROWS("initialize", objc_opt_new(uninitializedClass()));
    CHECK_THROWS("initialize", objc_opt_self(uninitializedClass()));
    CHECK_THROWS("initialize", objc_retain(class_createInstance(uninitializedClass(), 0)));
    CHECK_THROWS("initialize", objc_initWeak(&weak, class_createInstance(uninitializedClass(), 0)));
    CHECK_THROWS("initialize", object_setClass([Trap new], uninitializedClass()));
    CHECK_THROWS("initialize",
                 class_getMethodImplementation(uninitializedClass(), @selector(init)));
}

static void resolving_and_forwarding() {
    Class cls = [Trap class];
    id trap = [Trap new];
    CHECK_THROWS("resolveInstanceMethod:", SEND(void, trap, "a"));
    CHECK_THROWS("resolveInstanceMethod:", [trap respondsToSelector:@selector(b)]);
    CHECK_THROWS("resolveInstanceMethod:", [trap methodForSelector:@selector(c)]);
    CHECK_THROWS("resolveInstanceMethod:", [cls instancesRespondToSelector:@selector(d)]);
    CHECK_THROWS("resolveInstanceMethod:", class_getInstanceMethod(cls, @selector(e)));
    CHECK_THROWS("resolveInstanceMethod:", class_respondsToSelector(cls, @selector(f)));
    CHECK_THROWS("resolveInstanceMethod:", objc_opt_respondsToSelector(trap, @selector(g)));
    CHECK_THROWS("resolveClassMethod:", SEND(void, cls, "h"));
    CHECK_THROWS("resolveClassMethod:", class_getClassMethod(cls, @selector(i)));
    CHECK_THROWS("forwardingTargetForSelector:", SEND(void, trap, "j"));
    CHECK_THROWS("doesNotRecognizeSelector:", SEND(void, trap, "j"));
    CHECK_THROWS("doesNotRecognizeSelector:", [trap performSelector:(SEL)NULL]);
}

static void root_methods() {
    id trap = [Trap new];
    CHECK_THROWS("self", objc_opt_self(trap));
    CHECK_THROWS("self", [trap performSelector:@selector(self)]);
    CHECK_THROWS("self", [trap performSelector:@selector(self) withObject:nil withObject:nil]);
    CHECK_THROWS("class", objc_opt_class(trap));
    CHECK_THROWS("class", [trap isKindOfClass:Nil]);
    CHECK_THROWS("class", [trap isMemberOfClass:Nil]);
    CHECK_THROWS("class", [trap conformsToProtocol:@protocol(NSObject)]);
    CHECK_THROWS("copyWithZone:", [trap copy]);
    CHECK_THROWS("mutableCopyWithZone:", [trap mutableCopy]);
}

static void callbacks() {
    objc_setEnumerationMutationHandler([](id) { trip("mutation"); });
    CHECK_THROWS("mutation", hide(objc_enumerationMutation)(nil));
    CHECK_THROWS("visit",
                 objc_enumerateClasses(NULL, NULL, NULL, Nil, ^(Class, BOOL *) { trip("visit"); }));
    objc_hook_getClass previous;
    objc_setHook_getClass(
        [](const char *, Class *) {
            trip("hook");
            return NO;
        },
        &previous);
    CHECK_THROWS("hook", hide(objc_getClass)("Absent"));
    CHECK_THROWS("hook", objc_lookUpClass("Absent"));
    _objc_addWillInitializeClassFunc([](void *, Class) { trip("will-initialize"); }, NULL);
    CHECK_THROWS("will-initialize", [uninitializedClass() hash]);
}

int main() {
    RUN(allocation);
    RUN(counting);
    RUN(dying);
    RUN(popping);
    RUN(weak_references);
    RUN(accessors);
    RUN(associations);
    RUN(blocks);
    RUN(initializing);
    RUN(resolving_and_forwarding);
    RUN(root_methods);
    RUN(callbacks);
    return failures != 0;
}
