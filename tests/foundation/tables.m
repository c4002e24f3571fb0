// NSMapTable, NSHashTable, NSPointerArray and ordered sets.
#import "check.h"

static void maps(void) {
    NSMapTable *weak = NSMapTable.weakToStrongObjectsMapTable,
               *values = NSMapTable.strongToWeakObjectsMapTable;
    id stays = POOLED([NSObject new]);
    @autoreleasepool {
        id goes = POOLED([NSObject new]);
        [weak setObject:@1 forKey:stays], [weak setObject:@2 forKey:goes];
        [values setObject:goes forKey:@"goes"], [values setObject:stays forKey:@"stays"];
        [weak setObject:none forKey:stays], [weak setObject:@3 forKey:none];
        CHECK(weak.count == 2 && [[weak objectForKey:goes] isEqual:@2] &&
              ![weak objectForKey:none]);
    }
    CHECK(weak.count == 1 && ![values objectForKey:@"goes"] &&
          [weak.objectEnumerator.allObjects isEqual:@[ @1 ]]);
    for (id key in values) PRINTS("stays", key);
    CHECK([values.dictionaryRepresentation isEqual:@{@"stays" : stays}] &&
          [POOLED([values copy]) isEqual:values]);
    CHECK(!weak.keyPointerFunctions.acquireFunction && weak.valuePointerFunctions.acquireFunction);

    size_t before = bare_heap_live_bytes();
    for (int round = 0; round < 2000; round++) @autoreleasepool {
            [weak setObject:@0 forKey:POOLED([NSObject new])];
        }
    CHECK(bare_heap_live_bytes() < before + 20000);

    NSMutableString *key = [NSMutableString stringWithString:@"a long key"];
    NSMapTable *copying = [NSMapTable mapTableWithKeyOptions:NSMapTableCopyIn valueOptions:0];
    NSMapTable *identity = [NSMapTable mapTableWithKeyOptions:NSMapTableObjectPointerPersonality
                                                 valueOptions:0];
    [copying setObject:@1 forKey:key], [identity setObject:@1 forKey:key], [key appendString:@"!"];
    CHECK([copying objectForKey:@"a long key"] && [identity objectForKey:key] &&
          ![identity objectForKey:@"a long key!"]);
    PRINTS("NSMapTable {\n[0] a long key -> 1\n}\n", copying);
    RAISES(NSGenericException, for (id each in copying)[copying setObject:each forKey:@"b"],
           [copying setObject:each forKey:@"c"];
           for (id each in copying)[copying removeObjectForKey:each]);

    NSMapTable *names = [NSMapTable
        mapTableWithKeyOptions:NSPointerFunctionsMallocMemory |
                               NSPointerFunctionsCStringPersonality | NSPointerFunctionsCopyIn
                  valueOptions:NSPointerFunctionsOpaqueMemory |
                               NSPointerFunctionsIntegerPersonality];
    char name[] = "one";
    NSMapInsert(names, name, (void *)7), name[0] = 'x';
    CHECK(NSMapGet(names, "one") == (void *)7 && !NSMapGet(names, name) &&
          NSCountMapTable(names) == 1);
    RAISES(NSInvalidArgumentException, NSMapInsertKnownAbsent(names, "one", NULL));
}

static NSUInteger last_digit(const void *item, NSUInteger (*size)(const void *)) {
    return (NSUInteger)item % 10;
}
static BOOL same_digit(const void *a, const void *b, NSUInteger (*size)(const void *)) {
    return last_digit(a, size) == last_digit(b, size);
}

