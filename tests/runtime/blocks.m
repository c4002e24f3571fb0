// Blocks: copying, shared variables, blocks as objects, and blocks as methods.
#include "mortal.h"
#include <Block.h>

typedef long (^Getter)(void);
typedef struct {
    long words[8];
} Big;

/// The start of every block.
typedef struct {
    void *isa;
    int flags;
} Header;
enum { OnHeap = 1 << 24 };

static volatile Header *header(id block) { return (volatile Header *)block; }

static void only_a_stack_block_is_really_copied(void) {
    long captured = failures + 7;
    Getter global = ^{ return 1L; }, stack = ^{ return captured; };
    CHECK_EQ(header(global)->isa, _NSConcreteGlobalBlock);
    CHECK_EQ(header(stack)->isa, _NSConcreteStackBlock);
    CHECK(Block_copy(global) == global && !_Block_copy(NULL) && !objc_retainBlock(nil));
    Block_release(global);
    Block_release(stack);
    _Block_release(NULL);
    CHECK_NO_LEAK({
        Getter heap = Block_copy(stack);
        CHECK(heap != stack && heap() == captured && malloc_size(heap));
        CHECK(header(heap)->flags & OnHeap);
        CHECK_EQ(objc_retainBlock(heap), heap);
        CHECK_EQ([heap retainCount], 2);
        Block_release(heap);
        Block_release(heap);
    });
}

static void a_block_is_an_object(void) {
    id captured = mortal("captured");
    id stack = ^{ return captured; }, global = ^{};
    CHECK([stack retain] == stack && [global copy] == global);
    [stack release];
    [global release];
    id heap = [stack copy];
    [captured release];
    CHECK([heap isKindOfClass:[NSObject class]] && [stack isKindOfClass:objc_getClass("NSBlock")]);
    CHECK_TEXT(object_getClassName(global), "__NSGlobalBlock__");
    CHECK_TEXT(object_getClassName(stack), "__NSStackBlock__");
    CHECK_TEXT(object_getClassName(heap), "__NSMallocBlock__");
    @autoreleasepool {
        CHECK_EQ([[[[heap retain] autorelease] copy] autorelease], heap);
    }
    CHECK_NOTES("");
    [heap release];
    CHECK_NOTES("captured");
}

static void a_block_outlives_a_count_too_large_for_its_flags(void) {
    id captured = mortal("captured");
    id heap = Block_copy(^{ return captured; });
    [captured release];
    for (int i = 0; i < 70000; i++) Block_copy(heap);
    for (int i = 0; i < 70000; i++) Block_release(heap);
    CHECK_NOTES("");
}

static void makeCounter(Getter *next, Getter *current) {
    __block long count = 10;
    *next = Block_copy(^{ return ++count; });
    *current = Block_copy(^{ return count; });
    count += 10;
}

static void a_shared_variable_outlives_its_frame(void) {
    CHECK_NO_LEAK({
        Getter next, current;
        makeCounter(&next, &current);
        CHECK_EQ(next(), 21);
        Block_release(next);
        CHECK_EQ(current(), 21);
        Block_release(current);
    });
}

static void captured_blocks_are_copied_and_shared_objects_are_not_retained(void) {
    CHECK_NO_LEAK({
        __block id shared = [[NSObject new] autorelease];
        __block Big big = {{1, 2, 3, 4, 5, 6, 7, 8}};
        Getter inner = ^{ return (long)[shared retainCount] + big.words[7]; };
        __block Getter sharedBlock = inner;
        Getter outer = Block_copy(^{ return inner() + (sharedBlock == inner ? 100 : 0); });
        CHECK_EQ(outer(), 9);
        Block_release(outer);
    });
}

static void a_block_can_be_a_method(void) {
    Class cls = newClass([NSObject class], "Blocky");
    id object = [[cls new] autorelease], captured = mortal("captured");
    IMP imp = imp_implementationWithBlock(
        ^(id self, long a, double x, long b, long c, long d, long e, long f, long onStack) {
            return (Big){
                {self == object, captured != nil, a + b + c + d + e + f, (long)x, [7] = onStack}};
        });
    [captured release];
    class_addMethod(cls, @selector(run), imp, "");
    Big big = ((Big(*)(id, SEL, long, double, long, long, long, long, long, long))objc_msgSend)(
        object, @selector(run), 1, 9.0, 2, 3, 4, 5, 6, 77);
    CHECK(big.words[0] && big.words[1] && big.words[2] == 21 && big.words[3] == 9 &&
          big.words[7] == 77);
    CHECK(malloc_size(imp_getBlock(imp)) && !_Block_use_stret(imp_getBlock(imp)));
    CHECK_NOTES("");
    CHECK(imp_removeBlock(imp));
    CHECK_NOTES("captured");
    CHECK(!imp_getBlock(imp) && !imp_removeBlock(imp));
    CHECK(!imp_getBlock((IMP)makeCounter) && !imp_removeBlock((IMP)makeCounter));
}

static void there_can_be_any_number_of_block_methods(void) {
    enum { Count = 20000 };
    static IMP imps[Count];
    CHECK_NO_LEAK({
        long right = 0;
        for (long i = 0; i < Count; i++)
            imps[i] = imp_implementationWithBlock(^(id self) { return i; });
        for (long i = 0; i < Count; i++)
            right += ((long (*)(id, SEL))imps[i])(nil, NULL) == i && imp_removeBlock(imps[i]);
        CHECK_EQ(right, Count);
    });
}

int main(void) {
    RUN(only_a_stack_block_is_really_copied);
    RUN(a_block_is_an_object);
    RUN(a_block_outlives_a_count_too_large_for_its_flags);
    RUN(a_shared_variable_outlives_its_frame);
    RUN(captured_blocks_are_copied_and_shared_objects_are_not_retained);
    RUN(a_block_can_be_a_method);
    RUN(there_can_be_any_number_of_block_methods);
    return failures != 0;
}
