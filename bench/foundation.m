// Foundation's common operations. Rows that end in 1k and 1m do the same work on a thousand and on
// a million elements, and give the cost of one element. Prints "row <name> <ops> <ns per op>".
#import <Foundation/Foundation.h>

#define NOINLINE __attribute__((noinline))
#define KEEP(value) __asm__ volatile("" : : "r"(value) : "memory")

#define TEN(text) text text text text text text text text text text
static NSString *const literal_1k = @TEN(TEN("aé€bcdefgh"));
static NSString *const literal_1m = @TEN(TEN(TEN(TEN(TEN("aé€bcdefgh")))));

@interface Target : NSObject
@property long value;
@end
@implementation Target
@end

@interface Forwarder : NSProxy
@property Target *target;
@end
@implementation Forwarder
- (NSMethodSignature *)methodSignatureForSelector:(SEL)selector {
    return [_target methodSignatureForSelector:selector];
}
- (void)forwardInvocation:(NSInvocation *)invocation {
    [invocation invokeWithTarget:_target];
}
@end

static NSMutableArray<NSNumber *> *numbers;
static NSMutableDictionary *table;
static Target *target;

// Each row does `n` operations and returns how many of them gave the right answer.
#define ROW(name) static NOINLINE long name(long n)
#define EACH(name, ...) \
    ROW(name) { \
        long ok = 0; \
        for (long i = 0; i < n; i++) ok += (__VA_ARGS__); \
        return ok; \
    }

EACH(box_and_unbox, @(i).longValue == i)
EACH(string_with_format, [NSString stringWithFormat:@"%@ number %ld", @"item", i].length > 12)
EACH(array_literal_of_3, @[ target, target, target ].count == 3)
EACH(dictionary_literal_of_2, @{@"name" : target, @"other" : target}.count == 2)
EACH(value_for_key, [[target valueForKey:@"value"] longValue] == 0)

ROW(forward_invocation) {
    Forwarder *forwarder = [Forwarder alloc];
    forwarder.target = target;
    long ok = 0;
    for (long i = 0; i < n; i++) ok += ((Target *)forwarder).value == 0;
    return ok;
}

ROW(lookup_string_key) {
    NSDictionary *pair = @{@"name" : target, @"other" : target};
    long ok = 0;
    for (long i = 0; i < n; i++) ok += pair[@"other"] == target;
    return ok;
}

// Multiplying by an odd number shuffles.
ROW(array_append) {
    numbers = [NSMutableArray array];
    for (long i = 0; i < n; i++) [numbers addObject:@((uint32_t)(i * 2654435761))];
    return numbers.count;
}

EACH(array_index, numbers[i * 7 % n] != nil)

ROW(array_for_in) {
    long ok = 0;
    for (NSNumber *number in numbers) ok += number != nil;
    return ok;
}

ROW(array_sort) {
    NSArray *sorted = [numbers sortedArrayUsingSelector:@selector(compare:)];
    return [sorted[0] compare:sorted[n / 2]] < 0 ? sorted.count : 0;
}

ROW(dictionary_insert) {
    table = [NSMutableDictionary dictionary];
    for (NSNumber *number in numbers) table[number] = target;
    return table.count;
}

ROW(dictionary_lookup) {
    long ok = 0;
    for (NSNumber *number in numbers) ok += table[number] == target;
    return ok;
}

ROW(array_queue) {
    for (long i = 0; i < n; i++) [numbers removeObjectAtIndex:0], [numbers addObject:@(i)];
    return numbers.count;
}

ROW(string_append) {
    NSMutableString *text = [NSMutableString string];
    for (long i = 0; i < n; i++) [text appendString:@"é"];
    return text.length;
}

ROW(character_at_index) {
    NSString *text = n == 1000 ? literal_1k : literal_1m;
    long ok = 0;
    for (long i = 0; i < n; i++) ok += [text characterAtIndex:i * 7 % n] != 0;
    return ok;
}

// Every second entry to this function is the start of a row.
NOINLINE uint64_t bench_counter(void) {
    uint64_t ticks;
    __asm__ volatile("isb; mrs %0, cntvct_el0" : "=r"(ticks) : : "memory");
    return ticks;
}

static int measure(const char *name, long (*row)(long), long n) {
    uint64_t hertz;
    __asm__("mrs %0, cntfrq_el0" : "=r"(hertz));
    // The short rows warm the method caches for the long ones too.
    if (n <= 1000) @autoreleasepool {
            row(n);
        }
    uint64_t start = bench_counter();
    long ok;
    @autoreleasepool {
        ok = row(n);
    }
    double each = (bench_counter() - start) * 1e9 / hertz / n;
    printf("row %s %ld %.1f%s\n", name, n, each, ok == n ? "" : " WRONG");
    return ok != n;
}

int main(void) {
    target = [Target new];
    KEEP(literal_1m.length);
    int wrong = 0;
#define RUN(name, suffix, n) wrong += measure(#name suffix, name, n)
    RUN(box_and_unbox, "", 256);
    RUN(string_with_format, "", 128);
    RUN(array_literal_of_3, "", 128);
    RUN(dictionary_literal_of_2, "", 128);
    RUN(lookup_string_key, "", 256);
    RUN(value_for_key, "", 64);
    RUN(forward_invocation, "", 64);
    for (long n = 1000; n <= 1000000; n *= 1000) {
#define RUN_SIZED(name) (n == 1000 ? (RUN(name, "_1k", n)) : (RUN(name, "_1m", n)))
        RUN_SIZED(array_append);
        RUN_SIZED(array_index);
        RUN_SIZED(array_for_in);
        RUN_SIZED(array_sort);
        RUN_SIZED(dictionary_insert);
        RUN_SIZED(dictionary_lookup);
        RUN_SIZED(array_queue);
        RUN_SIZED(string_append);
        RUN_SIZED(character_at_index);
    }
    return wrong;
}
