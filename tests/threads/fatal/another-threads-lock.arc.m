#import <Foundation/Foundation.h>

int main(void) {
    NSLock *lock = [NSLock new];
    lock.name = @"door";
    [lock lock];
    [NSThread detachNewThreadWithBlock:^{ [lock unlock]; }];
    dispatch_main();
}
