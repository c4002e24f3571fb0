// run: -fobjc-arc-exceptions
// Key-value observing.
#include "check.h"

enum { NEW = NSKeyValueObservingOptionNew, OLD = NSKeyValueObservingOptionOld };

typedef struct {
    long words[5];
} Large;

@interface Person : Mortal
@property(nonatomic) int age;
@property(nonatomic, copy) NSString *first, *last;
@property(nonatomic) Person *partner;
@property(nonatomic) int quiet;
@property(nonatomic) NSArray *books;
@property(nonatomic) NSSet *tags;
@end
@implementation Person {
    int _secret;
    NSMutableArray *_pets;
}
- (NSString *)full {
    return [NSString stringWithFormat:@"%@+%@", _first, _last];
}
+ (NSSet *)keyPathsForValuesAffectingFull {
    return [NSSet setWithObjects:@"first", @"last", nil];
}
- (NSString *)couple {
    return _partner.full;
}
+ (NSSet *)keyPathsForValuesAffectingCouple {
    return [NSSet setWithObject:@"partner.full"];
}
+ (BOOL)automaticallyNotifiesObserversOfQuiet {
    return NO;
}
@end

@interface Every : Mortal
@property char small;
@property BOOL flag;
@property unsigned long long wide;
@property float single;
@property double real;
@property NSRange range;
@property NSRect rect;
@property Large large;
@property Class kind;
@property(copy) int (^block)(void);
@end
@implementation Every
@end

@interface Chatty : Person
@end
@implementation Chatty
- (void)willChangeValueForKey:(NSString *)key {
    NOTE(@"will"), [super willChangeValueForKey:key];
}
- (void)didChangeValueForKey:(NSString *)key {
    NOTE(@"did"), [super didChangeValueForKey:key];
}
@end

@interface Shelf : Mortal
@end
@implementation Shelf {
    NSMutableArray *_stock;
    NSMutableSet *_members;
}
- (instancetype)init {
    _stock = [NSMutableArray new], _members = [NSMutableSet new];
    return self = [super init];
}
- (NSUInteger)countOfItems {
    return _stock.count;
}
- (id)objectInItemsAtIndex:(NSUInteger)index {
    return _stock[index];
}
- (void)insertObject:(id)object inItemsAtIndex:(NSUInteger)index {
    [_stock insertObject:object atIndex:index];
}
- (void)removeObjectFromItemsAtIndex:(NSUInteger)index {
    [_stock removeObjectAtIndex:index];
}
- (void)replaceItemsAtIndexes:(NSIndexSet *)indexes withItems:(NSArray *)items {
    _stock[indexes.firstIndex] = items[0];
}
- (void)addMembersObject:(id)object {
    [_members addObject:object];
}
- (void)removeMembers:(NSSet *)objects {
    [_members minusSet:objects];
}
@end

static NSString *flat(id value) {
    if ([value isKindOfClass:NSSet.class])
        value = [[value allObjects] sortedArrayUsingSelector:@selector(compare:)];
    if ([value isKindOfClass:NSArray.class])
        return [NSString stringWithFormat:@"[%@]", [value componentsJoinedByString:@","]];
    return value ? [value description] : @"";
}

/// Notes `tag path:old>new`, with any other kind than a setting and the first index before the
/// colon.
@interface Watcher : Mortal
@property NSString *tag;
@property NSDictionary *change;
@property(copy) void (^reaction)(void);
@end
@implementation Watcher
- (void)observeValueForKeyPath:(NSString *)path
                      ofObject:(id)object
                        change:(NSDictionary *)change
                       context:(void *)context {
    self.change = change;
    int kind = [change[NSKeyValueChangeKindKey] intValue];
    NSIndexSet *indexes = change[NSKeyValueChangeIndexesKey];
    if (self.tag)
        NOTE(@"%@%s%@%@%@%s:%@>%@", self.tag, (char *)context ?: "", path, kind > 1 ? @(kind) : @"",
             indexes ? [NSString stringWithFormat:@"@%lu", indexes.firstIndex] : @"",
             [change[NSKeyValueChangeNotificationIsPriorKey] boolValue] ? "?" : "",
             flat(change[NSKeyValueChangeOldKey]), flat(change[NSKeyValueChangeNewKey]));
    if (self.reaction) self.reaction();
}
@end

