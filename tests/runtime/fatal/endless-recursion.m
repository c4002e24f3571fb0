// A method calls itself until the stack is used up.
#include "../check.h"

@interface Endless : NSObject
@end
@implementation Endless
+ (int)depth {
    return [self depth] + 1;
}
@end

int main(void) { return [Endless depth]; }
