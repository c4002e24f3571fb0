// Finding classes, and making, changing and freeing them at run time.
#include "mortal.h"

@protocol Marked
@end

@interface Animal : NSObject
@end
@implementation Animal
+ (long)kingdom {
    return 1;
}
- (long)legs {
    return 4;
}
@end
@interface Bird : Animal <Marked>
@end
@implementation Bird
+ (long)kingdom {
    return 2;
}
- (long)legs {
    return 2;
}
@end
CLASS(Budgie, Bird)
@interface Bat : Animal
@end
@implementation Bat
- (long)legs {
    return [super legs] * 10;
}
@end

static long seven(id self, SEL _cmd) { return 7; }

static bool isListed(Class cls) {
    unsigned count, found = 0;
    Class *classes = objc_copyClassList(&count);
    for (unsigned i = 0; i < count; i++) found += classes[i] == cls;
    CHECK(!classes[count] && found <= 1 && (int)count == objc_getClassList(NULL, 0));
    free(classes);
    return found;
}

static void classes_are_found_by_name_and_listed(void) {
    Class budgie = objc_getClass("Budgie"), meta = objc_getMetaClass("Budgie");
    CHECK(budgie == objc_lookUpClass("Budgie") && budgie == objc_getRequiredClass("Budgie"));
    CHECK(!objc_getClass("Budgi") && !objc_lookUpClass("") && !objc_getMetaClass("Budgies"));
    CHECK(meta == object_getClass(budgie) && class_isMetaClass(meta) && !class_isMetaClass(budgie));
    CHECK(object_isClass(budgie) && object_isClass(meta) &&
          !object_isClass([[Budgie new] autorelease]));
    CHECK_TEXT(class_getName(meta), "Budgie");
    CHECK_EQ(class_getSuperclass(meta), objc_getMetaClass("Bird"));
    CHECK_EQ(object_getClass(meta), objc_getMetaClass("NSObject"));
    CHECK(isListed(objc_getClass("Bat")) && isListed([NSObject class]) && !isListed(meta));
    Class few[3] = {0};
    CHECK(objc_getClassList(few, 2) > 5 && few[1] && !few[2]);
}

static void a_class_keeps_a_version(void) {
    CHECK_EQ(class_getVersion([Bird class]), 0);
    CHECK_EQ(class_getVersion(object_getClass([Bird class])), 7);
    class_setVersion([Bird class], -3);
    CHECK_EQ(class_getVersion([Bird class]), -3);
    CHECK_EQ(class_getVersion([Budgie class]), 0);
}

static void enumerate(const void *image, const char *prefix, Protocol *protocol, Class superclass) {
    objc_enumerateClasses(image, prefix, protocol, superclass,
                          ^(Class cls, BOOL *stop) { note(class_getName(cls)); });
}

static void enumeration_filters_and_stops(void) {
    Class made = objc_allocateClassPair([Bird class], "Bantam", 0);
    enumerate(OBJC_DYNAMIC_CLASSES, NULL, NULL, Nil);
    CHECK_NOTES("");
    objc_registerClassPair(made);
    enumerate(OBJC_DYNAMIC_CLASSES, NULL, NULL, Nil);
    CHECK_NOTES("Bantam");
    enumerate(NULL, "Ba", NULL, Nil);
    CHECK_NOTES("Bat");
    enumerate(NULL, NULL, @protocol(Marked), Nil);
    CHECK_NOTES("Bird Budgie");
    enumerate(NULL, NULL, NULL, [Animal class]);
    CHECK_NOTES("Bird Budgie Bat");
    objc_enumerateClasses(NULL, "B", NULL, Nil, ^(Class cls, BOOL *stop) {
        note(class_getName([cls class]));
        *stop = YES;
    });
    CHECK_NOTES("Bird");
}

static void a_new_class_is_hidden_until_registered(void) {
    char name[] = "Made";
    Class cls = objc_allocateClassPair([Animal class], name, 24);
    name[0] = 'F';
    CHECK(!objc_getClass("Made") && !objc_allocateClassPair(cls, "TooEarly", 0));
    CHECK(!objc_allocateClassPair([NSObject class], "Animal", 0));
    class_addMethod(object_getClass(cls), @selector(kingdom), (IMP)seven, "q@:");
    memset(object_getIndexedIvars(cls), 0xff, 24);
    memset(object_getIndexedIvars(object_getClass(cls)), 0xff, 24);
    objc_registerClassPair(cls);
    CHECK(objc_getClass("Made") == cls && isListed(cls));
    @autoreleasepool {
        CHECK([cls kingdom] == 7 && [[[cls new] autorelease] legs] == 4);
    }
    CHECK_EQ(object_getClass(object_getClass(cls)), objc_getMetaClass("NSObject"));
    objc_disposeClassPair(cls);
    CHECK(!objc_getClass("Made") && !isListed(cls));
}

