// NSArray, NSMutableArray, NSEnumerator, NSIndexSet and NSSortDescriptor.
#import "check.h"

#define LISTS(expected, ...) PRINTS(expected, [(__VA_ARGS__) componentsJoinedByString:@" "])

static NSComparator const ascending = ^(id first, id second) { return [first compare:second]; };

static NSInteger by_remainder(id first, id second, void *divisor) {
    return [first intValue] % *(int *)divisor - [second intValue] % *(int *)divisor;
}

@interface Squares : NSArray
@end
@implementation Squares
- (NSUInteger)count {
    return 20;
}
- (id)objectAtIndex:(NSUInteger)index {
    return @(index * index);
}
@end

/// A subclass with only the primitives.
@interface Wrapper : NSMutableArray
@property(assign) NSMutableArray *inner;
@end
@implementation Wrapper
- (instancetype)init {
    if ((self = [super init])) CFRetain((__bridge CFTypeRef)(_inner = [NSMutableArray array]));
    return self;
}
- (void)dealloc {
    CFRelease((__bridge CFTypeRef)_inner);
    SUPER_DEALLOC;
}
- (NSUInteger)count {
    return _inner.count;
}
- (id)objectAtIndex:(NSUInteger)index {
    return _inner[index];
}
- (void)insertObject:(id)object atIndex:(NSUInteger)index {
    [_inner insertObject:object atIndex:index];
}
- (void)removeObjectAtIndex:(NSUInteger)index {
    [_inner removeObjectAtIndex:index];
}
- (void)replaceObjectAtIndex:(NSUInteger)index withObject:(id)object {
    _inner[index] = object;
}
@end

@interface Countdown : NSEnumerator
@property int left;
@end
@implementation Countdown
- (id)nextObject {
    return _left ? @(_left--) : nil;
}
@end

static void reading(void) {
    NSArray<NSNumber *> *array = [NSArray arrayWithObjects:@1, @2, @3, @4, @5, @6, @7, @2, nil];
    CHECK(array.count == 8 && [array[2] isEqual:@3] && [[array objectAtIndex:6] isEqual:@7]);
    CHECK([array.firstObject isEqual:@1] && [array.lastObject isEqual:@2] &&
          ![NSArray array].lastObject && !@[].firstObject);
    CHECK([array indexOfObject:@2.0] == 1 && [array indexOfObject:@2
                                                          inRange:NSMakeRange(2, 6)] == 7);
    CHECK([array containsObject:@7] && ![array containsObject:none] &&
          [array indexOfObjectIdenticalTo:@2.0] == NSNotFound);
    CHECK([array isEqualToArray:[NSArray arrayWithArray:array]] && ![array isEqual:@[]] &&
          ![array isEqual:@1]);
    CHECK(POOLED([array copy]) == array);
    LISTS("2 3", [array subarrayWithRange:NSMakeRange(1, 2)]);
    LISTS("1 2 3", [[[NSArray arrayWithObject:@1] arrayByAddingObject:@2]
                       arrayByAddingObjectsFromArray:@[ @3 ]]);
    LISTS("a b", POOLED([[NSArray alloc] initWithObjects:@"a", @"b", nil]));
    __unsafe_unretained id some[2];
    [array getObjects:some range:NSMakeRange(3, 2)];
    LISTS("4 5", [NSArray arrayWithObjects:some count:2]);
    NSMutableString *item = [NSMutableString string];
    NSArray *copied = POOLED([[NSArray alloc] initWithArray:@[ item ] copyItems:YES]);
    [@[ item, item ] makeObjectsPerformSelector:@selector(appendString:) withObject:@"x"];
    CHECK([item isEqual:@"xx"] && [copied[0] length] == 0);
    PRINTS("__NSArrayI", [array class]);
    PRINTS("__NSArrayM", [POOLED([array mutableCopy]) class]);

    RAISES(NSRangeException, (void)array[8]);
    RAISES(NSRangeException, [array subarrayWithRange:NSMakeRange(8, 1)]);
    RAISES(NSInvalidArgumentException, (void)@[ @1, none ]);
    RAISES(NSInvalidArgumentException, [(NSMutableArray *)array addObject:@1]);
    @try {
        [array objectAtIndex:9];
    } @catch (NSException *exception) {
        PRINTS("*** -[__NSArrayI objectAtIndex:]: index 9 beyond bounds [0 .. 7]", exception);
    }
}

