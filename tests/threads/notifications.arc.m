// run: -fobjc-arc-exceptions
// NSNotificationCenter.
#include "check.h"

static NSNotificationCenter *center;

@interface Listener : Mortal
@property NSString *tag;
@property(copy) void (^reaction)(void);
@end
@implementation Listener
- (void)hear:(NSNotification *)posted {
    NOTE(@"%@%@", self.tag, posted.name);
    if (self.reaction) self.reaction();
}
@end

@interface Mourner : Mortal
@end
@implementation Mourner
- (void)dealloc {
    [center postNotificationName:@"X" object:self];
    [center removeObserver:self];
}
@end

@interface Fixed : NSNotification
@end
@implementation Fixed
- (NSString *)name {
    return @"X";
}
- (id)object {
    return nil;
}
@end

static Listener *listen(NSString *tag, NSString *name, id sender) {
    Listener *listener = [Listener new];
    listener.tag = tag;
    [center addObserver:listener selector:@selector(hear:) name:name object:sender];
    return listener;
}

static void posts_reach_those_who_asked(void) {
    id one = [Mortal new], two = [Mortal new];
    NSMutableString *name = [@"X" mutableCopy];
    NSArray *all = @[
        listen(@"a", nil, nil), listen(@"b", name, one), listen(@"c", name, nil),
        listen(@"d", nil, two)
    ];
    [name appendString:@"changed"];
    [center postNotificationName:@"X" object:one];
    NOTED(@"aX bX cX");
    [center postNotificationName:[@"x" uppercaseString] object:two];
    NOTED(@"aX cX dX");
    [center postNotification:[Fixed alloc]];
    NOTED(@"aX cX");
    [center postNotificationName:@"Y" object:nil];
    NOTED(@"aY");

    [center addObserver:all[1] selector:@selector(hear:) name:@"Y" object:one];
    [center addObserver:all[1] selector:@selector(hear:) name:@"Y" object:one];
    [center removeObserver:all[0] name:@"X" object:nil]; // it asked for every name, not that one
    [center removeObserver:all[1] name:@"X" object:nil];
    [center removeObserver:all[3] name:nil object:one];
    [center postNotificationName:@"X" object:one], [center postNotificationName:@"Y" object:one];
    NOTED(@"aX cX aY bY bY");
    for (id listener in all) [center removeObserver:listener];
    [center postNotificationName:@"X" object:two];
    NOTED(@"");
    RAISES(NSInvalidArgumentException, [center postNotification:(id volatile)nil]);
}

static void notifications_carry_their_details(void) {
    id sender = [Mortal new];
    __block NSNotification *heard;
    id token = [center addObserverForName:@"X"
                                   object:nil
                                    queue:nil
                               usingBlock:^(NSNotification *posted) { heard = posted; }];
    [center postNotificationName:@"X" object:sender userInfo:@{@"k" : @1}];
    CHECK([heard.name isEqual:@"X"] && heard.object == sender && [heard.userInfo[@"k"] isEqual:@1]);
    CHECK([heard isEqual:[NSNotification notificationWithName:@"X"
                                                       object:sender
                                                     userInfo:@{
                                                         @"k" : @1
                                                     }]]);
    CHECK(![heard isEqual:[NSNotification notificationWithName:@"X" object:sender]]);
    CHECK([heard.description containsString:@"{name = X; object = <Mortal"]);
    [center removeObserver:token];
}

static void observers_may_change_anything(void) {
    __block Listener *first = listen(@"a", @"X", nil), *second = listen(@"b", @"X", nil), *late;
    Listener *third = listen(@"c", @"X", nil);
    first.reaction = ^{
        [center removeObserver:first], [center removeObserver:second];
        late = listen(@"d", @"X", nil);
        first = nil;
    };
    [center postNotificationName:@"X" object:nil];
    NOTED(@"aX cX");
    third.reaction = ^{ [NSException raise:@"Deaf" format:@""]; };
    RAISES(@"Deaf", [center postNotificationName:@"X" object:nil]);
    [center removeObserver:third];
    NOTED(@"cX");

    // The centre owns no observer, and forgets one that has gone.
    @autoreleasepool {
        listen(@"gone", @"X", nil);
    }
    @autoreleasepool {
        Mourner *mourner = [Mourner new];
        [center addObserver:second selector:@selector(hear:) name:nil object:mourner];
    }
    NOTED(@"dX bX");
    [center removeObserver:late], [center removeObserver:second];
}

static void threads_share_a_centre(void) {
    enum { THREADS = 4, ROUNDS = 100 };
    static atomic_int heard;
    id token = [center addObserverForName:@"Busy"
                                   object:nil
                                    queue:nil
                               usingBlock:^(id _) { heard++; }];
    dispatch_group_t group = dispatch_group_create();
    for (int thread = 0; thread < THREADS; thread++)
        dispatch_group_async(group, GLOBAL, ^{
            for (int round = 0; round < ROUNDS; round++) {
                id sender = [Mortal new];
                __block int own = 0;
                id brief = [center addObserverForName:@"Busy"
                                               object:sender
                                                queue:nil
                                           usingBlock:^(id _) { own++; }];
                [center postNotificationName:@"Busy" object:sender];
                [center removeObserver:brief];
                CHECK(own == 1);
            }
        });
    AWAIT_GROUP(group);
    CHECK(heard == THREADS * ROUNDS);
    [center removeObserver:token];
}

static void test(void) {
    CHECK(NSNotificationCenter.defaultCenter == NSNotificationCenter.defaultCenter);
    center = [NSNotificationCenter new];
    posts_reach_those_who_asked();
    notifications_carry_their_details();
    observers_may_change_anything();
    threads_share_a_centre();
}
