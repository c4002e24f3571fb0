// Seeded random operations on strings and collections, in every representation, against C arrays.
#import "check.h"

static uint32_t seed;
static NSUInteger below(NSUInteger limit) {
    return ((seed = seed * 1664525u + 1013904223u) >> 8) % limit;
}

@interface Foreign : NSString
@property(copy) NSString *inner;
@end
@implementation Foreign
- (NSUInteger)length {
    return _inner.length;
}
- (unichar)characterAtIndex:(NSUInteger)index {
    return [_inner characterAtIndex:index];
}
- (void)dealloc {
    self.inner = nil;
    SUPER_DEALLOC;
}
@end

typedef struct {
    unichar units[96];
    NSUInteger length;
} Model;

static Model model_of(NSString *string) {
    Model model = {.length = string.length};
    for (NSUInteger at = 0; at < model.length; at++) model.units[at] = [string characterAtIndex:at];
    return model;
}

static int order_of(Model a, Model b) {
    for (NSUInteger at = 0; at < a.length && at < b.length; at++)
        if (a.units[at] != b.units[at]) return a.units[at] < b.units[at] ? -1 : 1;
    return (a.length > b.length) - (a.length < b.length);
}

static Model spliced(Model model, NSRange range, Model more) {
    unichar *at = model.units + range.location;
    memmove(at + more.length, at + range.length, 2 * (model.length - NSMaxRange(range)));
    memcpy(at, more.units, 2 * more.length);
    model.length += more.length - range.length;
    return model;
}

static NSRange some_range(NSUInteger length) {
    NSUInteger start = below(length + 1);
    return NSMakeRange(start, below(length - start + 1));
}

/// The model's text: tagged or on the heap, mutable in either width, or a program's subclass.
static NSString *represent(Model model) {
    NSString *fixed = [NSString stringWithCharacters:model.units length:model.length];
    NSMutableString *widened = [NSMutableString stringWithString:@"€"];
    Foreign *foreign = POOLED([Foreign new]);
    [widened setString:fixed], foreign.inner = fixed;
    return @[ fixed, POOLED([fixed mutableCopy]), widened, foreign ][below(4)];
}

static NSString *some_string(Model *model) {
    NSArray *literals =
        @[ @"", @"a", @"ab", @"aaaaaaa", @"aaaaaaab", @"a€", @"aaaaaaaaaaaaaaaaab" ];
    if (below(4) == 0) {
        NSString *literal = literals[below(literals.count)];
        return *model = model_of(literal), literal;
    }
    unichar rare = below(3) ? 'b' : 0x20ac;
    model->length = below(below(2) ? 4 : 40);
    for (NSUInteger at = 0; at < model->length; at++) model->units[at] = below(5) ? 'a' : rare;
    return represent(*model);
}

#define HOLDS(model, string) CHECK(order_of(model, model_of(string)) == 0)

static void strings(void) {
    Model a, b;
    NSString *left = some_string(&a), *right = some_string(&b), *twin = represent(a);
    HOLDS(a, left);
    CHECK([left isEqual:twin] && [twin isEqualToString:left] && left.hash == twin.hash);
    CHECK([@{left : @YES}[twin] boolValue] && [[NSSet setWithObject:twin] member:left] == twin);
    CHECK([left isEqual:right] == !order_of(a, b) && [left compare:right] == order_of(a, b));
    HOLDS(a, @(left.UTF8String));

    NSUInteger first = NSNotFound, last = NSNotFound;
    for (NSUInteger at = 0; b.length && at + b.length <= a.length; at++)
        if (!memcmp(a.units + at, b.units, 2 * b.length)) first = MIN(first, at), last = at;
    CHECK([left rangeOfString:right].location == first && [left hasPrefix:right] == (first == 0));
    CHECK([left rangeOfString:right options:NSBackwardsSearch].location == last);
    if (b.length)
        HOLDS(a, [[left componentsSeparatedByString:right] componentsJoinedByString:right]);

    NSRange range = some_range(a.length), end = {a.length, 0};
    HOLDS(spliced(a, range, b), [left stringByReplacingCharactersInRange:range withString:right]);
    HOLDS(spliced(a, end, b), [left stringByAppendingString:right]);
    HOLDS(spliced(a, end, b), ([NSString stringWithFormat:@"%@%@", left, right]));
    NSMutableString *edited = POOLED([left mutableCopy]);
    const char *before = edited.UTF8String;
    [edited replaceCharactersInRange:range withString:right];
    HOLDS(spliced(a, range, b), @(edited.UTF8String));
    HOLDS(a, @(before));
    [edited setString:left], [edited appendString:edited];
    HOLDS(spliced(a, end, a), edited);
}

