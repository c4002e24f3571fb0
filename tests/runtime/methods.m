// Selectors, and methods: reading their types, adding and swapping them, and categories.
#include "check.h"

typedef struct Node {
    struct Node *next;
    int cells[3];
    union {
        char c;
        float f;
    } value;
    unsigned bits : 2;
} Node;

@interface Parent : NSObject
@end
@implementation Parent
+ (long)classMethod {
    return 0;
}
- (long)one {
    return 1;
}
- (long)two {
    return 2;
}
- (long)shadowed {
    return 0;
}
- (const char *)node:(Node)node
               block:(void (^)(int))block
               error:(out id *)error
                call:(int (*)(void))call {
    return "";
}
@end
CLASS(Child, Parent)

#pragma clang diagnostic ignored "-Wobjc-protocol-method-implementation"
@implementation Parent (First)
- (long)shadowed {
    return 1;
}
@end
@implementation Parent (Second)
- (long)shadowed {
    return 2;
}
+ (long)fromCategory {
    return 3;
}
@end
@implementation NSObject (Everywhere)
- (long)everywhere {
    return 4;
}
@end

static long eight(id self, SEL _cmd) { return 8; }
static long nine(id self, SEL _cmd) { return 9; }

static void a_name_has_one_selector(void) {
    char name[] = "madeAtRunTime:";
    CHECK(!sel_lookUpByName(name));
    SEL made = sel_registerName(name);
    CHECK(made == sel_getUid(name) && made == sel_lookUpByName(name));
    CHECK(sel_isMapped(made) && !sel_isMapped((SEL)(void *)name));
    name[0] = 'f';
    CHECK_TEXT(sel_getName(made), "madeAtRunTime:");
    CHECK_TEXT((void *)made, "madeAtRunTime:");
    CHECK(sel_isEqual(@selector(one), sel_registerName("one")) &&
          !sel_isEqual(made, @selector(one)));
    CHECK_TEXT(sel_getName(sel_registerName("")), "");
    CHECK_TEXT(sel_getName(sel_registerName("größe:\xff")), "größe:\xff");
}

static void the_last_category_wins_and_hides_nothing_from_the_list(void) {
    CHECK([[[Child new] autorelease] shadowed] == 2 && [Child fromCategory] == 3);
    CHECK([[[Child new] autorelease] everywhere] == 4 && [(id)[Child class] everywhere] == 4);
    unsigned count;
    Method *methods = class_copyMethodList([Parent class], &count);
    CHECK(count == 6 && !methods[6]);
    for (Method *method = methods; *method; method++)
        if (method_getName(*method) == @selector(shadowed))
            note(&"0\0"
                  "1\0"
                  "2"[2 * ((long (*)(id, Method))method_invoke)([Parent class], *method)]);
    CHECK_NOTES("2 1 0");
    free(methods);
    CHECK(!class_copyMethodList([Child class], &count) && count == 0);
}

static void look_ups_search_superclasses(void) {
    Class child = [Child class], meta = object_getClass(child);
    Method one = class_getInstanceMethod([Parent class], @selector(one));
    CHECK(one == class_getInstanceMethod(child, @selector(one)) &&
          !class_getClassMethod(child, @selector(one)));
    Method classMethod = class_getInstanceMethod(meta, @selector(classMethod));
    CHECK(classMethod && classMethod == class_getClassMethod(child, @selector(classMethod)));
    CHECK_EQ(class_getClassMethod(meta, @selector(classMethod)), classMethod);
    CHECK(class_getClassMethod(child, @selector(everywhere)));
    CHECK_EQ(class_getMethodImplementation(child, @selector(one)), method_getImplementation(one));
    CHECK_EQ(class_lookupMethod(child, @selector(one)), method_getImplementation(one));
    CHECK_EQ(object_getMethodImplementation(child, @selector(classMethod)),
             method_getImplementation(classMethod));
    CHECK_EQ(class_getMethodImplementation(child, @selector(absent)), _objc_msgForward);
    CHECK(class_respondsToMethod(child, @selector(one)) &&
          !class_respondsToSelector(child, @selector(absent)));
    CHECK_EQ(method_getDescription(one)->name, @selector(one));
    CHECK_TEXT(method_getDescription(one)->types, "q16@0:8");
}

static void noteTypes(Method method) {
    char type[80];
    method_getReturnType(method, type, sizeof type);
    CHECK_COPY(method_copyReturnType(method), type);
    note(type);
    unsigned count = method_getNumberOfArguments(method);
    for (unsigned i = 0; i < count; i++) {
        method_getArgumentType(method, i, type, sizeof type);
        CHECK_COPY(method_copyArgumentType(method, i), type);
        note(type);
    }
    CHECK(!method_copyArgumentType(method, count));
}

static Method methodOfType(const char *types) {
    class_addMethod([Child class], sel_registerName(types), (IMP)eight, types);
    return class_getInstanceMethod([Child class], sel_registerName(types));
}

