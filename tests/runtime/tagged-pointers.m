// Tagged pointers: objects with no memory.
#include "mortal.h"

@interface Tagged : NSObject
@end
@implementation Tagged
+ (void)initialize {
    note(class_getName(self));
}
- (long)value {
    return _objc_getTaggedPointerSignedValue(self);
}
- (id)retain {
    note("retain");
    return self;
}
- (oneway void)release {
    note("release");
}
@end

@interface Extended : Tagged
@end
@implementation Extended
- (long)value {
    return [super value] * 2;
}
@end

static void each_tag_reaches_its_class(void) {
    CHECK(_objc_taggedPointersEnabled() && objc_debug_taggedpointer_mask == 1UL << 63);
    for (objc_tag_index_t tag = 0; tag <= OBJC_TAG_Last52BitPayload; tag++) {
        if (tag == OBJC_TAG_RESERVED_7) continue;
        Class cls = objc_getClass(tag % 2 ? "Tagged" : "Extended");
        CHECK(!_objc_getClassForTag(tag));
        _objc_registerTaggedPointerClass(tag, cls);
        _objc_registerTaggedPointerClass(tag, cls);
        CHECK_EQ(_objc_getClassForTag(tag), cls);
        id object = _objc_makeTaggedPointer(tag, -21);
        CHECK(_objc_isTaggedPointer(object) && _objc_getTaggedPointerTag(object) == tag);
        CHECK_EQ(_objc_getTaggedPointerValue(object), (1L << (tag < 8 ? 60 : 52)) - 21);
        CHECK_EQ([object value], tag % 2 ? -21 : -42);
        CHECK(object_getClass(object) == cls && objc_opt_class(object) == cls &&
              [object class] == cls);
        CHECK([object isKindOfClass:[Tagged class]] && objc_opt_isKindOfClass(object, cls));
        CHECK([object respondsToSelector:@selector(value)] &&
              objc_opt_respondsToSelector(object, @selector(value)));
    }
    CHECK_NOTES("Tagged Extended");
}

static void nothing_counts_a_tagged_pointer(void) {
    id object = _objc_makeTaggedPointer(1, 5), slot = nil;
    @autoreleasepool {
        CHECK(objc_retain(object) == object && objc_autorelease(object) == object);
        CHECK(_objc_rootRetain(object) == object && _objc_rootAutorelease(object) == object);
        CHECK_EQ(objc_retainAutoreleasedReturnValue(objc_autoreleaseReturnValue(object)), object);
        objc_release(object);
        _objc_rootRelease(object);
        objc_storeStrong(&slot, object);
        objc_storeStrong(&slot, nil);
    }
    CHECK_NOTES("");
    CHECK(_objc_rootTryRetain(object) && !_objc_rootIsDeallocating(object));
    CHECK_EQ(_objc_rootRetainCount(object), object);
}

static void the_tables_accept_a_tagged_pointer(void) {
    id object = _objc_makeTaggedPointer(9, 5), weak, copy;
    objc_initWeak(&weak, object);
    objc_copyWeak(&copy, &weak);
    CHECK_EQ(objc_loadWeak(&copy), object);
    objc_destroyWeak(&weak);
    objc_destroyWeak(&copy);
    objc_setAssociatedObject(object, &weak, object, OBJC_ASSOCIATION_RETAIN);
    CHECK_EQ(objc_getAssociatedObject(object, &weak), object);
    objc_removeAssociatedObjects(object);
    CHECK(!objc_getAssociatedObject(object, &weak));
    @synchronized(object) {
        CHECK_EQ(object_copy(object, 0), object);
    }
    CHECK(!object_isClass(object) && !object_getIndexedIvars(object));
    CHECK(!object_getIvar(object, class_getInstanceVariable([Mortal class], "name")));
}

int main(void) {
    RUN(each_tag_reaches_its_class);
    RUN(nothing_counts_a_tagged_pointer);
    RUN(the_tables_accept_a_tagged_pointer);
    return failures != 0;
}