static void hashes(void) {
    NSHashTable *weak = NSHashTable.weakObjectsHashTable,
                *some = [NSHashTable hashTableWithOptions:0];
    @autoreleasepool {
        for (id each in @[ @1, POOLED([NSObject new]), @2, @3 ]) [weak addObject:each];
    }
    CHECK([weak.allObjects isEqual:@[ @1, @2, @3 ]] && [weak containsObject:@2.0] &&
          ![weak member:@4]);
    [some addObject:@2], [some addObject:@4];
    CHECK([some intersectsHashTable:weak] && ![some isSubsetOfHashTable:weak]);
    [weak minusHashTable:some], [some unionHashTable:weak], [some intersectHashTable:weak];
    CHECK([some isEqualToHashTable:weak] &&
          [some.setRepresentation isEqual:[NSSet setWithObjects:@1, @3, nil]]);

    NSPointerFunctions *functions =
        [NSPointerFunctions pointerFunctionsWithOptions:NSPointerFunctionsOpaqueMemory |
                                                        NSPointerFunctionsOpaquePersonality];
    functions.hashFunction = last_digit, functions.isEqualFunction = same_digit;
    NSHashTable *digits = POOLED([[NSHashTable alloc] initWithPointerFunctions:functions
                                                                      capacity:0]);
    NSHashInsertKnownAbsent(digits, (void *)13);
    CHECK(NSHashGet(digits, (void *)23) == (void *)13 && !NSHashGet(digits, (void *)14));
    RAISES(NSInvalidArgumentException, (void)digits.allObjects);
    NSHashRemove(digits, (void *)3);
    CHECK(digits.count == 0);

    NSPointerArray *pointers = NSPointerArray.weakObjectsPointerArray;
    @autoreleasepool {
        [pointers addPointer:(void *)CFAutorelease(CFBridgingRetain(POOLED([NSObject new])))];
        [pointers addPointer:NULL], [pointers insertPointer:(void *)CFSTR("kept") atIndex:1];
    }
    CHECK(pointers.count == 3 && ![pointers pointerAtIndex:0] &&
          [pointers.allObjects isEqual:@[ @"kept" ]]);
    [pointers compact];
    RAISES(NSRangeException, [pointers pointerAtIndex:1]);
}

#define ORDER(expected, set) PRINTS(expected, [(set).array componentsJoinedByString:@""])

static void ordered(void) {
    NSOrderedSet *fixed = [NSOrderedSet orderedSetWithObjects:@"c", @"a", @"c", @"b", nil];
    PRINTS("{(\n    c,\n    a,\n    b\n)}", fixed);
    CHECK([fixed indexOfObject:@"b"] == 2 && [fixed indexOfObject:@"z"] == NSNotFound &&
          [fixed[1] isEqual:@"a"]);
    CHECK(![fixed isEqual:fixed.reversedOrderedSet] && [fixed isSubsetOfSet:fixed.set] &&
          ![fixed isEqual:fixed.array]);
    ORDER("ab", [NSOrderedSet orderedSetWithOrderedSet:fixed
                                                 range:NSMakeRange(1, 2)
                                             copyItems:YES]);
    PRINTS("1", @([(NSOrderedSet *)[fixed valueForKey:@"length"] count]));

    NSMutableOrderedSet *growing = POOLED([fixed mutableCopy]);
    NSSet *live = growing.set, *snapshot = POOLED([live copy]);
    [growing addObject:@"d"];
    CHECK(live.count == 4 && [live containsObject:@"d"] && [snapshot isEqual:fixed.set]);

    NSMutableOrderedSet *set = POOLED([fixed mutableCopy]);
    NSArray *view = set.array;
    [set addObject:@"a"], [set insertObject:@"d" atIndex:0], set[4] = @"e", set[0] = @"e";
    PRINTS("dcabe", [view componentsJoinedByString:@""]);
    [set moveObjectsAtIndexes:[NSIndexSet indexSetWithIndexesInRange:NSMakeRange(0, 2)] toIndex:3];
    ORDER("abedc", set);
    [set sortUsingComparator:^(id a, id b) { return [b compare:a]; }];
    [set removeObject:@"d"], [set replaceObjectAtIndex:0 withObject:@"f"];
    CHECK([set indexOfObject:@"a"] == 3 && ![set containsObject:@"e"]);
    [set intersectOrderedSet:fixed], [set minusSet:[NSSet setWithObject:@"b"]];
    ORDER("ca", set);
    RAISES(NSRangeException, [set insertObject:@"x" atIndex:9]);
    RAISES(NSInvalidArgumentException, [set addObject:none]);
    RAISES(NSGenericException, for (id each in set)[set removeObject:each]);
    CHECK(![set containsObject:@"x"]);
}

static void test(void) { maps(), hashes(), ordered(); }
