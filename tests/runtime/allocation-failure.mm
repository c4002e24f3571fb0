// Uses every feature once. The argument says how many allocations succeed before one fails.
// It prints how it ended, unless the runtime stops it. The command's tests try every number.
#include "check.h"
#include <Block.h>
#include <pthread.h>

static int finish(const char *ending) {
    bare_heap_fail_after(-1);
    puts(ending);
    exit(failures != 0);
}

/// Ends the program at the first call that reports failure in the usual way.
template <class Pointer> static Pointer need(Pointer result) {
    if (!result) finish("nil");
    return result;
}

struct Member {
    int value = 5;
    ~Member() { value = 0; }
};

@protocol Counted
- (long)count;
@end

@interface Thing : NSObject <Counted> {
  @public
    Member member;
    __weak id weak;
}
@property(atomic, retain) id held;
@property(nonatomic, copy) long (^action)(void);
@end
@implementation Thing
- (long)count {
    return member.value;
}
- (void)dealloc {
    [_held release];
    [_action release];
    [super dealloc];
}
@end

static long six(id, SEL) { return 6; }

@interface Relay : NSObject {
  @public
    id target;
}
@end
@implementation Relay
+ (BOOL)resolveInstanceMethod:(SEL)selector {
    return selector == @selector(six) && class_addMethod(self, selector, (IMP)six, "q@:");
}
- (id)forwardingTargetForSelector:(SEL)selector {
    return target;
}
@end

static void useObjects(Thing *thing) {
    Thing *other = [Thing new];
    thing.held = other;
    thing->weak = other;
    __weak id second = other;
    objc_setAssociatedObject(thing, &failures, other, OBJC_ASSOCIATION_RETAIN);
    objc_setAssociatedObject(thing, notes, other, OBJC_ASSOCIATION_ASSIGN);
    @autoreleasepool {
        CHECK(thing.held == other && thing->weak == other &&
              objc_getAssociatedObject(thing, &failures) == other);
    }
    objc_removeAssociatedObjects(thing);
    thing.held = nil;
    [other release];
    CHECK(!second);

    id raw = need(newRawInstance([NSObject class]));
    CHECK_EQ([[[raw retain] autorelease] retainCount], 2);
    [need(object_copy(raw, 0)) release];
    [need(class_createInstance([Thing class], 10000)) release];
    @synchronized(raw) {
        @synchronized(raw) {
            [raw release];
        }
    }
    delete new Member;
}

static void useBlocksAndMessages(Thing *thing) {
    __block long shared = 2;
    long (^inner)(void) = ^{ return shared; };
    thing.action = ^{ return inner() + 1; };
    CHECK_EQ(thing.action(), 3);

    Relay *relay = [[Relay new] autorelease];
    relay->target = thing;
    CHECK([(id<Counted>)relay count] == 5 && SEND(long, relay, "six") == 6);
    @try {
        @try {
            @throw relay;
        } @finally { shared++; }
    } @catch (Relay *caught) { shared++; }
    CHECK_EQ(shared, 4);
}

static void useReflection() {
    Protocol *protocol = need(objc_allocateProtocol("Made"));
    protocol_addMethodDescription(protocol, sel_registerName("made"), "v@:", YES, YES);
    protocol_addProtocol(protocol, @protocol(Counted));
    objc_registerProtocol(protocol);

    Class cls = need(objc_allocateClassPair([Thing class], "Made", 0));
    objc_property_attribute_t type = {"T", "q"};
    IMP imp = imp_implementationWithBlock(^(id self) { return (long)protocol; });
    CHECK(class_addIvar(cls, "extra", 8, 3, "q") && class_addProperty(cls, "extra", &type, 1));
    CHECK(class_addProtocol(cls, protocol) && class_addMethod(cls, @selector(count), imp, "q@:"));
    objc_registerClassPair(cls);
    id object = [cls new];
    CHECK([object count] == (long)protocol && [object conformsToProtocol:protocol]);
    [object release];

    free(need(class_copyMethodList(cls, NULL)));
    free(need(objc_copyClassList(NULL)));
    free(need(property_copyAttributeList(class_getProperty(cls, "extra"), NULL)));
    CHECK_COPY(need(method_copyReturnType(class_getInstanceMethod(cls, @selector(count)))), "q");
    objc_disposeClassPair(cls);
    imp_removeBlock(imp);
}

static void *useFromAThread(void *thing) {
    return (void *)[[[(id)thing retain] autorelease] count];
}

int main(int argc, char **argv) {
    _objc_setBadAllocHandler([](Class) { return (id)(long)finish("bad-alloc handler"); });
    if (argc > 1) bare_heap_fail_after(atol(argv[1]));
    @autoreleasepool {
        Thing *thing = [[Thing new] autorelease];
        useObjects(thing);
        useBlocksAndMessages(thing);
        useReflection();
        pthread_t thread;
        void *count;
        need(pthread_create(&thread, NULL, useFromAThread, thing) == 0);
        pthread_join(thread, &count);
        CHECK_EQ(count, 5);
    }
    finish(argc > 1 && !bare_heap_failure_is_pending() ? "recovered" : "finished");
}