static Watcher *watch(id object, NSString *path, NSUInteger options) {
    Watcher *watcher = [Watcher new];
    watcher.tag = @"";
    [object addObserver:watcher forKeyPath:path options:options context:NULL];
    return watcher;
}

static void the_subclass_hides_and_goes(void) {
    Person *person = [Person new], *other = [Person new];
    Watcher *one = watch(person, @"age", NEW | OLD), *two = watch(person, @"first", 0);
    Class subclass = object_getClass(person);
    CHECK(!strcmp(class_getName(subclass), "NSKVONotifying_Person") &&
          class_getSuperclass(subclass) == Person.class);
    CHECK(person.class == Person.class && person.superclass == Mortal.class &&
          [person isMemberOfClass:Person.class]);
    CHECK([person.description hasPrefix:@"<Person: "] && object_getClass(other) == Person.class);
    unsigned count;
    Method *methods = class_copyMethodList(subclass, &count);
    for (unsigned at = 0; at < count; at++) NOTE(@"%s", sel_getName(method_getName(methods[at])));
    free(methods);
    [notes sortUsingSelector:@selector(compare:)];
    NOTED(@"_isKVOA class dealloc setAge: setFirst:");

    person.age = 3, other.age = 4, person.first = @"A", person.last = @"B";
    [person setValue:@5 forKey:@"age"];
    NOTED(@"age:0>3 first:> age:3>5");
    CHECK([[(__bridge id)person.observationInfo description] containsString:@"Key path: age"] &&
          !other.observationInfo);

    [person removeObserver:one forKeyPath:@"age"];
    person.age = 6;
    CHECK(object_getClass(person) == subclass && person.age == 6);
    [person removeObserver:two forKeyPath:@"first"];
    CHECK(object_getClass(person) == Person.class && !person.observationInfo);
    RAISES(NSRangeException, [person removeObserver:two forKeyPath:@"first"]);
    RAISES(NSRangeException, [other removeObserver:two forKeyPath:@"first"]);
    RAISES(NSInvalidArgumentException, watch(@[ person ], @"age", 0));

    NS_VALID_UNTIL_END_OF_SCOPE NSObject *deaf = [Mortal new];
    [person addObserver:deaf forKeyPath:@"age" options:0 context:NULL];
    RAISES(NSInternalInconsistencyException, person.age = 7);
    NOTED(@"");
}

static void options_and_contexts(void) {
    Person *person = [Chatty new];
    NS_VALID_UNTIL_END_OF_SCOPE Watcher *watcher =
        watch(person, @"first",
              NEW | OLD | NSKeyValueObservingOptionInitial | NSKeyValueObservingOptionPrior);
    NOTED(@"first:><null>");
    person.first = @"A";
    NOTED(@"will first?:<null>> did first:<null>>A");
    [person removeObserver:watcher forKeyPath:@"first"];

    static char one[] = "1", two[] = "2";
    person = [Person new];
    [person addObserver:watcher forKeyPath:@"age" options:0 context:one];
    [person addObserver:watcher forKeyPath:@"age" options:0 context:two];
    person.age++;
    [person removeObserver:watcher forKeyPath:@"age" context:one];
    person.age++;
    NOTED(@"2age:> 1age:> 2age:>");
    RAISES(NSRangeException, [person removeObserver:watcher forKeyPath:@"age" context:one]);

    // Manual notice, and an ivar with no setter.
    NSArray *kept = @[ watch(person, @"quiet", NEW | OLD), watch(person, @"secret", NEW) ];
    person.quiet = 1;
    [person didChangeValueForKey:@"quiet"];
    [person willChangeValueForKey:[@"qui" stringByAppendingString:@"et"]], person.quiet = 2;
    [person didChangeValueForKey:[@"quiet" mutableCopy]];
    [person setValue:@9 forKey:@"secret"], [person setValue:@9 forKey:@"age"];
    NOTED(@"quiet:1>2 secret:>9 2age:>");
    CHECK(kept.count == 2);
}

