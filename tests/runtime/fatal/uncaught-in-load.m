// An exception leaves +load, before there is anything to catch it.
#include "../check.h"

@interface Hasty : NSObject
@end
@implementation Hasty
+ (void)load {
    @throw [self new];
}
@end

int main(void) {}
