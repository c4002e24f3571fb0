// NSMethodSignature, NSInvocation, forwardInvocation: and NSProxy, for each way that a value
// travels.
#import "check.h"

typedef struct {
    char a, b, c;
} Tiny;
typedef struct {
    int number;
    double weight;
} Mixed;
typedef struct {
    float x[3];
} Floats;
typedef struct {
    long words[5];
} Large;
typedef struct {
    unsigned low : 3, high : 20;
    short after;
} Bits;
typedef union {
    float one;
    float two[2];
} Either;

// Each shape goes in registers, and again after the registers of both kinds have run out.
// clang-format off
#define SHAPES(X) \
    X(char, char, -3) X(flag, BOOL, YES) X(float, float, 1.5f) X(double, double, -2.25) \
    X(quad, long double, 3.5L) X(wide, __int128, (__int128)7 << 90) X(tiny, Tiny, {1, 2, 3}) \
    X(mixed, Mixed, {4, 5.5}) X(floats, Floats, {{6, 7, 8}}) X(large, Large, {{1, 2, 3, 4, 5}}) \
    X(rect, NSRect, {{1, 2}, {3, 4}}) X(range, NSRange, {9, 10}) X(bits, Bits, {5, 99999, -7}) \
    X(either, Either, {.two = {1, 2}}) X(complex, double _Complex, 1 + 2i)
// clang-format on
#define FILLERS \
    a: \
    (int)a b : (long)b c : (NSRange)c d : (char)d e : (NSRect)e f : (Floats)f
#define FILLED \
    a: \
    1 b : 2 c : NSMakeRange(3, 4) d : 5 e : NSMakeRect(0, 0, 0, 6) f : (Floats) {{0, 0, 7}}

@protocol Extras
@optional
- (double)declaredOnly:(int)number;
@end

@interface Echo : NSObject <Extras>
@end
@implementation Echo
#define DEFINE(name, Type, ...) \
    -(Type)early_##name : (int)pad value : (Type)value { \
        return value; \
    } \
    -(Type)late_##name : (float)pad FILLERS value : (Type)value last : (short)last { \
        CHECK(a + b + c.length + d + e.size.height + f.x[2] + last == 33); \
        return value; \
    }
SHAPES(DEFINE)
- (NSString *)join:(NSString *)text with:(const char *)more by:(int (^)(void))block {
    return [NSString stringWithFormat:@"%@ %s %d", text, more, block()];
}
- (void)fail {
    [NSException raise:@"Failed" format:@"on purpose"];
}
+ (int)twice:(int)number {
    return 2 * number;
}
@end

@interface Stand : NSProxy
@property(assign) id target;
@property int calls;
@end
@implementation Stand
- (NSMethodSignature *)methodSignatureForSelector:(SEL)selector {
    return [_target methodSignatureForSelector:selector];
}
- (void)forwardInvocation:(NSInvocation *)invocation {
    _calls++;
    [invocation invokeWithTarget:_target];
}
@end

@interface Adder : NSObject
@end
@interface Adder (Missing)
- (long)add:(int)first to:(double)second;
+ (int)twice:(int)number;
- (void)nothing;
@end
@implementation Adder
- (NSMethodSignature *)methodSignatureForSelector:(SEL)selector {
    return selector == @selector(add:to:) ? [NSMethodSignature signatureWithObjCTypes:"q@:id"]
                                          : [super methodSignatureForSelector:selector];
}
- (void)forwardInvocation:(NSInvocation *)invocation {
    CHECK(invocation.target == self && invocation.selector == @selector(add:to:) &&
          invocation.methodSignature.numberOfArguments == 4);
    int first;
    double second;
    [invocation getArgument:&first atIndex:2];
    [invocation getArgument:&second atIndex:3];
    [invocation setReturnValue:&(long){first + second}];
}
+ (NSMethodSignature *)methodSignatureForSelector:(SEL)selector {
    return [Echo methodSignatureForSelector:selector];
}
+ (void)forwardInvocation:(NSInvocation *)invocation {
    [invocation invokeWithTarget:[Echo class]];
}
@end

static bool same_bytes(const void *found, const void *wanted, size_t size) {
    // Padding may hold anything, and is zero in what is wanted.
    for (size_t at = 0; at < size; at++)
        if (((const char *)wanted)[at] & ~((const char *)found)[at]) return false;
    return true;
}

