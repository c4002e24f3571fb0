// Objects are made until the heap is full.
#include "../check.h"

@interface Hoard : NSObject {
    char bytes[100000];
}
@end
@implementation Hoard
@end

int main(void) {
    while ([Hoard alloc]) {}
}
