// NSObject's own methods, and the syntax that is built on messages.
#include "check.h"

@interface Thing : NSObject
@end
@implementation Thing
- (id)first:(id)first {
    return first;
}
- (id)first:(id)first second:(id)second {
    return second;
}
- (id)copyWithZone:(struct _NSZone *)zone {
    note("copy");
    return self;
}
- (id)mutableCopyWithZone:(struct _NSZone *)zone {
    note("mutable");
    return self;
}
@end

@interface Disguised : Thing
@end
@implementation Disguised
- (Class)class {
    return [Thing class];
}
- (void)secret {
}
@end

static void an_instance_knows_what_it_is(void) {
    Thing *thing = [[Thing new] autorelease];
    CHECK([thing self] == thing && [thing class] == [Thing class] &&
          [thing superclass] == [NSObject class]);
    CHECK([thing isEqual:thing] && ![thing isEqual:nil] && [thing hash] == (NSUInteger)thing &&
          ![thing isProxy]);
    CHECK([thing isKindOfClass:[NSObject class]] && ![thing isKindOfClass:[Disguised class]]);
    CHECK([thing isMemberOfClass:[Thing class]] && ![thing isMemberOfClass:[NSObject class]]);
    CHECK([thing conformsToProtocol:@protocol(NSObject)] && [thing zone]);
    CHECK(![thing forwardingTargetForSelector:@selector(absent)]);
    CHECK(![thing description] && ![thing debugDescription]);
}

static void a_class_is_an_instance_of_its_metaclass(void) {
    id cls = [Thing class];
    CHECK([cls self] == cls && [cls class] == cls && [cls superclass] == [NSObject class] &&
          ![NSObject superclass]);
    CHECK([cls isEqual:cls] && [cls hash] == (NSUInteger)cls && ![cls isProxy]);
    CHECK(![cls isKindOfClass:cls] && [cls isKindOfClass:[NSObject class]] &&
          [cls isMemberOfClass:object_getClass(cls)]);
    CHECK(objc_opt_class(cls) == cls && !objc_opt_isKindOfClass(cls, cls) &&
          objc_opt_isKindOfClass(cls, [NSObject class]));
    CHECK([cls isSubclassOfClass:cls] && [cls isSubclassOfClass:[NSObject class]] &&
          ![NSObject isSubclassOfClass:cls]);
    CHECK([cls respondsToSelector:@selector(alloc)] && ![cls respondsToSelector:@selector(first:)]);
    CHECK([cls instancesRespondToSelector:@selector(first:)] &&
          ![cls instancesRespondToSelector:@selector(alloc)]);
    CHECK([cls copy] == cls && [cls mutableCopy] == cls && [cls copyWithZone:NULL] == cls &&
          [cls mutableCopyWithZone:NULL] == cls);
    CHECK(![cls resolveInstanceMethod:@selector(absent)] &&
          ![cls resolveClassMethod:@selector(absent)]);
    CHECK(![cls description] && ![cls debugDescription]);
}

static void questions_are_answered_for_the_class_that_an_object_claims(void) {
    id disguised = [[Disguised new] autorelease];
    CHECK([disguised isMemberOfClass:[Thing class]] &&
          ![disguised isKindOfClass:[Disguised class]]);
    CHECK([disguised superclass] == [NSObject class] &&
          ![disguised respondsToSelector:@selector(secret)]);
}

static void messages_can_be_sent_by_name(void) {
    id thing = [[Thing new] autorelease], cls = [Thing class];
    CHECK([thing performSelector:@selector(self)] == thing &&
          [cls performSelector:@selector(class)] == cls);
    CHECK_EQ([thing performSelector:@selector(first:) withObject:cls], cls);
    CHECK_EQ([thing performSelector:@selector(first:second:) withObject:nil withObject:cls], cls);
    CHECK_EQ([thing methodForSelector:@selector(first:)],
             class_getMethodImplementation(cls, @selector(first:)));
    CHECK_EQ([cls instanceMethodForSelector:@selector(first:)],
             [thing methodForSelector:@selector(first:)]);
    CHECK_EQ([cls methodForSelector:@selector(first:)], _objc_msgForward);
    CHECK([thing copy] == thing && [thing mutableCopy] == thing);
    CHECK_NOTES("copy mutable");
}

static void the_root_methods_have_the_types_that_the_header_declares(void) {
    unsigned count;
    struct objc_method_description *declared =
        protocol_copyMethodDescriptionList(@protocol(NSObject), YES, YES, &count);
    CHECK_EQ(count, 19);
    for (unsigned i = 0; i < count; i++)
        CHECK_TEXT(
            method_getTypeEncoding(class_getInstanceMethod([NSObject class], declared[i].name)),
            declared[i].types);
    free(declared);
}

typedef struct {
    unsigned long state;
    id *items;
    unsigned long *mutations;
    unsigned long extra[5];
} Enumeration;

@interface Trio : NSObject {
    id items[3];
    unsigned long mutations;
}
@end
@implementation Trio
- (id)objectAtIndexedSubscript:(NSUInteger)index {
    return items[index];
}
- (void)setObject:(id)object atIndexedSubscript:(NSUInteger)index {
    items[index] = object;
    mutations++;
}
- (NSUInteger)countByEnumeratingWithState:(Enumeration *)enumeration
                                  objects:(id *)buffer
                                    count:(NSUInteger)count {
    enumeration->items = items;
    enumeration->mutations = &mutations;
    return enumeration->state++ ? 0 : 3;
}
@end

static void noteMutation(id collection) { note(object_getClassName(collection)); }

static void enumeration_reports_a_collection_that_changes(void) {
    Trio *trio = [[Trio new] autorelease];
    trio[0] = trio[1] = [Thing class];
    trio[2] = [NSObject class];
    objc_setEnumerationMutationHandler(noteMutation);
    int index = 0;
    for (id item in trio) {
        note(class_getName(item));
        if (++index == 2) trio[0] = trio[2];
    }
    CHECK_NOTES("Thing Thing Trio NSObject");
}

int main(void) {
    RUN(an_instance_knows_what_it_is);
    RUN(a_class_is_an_instance_of_its_metaclass);
    RUN(questions_are_answered_for_the_class_that_an_object_claims);
    RUN(messages_can_be_sent_by_name);
    RUN(the_root_methods_have_the_types_that_the_header_declares);
    RUN(enumeration_reports_a_collection_that_changes);
    return failures != 0;
}
