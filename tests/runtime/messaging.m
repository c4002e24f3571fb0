// Sending, resolving and forwarding messages.
#include "check.h"

typedef struct {
    long a, b;
} Pair;
typedef struct {
    double a, b, c, d;
} Quad;
typedef struct {
    long words[6];
} Big;

#define MANY_PARAMETERS \
    long a, long b, long c, long d, long e, long f, long onStack, double x, Quad quad
#define MANY_ARGUMENTS 1, 2, 3, 4, 5, 6, 7, 8.0, (Quad){9, 10, 11, 12}
typedef Big (*Many)(id, SEL, MANY_PARAMETERS);

static Big many(id self, SEL _cmd, MANY_PARAMETERS) {
    return (Big){
        {(long)self, (long)_cmd, a + b + c + d + e + f, onStack, (long)x, (long)(quad.a + quad.d)}};
}

static bool arrivedWhole(Big big, id receiver, SEL selector) {
    return !memcmp(&big, &(Big){{(long)receiver, (long)selector, 21, 7, 8, 21}}, sizeof big);
}

@interface Upper : NSObject
@end
@implementation Upper
- (long)level {
    return 1;
}
@end
@interface Lower : Upper
@end
@implementation Lower
- (long)level {
    return 2;
}
@end

static void a_message_to_nil_returns_zeros(void) {
    Pair pair = ((Pair(*)(id, SEL))objc_msgSend)(nil, @selector(level));
    Quad quad = ((Quad(*)(id, SEL, Quad))objc_msgSend)(nil, @selector(level), (Quad){1, 2, 3, 4});
    long double wide =
        ((long double (*)(id, SEL, long double))objc_msgSend)(nil, @selector(level), 1.5L);
    CHECK(!pair.a && !pair.b && !quad.a && !quad.b && !quad.c && !quad.d && wide == 0);
}

static void the_super_sends_differ_in_where_they_start(void) {
    struct objc_super target = {[[Lower new] autorelease], [Lower class]};
    for (int round = 0; round < 2; round++) {
        CHECK_EQ(((long (*)(struct objc_super *, SEL))objc_msgSendSuper)(&target, @selector(level)),
                 2);
        CHECK_EQ(
            ((long (*)(struct objc_super *, SEL))objc_msgSendSuper2)(&target, @selector(level)), 1);
    }
}

