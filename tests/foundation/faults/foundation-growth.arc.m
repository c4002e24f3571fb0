// run: --icount
// Each operation here touches a few elements, so n of them take time in proportion to n.
#import <Foundation/Foundation.h>
#include <time.h>

static long now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000L + time.tv_nsec;
}

static long start;

static NSMutableArray *numbers(long count) {
    NSMutableArray *array = [NSMutableArray array];
    for (long i = 0; i < count; i++) [array addObject:@(i)];
    return array;
}

static NSString *words(long count) {
    return [@"" stringByPaddingToLength:3 * count withString:@"ab " startingAtIndex:0];
}

// The block sets `start` when it has made its input.
static void check(const char *name, long count, void (^work)(long)) {
    long costs[2];
    for (int i = 0; i < 2; i++) @autoreleasepool {
            work(i ? 10 * count : count);
            costs[i] = now() - start;
        }
    fprintf(stderr, "%s: %.1f\n", name, (double)costs[1] / costs[0]);
    printf("%s: %s\n", name, costs[1] < 20 * costs[0] ? "linear" : "quadratic");
}

int main(void) {
    check("backwards search", 50, ^(long count) {
        NSString *text = words(count);
        NSCharacterSet *spaces = NSCharacterSet.whitespaceCharacterSet;
        start = now();
        for (long i = count; i > 0; i--)
            [text rangeOfCharacterFromSet:spaces
                                  options:NSBackwardsSearch
                                    range:NSMakeRange(0, 3 * i)];
    });
    check("anchored search", 50, ^(long count) {
        NSString *text = words(count);
        NSCharacterSet *digits = NSCharacterSet.decimalDigitCharacterSet;
        start = now();
        for (long i = 0; i < count; i++)
            [text rangeOfCharacterFromSet:digits
                                  options:NSAnchoredSearch
                                    range:NSMakeRange(0, text.length)];
    });
    check("first word", 30, ^(long count) {
        NSString *text = words(count);
        start = now();
        for (long i = 0; i < count; i++)
            [text enumerateSubstringsInRange:NSMakeRange(0, text.length)
                                     options:NSStringEnumerationByWords
                                  usingBlock:^(NSString *word, NSRange a, NSRange b, BOOL *stop) {
                                      *stop = YES;
                                  }];
    });
    check("insertObjects:atIndexes:", 50, ^(long count) {
        NSMutableArray *array = [NSMutableArray array];
        start = now();
        for (long i = 0; i < count; i++)
            [array insertObjects:@[ @1 ] atIndexes:[NSIndexSet indexSetWithIndex:i]];
    });
    check("removeObjectsAtIndexes:", 50, ^(long count) {
        NSMutableArray *array = numbers(count);
        start = now();
        while (count--) [array removeObjectsAtIndexes:[NSIndexSet indexSetWithIndex:count]];
    });
    check("replaceObjectsInRange:", 100, ^(long count) {
        NSMutableArray *array = numbers(count);
        start = now();
        while (count--)
            [array replaceObjectsInRange:NSMakeRange(count, 1) withObjectsFromArray:@[ @1 ]];
    });
    check("intersectsSet:", 50, ^(long count) {
        NSSet *large = [NSSet setWithArray:numbers(count)], *small = [NSSet setWithObject:@-1];
        start = now();
        while (count--) [large intersectsSet:small];
    });
    check("first entry", 50, ^(long count) {
        NSDictionary *entries = [NSDictionary dictionaryWithObjects:numbers(count)
                                                            forKeys:numbers(count)];
        start = now();
        while (count--)
            [entries
                enumerateKeysAndObjectsUsingBlock:^(id key, id value, BOOL *stop) { *stop = YES; }];
    });
    check("first value", 50, ^(long count) {
        NSDictionary *entries = [NSDictionary dictionaryWithObjects:numbers(count)
                                                            forKeys:numbers(count)];
        start = now();
        while (count--) [[entries objectEnumerator] nextObject];
    });
    check("refilling an emptied set", 100, ^(long count) {
        NSMutableSet *set = [NSMutableSet set];
        for (long i = 0; i < 100 * count; i++) [set addObject:@(i)];
        for (long i = 0; i < 100 * count; i++) [set removeObject:@(i)];
        start = now();
        while (count--) {
            for (int i = 0; i < 10; i++) [set addObject:@(i)];
            for (int i = 0; i < 10; i++) [set removeObject:@(i)];
        }
    });
}
