// A weak reference is made to an object that is dying.
#include "../check.h"

@interface Clinging : NSObject
@end
@implementation Clinging
- (void)dealloc {
    id slot;
    objc_initWeak(&slot, self);
    [super dealloc];
}
@end

int main(void) { [[Clinging new] release]; }