static void a_new_class_can_be_a_root(void) {
    Class root = objc_allocateClassPair(Nil, "Root", 0), meta = object_getClass(root);
    class_addMethod(root, @selector(legs), (IMP)seven, "q@:");
    objc_registerClassPair(root);
    CHECK(!class_getSuperclass(root) && class_getSuperclass(meta) == root &&
          object_getClass(meta) == meta);
    CHECK_EQ(class_getInstanceSize(root), 8);
    id object = class_createInstance(root, 0);
    CHECK([object legs] == 7 && [(id)root legs] == 7);
    object_dispose(object);
    objc_disposeClassPair(root);
}

static void a_disposed_class_leaves_nothing(void) {
    CHECK_NO_LEAK(for (int i = 0; i < 50; i++) {
        Class cls = objc_allocateClassPair([Animal class], "Brief", 0);
        class_addIvar(cls, "field", 8, 3, "q");
        class_setIvarLayout(cls, (const uint8_t *)"\x01");
        class_addMethod(cls, @selector(legs), (IMP)seven, "q@:");
        class_addProtocol(cls, @protocol(Marked));
        class_addProperty(cls, "legs", &(objc_property_attribute_t){"T", "q"}, 1);
        if (i % 2) {
            objc_registerClassPair(cls);
            @autoreleasepool {
                CHECK_EQ([[[cls new] autorelease] legs], 7);
            }
        }
        objc_disposeClassPair(cls);
    });
    objc_disposeClassPair([Bat class]);
    CHECK(objc_getClass("Bat"));
}

static void a_duplicate_has_its_own_methods(void) {
    Class twin = objc_duplicateClass([Bird class], "Twin", 0);
    CHECK(objc_getClass("Twin") == twin && class_getSuperclass(twin) == [Animal class]);
    CHECK_EQ(object_getClass(twin), object_getClass([Bird class]));
    CHECK(class_conformsToProtocol(twin, @protocol(Marked)));
    id object = [[twin new] autorelease];
    CHECK([object class] == twin && [object legs] == 2 && [twin kingdom] == 2);
    method_setImplementation(class_getInstanceMethod(twin, @selector(legs)), (IMP)seven);
    CHECK([object legs] == 7 && [[[Bird new] autorelease] legs] == 2);
}

static void a_new_superclass_reaches_warm_caches(void) {
    Class pup = newClass([Bat class], "Pup");
    id object = [[pup new] autorelease];
    CHECK([object legs] == 40 && [pup kingdom] == 1 && ![object isKindOfClass:[Bird class]]);
    CHECK(![object conformsToProtocol:@protocol(Marked)]);
    CHECK_EQ(class_setSuperclass([Bat class], [Bird class]), [Animal class]);
    CHECK([object legs] == 20 && [pup kingdom] == 2 && [object isKindOfClass:[Bird class]]);
    CHECK([object conformsToProtocol:@protocol(Marked)]);
    class_replaceMethod([Bird class], @selector(legs), (IMP)seven, "q@:");
    CHECK_EQ([object legs], 70);
}

static objc_hook_getClass previousHook;

static BOOL makeOnDemand(const char *name, Class *found) {
    note(name);
    if (strcmp(name, "OnDemand") != 0) return previousHook(name, found);
    *found = newClass([NSObject class], name);
    return YES;
}

static void a_hook_sees_only_failed_look_ups(void) {
    objc_setHook_getClass(makeOnDemand, &previousHook);
    CHECK(objc_getClass("Bird") && !objc_lookUpClass("Absent"));
    CHECK_TEXT(class_getName(objc_getClass("OnDemand")), "OnDemand");
    CHECK(objc_getClass("OnDemand"));
    CHECK_NOTES("Absent OnDemand");
}

int main(void) {
    RUN(classes_are_found_by_name_and_listed);
    RUN(a_class_keeps_a_version);
    RUN(enumeration_filters_and_stops);
    RUN(a_new_class_is_hidden_until_registered);
    RUN(a_new_class_can_be_a_root);
    RUN(a_disposed_class_leaves_nothing);
    RUN(a_duplicate_has_its_own_methods);
    RUN(a_new_superclass_reaches_warm_caches);
    RUN(a_hook_sees_only_failed_look_ups);
    return failures != 0;
}
