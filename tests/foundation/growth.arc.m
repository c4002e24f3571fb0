// run: --icount
// At ten times the size, work on the whole of an input takes about ten times as long, and work on
// a small part of it no longer. It prints each operation for which that is not so.
#import <Foundation/Foundation.h>

static NSUInteger size;
static NSString *ascii, *wide, *same, *wide_same, *almost, *padded;
static NSMutableString *text;
static NSMutableArray *array;
static NSMutableDictionary *map;
static NSMutableSet *set;
static NSArray *pairs;

static NSString *repeated(NSString *piece, NSUInteger length) {
    return [@"" stringByPaddingToLength:length withString:piece startingAtIndex:0];
}

static void prepare(NSUInteger count) {
    size = count, ascii = repeated(@"ab cd.\n", count), wide = repeated(@"éb cd.\n", count);
    same = repeated(@"a", count), wide_same = repeated(@"é", count), text = [wide mutableCopy];
    almost = [repeated(@"a", count / 8) stringByAppendingFormat:@"b%@", repeated(@"a", count / 8)];
    padded = [repeated(@"é", count / 4) stringByAppendingString:@"b"];
    array = [NSMutableArray new];
    NSMutableArray *made = [NSMutableArray new];
    for (NSUInteger i = 0; i < count; i++)
        [array addObject:@(i * 7919 % count << 40)], [made addObject:@[ @(i / 32), @(i % 32) ]];
    map = [NSMutableDictionary dictionaryWithObjects:array forKeys:array], pairs = made;
    set = [NSMutableSet setWithArray:array];
}

static void count_segments(NSString *string, NSStringEnumerationOptions options, BOOL only_one) {
    [string enumerateSubstringsInRange:NSMakeRange(0, size)
                               options:options
                            usingBlock:^(NSString *piece, NSRange a, NSRange b, BOOL *stop) {
                                *stop = only_one;
                            }];
}

enum { MOST = 100 };
static double costs[MOST];
static int next;

static void check(const char *name, double most_growth, void (^work)(void)) {
    double cost = 0;
    for (int run = 0; run < 2; run++) @autoreleasepool {
            NSTimeInterval start = NSProcessInfo.processInfo.systemUptime;
            work();
            cost = NSProcessInfo.processInfo.systemUptime - start;
        }
    if (costs[next] && cost > most_growth * costs[next])
        printf("%s: %.1f\n", name, cost / costs[next]);
    costs[next++] = cost;
}

#define WHOLE(...) check(#__VA_ARGS__, 18, ^{ (void)(__VA_ARGS__); })
#define PART(...) check(#__VA_ARGS__, 2.5, ^{ (void)(__VA_ARGS__); })

static void strings(void) {
    WHOLE([same rangeOfString:almost]);
    WHOLE([same rangeOfString:almost options:NSBackwardsSearch]);
    WHOLE([same rangeOfString:almost options:NSCaseInsensitiveSearch]);
    WHOLE([wide_same rangeOfString:padded]);
    WHOLE([wide_same rangeOfString:padded options:NSLiteralSearch | NSBackwardsSearch]);
    WHOLE([ascii stringByReplacingOccurrencesOfString:@"cd" withString:@"é"]);
    WHOLE([wide stringByReplacingOccurrencesOfString:@"é" withString:@"e"]);
    WHOLE([wide componentsSeparatedByString:@"cd"]);
    WHOLE([wide componentsSeparatedByCharactersInSet:NSCharacterSet.letterCharacterSet]);
    WHOLE([wide localizedStandardCompare:text]);
    WHOLE([wide compare:text options:NSNumericSearch]);
    WHOLE([wide commonPrefixWithString:text options:NSCaseInsensitiveSearch]);
    WHOLE(wide.capitalizedString.decomposedStringWithCanonicalMapping);
    WHOLE([wide dataUsingEncoding:NSUTF32StringEncoding]);
    WHOLE([NSCharacterSet characterSetWithCharactersInString:wide].invertedSet);
    for (NSUInteger kind = 0; kind < 5; kind++) {
        WHOLE(count_segments(wide, kind, NO));
        WHOLE(count_segments(wide_same, kind | NSStringEnumerationReverse, NO));
        PART(count_segments(text, kind, YES));
        PART(count_segments(text, kind | NSStringEnumerationReverse, YES));
    }
    PART(ascii.UTF8String[1] + wide.UTF8String[1] + text.UTF8String[1] + wide.hash);
    PART([wide compare:@"éa"] + [wide localizedCompare:@"a"] + [text isEqual:@"é"] + text.intValue);
    PART([text hasPrefix:@"é"] + [wide hasSuffix:@"x"] + [wide containsString:@"cd"]);
    PART([text lineRangeForRange:NSMakeRange(size / 2, 1)]);
    PART([text rangeOfComposedCharacterSequenceAtIndex:size / 2]);
    PART([text substringWithRange:NSMakeRange(size / 2, 9)]);
    PART([same stringByTrimmingCharactersInSet:NSCharacterSet.whitespaceCharacterSet]);
    PART([text replaceCharactersInRange:NSMakeRange(1, 1) withString:@"b"]);
    PART([text appendFormat:@"%d", 1], [text deleteCharactersInRange:NSMakeRange(size, 1)]);
}

static void collections(void) {
    NSIndexSet *ends = [NSIndexSet indexSetWithIndexesInRange:NSMakeRange(0, 2)];
    NSMutableIndexSet *even = [NSMutableIndexSet new];
    for (NSUInteger i = 0; i < size; i += 2) [even addIndex:i];
    WHOLE([[array mutableCopy] removeObjectsInArray:array]);
    WHOLE([[array mutableCopy] removeObjectsAtIndexes:even]);
    WHOLE([[array mutableCopy] insertObjects:[array objectsAtIndexes:even] atIndexes:even]);
    WHOLE([array sortedArrayUsingComparator:^(id a, id b) { return [a compare:b]; }]);
    WHOLE([array firstObjectCommonWithArray:pairs]);
    WHOLE([NSSet setWithArray:pairs]);
    WHOLE([[map copy] isEqual:map] + [[set copy] isEqual:set] + map.description.length);
    WHOLE([[set mutableCopy] intersectSet:set]);
    PART([array insertObjects:@[ @1, @2 ] atIndexes:ends], [array removeObjectsAtIndexes:ends]);
    PART([array insertObject:@1 atIndex:1], [array removeObjectsInRange:NSMakeRange(1, 1)]);
    PART([array.reverseObjectEnumerator nextObject], [map.keyEnumerator nextObject], set.anyObject);
    PART([set isSubsetOfSet:[NSSet set]] + [[NSSet setWithObject:@1] intersectsSet:set]);
    PART([[NSMutableSet setWithObject:@1] minusSet:set], [set minusSet:[NSSet setWithObject:@1]]);
    PART([set enumerateObjectsUsingBlock:^(id member, BOOL *stop) { *stop = YES; }]);
    PART(map[@1] = @1, map[@1] = nil);
}

int main(void) {
    for (NSUInteger count = 350; count <= 3500; count *= 10) @autoreleasepool {
            next = 0;
            prepare(count), strings(), collections();
        }
    printf("%d checked\n", next);
}
