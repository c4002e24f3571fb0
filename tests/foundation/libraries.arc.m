// run: -fobjc-arc-exceptions
// What mocking, matching and task libraries take for granted of a Mac.
#include "check.h"
#include <pthread/pthread.h>

__attribute__((noinline)) static NSArray *callStack(void) {
    return [NSThread.callStackSymbols mutableCopy];
}

@interface Plain : NSObject
@property int age;
@end
@implementation Plain
- (NSArray *)stack {
    return [callStack() mutableCopy];
}
- (NSArray *)stackThroughFoundation {
    __block NSArray *stack;
    [@[ @2, @1 ] sortedArrayUsingComparator:^(id first, id second) {
        NSInvocation *call =
            [NSInvocation invocationWithMethodSignature:[self methodSignatureForSelector:_cmd]];
        call.selector = @selector(stack);
        [call invokeWithTarget:self];
        __unsafe_unretained NSArray *result;
        [call getReturnValue:&result];
        stack = result;
        return NSOrderedSame;
    }];
    return [stack mutableCopy];
}
- (void)observeValueForKeyPath:(NSString *)path
                      ofObject:(id)object
                        change:(id)change
                       context:(void *)context {
}
- (int)unsettable {
    return 1;
}
@end

@interface Disguised : Plain
@end
@implementation Disguised
- (Class)class {
    return Plain.class;
}
@end

static void observing(void) {
    Plain *observer = [Plain new], *object = [Plain new], *disguised = [Disguised new];
    [object addObserver:observer forKeyPath:@"unsettable" options:kNilOptions context:NULL];
    PRINTS("NSKVONotifying_Plain", object_getClass(object));
    [object removeObserver:observer forKeyPath:@"unsettable"];
    CHECK(object_getClass(object) == Plain.class);

    [disguised addObserver:observer forKeyPath:@"age" options:0 context:NULL];
    CHECK(disguised.class == Disguised.class);
    [disguised removeObserver:observer forKeyPath:@"age"];
    CHECK(disguised.class == Plain.class);
}

static void values(void) {
    int answer = 42;
    NSValue *boxed = [NSValue value:&answer withObjCType:@encode(int)];
    CHECK([boxed isEqual:@42] && boxed.hash == (@42).hash && ![boxed isEqual:@43]);
    NSMethodSignature *signature = [NSMethodSignature signatureWithObjCTypes:"{Big=dddddd}@:"];
    CHECK([signature.debugDescription containsString:@"is special struct return? NO"]);

    id (^list)(NSString *) = ^(NSString *xml) {
        return [NSPropertyListSerialization
            propertyListWithData:[xml dataUsingEncoding:NSUTF8StringEncoding]
                         options:0
                          format:NULL
                           error:NULL];
    };
    CHECK(!list(@"<plist><data/></plist>") &&
          [list(@"<plist><data></data></plist>") isEqual:[NSData data]]);

    NSHashTable *table = [NSHashTable hashTableWithOptions:NSPointerFunctionsZeroingWeakMemory];
    [table addObject:boxed];
    CHECK(table.anyObject == boxed);
}

static NSUInteger frameOf(NSString *method, NSArray *stack) {
    NSIndexSet *found =
        [stack indexesOfObjectsPassingTest:^BOOL(NSString *line, NSUInteger index, BOOL *stop) {
            CHECK([line characterAtIndex:58] == ' ' && [line containsString:@" + "]);
            return [[line substringFromIndex:59] hasPrefix:[method stringByAppendingString:@" + "]];
        }];
    CHECK(found.count == 1);
    return found.firstIndex;
}

__attribute__((noinline)) static BOOL secondFrameIsCallers(void) {
    return NSThread.callStackReturnAddresses[1].unsignedLongValue ==
           (uintptr_t)__builtin_return_address(0);
}

static void symbols(void) {
    CHECK(secondFrameIsCallers());
    NSArray *stack = [[Plain new] valueForKey:@"stackThroughFoundation"];
    NSUInteger inner = frameOf(@"-[Plain stack]", stack);
    NSUInteger between = frameOf(@"-[NSArray sortedArrayUsingComparator:]", stack);
    NSUInteger outer = frameOf(@"-[Plain stackThroughFoundation]", stack);
    CHECK(inner < between && between < outer && outer < stack.count);
}

static void *measureStack(void *unused) {
    char *top = pthread_get_stackaddr_np(pthread_self()), *here = __builtin_frame_address(0);
    size_t size = pthread_get_stacksize_np(pthread_self());
    CHECK(here < top && top - here < 32768);
    return (void *)size;
}

static void stacks(void) {
    pthread_t thread;
    void *size;
    CHECK(!pthread_create(&thread, NULL, measureStack, NULL) && !pthread_join(thread, &size));
    CHECK((size_t)size >> 10 >= 500 && (size_t)size >> 10 < 600 &&
          (size_t)measureStack(NULL) > 4 << 20);
    CHECK(pthread_get_stacksize_np(thread) == 0);
}

static void test(void) { observing(), values(), symbols(), stacks(); }
