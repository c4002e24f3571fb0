// The less common things that clang can emit.
#include "mortal.h"
#include <complex.h>
#include <objc/Protocol.h>

@interface NSString : NSObject
@end
@implementation NSString
@end
@interface NSConstantString : NSString {
  @public
    const char *text;
    unsigned length;
}
@end
@implementation NSConstantString
@end

static void a_constant_string_is_an_object_in_read_only_memory(void) {
    NSConstantString *string = (id) @"constant";
    __weak id weak = string;
    objc_setAssociatedObject(string, notes, string, OBJC_ASSOCIATION_RETAIN);
    @synchronized(string) {
        CHECK(weak == string && objc_getAssociatedObject(string, notes) == string);
    }
    CHECK([string isKindOfClass:[NSString class]] && string->length == 8);
    CHECK_TEXT(string->text, "constant");
}

@interface Direct : NSObject
@property(direct, nonatomic) int number;
+ (int)answer __attribute__((objc_direct));
@end
@implementation Direct
+ (void)initialize {
    note("initialize");
}
+ (int)answer {
    return 42;
}
@end

static void a_direct_method_has_no_selector_but_still_initializes(void) {
    CHECK_EQ([Direct answer], 42);
    CHECK_NOTES("initialize");
    Direct *direct = [Direct new], *none = nil;
    direct.number = 3;
    CHECK(direct.number == 3 && none.number == 0 &&
          ![direct respondsToSelector:sel_getUid("number")]);
}

__attribute__((objc_runtime_name("Renamed"), objc_nonlazy_class, objc_exception))
@interface Original : NSObject
@end
@implementation Original
@end
@compatibility_alias Alias Original;

__attribute__((objc_runtime_visible))
@interface Visible : NSObject
@end

__attribute__((objc_non_runtime_protocol))
@protocol Erased<NSObject>
@end
@interface Adopter : NSObject <Erased>
@end
@implementation Adopter
@end

static void attributes_change_names_and_linkage(void) {
    CHECK_TEXT(class_getName([Alias class]), "Renamed");
    @try {
        @throw [Original new];
    } @catch (Original *caught) { note("caught"); }
    CHECK_NOTES("caught");
    CHECK(newClass([NSObject class], "Visible") == [Visible class]);
    CHECK(!objc_getProtocol("Erased") &&
          class_conformsToProtocol([Adopter class], @protocol(NSObject)));
    CHECK([@protocol(NSObject) isKindOfClass:[Protocol class]]);
    if (@available(macOS 10.15, *)) note("available");
    CHECK_NOTES("available");
}

__attribute__((weak_import))
@interface Missing : NSObject
@end
@implementation Missing (Extra)
+ (void)load {
    abort();
}
- (void)extra {
}
@end
CLASS(Orphan, Missing)
@interface Grandchild : Orphan
@end
@implementation Grandchild
+ (void)load {
    abort();
}
@end

static void a_weakly_linked_class_that_is_missing_is_nil_with_all_below_it(void) {
    CHECK(![Missing class] && ![Missing new]);
    CHECK(![Orphan class] && ![Grandchild new] && !objc_getClass("Grandchild"));
}

typedef struct {
    id strong;
    __weak id weak;
    long number;
} Bundle;

@interface Carrier : NSObject
@property(nonatomic) Bundle bundle;
@property(atomic) long double wide;
@property(atomic) _Atomic(long) counter;
@property(atomic) double complex point;
@end
@implementation Carrier
- (long)sum:(int)count, ... {
    va_list list;
    va_start(list, count);
    long sum = 0;
    while (count--) sum += (long)va_arg(list, double);
    va_end(list);
    return sum;
}
@end

static void structures_own_their_objects(void) {
    @autoreleasepool {
        Carrier *carrier = [Carrier new], *none = nil;
        id object = mortal("inside");
        carrier.bundle = (Bundle){object, object, 1};
        object = nil;
        CHECK(carrier.bundle.weak && !none.bundle.strong);
        CHECK_NOTES("");
    }
    CHECK_NOTES("inside");
}

static void unusual_types_pass_through_messages(void) {
    Carrier *carrier = [Carrier new];
    carrier.wide = 1.5L;
    carrier.counter = 2;
    carrier.point = I;
    CHECK(carrier.wide * carrier.counter == 3 && creal(carrier.point * carrier.point) == -1);
    CHECK_EQ(([carrier sum:10, 1., 2., 3., 4., 5., 6., 7., 8., 9., 10.]), 55);
}

int main(void) {
    RUN(a_constant_string_is_an_object_in_read_only_memory);
    RUN(a_direct_method_has_no_selector_but_still_initializes);
    RUN(attributes_change_names_and_linkage);
    RUN(a_weakly_linked_class_that_is_missing_is_nil_with_all_below_it);
    RUN(structures_own_their_objects);
    RUN(unusual_types_pass_through_messages);
    return failures != 0;
}