static void changing(Class kind) {
    NSMutableArray *array = [kind arrayWithCapacity:1];
    [array addObject:@1];
    [array addObjectsFromArray:@[ @2, @3 ]];
    [array addObjectsFromArray:array];
    [array insertObject:@0 atIndex:0];
    array[7] = @7;
    array[1] = @9;
    LISTS("0 9 2 3 1 2 3 7", array);
    [array removeObject:@2];
    [array removeObjectIdenticalTo:array[1]];
    [array removeLastObject];
    [array exchangeObjectAtIndex:0 withObjectAtIndex:2];
    [array removeObjectAtIndex:3];
    LISTS("1 3 0", array);
    [array replaceObjectsInRange:NSMakeRange(1, 1) withObjectsFromArray:@[ @4, @5, @6 ]];
    [array removeObjectsInArray:@[ @5, @0 ]];
    [array insertObjects:@[ @8, @9 ]
               atIndexes:[NSIndexSet indexSetWithIndexesInRange:NSMakeRange(1, 2)]];
    LISTS("1 8 9 4 6", array);
    [array removeObjectsAtIndexes:[NSIndexSet indexSetWithIndex:0]];
    [array removeObjectsInRange:NSMakeRange(3, 1)];
    [array sortUsingSelector:@selector(compare:)];
    LISTS("4 8 9", array);
    RAISES(NSInvalidArgumentException, [array addObject:none]);
    RAISES(NSRangeException, [array insertObject:@1 atIndex:4]);
    RAISES(NSRangeException, [array removeObjectAtIndex:NSNotFound]);
    RAISES(NSRangeException, array[4] = @1);
    [array setArray:@[ @1 ]];
    CHECK([array isEqual:[kind arrayWithObjects:@1, nil]] && [array isKindOfClass:kind]);
    [array removeAllObjects];
    CHECK(array.count == 0);

    for (int n = 0; n < 100; n++) [array addObject:@(n)];
    [array removeObjectsInArray:[array subarrayWithRange:NSMakeRange(1, 98)]];
    LISTS("0 99", array);
}

static void enumerating(void) {
    NSArray *squares = POOLED([Squares new]);
    NSMutableArray *array = POOLED([squares mutableCopy]);
    int sum = 0;
    for (NSNumber *square in squares) sum += square.intValue;
    for (NSNumber *square in array) sum += square.intValue;
    CHECK(sum == 2 * 2470 && [array isEqual:squares]);
    RAISES(NSGenericException, for (id square in array)[array addObject:square]);
    RAISES(NSGenericException,
           for (id square in array.objectEnumerator)[array removeObject:square]);
    RAISES(NSGenericException,
           [array enumerateObjectsUsingBlock:^(id square, NSUInteger index, BOOL *stop) {
               [array addObject:square];
           }]);
    for (id square in [array reverseObjectEnumerator])
        [array removeObjectAtIndex:array.count - 1], (void)square;
    CHECK(array.count == 0);

    [squares enumerateObjectsUsingBlock:^(id square, NSUInteger index, BOOL *stop) {
        array[index] = square, *stop = index == 2;
    }];
    [squares enumerateObjectsWithOptions:NSEnumerationReverse
                              usingBlock:^(id square, NSUInteger index, BOOL *stop) {
                                  [array addObject:square], *stop = YES;
                              }];
    LISTS("0 1 4 361", array);
    NSEnumerator *rest = [array objectEnumerator];
    PRINTS("0", rest.nextObject);
    LISTS("1 4 361", rest.allObjects);
    CHECK(!rest.nextObject);
    Countdown *countdown = POOLED([Countdown new]);
    countdown.left = 4;
    for (id step in countdown)
        if ([step isEqual:@3]) break;
    LISTS("2 1", countdown.allObjects);

    BOOL (^is_odd)(id, NSUInteger, BOOL *) =
        ^BOOL(id number, NSUInteger index, BOOL *stop) { return [number intValue] % 2; };
    CHECK([array indexOfObjectPassingTest:is_odd] == 1);
    LISTS("1 361", [array objectsAtIndexes:[array indexesOfObjectsPassingTest:is_odd]]);
    RAISES(NSInvalidArgumentException,
           (void)[POOLED([Countdown alloc]) performSelector:@selector(count)]);
}

