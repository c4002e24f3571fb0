// Key-value coding: accessors, ivars, boxing, paths and collections.
#import "check.h"

@interface Person : NSObject {
  @public
    id _secret;
    short isTall;
    NSRect frame;
    __weak id watcher;
}
@property(copy) NSString *name;
@property int age;
@property float height;
@property(getter=isHappy) BOOL happy;
@property NSRange span;
@property(readonly) unsigned long long serial;
@property(retain) Person *friend;
@end
@implementation Person
- (NSString *)getTitle {
    return @"Dr";
}
#if !__has_feature(objc_arc)
- (void)dealloc {
    [_secret release], [_name release], [_friend release];
    [super dealloc];
}
#endif
@end

@interface Lenient : Person
@end
@implementation Lenient
+ (BOOL)accessInstanceVariablesDirectly {
    return NO;
}
- (id)valueForUndefinedKey:(NSString *)key {
    return key;
}
- (void)setValue:(id)value forUndefinedKey:(NSString *)key {
    self.name = key;
}
- (void)setNilValueForKey:(NSString *)key {
    self.age = -1;
}
@end

static Person *person(NSString *name, int age) {
    Person *made = POOLED([Person new]);
    [made setValuesForKeysWithDictionary:@{
        @"name" : name,
        @"age" : @(age),
        @"friend" : [NSNull null]
    }];
    return made;
}

static void keys(void) {
    Person *ann = person(@"Ann", 30);
    NSDictionary *values = @{
        @"name" : @"Anna",
        @"age" : @-31,
        @"height" : @1.5,
        @"happy" : @YES,
        @"span" : @(NSMakeRange(1, 2)),
        @"serial" : @(ULLONG_MAX),
        @"secret" : [NSMutableString stringWithString:@"kept"],
        @"tall" : @2,
        @"frame" : @(NSMakeRect(1, 2, 3, 4)),
        @"watcher" : ann
    };
    for (NSString *key in values) [ann setValue:values[key] forKey:key];
    CHECK(ann.age == -31 && ann.height == 1.5 && ann.happy && ann.span.length == 2 &&
          ann.serial == ULLONG_MAX);
    CHECK(ann->isTall == 2 && ann->frame.size.height == 4 && ann->watcher == ann &&
          [ann->_secret isEqual:@"kept"]);
    CHECK([[ann dictionaryWithValuesForKeys:values.allKeys] isEqual:values]);
    [ann setValue:nil forKey:@"_secret"];
    [ann setValue:@"12" forKey:@"age"];
    CHECK(!ann->_secret && ann.age == 12 && [[ann valueForKey:@"title"] isEqual:@"Dr"] &&
          ![ann valueForKey:@"friend"]);
    CHECK([ann valueForKey:@"isa"] == [Person class]);
    RAISES(NSUndefinedKeyException, [ann valueForKey:@"missing"]);
    RAISES(@"NSUnknownKeyException", [ann setValue:@1 forKey:@""]);
    RAISES(NSInvalidArgumentException, [ann setValue:nil forKey:@"age"]);
    RAISES(NSInvalidArgumentException, [ann setValue:@1 forKey:@"frame"]);
    RAISES(NSInvalidArgumentException, [ann valueForKey:none]);

    Lenient *lenient = POOLED([Lenient new]);
    [lenient setValue:@1 forKey:@"secret"];
    [lenient setValue:nil forKey:@"age"];
    CHECK([lenient.name isEqual:@"secret"] && lenient.age == -1 &&
          [[lenient valueForKey:@"tall"] isEqual:@"tall"]);
}

static void paths(void) {
    Person *ann = person(@"Ann", 30), *bob = person(@"Bob", 15);
    ann.friend = bob;
    [ann setValue:@"Rob" forKeyPath:@"friend.name"];
    PRINTS("3", [ann valueForKeyPath:@"friend.name.length"]);
    CHECK(![ann valueForKeyPath:@"friend.friend.name"]);
    NSArray *people = @[ ann, bob, person(@"Ann", 16) ];
    CHECK([[people valueForKey:@"friend"] isEqual:@[ bob, [NSNull null], [NSNull null] ]]);
    CHECK([[[NSSet setWithArray:people] valueForKey:@"name"] count] == 2);
    NSMutableDictionary *club = [NSMutableDictionary dictionary];
    [club setValue:people forKey:@"people"];
    [club setValue:nil forKey:@"absent"];
    PRINTS("1", [club valueForKey:@"@count"]);
    PRINTS("3", [club valueForKeyPath:@"people.@count"]);
    PRINTS("61", [club valueForKeyPath:@"people.@sum.age"]);
    PRINTS("15", [people valueForKeyPath:@"@min.age"]);
    PRINTS("Rob", [people valueForKeyPath:@"@max.name"]);
    PRINTS("1.5", [@[ @1, @2 ] valueForKeyPath:@"@avg.self"]);
    CHECK([[people valueForKeyPath:@"@distinctUnionOfObjects.name"] count] == 2 &&
          [[people valueForKeyPath:@"@unionOfObjects.name"] count] == 3);
    [people setValue:@9 forKey:@"age"];
    CHECK(ann.age == 9 && bob.age == 9);
    RAISES(NSInvalidArgumentException, [people valueForKeyPath:@"@median.age"]);
}

