// Dictionaries and sets, and how collections print.
#import "check.h"

/// Every key has one hash.
@interface Key : NSObject <NSCopying>
@property int number;
@end
@implementation Key
+ (Key *)numbered:(int)number {
    Key *key = POOLED([Key new]);
    key.number = number;
    return key;
}
- (NSUInteger)hash {
    return 1;
}
- (BOOL)isEqual:(id)other {
    return [other isKindOfClass:[Key class]] && [other number] == _number;
}
- (id)copyWithZone:(NSZone *)zone {
    Key *copy = [[Key allocWithZone:zone] init];
    copy.number = _number;
    return copy;
}
- (NSString *)description {
    return [NSString stringWithFormat:@"key %d", _number];
}
@end

@interface Lengths : NSDictionary
@end
@implementation Lengths
- (NSUInteger)count {
    return 2;
}
- (id)objectForKey:(id)key {
    return @([key length]);
}
- (NSEnumerator *)keyEnumerator {
    return @[ @"a", @"bb" ].objectEnumerator;
}
@end

static NSString *sorted(id<NSFastEnumeration> collection) {
    NSMutableArray *items = [NSMutableArray array];
    for (id item in collection) [items addObject:item];
    return [[items sortedArrayUsingSelector:@selector(compare:)] componentsJoinedByString:@" "];
}

static void dictionaries(void) {
    NSDictionary<NSString *, NSNumber *> *ages = @{@"a" : @1, @"bb" : @2};
    for (NSDictionary *same in @[
             [NSDictionary dictionaryWithObjectsAndKeys:@2, @"bb", @1, @"a", nil],
             POOLED([[NSMutableDictionary alloc] initWithObjectsAndKeys:@1, @"a", @2, @"bb", nil]),
             [NSDictionary dictionaryWithObjects:@[ @1, @2 ] forKeys:@[ @"a", @"bb" ]],
             [NSDictionary dictionaryWithDictionary:ages], POOLED([ages mutableCopy]),
             POOLED([[NSDictionary alloc] initWithDictionary:ages copyItems:YES]),
             POOLED([Lengths new])
         ]) {
        CHECK([same isEqualToDictionary:ages] && [ages isEqual:same] && [same[@"bb"] isEqual:@2]);
        PRINTS("a bb", sorted(same));
        PRINTS("a bb", sorted(same.allKeys));
        PRINTS("a bb", sorted(same.keyEnumerator));
        PRINTS("1 2", sorted(same.allValues));
        PRINTS("1 2", sorted(same.objectEnumerator));
    }
    CHECK(![ages objectForKey:@"c"] && !ages[none] && [NSDictionary dictionary].count == 0);
    CHECK(![ages isEqual:[NSDictionary dictionaryWithObject:@1 forKey:@"a"]] && ![ages isEqual:@{
        @"a" : @1,
        @"bb" : @3
    }]);
    CHECK([[ages allKeysForObject:@2] isEqual:@[ @"bb" ]] &&
          [[ages objectsForKeys:@[ @"a", @"z" ] notFoundMarker:@0] isEqual:@[ @1, @0 ]]);
    CHECK([[ages keysSortedByValueUsingSelector:@selector(compare:)] isEqual:@[ @"a", @"bb" ]]);
    CHECK([[ages keysSortedByValueUsingComparator:^(id a, id b) { return [b compare:a]; }]
        isEqual:@[ @"bb", @"a" ]]);
    __block int sum = 0;
    [ages enumerateKeysAndObjectsUsingBlock:^(NSString *key, NSNumber *age, BOOL *stop) {
        sum += key.length * age.intValue;
    }];
    [ages enumerateKeysAndObjectsWithOptions:NSEnumerationConcurrent
                                  usingBlock:^(id key, id age, BOOL *stop) { sum++, *stop = YES; }];
    CHECK(sum == 6);
    PRINTS("bb", sorted([ages keysOfEntriesPassingTest:^BOOL(id key, id age, BOOL *stop) {
               return [age isEqual:@2];
           }]));
    RAISES(NSInvalidArgumentException, (void)@{@"a" : none});
    RAISES(NSInvalidArgumentException, [NSDictionary dictionaryWithObjectsAndKeys:@1, nil]);
    RAISES(NSInvalidArgumentException, [NSDictionary dictionaryWithObjects:@[ @1 ] forKeys:@[]]);
}

