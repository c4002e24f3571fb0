// Foundation's common operations. Rows that end in 1k and 1m do the same work on a thousand and on
// a million elements, and give the cost of one element.
#import <Foundation/Foundation.h>

#include "measure.h"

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

// clang-format off
#define SIZED_ROWS(X) \
    X(array_append) X(array_index) X(array_for_in) X(array_sort) X(dictionary_insert) \
    X(dictionary_lookup) X(array_queue) X(string_append) X(character_at_index)
// clang-format on
#define SMALL(name) name(1000), measure(#name "_1k", name, 1000);
#define LARGE(name) measure(#name "_1m", name, 1000000);

int main(void) {
    target = [Target new];
    RUN(box_and_unbox, 256);
    RUN(string_with_format, 128);
    RUN(array_literal_of_3, 128);
    RUN(dictionary_literal_of_2, 128);
    RUN(lookup_string_key, 256);
    RUN(value_for_key, 64);
    RUN(forward_invocation, 64);
    SIZED_ROWS(SMALL)
    // A literal is decoded once, when it is first read.
    KEEP(literal_1m.length);
    SIZED_ROWS(LARGE)
    return wrong_rows;
}