static int answer(id self, SEL _cmd) { return -42; }

/// What is remembered about a key must not outlast a change to the class, nor depend on room.
static void remembering(void) {
    Class late = objc_allocateClassPair([Lenient class], "Late", 0);
    objc_registerClassPair(late);
    @autoreleasepool {
        id object = POOLED([late new]);
        for (int n = 0; n < 1000; n++) {
            NSString *key = [NSString stringWithFormat:@"answer%0*d", n % 200, n];
            CHECK([[object valueForKey:key] isEqual:key]);
            class_addMethod(late, NSSelectorFromString(key), (IMP)answer, n % 2 ? "i@:" : "C@:");
            CHECK([[object valueForKey:key] intValue] == (n % 2 ? -42 : 214));
        }
    }
    objc_disposeClassPair(late);
}

@interface Stock : NSObject
@property(retain) NSMutableArray *store;
@property double price;
@end
@implementation Stock
- (NSUInteger)countOfItems {
    return _store.count;
}
- (NSArray *)itemsAtIndexes:(NSIndexSet *)indexes {
    return [_store objectsAtIndexes:indexes];
}
- (BOOL)validatePrice:(id *)value error:(NSError **)error {
    if ([*value doubleValue] >= 0) return *value = @([*value intValue]), YES;
    *error = [NSError errorWithDomain:@"Stock" code:1 userInfo:nil];
    return NO;
}
#if !__has_feature(objc_arc)
- (void)dealloc {
    [_store release];
    [super dealloc];
}
#endif
@end

@implementation NSArray (Operator)
- (id)_firstForKeyPath:(NSString *)path {
    return [self.firstObject valueForKeyPath:path];
}
@end

static void to_many(void) {
    Stock *stock = POOLED([Stock new]);
    stock.store = [NSMutableArray arrayWithObject:@"a"];
    NSArray *items = [stock valueForKey:@"items"], *before = POOLED([items copy]);
    [stock.store addObject:@"bb"];
    CHECK([items isEqual:@[ @"a", @"bb" ]] && before.count == 1);
    PRINTS("3", [stock valueForKeyPath:@"items.@sum.length"]);
    PRINTS("bb", [stock valueForKeyPath:@"items.@lastObject"]);
    PRINTS("1", [items valueForKeyPath:@"@first.length"]);

    NSArray *shelves = @[ @[ @{@"n" : @1}, @{} ], @[ @{@"n" : @1}, @{@"n" : @2} ] ];
    PRINTS("4", [[shelves valueForKeyPath:@"@unionOfArrays.self"] valueForKeyPath:@"@count"]);
    CHECK([[@[ stock, stock ] valueForKeyPath:@"@distinctUnionOfArrays.store"] isEqual:items]);
    NSMutableArray *tenths = [NSMutableArray array];
    while (tenths.count < 10) [tenths addObject:@0.1];
    CHECK([[tenths valueForKeyPath:@"@sum.self"] doubleValue] == 1);
    PRINTS("18446744073709551614", [@[ @(LONG_MAX), @(LONG_MAX) ] valueForKeyPath:@"@sum.self"]);
    PRINTS("0", [@[] valueForKeyPath:@"@sum.self"]);
    CHECK(![@[] valueForKeyPath:@"@avg.self"] && ![@[] valueForKeyPath:@"@max.self"]);

    id value = @2.5;
    NSError *error = nil;
    CHECK([@{@"stock" : stock} validateValue:&value forKeyPath:@"stock.price" error:&error] &&
          [value isEqual:@2]);
    value = @-1;
    CHECK(![stock validateValue:&value forKey:@"price" error:&error] && error.code == 1);
    CHECK([stock validateValue:&value forKey:@"store" error:NULL]);

    // One mutable key names different properties in turn.
    NSMutableString *key = [NSMutableString stringWithString:@"price"];
    [stock setValue:@1.25 forKey:key];
    PRINTS("1.25", [stock valueForKey:key]);
    [key setString:@"store"];
    CHECK([stock valueForKey:key] == stock.store);
}

@interface Doubling : NSValueTransformer
@end
@implementation Doubling
+ (BOOL)allowsReverseTransformation {
    return NO;
}
- (id)transformedValue:(id)value {
    return @(2 * [value intValue]);
}
@end

static void transformers(void) {
    NSValueTransformer *doubling = [NSValueTransformer valueTransformerForName:@"Doubling"];
    PRINTS("4", [doubling transformedValue:@2]);
    RAISES(NSInternalInconsistencyException, [doubling reverseTransformedValue:@2]);
    [NSValueTransformer setValueTransformer:doubling forName:@"twice"];
    CHECK([NSValueTransformer valueTransformerForName:@"twice"] == doubling &&
          [NSValueTransformer.valueTransformerNames containsObject:@"Doubling"]);
    CHECK(![NSValueTransformer valueTransformerForName:@"Stock"]);
    PRINTS("0", [[NSValueTransformer valueTransformerForName:NSNegateBooleanTransformerName]
                    reverseTransformedValue:@YES]);
    PRINTS("1", [[NSValueTransformer valueTransformerForName:NSIsNilTransformerName]
                    transformedValue:nil]);
}

static void test(void) { keys(), paths(), remembering(), to_many(), transformers(); }
