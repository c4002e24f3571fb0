#import "Counter.h"

int main(void) {
    @autoreleasepool {
        Counter *counter = [Counter new];
        [counter add:42];
        NSLog(@"%@ has reached %ld", counter, counter.total);
    }
}