static void sorting(void) {
    NSMutableArray *array = POOLED([@[ @13, @2, @11, @3, @1 ] mutableCopy]);
    int ten = 10;
    LISTS("1 2 3 11 13", [array sortedArrayUsingSelector:@selector(compare:)]);
    LISTS("1 2 3 11 13", [array sortedArrayUsingComparator:ascending]);
    LISTS("1 2 3 11 13", [array sortedArrayWithOptions:NSSortStable usingComparator:ascending]);
    LISTS("11 1 2 13 3", [array sortedArrayUsingFunction:by_remainder context:&ten]);
    [array sortUsingFunction:by_remainder context:&ten];
    LISTS("11 1 2 13 3", array);
    [array sortUsingComparator:ascending];
    LISTS("1 2 3 11 13", array);

    NSArray *runs = @[ @1, @3, @3, @3, @5 ];
#define FOUND(number, how) \
    [runs indexOfObject:number \
          inSortedRange:NSMakeRange(0, 5) \
                options:how \
        usingComparator:ascending]
    CHECK(FOUND(@3, NSBinarySearchingFirstEqual) == 1 &&
          FOUND(@3, NSBinarySearchingLastEqual) == 3 && FOUND(@4, 0) == NSNotFound);
    CHECK(FOUND(@4, NSBinarySearchingInsertionIndex) == 4 &&
          FOUND(@3, NSBinarySearchingInsertionIndex | NSBinarySearchingLastEqual) == 4);

    NSSortDescriptor *longest = [NSSortDescriptor sortDescriptorWithKey:@"length" ascending:NO];
    NSSortDescriptor *caseless =
        [NSSortDescriptor sortDescriptorWithKey:nil
                                      ascending:YES
                                       selector:@selector(caseInsensitiveCompare:)];
    [array setArray:@[ @"B", @"cc", @"a" ]];
    LISTS("cc a B", [array sortedArrayUsingDescriptors:@[ longest, caseless ]]);
    LISTS("B a cc",
          [[NSSet setWithArray:array]
              sortedArrayUsingDescriptors:@[ POOLED([[NSSortDescriptor alloc] initWithKey:@"self"
                                                                                ascending:YES]) ]]);
    [array sortUsingDescriptors:@[ [NSSortDescriptor sortDescriptorWithKey:@"lowercaseString"
                                                                 ascending:YES
                                                                comparator:ascending]
                                       .reversedSortDescriptor ]];
    LISTS("cc B a", array);
    CHECK([longest.key isEqual:@"length"] && !longest.ascending);
}

static void index_sets(void) {
    NSMutableIndexSet *set = [NSMutableIndexSet indexSet];
    [set addIndex:9];
    [set addIndexesInRange:NSMakeRange(2, 4)];
    [set removeIndex:3];
    CHECK(set.count == 4 && set.firstIndex == 2 && set.lastIndex == 9 && [set containsIndex:4] &&
          ![set containsIndex:3]);
    CHECK([set indexGreaterThanIndex:5] == 9 && [set indexGreaterThanIndex:9] == NSNotFound &&
          [set indexLessThanIndex:4] == 2);
    CHECK([set indexGreaterThanOrEqualToIndex:5] == 5 && [set indexLessThanOrEqualToIndex:8] == 5);
    CHECK([set.description hasSuffix:@"[number of indexes: 4 (in 3 ranges), indexes: (2 4-5 9)]"]);
    __block NSUInteger sum = 0;
    [set enumerateIndexesUsingBlock:^(NSUInteger index, BOOL *stop) { sum += index; }];
    NSIndexSet *before = POOLED([set copy]);
    CHECK(sum == 20 &&
          [before isEqualToIndexSet:POOLED([[NSIndexSet alloc] initWithIndexSet:set])]);
    [set removeIndexesInRange:NSMakeRange(0, 5)];
    [set removeIndexes:[NSIndexSet indexSetWithIndex:9]];
    CHECK(set.count == 1 && before.count == 4);
    [set removeAllIndexes];
    [set addIndexes:[NSIndexSet indexSet]];
    CHECK(set.firstIndex == NSNotFound);
    RAISES(NSRangeException, [set addIndex:NSNotFound]);
}

@implementation NSMutableArray (Forgiving)
- (void)forgivingInsert:(id)object atIndex:(NSUInteger)index {
    if (object) [self forgivingInsert:object atIndex:index];
}
@end

static void toggle_forgiveness(void) {
    Class cls = NSClassFromString(@"__NSArrayM");
    method_exchangeImplementations(class_getInstanceMethod(cls, @selector(insertObject:atIndex:)),
                                   class_getInstanceMethod(cls, @selector(forgivingInsert:
                                                                                  atIndex:)));
}

static void changing_the_class(void) {
    NSMutableArray *array = [NSMutableArray arrayWithObject:@1];
    toggle_forgiveness();
    [array addObject:none];
    toggle_forgiveness();
    static Class spy;
    if (!spy) objc_registerClassPair(spy = objc_allocateClassPair([array class], "Spy", 0));
    object_setClass(array, spy);
    [array addObjectsFromArray:array];
    LISTS("1 1", array);
}

static void test(void) {
    changing_the_class();
    reading(), changing([NSMutableArray class]), changing([Wrapper class]), enumerating(),
        sorting(), index_sets();
}
