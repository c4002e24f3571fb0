// Key-value coding, forwarding, and the classes that hold one value.
#import <Foundation/Foundation.h>

#include "measure.h"

@interface Account : NSObject {
    long hidden;
}
@property(copy) NSString *displayName;
@property int age;
@property double balance;
@property NSRange span;
@property Account *manager;
@end
@implementation Account
- (long)add:(long)first to:(long)second {
    return first + second;
}
@end

@interface Relay : NSProxy
@property id target;
@end
@implementation Relay
- (NSMethodSignature *)methodSignatureForSelector:(SEL)selector {
    return [_target methodSignatureForSelector:selector];
}
- (void)forwardInvocation:(NSInvocation *)invocation {
    [invocation invokeWithTarget:_target];
}
@end

enum { COUNT = 256 };
static NSMutableArray<Account *> *accounts;
static Account *account;
static NSString *made_key;
static NSDictionary *record;
static NSMutableData *data;
static NSMutableIndexSet *indexes;
static Relay *relay;

#define EACH(name, ...) \
    ROW(name) { \
        long ok = 0; \
        @autoreleasepool { \
            for (long i = 0; i < n; i++) ok += (__VA_ARGS__); \
        } \
        return ok; \
    }

EACH(get_integer, [account valueForKey:@"age"] != nil)
EACH(get_by_made_key, [account valueForKey:made_key] != nil)
EACH(get_ivar, [account valueForKey:@"hidden"] != nil)
EACH(get_structure, [account valueForKey:@"span"] != nil)
EACH(get_from_dictionary, [record valueForKey:@"displayName"] != nil)
EACH(get_path_of_3, [account valueForKeyPath:@"manager.manager.displayName"] != nil)
EACH(set_double, [account setValue:@2 forKey:@"balance"], 1)
EACH(set_3_from_dictionary, [account setValuesForKeysWithDictionary:record], 1)
EACH(forward, [(Account *)relay add:i to:1] == i + 1)
EACH(box_range, [NSValue valueWithRange:NSMakeRange(i, 1)].rangeValue.length)
EACH(box_by_encoding, @(NSMakeRange(i, 1)).rangeValue.length)
EACH(append_bytes, [data appendBytes:&i length:sizeof i], 1)
EACH(small_data, [NSData dataWithBytes:&i length:sizeof i].length == sizeof i)
EACH(add_index, [indexes addIndex:indexes.count * 2], 1)
EACH(make_date, [[NSDate dateWithTimeIntervalSince1970:i] timeIntervalSince1970] == i)
EACH(make_error, [NSError errorWithDomain:@"Bench" code:i userInfo:nil].code == i)

ROW(make_and_invoke) {
    long ok = 0;
    for (long i = 0, sum; i < n; i++) @autoreleasepool {
            NSInvocation *call = [NSInvocation
                invocationWithMethodSignature:[account methodSignatureForSelector:@selector(add:
                                                                                             to:)]];
            call.selector = @selector(add:to:);
            [call setArgument:&i atIndex:2], [call setArgument:&i atIndex:3];
            [call invokeWithTarget:account], [call getReturnValue:&sum];
            ok += sum == 2 * i;
        }
    return ok;
}

ROW(pluck_per_element) { return [[accounts valueForKey:@"displayName"] count]; }
ROW(sum_per_element) { return [[accounts valueForKeyPath:@"@sum.balance"] longValue]; }

ROW(sort_per_element) {
    NSSortDescriptor *by_age = [NSSortDescriptor sortDescriptorWithKey:@"age" ascending:YES];
    return [accounts sortedArrayUsingDescriptors:@[ by_age ]].count;
}

int main(void) {
    accounts = [NSMutableArray array];
    for (int i = 0; i <= COUNT; i++) {
        Account *next = [Account new];
        next.displayName = @"Somebody", next.age = i * 37 % 101, next.balance = 1,
        next.manager = account;
        if (account) [accounts addObject:account];
        account = next;
    }
    made_key = [@"display" stringByAppendingString:@"Name"];
    record = @{@"displayName" : @"Anybody", @"age" : @30, @"balance" : @2.5};
    data = [NSMutableData data], indexes = [NSMutableIndexSet indexSet];
    relay = [Relay alloc], relay.target = account;
    // clang-format off
#define ROWS(X) \
    X(get_integer) X(get_by_made_key) X(get_ivar) X(get_structure) X(get_from_dictionary) \
    X(get_path_of_3) X(set_double) X(set_3_from_dictionary) X(pluck_per_element) \
    X(sum_per_element) X(sort_per_element) X(forward) X(make_and_invoke) X(box_range) \
    X(box_by_encoding) X(append_bytes) X(small_data) X(add_index) X(make_date) X(make_error)
    // clang-format on
#define TIME(name) RUN(name, COUNT);
    ROWS(TIME)
    return wrong_rows;
}
