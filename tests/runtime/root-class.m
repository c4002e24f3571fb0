// Root classes other than NSObject.
#include "check.h"

OBJC_ROOT_CLASS
@interface Rooted {
    Class isa;
}
@end
@implementation Rooted
+ (id)alloc {
    note("alloc");
    return _objc_rootAlloc(self);
}
+ (id)allocWithZone:(void *)zone {
    note("zone");
    return _objc_rootAllocWithZone(self, zone);
}
+ (id)new {
    note("new");
    return [[self alloc] init];
}
- (id)init {
    note("init");
    return _objc_rootInit(self);
}
- (id)retain {
    note("retain");
    return _objc_rootRetain(self);
}
- (oneway void)release {
    note("release");
    _objc_rootRelease(self);
}
- (id)autorelease {
    note("autorelease");
    return _objc_rootAutorelease(self);
}
- (BOOL)allowsWeakReference {
    note("allows");
    return !_objc_rootIsDeallocating(self);
}
- (BOOL)retainWeakReference {
    note("load");
    return _objc_rootTryRetain(self);
}
- (void)dealloc {
    note("dealloc");
    _objc_rootDealloc(self);
}
@end
CLASS(Sapling, Rooted)

static void every_entry_point_sends_its_message(void) {
    for (int round = 0; round < 2; round++) {
        id object = objc_opt_new(objc_getClass("Sapling")), weak;
        CHECK_NOTES("new alloc zone init");
        @autoreleasepool {
            objc_retainAutorelease(object);
        }
        CHECK_NOTES("retain autorelease release");
        objc_initWeak(&weak, object);
        objc_release(objc_loadWeakRetained(&weak));
        CHECK_NOTES("allows load release");
        objc_release(object);
        CHECK_NOTES("release dealloc");
        CHECK(!weak);
    }
}

/// Counts for itself, and has none of the methods that the runtime sends to NSObject.
OBJC_ROOT_CLASS
@interface Bare {
    Class isa;
  @public
    int extraCount;
}
@end
@implementation Bare
+ (id)make {
    return class_createInstance(self, 0);
}
- (id)retain {
    extraCount++;
    return self;
}
- (oneway void)release {
    if (extraCount-- == 0) object_dispose(self);
}
- (long)answer {
    return 42;
}
@end

static void a_root_class_needs_no_particular_method(void) {
    CHECK_NO_LEAK({
        Bare *bare = [Bare make];
        CHECK([bare answer] == 42 && [(id)objc_getClass("Bare") answer] == 42);
        CHECK(!class_respondsToSelector(object_getClass(bare), @selector(absent)));
        CHECK(!class_getClassMethod(object_getClass(bare), @selector(absent)));
        objc_setAssociatedObject(bare, "", [[NSObject new] autorelease], OBJC_ASSOCIATION_RETAIN);
        CHECK_EQ(((Bare *)objc_retain(bare))->extraCount, 1);
        objc_release(bare);
        objc_release(bare);
    });
}

static void static_memory_can_be_an_object(void) {
    static struct {
        Class isa;
        int extraCount;
    } storage;
    storage.isa = objc_getClass("Bare");
    CHECK_EQ([(id)&storage answer], 42);
    @synchronized((id)&storage) {
        CHECK_TEXT(object_getClassName((id)&storage), "Bare");
    }
}

int main(void) {
    RUN(every_entry_point_sends_its_message);
    RUN(a_root_class_needs_no_particular_method);
    RUN(static_memory_can_be_an_object);
    return failures != 0;
}