// Each looks a method up, then jumps to it with the arguments that the look-up kept.
#define LOOK_UP_AND_CALL(name, lookUp) \
    __attribute__((naked)) static void name(void) { \
        __asm__("stp x29, x30, [sp, #-16]!; bl " #lookUp "; ldp x29, x30, [sp], #16; br x17"); \
    }
LOOK_UP_AND_CALL(sendInTwoSteps, objc_msgLookup)
LOOK_UP_AND_CALL(sendSuperInTwoSteps, objc_msgLookupSuper2)

static void every_way_to_call_keeps_every_argument(void) {
    SEL selector = @selector(many);
    class_addMethod([Upper class], selector, (IMP)many, "");
    id object = [[Lower new] autorelease];
    struct objc_super target = {object, [Lower class]};
    struct {
        void (*send)(void);
        void *first, *second;
    } ways[] = {
        {objc_msgSend, object, selector},
        {objc_msgSendSuper, &target, selector},
        {objc_msgSendSuper2, &target, selector},
        {sendInTwoSteps, object, selector},
        {sendSuperInTwoSteps, &target, selector},
        {method_invoke, object, class_getInstanceMethod([Upper class], selector)},
    };
    for (int i = 0; i < 12; i++) {
        if (i % 2 == 0) _objc_flush_caches(Nil);
        CHECK(arrivedWhole(
            ((Many)ways[i / 2].send)(ways[i / 2].first, ways[i / 2].second, MANY_ARGUMENTS), object,
            selector));
    }
    CHECK_EQ(((long (*)(id, SEL))sendInTwoSteps)(nil, selector), 0);
}

static long three(id self, SEL _cmd) { return 3; }

@interface Lazy : NSObject
@end
@implementation Lazy
+ (BOOL)resolveInstanceMethod:(SEL)selector {
    note(sel_getName(selector));
    if (sel_getName(selector)[0] == 'i') class_addMethod(self, selector, (IMP)three, "q@:");
    return sel_getName(selector)[0] != 'i'; // what a resolver says does not matter
}
+ (BOOL)resolveClassMethod:(SEL)selector {
    note("class");
    return sel_getName(selector)[0] == 'c' &&
           class_addMethod(object_getClass(self), selector, (IMP)three, "q@:");
}
@end

static void a_resolver_runs_once_for_each_name(void) {
    Class cls = [Lazy class];
    id lazy = [[Lazy new] autorelease];
    CHECK(SEND(long, lazy, "iSent") == 3 && SEND(long, lazy, "iSent") == 3);
    CHECK(SEND(long, cls, "cSent") == 3 && SEND(long, cls, "cSent") == 3);
    CHECK_NOTES("iSent class");
    CHECK(class_getInstanceMethod(cls, @selector(iMethod)) &&
          class_getClassMethod(cls, @selector(cMethod)));
    CHECK(class_respondsToSelector(cls, @selector(iResponds)));
    CHECK_EQ(class_getMethodImplementation(cls, @selector(iImp)), three);
    CHECK_NOTES("iMethod class iResponds iImp");
    CHECK(![lazy respondsToSelector:@selector(never)] &&
          ![lazy respondsToSelector:@selector(never)]);
    CHECK_NOTES("never");
}

@interface Relay : NSObject {
  @public
    id target;
}
@end
@implementation Relay
+ (id)forwardingTargetForSelector:(SEL)selector {
    return [[Lower new] autorelease];
}
- (id)forwardingTargetForSelector:(SEL)selector {
    return target;
}
- (void)doesNotRecognizeSelector:(SEL)selector {
    note(sel_getName(selector));
    @throw self;
}
- (long)level {
    return 0;
}
@end

static void a_forwarding_target_takes_the_message(void) {
    Relay *first = [[Relay new] autorelease], *second = [[Relay new] autorelease];
    first->target = second;
    second->target = [[Lower new] autorelease];
    for (int round = 0; round < 2; round++)
        CHECK(arrivedWhole(((Many)objc_msgSend)(first, @selector(many), MANY_ARGUMENTS),
                           second->target, @selector(many)));
    CHECK(![first respondsToSelector:@selector(many)]);
    CHECK_EQ(SEND(long, [Relay class], "level"), 2);
    class_replaceMethod([Relay class], @selector(level), _objc_msgForward, "q@:");
    CHECK_EQ([first level], 2);
}

static void a_message_that_nobody_takes_is_not_recognized(void) {
    Relay *relay = [[Relay new] autorelease];
    for (int round = 0; round < 2; round++) {
        @try {
            SEND(void, relay, "unknown");
        } @catch (Relay *thrown) { note("thrown"); }
        CHECK_NOTES("unknown thrown");
        relay->target = relay;
    }
}

static void a_forward_handler_gets_the_message_as_it_was_sent(void) {
    objc_setForwardHandler(many, NULL);
    id object = [[NSObject new] autorelease];
    for (int round = 0; round < 2; round++)
        CHECK(arrivedWhole(((Many)objc_msgSend)(object, @selector(unknown), MANY_ARGUMENTS), object,
                           @selector(unknown)));
    CHECK(arrivedWhole(((Many)_objc_msgForward)(object, @selector(init), MANY_ARGUMENTS), object,
                       @selector(init)));
}

int main(void) {
    RUN(a_message_to_nil_returns_zeros);
    RUN(the_super_sends_differ_in_where_they_start);
    RUN(every_way_to_call_keeps_every_argument);
    RUN(a_resolver_runs_once_for_each_name);
    RUN(a_forwarding_target_takes_the_message);
    RUN(a_message_that_nobody_takes_is_not_recognized);
    RUN(a_forward_handler_gets_the_message_as_it_was_sent);
    return failures != 0;
}
