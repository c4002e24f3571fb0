// NSIndexSet's questions about ranges, its enumerations, and shifting.
#import "check.h"

static NSString *listed(NSIndexSet *set, NSRange range, NSEnumerationOptions options) {
    NSMutableString *all = [NSMutableString string];
    [set enumerateRangesInRange:range
                        options:options
                     usingBlock:^(NSRange run, BOOL *stop) {
                         [all appendFormat:@"%lu+%lu ", run.location, run.length];
                     }];
    return all;
}

static void test(void) {
    const NSRange all = NSMakeRange(0, NSUIntegerMax);
    NSMutableIndexSet *set = [NSMutableIndexSet indexSet];
    for (int start = 60; start >= 0; start -= 10) [set addIndexesInRange:NSMakeRange(start, 3)];
    PRINTS("1+2 10+3 20+3 30+3 40+3 50+1 ", listed(set, NSMakeRange(1, 50), 0));
    PRINTS("60+3 50+3 40+3 30+3 20+3 12+1 ",
           listed(set, NSMakeRange(12, -1), NSEnumerationReverse));
    CHECK([set countOfIndexesInRange:NSMakeRange(2, 10)] == 3 &&
          ![set containsIndexesInRange:NSMakeRange(1, 0)]);
    CHECK(![set containsIndexesInRange:NSMakeRange(2, 9)] &&
          [set containsIndexes:[NSIndexSet indexSet]]);

    BOOL (^is_odd)(NSUInteger, BOOL *) = ^BOOL(NSUInteger index, BOOL *stop) { return index % 2; };
    CHECK([set indexPassingTest:is_odd] == 1 && [set indexWithOptions:NSEnumerationReverse
                                                          passingTest:is_odd] == 61);
    CHECK([set indexInRange:NSMakeRange(2, 9) options:0 passingTest:is_odd] == NSNotFound);
    PRINTS("11+1 21+1 ",
           listed([set indexesInRange:NSMakeRange(5, 20) options:0 passingTest:is_odd], all, 0));

    NSUInteger buffer[4], total = 0, got;
    NSRange rest = NSMakeRange(1, 40);
    while ((got = [set getIndexes:buffer maxCount:4 inIndexRange:&rest])) total += got;
    CHECK(total == 12 && buffer[3] == 40);

    [set removeIndexesInRange:NSMakeRange(30, 99)];
    [set shiftIndexesStartingAtIndex:11 by:2];
    PRINTS("0+3 10+1 13+2 22+3 ", listed(set, all, 0));
    [set shiftIndexesStartingAtIndex:13 by:-11];
    PRINTS("0+4 11+3 ", listed(set, all, 0));
    RAISES(NSRangeException, [set shiftIndexesStartingAtIndex:0 by:NSIntegerMax - 13]);
    [set
        enumerateIndexesUsingBlock:^(NSUInteger index, BOOL *stop) { [set addIndex:index + 100]; }];
    CHECK(set.count == 14 && set.hash == [POOLED([set copy]) hash]);
    CHECK([NSIndexSet indexSetWithIndex:1].hash != [NSIndexSet indexSetWithIndex:2].hash);
}
