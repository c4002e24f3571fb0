// Objects that wait in two nested pools, and one that never joins a pool.
#import <objc/NSObject.h>

@interface Ticket : NSObject
@end

@implementation Ticket
+ (instancetype)ticket {
    return [self new];
}
@end

int main(void) {
    @autoreleasepool {
        __autoreleasing Ticket *first = [Ticket new];
        @autoreleasepool {
            __autoreleasing Ticket *second = [Ticket new];
        }
        Ticket *third = [Ticket ticket];
    }
}
