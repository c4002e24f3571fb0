// Collections stay whole when the program's code re-enters them, throws, or contradicts itself.
#import "check.h"

static void (^__unsafe_unretained on_equal)(void), (^__unsafe_unretained on_death)(void);

@interface Hostile : NSObject <NSCopying>
@end
@implementation Hostile
- (NSUInteger)hash {
    return 0;
}
- (BOOL)isEqual:(id)other {
    if (on_equal) on_equal();
    return other == self;
}
- (id)copyWithZone:(NSZone *)zone {
    return [Hostile new];
}
- (void)dealloc {
    if (on_death) on_death();
    SUPER_DEALLOC;
}
@end

/// Gives the collection the only references to some objects.
static void stock(id collection) {
    @autoreleasepool {
        for (int n = 0; n < 20; n++) [collection addObject:POOLED([Hostile new])];
    }
}

static void reentering(void) {
    NSMutableArray *array = [NSMutableArray array];
    NSMutableSet *set = [NSMutableSet set];
    Hostile *stranger = POOLED([Hostile new]);
    stock(array), stock(set);
    void (^empty)(void) = ^{ [array removeAllObjects], [set removeAllObjects]; };
    on_equal = empty;
    RAISES(NSGenericException, [set addObject:stranger]);
    on_equal = nil, stock(array), on_equal = empty;
    RAISES(NSRangeException, [array indexOfObject:stranger]);
    on_equal = nil;

    stock(array), stock(set);
    void (^grow)(void) = ^{
        for (int n = 0; n < 10; n++) [array addObject:@(n)], [set addObject:@(n + 1)];
    };
    on_death = grow;
    [array removeObjectsInRange:NSMakeRange(0, 20)];
    CHECK(array.count == 200);
    [set removeAllObjects];
    CHECK(set.count == 10);
    on_death = nil;

    __block NSUInteger seen = 0;
    __block __unsafe_unretained NSMutableArray *dying;
    void (^look)(void) = ^{ seen += dying.count + 1, [dying removeLastObject]; };
    @autoreleasepool {
        dying = (__bridge id)CFBridgingRetain([NSMutableArray array]);
        stock(dying);
    }
    on_death = look;
    CFRelease((__bridge CFTypeRef)dying);
    on_death = nil;
    CHECK(seen == 20);
}

static void sorting(void) {
    NSMutableArray *array = [NSMutableArray array];
    for (int n = 0; n < 300; n++) [array addObject:@(n + 0.5)];
    // Both runs must throw from the same call in the sort: the unwinder remembers each new one.
    srand(1);
    NSSet *before = [NSSet setWithArray:array];
    [array sortUsingComparator:^NSComparisonResult(id a, id b) { return rand() % 3 - 1; }];
    __block int calls = 0;
    RAISES(@"Tired", [array sortUsingComparator:^(id a, id b) {
               if (++calls == 500) [NSException raise:@"Tired" format:@""];
               return [a compare:b];
           }]);
    CHECK(array.count == 300 && [[NSSet setWithArray:array] isEqual:before]);
    RAISES(NSGenericException, [array sortUsingComparator:^(id a, id b) {
               [array removeAllObjects];
               return [a compare:b];
           }]);
}

static void containing_itself(void) {
#pragma clang diagnostic ignored "-Wobjc-circular-container"
    NSMutableArray *one = [NSMutableArray array], *two = [NSMutableArray array];
    NSMutableDictionary *map = [NSMutableDictionary dictionary];
    NSMutableSet *set = [NSMutableSet set];
    [one addObject:one], [one addObject:one], [two addObject:two], [two addObject:two];
    map[@"set"] = set, [set addObject:map];
    CHECK([one isEqual:one] && [one containsObject:one] && one.hash == two.hash);
    RAISES(NSGenericException, (void)one.description);
    RAISES(NSGenericException, (void)map.description);
    RAISES(NSGenericException, [one isEqual:two]);
    RAISES(NSGenericException, [one valueForKey:@"count"]);
    [one removeAllObjects], [two removeAllObjects], [set removeAllObjects];
}

static void test(void) { reentering(), sorting(), containing_itself(); }
