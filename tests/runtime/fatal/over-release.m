// An object releases itself while it dies.
#include "../check.h"

@interface Careless : NSObject
@end
@implementation Careless
- (void)dealloc {
    [self release];
    [super dealloc];
}
@end

int main(void) { [[Careless new] release]; }