static void setters_of_every_type(void) {
    Every *every = [Every new];
    Watcher *watcher = [Watcher new];
    for (NSString *key in @[
             @"small", @"flag", @"wide", @"single", @"real", @"range", @"rect", @"large", @"kind",
             @"block"
         ])
        [every addObserver:watcher forKeyPath:key options:NEW context:NULL];
#define TOLD(setting, ...) \
    (setting, CHECK([watcher.change[NSKeyValueChangeNewKey] isEqual:(__VA_ARGS__)]))
    TOLD(every.small = -3, @-3), TOLD(every.flag = YES, @YES), TOLD(every.wide = ~0ull, @(~0ull));
    TOLD(every.single = 1.5f, @1.5), TOLD(every.real = -0.1, @-0.1),
        TOLD(every.kind = Person.class, Person.class);
    TOLD(every.range = NSMakeRange(1, 2), [NSValue valueWithRange:NSMakeRange(1, 2)]);
    TOLD(every.rect = NSMakeRect(1, 2, 3, 4), [NSValue valueWithRect:NSMakeRect(1, 2, 3, 4)]);
    Large large = {{1, 2, 3, 4, 5}};
    TOLD(every.large = large, [NSValue valueWithBytes:&large objCType:@encode(Large)]);
    int captured = 7;
    every.block = ^{ return captured; };
    CHECK(((int (^)(void))watcher.change[NSKeyValueChangeNewKey])() == 7);
}

static void paths_and_dependencies(void) {
    Person *person = [Person new], *ann = [Person new], *bob = [Person new];
    NS_VALID_UNTIL_END_OF_SCOPE Watcher *watcher = watch(person, @"partner.age", NEW | OLD);
    ann.age = 1, bob.age = 2;
    person.partner = ann, ann.age = 10;
    CHECK(object_getClass(ann) != Person.class);
    person.partner = bob, ann.age = 11, bob.age = 20;
    CHECK(object_getClass(ann) == Person.class);
    person.partner = nil;
    NOTED(@"partner.age:<null>>1 partner.age:1>10 partner.age:10>2 partner.age:2>20 "
          @"partner.age:20><null>");
    [person removeObserver:watcher forKeyPath:@"partner.age"];

    ann.first = @"A", ann.last = @"a", bob.first = @"B", bob.last = @"b";
    watcher = watch(ann, @"full", NEW | OLD);
    ann.last = @"x";
    NOTED(@"full:A+a>A+x");
    [ann removeObserver:watcher forKeyPath:@"full"];
    watcher = watch(person, @"couple", NEW);
    person.partner = ann, ann.first = @"Z", person.partner = bob, ann.first = @"Y", bob.last = @"y";
    NOTED(@"couple:>A+x couple:>Z+x couple:>B+b couple:>B+y");

    // The object may go first, and then lets go of what it was hooked to.
    @autoreleasepool {
        Person *brief = [Person new];
        brief.partner = ann;
        watcher = watch(brief, @"partner.first.length", NEW);
        ann.first = @"four";
    }
    ann.first = @"unheard";
    NOTED(@"partner.first.length:>4");
    CHECK(object_getClass(ann) == Person.class);

    NSMutableDictionary *settings = [@{@"who" : ann} mutableCopy];
    watcher = watch(settings, @"who.age", NEW);
    settings[@"who"] = bob, settings[@"other"] = ann, bob.age = 30;
    [settings setValue:ann forKey:@"who"], [settings removeAllObjects];
    NOTED(@"who.age:>20 who.age:>30 who.age:>11 who.age:><null>");
    [settings removeObserver:watcher forKeyPath:@"who.age"];

    NSArray *both = @[ ann, bob ];
    NSIndexSet *second = [NSIndexSet indexSetWithIndex:1];
    [both addObserver:watcher toObjectsAtIndexes:second forKeyPath:@"age" options:NEW context:NULL];
    ann.age = 1, bob.age = 2;
    [both removeObserver:watcher fromObjectsAtIndexes:second forKeyPath:@"age"];
    NOTED(@"age:>2");
}