static void an_encoding_splits_into_its_types(void) {
    noteTypes(class_getInstanceMethod([Parent class], @selector(node:block:error:call:)));
    CHECK_NOTES("r* @ : {Node=^{Node}[3i](?=cf)b2} @? o^@ ^?");
    noteTypes(methodOfType("Vv@:^^{A={B=ii}}[2[3d]]"));
    CHECK_NOTES("Vv @ : ^^{A={B=ii}} [2[3d]]");
    noteTypes(methodOfType("i24@+8:-12q16"));
    CHECK_NOTES("i @ : q");
}

static void a_type_is_written_as_strncpy_would(void) {
    char buffer[] = "xxxxx";
    Method method = methodOfType("^^^i@:");
    method_getReturnType(method, buffer, 2);
    CHECK_TEXT(buffer, "^^xxx");
    method_getArgumentType(method, 0, buffer, 4);
    CHECK(!memcmp(buffer, "@\0\0\0x", 5));
    method_getArgumentType(method, 2, buffer, 5);
    CHECK(!memcmp(buffer, "\0\0\0\0\0", 5));
    method_getReturnType(method, NULL, 0);
}

static void adding_overrides_but_never_replaces(void) {
    id child = [[Child new] autorelease];
    CHECK([child one] == 1 && ![child respondsToSelector:@selector(added)]);
    char types[] = "q@:";
    CHECK(!class_addMethod([Parent class], @selector(one), (IMP)eight, types));
    CHECK(class_addMethod([Parent class], @selector(added), (IMP)eight, types));
    CHECK(!class_replaceMethod([Child class], @selector(one), (IMP)eight, NULL));
    types[0] = 'v';
    CHECK([child one] == 8 && [child respondsToSelector:@selector(added)] &&
          SEND(long, child, "added") == 8);
    CHECK_EQ([[[Parent new] autorelease] one], 1);
    CHECK_EQ(class_replaceMethod([Parent class], @selector(added), (IMP)nine, "i@:"), eight);
    CHECK_EQ(SEND(long, child, "added"), 9);
    CHECK_TEXT(method_getTypeEncoding(class_getInstanceMethod([Child class], @selector(added))),
               "q@:");
    CHECK_TEXT(method_getTypeEncoding(class_getInstanceMethod([Child class], @selector(one))), "");
}

static void swapping_reaches_warm_caches(void) {
    id child = [[Child new] autorelease];
    Method two = class_getInstanceMethod([Parent class], @selector(two));
    Method everywhere = class_getInstanceMethod([Parent class], @selector(everywhere));
    CHECK([child two] == 2 && [child everywhere] == 4 && [(id)[Child class] everywhere] == 4);
    method_exchangeImplementations(two, everywhere);
    CHECK([child two] == 4 && [child everywhere] == 2 && [(id)[Child class] everywhere] == 2);
    IMP old = method_getImplementation(two);
    CHECK(method_setImplementation(two, (IMP)nine) == old && !method_setImplementation(two, NULL));
    CHECK_EQ([child two], 9);
    _objc_flush_caches([Parent class]);
    _objc_flush_caches(Nil);
    CHECK_EQ([child two], 9);
}

static void bulk_changes_report_what_was_there(void) {
    Class cls = newClass([Parent class], "Bulk");
    id object = [[cls new] autorelease];
    SEL names[] = { @selector(one), @selector(two), @selector(three) };
    const char *types[] = {"q@:", "q@:", "q@:"};
    IMP eights[] = {(IMP)eight, (IMP)eight}, nines[] = {(IMP)nine, (IMP)nine, (IMP)nine};
    uint32_t count = 99;
    CHECK(!class_addMethodsBulk(cls, names, eights, types, 1, &count) && count == 0);
    SEL *refused = class_addMethodsBulk(cls, names, nines, types, 2, &count);
    CHECK(count == 1 && refused[0] == @selector(one) && !refused[1]);
    free(refused);
    CHECK([object one] == 8 && [object two] == 9);
    class_replaceMethodsBulk(cls, names, nines, types, 3);
    CHECK([object one] == 9 && SEND(long, object, "three") == 9);
}

static long nameLength(id self, SEL _cmd) { return strlen(sel_getName(_cmd)); }

static void a_method_stays_put_while_thousands_are_added(void) {
    Class cls = newClass([NSObject class], "Crowded");
    id object = [[cls new] autorelease];
    class_addMethod(cls, @selector(one), (IMP)eight, "q@:");
    Method first = class_getInstanceMethod(cls, @selector(one));
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < 3000; i++) {
            char name[16];
            int length = sprintf(name, "m%d", i);
            CHECK_EQ(class_addMethod(cls, sel_registerName(name), (IMP)nameLength, "q@:"),
                     round == 0);
            CHECK_EQ(SEND(long, object, name), length);
        }
    }
    CHECK_EQ(class_getInstanceMethod(cls, @selector(one)), first);
    CHECK_EQ(method_getImplementation(first), eight);
}

int main(void) {
    RUN(a_name_has_one_selector);
    RUN(the_last_category_wins_and_hides_nothing_from_the_list);
    RUN(look_ups_search_superclasses);
    RUN(an_encoding_splits_into_its_types);
    RUN(a_type_is_written_as_strncpy_would);
    RUN(adding_overrides_but_never_replaces);
    RUN(swapping_reaches_warm_caches);
    RUN(bulk_changes_report_what_was_there);
    RUN(a_method_stays_put_while_thousands_are_added);
    return failures != 0;
}
