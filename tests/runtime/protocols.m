// Protocols: conformance, reflection, and making them at run time.
#include "check.h"

@protocol Named
- (NSObject *)name;
@property(readonly) int rank;
@end

@protocol Titled <Named, NSObject>
- (void)title:(void (^)(int))block;
+ (int)make;
@property(class, readonly) int total;
@optional
- (char)maybe;
+ (NSObject *)perhaps;
@end

@protocol Late
@end
@protocol Unrelated
@end

#pragma clang diagnostic ignored "-Wprotocol"
#pragma clang diagnostic ignored "-Wobjc-protocol-property-synthesis"
#pragma clang diagnostic ignored "-Wobjc-property-implementation"
@interface Knight : NSObject <Titled>
@end
@implementation Knight
@end
@interface Knight (Later) <Late>
@end
@implementation Knight (Later)
@end
CLASS(Squire, Knight)

static void noteProtocols(Protocol **protocols, unsigned *count) {
    unsigned listed = 0;
    while (protocols && protocols[listed]) note(protocol_getName(protocols[listed++]));
    CHECK_EQ(*count, listed);
    free(protocols);
}

static void a_protocol_is_one_object(void) {
    id named = @protocol(Named);
    CHECK(named == objc_getProtocol("Named") && !objc_getProtocol("Absent"));
    CHECK_EQ(@protocol(NSObject), objc_getProtocol("NSObject"));
    CHECK_EQ([named class], objc_getClass("Protocol"));
    CHECK([named isKindOfClass:[NSObject class]] && [named isEqual:named] &&
          ![named isEqual:@protocol(Late)]);
    CHECK_EQ([[named retain] autorelease], named);
    CHECK(protocol_isEqual(named, named) && !protocol_isEqual(named, @protocol(Titled)));
    unsigned count, found = 0;
    Protocol **all = objc_copyProtocolList(&count);
    for (unsigned i = 0; i < count; i++) found += all[i] == named || all[i] == @protocol(NSObject);
    CHECK(found == 2 && !all[count]);
    free(all);
}

static void only_the_message_asks_superclasses(void) {
    CHECK(protocol_conformsToProtocol(@protocol(Titled), @protocol(Named)));
    CHECK(!protocol_conformsToProtocol(@protocol(Named), @protocol(Titled)));
    CHECK(class_conformsToProtocol([Knight class], @protocol(Named)));
    CHECK(class_conformsToProtocol([Knight class], @protocol(Late)));
    CHECK(class_conformsToProtocol([NSObject class], @protocol(NSObject)));
    CHECK(!class_conformsToProtocol([Squire class], @protocol(Named)));
    CHECK([Squire conformsToProtocol:@protocol(Named)] &&
          [[[Squire new] autorelease] conformsToProtocol:@protocol(Late)]);
    CHECK(![Squire conformsToProtocol:@protocol(Unrelated)]);
    CHECK(class_addProtocol([Knight class], @protocol(Unrelated)) &&
          !class_addProtocol([Knight class], @protocol(Named)));
    CHECK([Squire conformsToProtocol:@protocol(Unrelated)]);
}

static void lists_are_not_flattened(void) {
    unsigned count;
    noteProtocols(class_copyProtocolList([Knight class], &count), &count);
    CHECK_NOTES("Unrelated Late Titled");
    noteProtocols(protocol_copyProtocolList(@protocol(Titled), &count), &count);
    CHECK_NOTES("Named NSObject");
    CHECK(!class_copyProtocolList([Squire class], &count) &&
          !protocol_copyProtocolList(@protocol(Named), NULL));
}

static void noteMethods(Protocol *protocol, BOOL required, BOOL instance) {
    unsigned count, listed = 0;
    struct objc_method_description *methods =
        protocol_copyMethodDescriptionList(protocol, required, instance, &count);
    for (; methods && methods[listed].name; listed++) {
        CHECK(sel_isMapped(methods[listed].name));
        note(sel_getName(methods[listed].name));
    }
    CHECK_EQ(count, listed);
    free(methods);
}

