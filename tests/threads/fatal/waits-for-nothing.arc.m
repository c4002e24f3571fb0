#import <Foundation/Foundation.h>

int main(void) {
    for (;;) [NSRunLoop.mainRunLoop runMode:NSDefaultRunLoopMode beforeDate:NSDate.distantFuture];
}
