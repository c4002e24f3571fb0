// The entry points skip a message only while nothing overrides it, however the override arrives.
#include "check.h"

static void viaAlloc(Class cls) { object_dispose(objc_alloc(cls)); }
static void viaAllocWithZone(Class cls) { object_dispose(objc_allocWithZone(cls)); }
static void viaAllocInit(Class cls) { object_dispose(objc_alloc_init(cls)); }
static void viaNew(Class cls) { object_dispose(objc_opt_new(cls)); }
static void viaRelease(Class cls) { objc_release(class_createInstance(cls, 0)); }

#define VIA(name, ...) \
    static void name(Class cls) { \
        id object = class_createInstance(cls, 0); \
        __VA_ARGS__; \
        object_dispose(object); \
    }
VIA(viaRetain, objc_retain(object))
VIA(viaSharedRelease, objc_release(_objc_rootRetain(object)))
VIA(viaStoreStrong, id slot = nil; objc_storeStrong(&slot, object))
VIA(viaAutorelease, @autoreleasepool { objc_autorelease(_objc_rootRetain(object)); })
VIA(viaPop, @autoreleasepool { _objc_rootAutorelease(_objc_rootRetain(object)); })
VIA(viaWeakStore, id weak; objc_initWeak(&weak, object); objc_destroyWeak(&weak))
VIA(viaWeakLoad, id weak; objc_initWeak(&weak, object); objc_loadWeakRetained(&weak);
    objc_destroyWeak(&weak))
VIA(viaSelf, objc_opt_self(object))
VIA(viaClass, objc_opt_class(object))
VIA(viaKind, objc_opt_isKindOfClass(object, cls))
VIA(viaKindMessage, [object isKindOfClass:cls])
VIA(viaResponds, objc_opt_respondsToSelector(object, @selector(init)))
VIA(viaRespondsMessage, [object respondsToSelector:@selector(init)])

/// A method, and a call that must reach an override of it exactly once.
typedef struct {
    const char *method;
    void (*call)(Class);
} Route;

static const Route routes[] = {
    {"+alloc", viaAlloc},
    {"+alloc", viaAllocInit},
    {"+alloc", viaNew},
    {"+allocWithZone:", viaAlloc},
    {"+allocWithZone:", viaAllocWithZone},
    {"+allocWithZone:", viaNew},
    {"+new", viaNew},
    {"-init", viaAllocInit},
    {"-init", viaNew},
    {"-retain", viaRetain},
    {"-retain", viaStoreStrong},
    {"-release", viaRelease},
    {"-release", viaSharedRelease},
    {"-release", viaPop},
    {"-autorelease", viaAutorelease},
    {"-dealloc", viaRelease},
    {"-allowsWeakReference", viaWeakStore},
    {"-_isDeallocating", viaWeakStore},
    {"-retainWeakReference", viaWeakLoad},
    {"-_tryRetain", viaWeakLoad},
    {"-self", viaSelf},
    {"-class", viaClass},
    {"-class", viaKind},
    {"-class", viaKindMessage},
    {"-class", viaRespondsMessage},
    {"-isKindOfClass:", viaKind},
    {"-respondsToSelector:", viaResponds},
};

static IMP original;
static int calls;

static void *counting(id self, SEL _cmd, void *argument) {
    calls++;
    return ((void *(*)(id, SEL, void *))original)(self, _cmd, argument);
}

static Class owner(Class cls, Route route) {
    return route.method[0] == '+' ? object_getClass(cls) : cls;
}
static SEL selector(Route route) { return sel_registerName(route.method + 1); }
static Method rootMethod(Route route) {
    return class_getInstanceMethod(owner([NSObject class], route), selector(route));
}

static void expectCalls(Route route, Class cls, int expected) {
    for (int round = 0; round < 2; round++) {
        calls = 0;
        route.call(cls);
        checkNumber(__FILE_NAME__, __LINE__, route.method, calls, expected);
    }
}

/// Warms a class two levels below `parent` on each route, lets `change` override the method, and
/// counts.
static void forEachRoute(void (^change)(Route, Class parent)) {
    for (size_t i = 0; i < sizeof routes / sizeof *routes; i++) {
        Route route = routes[i];
        Class parent = newClass([NSObject class], "Parent"), middle = newClass(parent, "Middle"),
              leaf = newClass(middle, "Leaf");
        original = method_getImplementation(rootMethod(route));
        expectCalls(route, [leaf self], 0);
        change(route, parent);
        expectCalls(route, leaf, 1);
        Class late = newClass(leaf, "Late");
        expectCalls(route, [late superclass] ? late : Nil, 1);
        method_setImplementation(rootMethod(route), original);
        Class classes[] = {late, leaf, middle, parent};
        for (int j = 0; j < 4; j++) objc_disposeClassPair(classes[j]);
        objc_disposeClassPair(objc_getClass("Adoptive") ?: newClass([NSObject class], "Adoptive"));
    }
}

static void an_added_method_is_noticed(void) {
    forEachRoute(^(Route route, Class parent) {
        class_addMethod(owner(parent, route), selector(route), (IMP)counting, "");
    });
}

static void methods_added_in_bulk_are_noticed(void) {
    forEachRoute(^(Route route, Class parent) {
        class_replaceMethodsBulk(owner(parent, route), (SEL[]){selector(route)},
                                 (IMP[]){(IMP)counting}, (const char *[]){""}, 1);
    });
}

static void a_replaced_copy_of_the_root_method_is_noticed(void) {
    forEachRoute(^(Route route, Class parent) {
        class_addMethod(owner(parent, route), selector(route), original, "");
        class_replaceMethod(owner(parent, route), selector(route), (IMP)counting, "");
    });
}

static void a_new_superclass_is_noticed(void) {
    forEachRoute(^(Route route, Class parent) {
        Class adoptive = newClass([NSObject class], "Adoptive");
        class_addMethod(owner(adoptive, route), selector(route), (IMP)counting, "");
        class_setSuperclass(parent, adoptive);
    });
}

static void a_swizzled_root_method_is_noticed(void) {
    forEachRoute(^(Route route, Class parent) {
        method_setImplementation(rootMethod(route), (IMP)counting);
    });
}

static void an_exchanged_root_method_is_noticed(void) {
    forEachRoute(^(Route route, Class parent) {
        class_addMethod(parent, @selector(spare), (IMP)counting, "");
        method_exchangeImplementations(class_getInstanceMethod(parent, @selector(spare)),
                                       rootMethod(route));
    });
}

@interface CountedClass : NSObject
@end
@implementation CountedClass
+ (id)retain {
    note("retain");
    return self;
}
+ (oneway void)release {
    note("release");
}
+ (id)autorelease {
    note("autorelease");
    return self;
}
@end

static void a_class_can_count_itself(void) {
    objc_release(objc_autorelease(objc_retain([CountedClass class])));
    CHECK_NOTES("retain autorelease release");
    [[CountedClass new] release];
    CHECK_NOTES("");
}

int main(void) {
    RUN(an_added_method_is_noticed);
    RUN(methods_added_in_bulk_are_noticed);
    RUN(a_replaced_copy_of_the_root_method_is_noticed);
    RUN(a_new_superclass_is_noticed);
    RUN(a_swizzled_root_method_is_noticed);
    RUN(an_exchanged_root_method_is_noticed);
    RUN(a_class_can_count_itself);
    return failures != 0;
}
