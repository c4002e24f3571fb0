// The order of +load and +initialize, and a category that hides a method.
#import <objc/NSObject.h>
#include <stdio.h>

@interface Animal : NSObject
@end

@interface Dog : Animal
@end

@implementation Dog
+ (void)load {
}
- (void)speak {
    puts("woof");
}
@end

@implementation Animal
+ (void)load {
}
+ (void)initialize {
}
@end

#pragma clang diagnostic ignored "-Wobjc-protocol-method-implementation"
@implementation Dog (Polite)
+ (void)load {
}
- (void)speak {
    puts("good morning");
}
@end

int main(void) { [[Dog new] speak]; }
