// run: --icount
// Each operation touches a few elements, so ten times as many cost about ten times as much.
#import <Foundation/Foundation.h>

static NSTimeInterval start;

static void begin(void) { start = NSProcessInfo.processInfo.systemUptime; }

/// The block calls `begin` when it has made its input.
static void check(const char *name, void (^work)(long)) {
    double costs[3];
    for (int run = 0; run < 3; run++) @autoreleasepool {
            work(run < 2 ? 200 : 2000);
            costs[run] = NSProcessInfo.processInfo.systemUptime - start;
        }
    if (costs[2] > 20 * costs[1]) printf("%s: %.0f times\n", name, costs[2] / costs[1]);
}

static NSMutableIndexSet *evens(long count) {
    NSMutableIndexSet *set = [NSMutableIndexSet indexSet];
    while (count--) [set addIndex:2 * count];
    return set;
}

static void check_keys(const char *name, id (^key)(long)) {
    check(name, ^(long count) {
        NSMutableSet *set = [NSMutableSet set];
        begin();
        for (long i = 0; i < count; i++) [set addObject:key(i)];
        if (set.count != count) puts("keys were lost");
    });
}

int main(void) {
    check("data", ^(long count) {
        NSMutableData *data = [NSMutableData data];
        NSData *piece = [NSData dataWithBytes:"0123456789abcdef" length:16];
        begin();
        for (long i = 0; i < count; i++) {
            [data appendData:piece], [data appendBytes:data.bytes length:16],
                [data increaseLengthBy:64];
            [data replaceBytesInRange:NSMakeRange(i, 2) withBytes:"ab"];
            [data subdataWithRange:NSMakeRange(i, 2)], [data isEqual:piece];
            [data rangeOfData:piece
                      options:NSDataSearchBackwards
                        range:NSMakeRange(0, data.length)];
        }
    });
    check("searching data", ^(long count) {
        NSMutableData *text = [NSMutableData dataWithLength:20 * count],
                      *part = [NSMutableData dataWithLength:count];
        [part appendBytes:"x" length:1], [part increaseLengthBy:count];
        begin();
        [text rangeOfData:part options:0 range:NSMakeRange(0, text.length)];
        [text rangeOfData:part options:NSDataSearchBackwards range:NSMakeRange(0, text.length)];
    });
    check("index sets", ^(long count) {
        NSMutableIndexSet *set = evens(count);
        NSIndexSet *fixed = set.copy;
        begin();
        for (long i = 0; i < count; i++) {
            NSUInteger first;
            [set enumerateIndexesUsingBlock:^(NSUInteger index, BOOL *stop) { *stop = YES; }];
            [set getIndexes:&first maxCount:1 inIndexRange:NULL];
            [set countOfIndexesInRange:NSMakeRange(i, 5)],
                [set containsIndexes:[NSIndexSet indexSetWithIndex:i]];
            [set shiftIndexesStartingAtIndex:set.lastIndex by:1], (void)fixed.copy;
        }
    });
    check("attributed strings", ^(long count) {
        NSMutableAttributedString *text = [NSMutableAttributedString new];
        begin();
        for (long i = 0; i < count; i++) {
            [text appendAttributedString:[[NSAttributedString alloc] initWithString:@"word "
                                                                         attributes:@{
                                                                             @"n" : @(i)
                                                                         }]];
            [text addAttribute:@"bold" value:@YES range:NSMakeRange(5 * i, 2)];
            [text attributedSubstringFromRange:NSMakeRange(i, 4)];
        }
        [text enumerateAttribute:@"n"
                         inRange:NSMakeRange(0, text.length)
                         options:0
                      usingBlock:^(id value, NSRange range, BOOL *stop){}];
    });
    check("operators", ^(long count) {
        NSMutableArray *rows = [NSMutableArray array];
        for (long i = 0; i < count; i++) [rows addObject:@{@"n" : @(i), @"list" : @[ @(i), @0 ]}];
        begin();
        for (long i = 0; i < count; i++) [rows valueForKeyPath:@"@count.n"];
        for (NSString *path in @[
                 @"@sum.n", @"@max.n", @"@distinctUnionOfObjects.n", @"@distinctUnionOfArrays.list"
             ])
            [rows valueForKeyPath:path];
    });
    check_keys("index sets as keys", ^(long i) { return [NSIndexSet indexSetWithIndex:i << 32]; });
    check_keys("points as keys",
               ^(long i) { return [NSValue valueWithPoint:NSMakePoint(i % 50, i / 50)]; });
    check_keys("pointers as keys",
               ^(long i) { return [NSValue valueWithPointer:(void *)(i << 40)]; });
    check_keys("dates as keys",
               ^(long i) { return [NSDate dateWithTimeIntervalSince1970:i / 4096.0]; });
    check_keys("errors as keys", ^(long i) {
        return [NSError errorWithDomain:@(i).stringValue code:1 userInfo:nil];
    });
    check_keys("data as keys", ^(long i) {
        long words[16] = {[15] = i << 48};
        return [NSData dataWithBytes:words length:sizeof words];
    });
    puts("done");
}