static void methods_come_in_four_kinds(void) {
    Protocol *titled = @protocol(Titled);
    noteMethods(titled, YES, YES);
    noteMethods(titled, NO, YES);
    noteMethods(titled, NO, NO);
    noteMethods(@protocol(Named), YES, NO);
    CHECK_NOTES("title: maybe perhaps");
    struct objc_method_description name =
        protocol_getMethodDescription(titled, @selector(name), YES, YES);
    CHECK_EQ(name.name, @selector(name));
    CHECK_TEXT(name.types, "@16@0:8");
    CHECK(protocol_getMethodDescription(titled, @selector(make), YES, NO).name);
    CHECK(protocol_getMethodDescription(titled, @selector(retain), YES, YES).name);
    CHECK(!protocol_getMethodDescription(titled, @selector(maybe), YES, YES).types);
    CHECK_TEXT(_protocol_getMethodTypeEncoding(titled, @selector(title:), YES, YES),
               "v24@0:8@?<v@?i>16");
    CHECK_TEXT(_protocol_getMethodTypeEncoding(titled, @selector(perhaps), NO, NO),
               "@\"NSObject\"16@0:8");
    CHECK_TEXT(_protocol_getMethodTypeEncoding(titled, @selector(name), YES, YES),
               "@\"NSObject\"16@0:8");
    CHECK(!_protocol_getMethodTypeEncoding(titled, @selector(name), NO, YES));
}

static void every_property_counts_as_required(void) {
    Protocol *titled = @protocol(Titled);
    CHECK_TEXT(property_getAttributes(protocol_getProperty(titled, "rank", YES, YES)), "Ti,R");
    CHECK(!protocol_getProperty(titled, "rank", NO, YES) &&
          !protocol_getProperty(titled, "rank", YES, NO));
    unsigned count;
    CHECK(!protocol_copyPropertyList(titled, &count) && count == 0);
    CHECK(!protocol_copyPropertyList2(titled, &count, NO, NO));
    objc_property_t *properties = protocol_copyPropertyList2(titled, &count, YES, NO);
    CHECK(count == 1 && properties[0] == protocol_getProperty(titled, "total", YES, NO) &&
          !properties[1]);
    free(properties);
}

static void a_new_protocol_is_fixed_once_registered(void) {
    Protocol *made = objc_allocateProtocol("Made"),
             *unfinished = objc_allocateProtocol("Unfinished");
    objc_property_attribute_t type = {"T", "q"};
    CHECK(!objc_allocateProtocol("Named") && !objc_getProtocol("Made"));
    protocol_addMethodDescription(made, @selector(first), "v@:", YES, YES);
    protocol_addMethodDescription(made, @selector(second), "i@:", YES, YES);
    protocol_addMethodDescription(made, @selector(third), "q@:", NO, NO);
    protocol_addProtocol(made, @protocol(Named));
    protocol_addProtocol(made, unfinished);
    protocol_addProperty(made, "size", &type, 1, YES, YES);
    protocol_addProperty(made, "shared", &type, 1, YES, NO);
    objc_registerProtocol(made);
    protocol_addMethodDescription(made, @selector(late), "v@:", YES, YES);
    protocol_addProtocol(made, @protocol(Late));

    CHECK(objc_getProtocol("Made") == made && [(id)made class] == objc_getClass("Protocol"));
    unsigned count;
    noteMethods(made, YES, YES);
    noteMethods(made, NO, NO);
    noteProtocols(protocol_copyProtocolList(made, &count), &count);
    CHECK_NOTES("first second third Named");
    CHECK_TEXT(protocol_getMethodDescription(made, @selector(second), YES, YES).types, "i@:");
    CHECK(!_protocol_getMethodTypeEncoding(made, @selector(second), YES, YES));
    CHECK_TEXT(property_getAttributes(protocol_getProperty(made, "size", YES, YES)), "Tq");
    CHECK(protocol_getProperty(made, "shared", YES, NO));
    CHECK(class_addProtocol([Squire class], made) &&
          class_conformsToProtocol([Squire class], @protocol(Named)));
}

int main(void) {
    RUN(a_protocol_is_one_object);
    RUN(only_the_message_asks_superclasses);
    RUN(lists_are_not_flattened);
    RUN(methods_come_in_four_kinds);
    RUN(every_property_counts_as_required);
    RUN(a_new_protocol_is_fixed_once_registered);
    return failures != 0;
}