static void shapes(void) {
    Echo *echo = POOLED([Echo new]);
    Stand *stand = POOLED([Stand alloc]);
    stand.target = echo;
#define TRY(name, Type, ...) \
    { \
        static const Type wanted = __VA_ARGS__; \
        Type early = [(Echo *)stand early_##name:0 value:wanted]; \
        Type late = [(Echo *)stand late_##name:0 FILLED value:wanted last:8]; \
        check(same_bytes(&early, &wanted, sizeof wanted) && \
                  same_bytes(&late, &wanted, sizeof wanted), \
              __LINE__, #name); \
        CHECK( \
            [echo methodSignatureForSelector:@selector(early_##name:value:)].methodReturnLength == \
            sizeof wanted); \
    }
    SHAPES(TRY)
    CHECK(stand.calls == 30 && [stand isProxy] && [stand class] == [Stand class] &&
          [stand isEqual:stand]);
    CHECK([stand isKindOfClass:[Echo class]] && [stand respondsToSelector:@selector(fail)] &&
          [stand conformsToProtocol:@protocol(Extras)]);
    CHECK([stand.description hasPrefix:@"<Stand: 0x"] &&
          [Stand respondsToSelector:@selector(alloc)]);
    RAISES(@"Failed", [(Echo *)stand fail]);
    RAISES(NSInvalidArgumentException, [(Adder *)stand nothing]);
    RAISES(NSInvalidArgumentException, [(Adder *)POOLED([NSProxy alloc]) nothing]);
    __weak id weak = stand;
    stand.target = @"through a proxy";
    PRINTS("THROUGH A PROXY", [weak uppercaseString]);
}

static void forwarding(void) {
    Adder *adder = POOLED([Adder new]);
    CHECK([adder add:40 to:2.0] == 42 && [Adder twice:4] == 8);
    @try {
        [adder nothing];
        CHECK(false);
    } @catch (NSException *exception) {
        CHECK([exception.reason
            isEqual:[NSString stringWithFormat:
                                  @"-[Adder nothing]: unrecognized selector sent to instance %p",
                                  adder]]);
    }
    RAISES(NSInvalidArgumentException, [(id)[NSObject class] twice:1]);
}

static void signatures(void) {
    NSMethodSignature *signature =
        [NSMethodSignature signatureWithObjCTypes:"Vv32@0:8r^{S=i}16@\"Name\"24"];
    CHECK(signature.numberOfArguments == 4 && signature.isOneway &&
          signature.methodReturnLength == 0 && signature.frameLength > 0);
    CHECK(!strcmp([signature getArgumentTypeAtIndex:2], "r^{S=i}") &&
          !strcmp(signature.methodReturnType, "Vv"));
    CHECK([[Echo instanceMethodSignatureForSelector:@selector(declaredOnly:)]
        isEqual:[NSMethodSignature signatureWithObjCTypes:"d@:i"]]);
    CHECK(![Echo instanceMethodSignatureForSelector:@selector(nothing)]);
    RAISES(NSInvalidArgumentException, [signature getArgumentTypeAtIndex:4]);
    RAISES(NSInvalidArgumentException, [NSMethodSignature signatureWithObjCTypes:"v@:{"]);
    RAISES(NSInvalidArgumentException, [NSInvocation invocationWithMethodSignature:none]);
}

static void invocations(void) {
    SEL selector = @selector(join:with:by:);
    NSInvocation *call = [NSInvocation
        invocationWithMethodSignature:[Echo instanceMethodSignatureForSelector:selector]];
    [call setSelector:selector];
    [call invoke];
    @autoreleasepool {
        char buffer[] = "bytes", *bytes = buffer;
        int captured = 3;
        int (^block)(void) = ^{ return captured; };
        NSString *text = [NSMutableString stringWithString:@"text"];
        [call setArgument:&text atIndex:2];
        [call setArgument:&bytes atIndex:3];
        [call retainArguments];
        [call setArgument:&block atIndex:4];
        call.target = POOLED([Echo new]);
        buffer[0] = 0;
    }
    @autoreleasepool {
        [call invoke];
    }
    __unsafe_unretained NSString *result;
    [call getReturnValue:&result];
    PRINTS("text bytes 3", result);
    CHECK(call.argumentsRetained);
    RAISES(NSInvalidArgumentException, [call setArgument:&selector atIndex:5]);
    RAISES(NSInvalidArgumentException, [call getArgument:&selector atIndex:-2]);
    RAISES(NSInvalidArgumentException, [call getReturnValue:NULL]);

    NSInvocation *of_block = [NSInvocation
        invocationWithMethodSignature:[NSMethodSignature signatureWithObjCTypes:"i@?i"]];
    int number = 20;
    [of_block setArgument:&number atIndex:1];
    [of_block invokeWithTarget:^(int given) { return given + 1; }];
    [of_block getReturnValue:&number];
    CHECK(number == 21);
}

/// It says that every message is "v@:", and passes each on.
@interface Careless : NSProxy
@end
@implementation Careless
- (NSMethodSignature *)methodSignatureForSelector:(SEL)selector {
    return [NSMethodSignature signatureWithObjCTypes:"v@:"];
}
- (void)forwardInvocation:(NSInvocation *)invocation {
    [invocation invokeWithTarget:[NSValue valueWithRect:NSMakeRect(1, 2, 3, 4)]];
}
@end

static long negated(id self, SEL _cmd) { return -(long)[self length]; }

static void results(void) {
    NSValue *careless = (id)POOLED([Careless alloc]);
    CHECK(careless.rectValue.size.height == 4 &&
          [careless isEqualToValue:@(NSMakeRect(1, 2, 3, 4))]);

    NSInvocation *call = [NSInvocation
        invocationWithMethodSignature:[@"" methodSignatureForSelector:@selector(length)]];
    long result = 0;
    call.selector = @selector(length);
    [call invokeWithTarget:@"four"];
    [call getArgument:&result atIndex:-1];
    CHECK(result == 4);
    [call invokeUsingIMP:(IMP)negated];
    [call getReturnValue:&result];
    CHECK(result == -4 &&
          [call.debugDescription containsString:@"return value: {Q} 18446744073709551612"]);
    [call invokeWithTarget:none];
    [call getReturnValue:&result];
    CHECK(result == 0);

    // A result that is there already is retained with the arguments.
    call = [NSInvocation
        invocationWithMethodSignature:[NSMethodSignature signatureWithObjCTypes:"@@:"]];
    __weak id watched;
    @autoreleasepool {
        id made = POOLED([NSObject new]);
        [call setReturnValue:&made], [call retainArguments];
        watched = made;
    }
    CHECK(watched && call.argumentsRetained);
    CHECK([@{(id)Careless.class : @1} count] == 1 &&
          [(id)Careless.class instanceMethodSignatureForSelector:@selector(hash)]);
}

static void test(void) { shapes(), forwarding(), signatures(), invocations(), results(); }