static void to_many_changes(void) {
    Person *person = [Person new];
    Shelf *shelf = [Shelf new];
    NSArray *owners = @[ person, person, shelf ], *keys = @[ @"books", @"pets", @"items" ];
    for (int at = 0; at < 3; at++) { // by a setter, an ivar, and accessors
        NS_VALID_UNTIL_END_OF_SCOPE Watcher *watcher = watch(owners[at], keys[at], NEW | OLD);
        NSMutableArray *proxy = [owners[at] mutableArrayValueForKey:keys[at]];
        [proxy addObject:@"a"], [proxy insertObject:@"b" atIndex:0], proxy[1] = @"c",
                                                                     [proxy removeObjectAtIndex:0];
        RAISES(NSRangeException, [proxy removeObjectAtIndex:1]);
        NOTED([@"*2@0:>[a] *2@0:>[b] *4@1:[a]>[c] *3@0:[b]>"
            stringByReplacingOccurrencesOfString:@"*"
                                      withString:keys[at]]);
        CHECK([proxy isEqual:@[ @"c" ]] && [[owners[at] valueForKey:keys[at]] isEqual:@[ @"c" ]]);
        [owners[at] removeObserver:watcher forKeyPath:keys[at]];
    }
    NSArray *kept = @[
        watch(shelf, @"items", NEW), watch(person, @"books.@count", NEW),
        watch(person, @"tags", NEW | OLD), watch(shelf, @"members", NEW | OLD)
    ];
    [shelf insertObject:@"d" inItemsAtIndex:1];
    [[person mutableArrayValueForKey:@"books"] addObjectsFromArray:@[ @1, @2 ]];
    NOTED(@"items2@1:>[d] books.@count:>3");

    NSMutableSet *tags = [person mutableSetValueForKey:@"tags"];
    [tags addObject:@1], [tags unionSet:[NSSet setWithArray:@[ @1, @2, @3 ]]],
        [tags removeObject:@2];
    [tags setSet:[NSSet setWithArray:@[ @3, @4 ]]], [tags intersectSet:[NSSet setWithObject:@4]];
    NOTED(@"tags2:>[1] tags2:>[2,3] tags3:[2]> tags4:[1]>[4] tags3:[3]>");
    CHECK([person.tags isEqual:[NSSet setWithObject:@4]] && [tags containsObject:@4]);
    [shelf addMembersObject:@1], [[shelf mutableSetValueForKey:@"members"] removeAllObjects];
    NOTED(@"members2:>[1] members3:[1]>");
    CHECK(kept.count == 4);
}

static void observers_may_change_anything(void) {
    __block Person *person = [Person new];
    __unsafe_unretained Person *borrowed = person;
    __block Watcher *late;
    NS_VALID_UNTIL_END_OF_SCOPE Watcher *first = watch(person, @"age", NEW),
                                        *second = watch(person, @"age", NEW),
                                        *third = watch(person, @"age", NEW);
    first.tag = @"a", second.tag = @"b", third.tag = @"c";
    __weak Watcher *weak_third = third;
    third.reaction = ^{
        [person removeObserver:weak_third forKeyPath:@"age"], [person removeObserver:second
                                                                          forKeyPath:@"age"];
        late = watch(person, @"age", NEW);
        person.age = 2;
    };
    borrowed.age = 1;
    NOTED(@"cage:>1 age:>2 aage:>2 aage:>2");
    late.reaction = ^{ person = nil; };
    int before = living;
    @autoreleasepool {
        borrowed.age = 3;
    }
    NOTED(@"age:>3 aage:>3");
    CHECK(living == before - 1);

    // An observer that has gone is not told.
    person = [Person new];
    @autoreleasepool {
        watch(person, @"age", 0);
    }
    person.age = 1;
    NOTED(@"");
}

static void threads_share_an_object(void) {
    enum { THREADS = 4, ROUNDS = 50 };
    static atomic_int heard;
    Every *every = [Every new];
    dispatch_group_t group = dispatch_group_create();
    for (int thread = 0; thread < THREADS; thread++)
        dispatch_group_async(group, GLOBAL, ^{
            for (int round = 0; round < ROUNDS; round++) {
                Watcher *watcher = [Watcher new];
                __block atomic_int own = 0;
                watcher.reaction = ^{ own++; };
                [every addObserver:watcher forKeyPath:@"wide" options:NEW | OLD context:NULL];
                every.wide = round;
                [every removeObserver:watcher forKeyPath:@"wide"];
                heard += own > 0;
            }
        });
    AWAIT_GROUP(group);
    CHECK(heard == THREADS * ROUNDS && object_getClass(every) == Every.class);
}

static void test(void) {
    the_subclass_hides_and_goes();
    options_and_contexts();
    setters_of_every_type();
    paths_and_dependencies();
    to_many_changes();
    observers_may_change_anything();
    threads_share_an_object();
}
