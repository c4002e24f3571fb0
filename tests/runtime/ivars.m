// Instance variables without ARC: layout, sliding, reflection and adding.
#include "mortal.h"

@interface Base : NSObject
@end
@interface Slid : Base {
  @public
    char letter;
    __int128 wide;
    int bits : 3;
    id object;
}
@end

// The subclass is compiled before the compiler learns of its superclass's ivars.
@implementation Slid
@end
@implementation Base {
    char hidden[21];
}
- (void)fill {
    memset(hidden, 0xff, sizeof hidden);
}
@end
CLASS(Below, Slid)

static ptrdiff_t offset(Class cls, const char *name) {
    return ivar_getOffset(class_getInstanceVariable(cls, name));
}

static void ivars_slide_past_a_superclass_that_grew(void) {
    Slid *slid = [[Below new] autorelease];
    CHECK(offset([Below class], "letter") >= 29);
    CHECK_EQ(offset([Below class], "wide") % 16, 0);
    CHECK(class_getInstanceSize([Below class]) >= (size_t)offset([Below class], "object") + 8);
    [slid fill];
    CHECK(!*((char *)slid + offset([Below class], "letter")));
}

static void a_class_lists_its_own_ivars(void) {
    unsigned count;
    Ivar *ivars = class_copyIvarList([Slid class], &count);
    for (Ivar *ivar = ivars; *ivar; ivar++) {
        note(ivar_getName(*ivar));
        note(ivar_getTypeEncoding(*ivar));
    }
    CHECK_NOTES("letter c wide t bits b3 object @");
    CHECK(count == 4 && ivars[3] == class_getInstanceVariable([Below class], "object"));
    free(ivars);
    CHECK(!class_copyIvarList([Below class], &count) && count == 0);
    CHECK(!class_getInstanceVariable([Base class], "object") &&
          !class_getClassVariable([Slid class], "object"));
    CHECK_TEXT(ivar_getTypeEncoding(class_getInstanceVariable([Slid class], "isa")), "#");
    CHECK_EQ(class_getClassVariable([Slid class], "isa"),
             class_getInstanceVariable([NSObject class], "isa"));
}

static void an_ivar_of_unknown_ownership_is_retained_only_on_request(void) {
    id owner = [[Below new] autorelease], value = mortal("value");
    Ivar ivar = class_getInstanceVariable([Slid class], "object");
    void *read;
    CHECK_EQ(object_setInstanceVariable(owner, "object", value), ivar);
    CHECK(object_getInstanceVariable(owner, "object", &read) == ivar && read == value);
    CHECK(object_getIvar(owner, ivar) == value && [value retainCount] == 1);
    CHECK(!object_getInstanceVariable(owner, "absent", &read) && !read);
    CHECK(!object_setInstanceVariable(owner, "absent", value));
    object_setIvar(owner, ivar, nil);
    CHECK_EQ(object_setInstanceVariableWithStrongDefault(owner, "object", value), ivar);
    [value release];
    CHECK_NOTES("");
    object_setIvarWithStrongDefault(owner, ivar, nil);
    CHECK_NOTES("value");
}

static void ivars_are_added_only_before_registration(void) {
    Class cls = objc_allocateClassPair([Base class], "Grown", 0);
    CHECK(class_addIvar(cls, "byte", 1, 0, "c") && class_addIvar(cls, "empty", 0, 0, NULL));
    CHECK(class_addIvar(cls, "vector", 16, 4, "[4f]") && class_addIvar(cls, "hidden", 2, 1, "s"));
    CHECK(!class_addIvar(cls, "byte", 1, 0, "c") &&
          !class_addIvar(object_getClass(cls), "meta", 1, 0, "c"));
    class_setIvarLayout(cls, (const uint8_t *)"\x11");
    class_setWeakIvarLayout(cls, (const uint8_t *)"\x21");
    objc_registerClassPair(cls);
    CHECK(!class_addIvar(cls, "late", 1, 0, "c") &&
          !class_addIvar([Base class], "late", 1, 0, "c"));
    class_setIvarLayout(cls, NULL);

    CHECK_EQ(offset(cls, "byte"), 29);
    CHECK_EQ(offset(cls, "empty"), 30);
    CHECK_EQ(offset(cls, "vector"), 32);
    CHECK_EQ(offset(cls, "hidden"), 48);
    CHECK_EQ(class_getInstanceSize(cls), 56);
    CHECK_EQ(malloc_size([[cls new] autorelease]), 64);
    CHECK_TEXT(ivar_getTypeEncoding(class_getInstanceVariable(cls, "empty")), "");
    CHECK_TEXT(class_getIvarLayout(cls), "\x11");
    CHECK_TEXT(class_getWeakIvarLayout(cls), "\x21");
}

int main(void) {
    RUN(ivars_slide_past_a_superclass_that_grew);
    RUN(a_class_lists_its_own_ivars);
    RUN(an_ivar_of_unknown_ownership_is_retained_only_on_request);
    RUN(ivars_are_added_only_before_registration);
    return failures != 0;
}