static void mutable_dictionaries(void) {
    NSMutableDictionary *map = [NSMutableDictionary dictionaryWithCapacity:0];
    NSMutableString *key = [NSMutableString stringWithString:@"a key that is copied"];
    [map setObject:@1 forKey:key];
    [key setString:@"other"];
    map[key] = @2;
    map[key] = @3;
    CHECK([map isEqual:@{@"a key that is copied" : @1, @"other" : @3}]);
    map[key] = nil;
    [map addEntriesFromDictionary:@{@1 : @"one", @2 : @"two"}];
    [map removeObjectsForKeys:@[ @2.0, @"absent" ]];
    [map removeObjectForKey:@"a key that is copied"];
    CHECK([map isEqual:@{@1.0 : @"one"}]);
    RAISES(NSInvalidArgumentException, [map setObject:none forKey:@1]);
    RAISES(NSInvalidArgumentException, map[none] = @1);
    RAISES(NSInvalidArgumentException, map[(id)POOLED([NSObject new])] = @1);
    RAISES(NSGenericException, for (id each in map) map[@([each intValue] + 1)] = @1);
    RAISES(NSGenericException,
           [map enumerateKeysAndObjectsUsingBlock:^(id each, id value, BOOL *stop) {
               [map removeAllObjects];
           }]);
    [map setDictionary:@{(id)[Key class] : @0}];
    for (int n = 0; n < 50; n++) map[[Key numbered:n]] = @(n);
    for (int n = 0; n < 50; n += 2) [map removeObjectForKey:[Key numbered:n]];
    for (int n = 0; n < 50; n++) CHECK([map[[Key numbered:n]] intValue] == (n % 2 ? n : 0));
    CHECK(map.count == 26);
}

static void sets(void) {
    NSSet *odd = [NSSet setWithObjects:@1, @3, @5, @1.0, nil],
          *low = POOLED([[NSSet alloc] initWithArray:@[ @1, @2 ]]);
    CHECK(odd.count == 3 && [odd containsObject:@3] && ![odd containsObject:none] &&
          *[[odd member:@1.0] objCType] == 'i');
    CHECK([odd intersectsSet:low] && ![odd isSubsetOfSet:low] &&
          [[NSSet setWithObject:@2] isSubsetOfSet:low]);
    CHECK([odd isEqualToSet:[NSSet setWithSet:odd]] &&
          [odd isEqual:POOLED([[NSSet alloc] initWithSet:odd copyItems:YES])] &&
          ![odd isEqual:low]);
    CHECK([odd containsObject:odd.anyObject] && ![NSSet set].anyObject &&
          POOLED([[NSSet alloc] initWithObjects:@1, nil]) != nil);
    PRINTS("1 2 3 4 5 6", sorted([[[odd setByAddingObject:@6] setByAddingObjectsFromSet:low]
                              setByAddingObjectsFromArray:@[ @4 ]]));
    PRINTS("3 5", sorted([odd objectsPassingTest:^BOOL(id n, BOOL *stop) {
                             return [n intValue] > 1;
                         }].allObjects));
    __block int steps = 0;
    [odd enumerateObjectsUsingBlock:^(id n, BOOL *stop) { *stop = ++steps == 2; }];
    CHECK(steps == 2);

    NSMutableSet *set = [NSMutableSet setWithCapacity:9];
    [set addObject:@7];
    [set addObjectsFromArray:@[ @7, @8 ]];
    [set unionSet:odd];
    [set minusSet:low];
    [set removeObject:@8];
    PRINTS("3 5 7", sorted(set.objectEnumerator));
    [set intersectSet:odd];
    PRINTS("3 5", sorted(set));
    RAISES(NSInvalidArgumentException, [set addObject:none]);
    RAISES(NSGenericException, for (id n in set)[set removeObject:n]);
    [set setSet:low];
    PRINTS("1 2", sorted(POOLED([set copy])));
    [set minusSet:set];
    CHECK(set.count == 0);

    NSCountedSet *bag = [NSCountedSet setWithArray:@[ @"a", @"b", @"a" ]];
    [bag addObject:@"a"];
    [bag removeObject:@"a"];
    [bag removeObject:@"b"];
    CHECK(bag.count == 1 && [bag countForObject:@"a"] == 2 && [bag countForObject:@"b"] == 0);
    CHECK([POOLED([bag copy]) countForObject:@"a"] == 2 &&
          [bag.description hasSuffix:@"> (a [2])"]);
    [bag removeAllObjects];
    CHECK(bag.count == 0);
}

static void printing(void) {
    PRINTS("(\n)", @[]);
    PRINTS("{\n}", @{});
    PRINTS("(\n    word,\n    \"two words\",\n    \"\",\n    \"\\U4e2d\\\"\\n\",\n    1,\n    "
           "\"-1.5\",\n    \"<null>\",\n    \"key 1\"\n)",
           @[ @"word", @"two words", @"", @"中\"\n", @1, @-1.5, [NSNull null], [Key numbered:1] ]);
    PRINTS(
        "{\n    a =     (\n        1,\n                {\n            x = y;\n        }\n    );\n  "
        "  b = 2;\n}",
        @{@"b" : @2,
          @"a" : @[ @1, @{@"x" : @"y"} ]});
    PRINTS("{(\n    a\n)}", [NSSet setWithObject:@"a"]);
}

static void test(void) { dictionaries(), mutable_dictionaries(), sets(), printing(); }