/// Equal objects for one number: tagged, on the heap, or strings.
static id object_for(int value) {
    if (value % 3 == 0) return below(2) ? @(value) : @((double)value);
    if (value % 3 == 1) return @(value + 0.5);
    return
        [(below(2) ? NSString.class : NSMutableString.class) stringWithFormat:value % 2 ? @"%d"
                                                                                        : @"%012d",
                                                                              value];
}

static void arrays(void) {
    NSMutableArray *array = [NSMutableArray array];
    int model[400], count = 0;
    for (int step = 0; step < 300; step++) {
        int value = below(30), kept = 0, at = below(count + 1);
        NSMutableIndexSet *chosen = [NSMutableIndexSet indexSet];
        NSMutableArray *added = [NSMutableArray array];
        switch (count > 100 ? 3 + below(2) : below(7)) {
        case 0: at = below(2) ? count : 0; // Falls through. This turns the ring.
        case 1:
            memmove(model + at + 1, model + at, sizeof *model * (count++ - at));
            [array insertObject:object_for(model[at] = value) atIndex:at];
            break;
        case 2: {
            NSRange range = {at, below(MIN(count - at, 3) + 1)};
            int more = below(4);
            memmove(model + at + more, model + NSMaxRange(range),
                    sizeof *model * (count - NSMaxRange(range)));
            for (int i = 0; i < more; i++) [added addObject:object_for(model[at + i] = value + i)];
            [array replaceObjectsInRange:range withObjectsFromArray:added];
            count += more - range.length;
            break;
        }
        case 3:
            for (int i = 0; i < count; i++)
                if (model[i] != value) model[kept++] = model[i];
            [array removeObject:object_for(value)], count = kept;
            break;
        case 4:
            for (int i = 0; i < count; i++)
                if (below(5))
                    model[kept++] = model[i];
                else
                    [chosen addIndex:i];
            [array removeObjectsAtIndexes:chosen], count = kept;
            break;
        default:
            for (int i = at; i <= count && added.count < 4; i += 1 + below(3)) {
                memmove(model + i + 1, model + i, sizeof *model * (count++ - i));
                [chosen addIndex:i], [added addObject:object_for(model[i] = value + i)];
            }
            [array insertObjects:added atIndexes:chosen];
        }
        int seen = 0, right = 0;
        for (id element in below(2) ? array : POOLED([array copy]))
            right += [element intValue] == model[seen++];
        CHECK(right == count && seen == count && array.count == count);
    }
}

static void hashed(void) {
    enum { KEYS = 90 };
    NSMutableDictionary *map = [NSMutableDictionary dictionary];
    NSMutableSet *set = [NSMutableSet set];
    NSCountedSet *bag = [NSCountedSet set];
    int model[KEYS] = {0}, counts[KEYS] = {0}, size = 0;
    for (int step = 1; step < 900; step++) {
        int key = below(step < 100 ? 9 : KEYS);
        BOOL adds = below(10) < (step / 200 % 2 ? 2 : 7);
        size += adds - (model[key] != 0), model[key] = adds ? step : 0;
        counts[key] = MAX(0, counts[key] + (adds ? 1 : -1));
        map[object_for(key)] = adds ? @(step) : nil;
        for (NSMutableSet *each in @[ set, bag ])
            if (adds)
                [each addObject:object_for(key)];
            else
                [each removeObject:object_for(key)];
        key = below(KEYS);
        CHECK([map[object_for(key)] intValue] == model[key] && map.count == size);
        CHECK([set containsObject:object_for(key)] == (model[key] != 0) && set.count == size);
        CHECK([bag countForObject:object_for(key)] == counts[key]);
        if (step % 50) continue;
        CHECK([POOLED([map copy]) isEqual:map] && [[NSSet setWithArray:map.allKeys] isEqual:set]);
        for (id each in POOLED([map mutableCopy]))
            CHECK([map[each] intValue] == model[[each intValue]]);
    }
}

static void sorting(void) {
    NSMutableArray *strings = [NSMutableArray array], *numbers = [NSMutableArray array];
    for (int i = 0; i < 200; i++) {
        [strings addObject:[NSString stringWithFormat:@"%0*lu", (int)below(14), below(50)]];
        [numbers addObject:@((long)below(50) - 25 << below(40))];
    }
    for (NSArray *array in @[ strings, numbers ]) {
        NSArray *expected =
            [array sortedArrayUsingComparator:^(id a, id b) { return [a compare:b]; }];
        NSArray *found = [array sortedArrayUsingSelector:@selector(compare:)];
        for (int i = 0; i < 200; i++) CHECK(found[i] == expected[i]);
    }
}

static void test(void) {
    seed = 1;
    for (int round = 0; round < 600 && !failures; round++) @autoreleasepool {
            strings();
        }
    arrays(), hashed(), sorting();
}
