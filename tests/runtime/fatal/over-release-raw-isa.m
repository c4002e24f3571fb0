// The same mistake when the count is in the side table.
#include "../check.h"

@interface Careless : NSObject
@end
@implementation Careless
- (void)dealloc {
    [self release];
    [super dealloc];
}
@end

int main(void) { [newRawInstance([Careless class]) release]; }
