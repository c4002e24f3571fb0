#import "Counter.h"

@implementation Counter
- (void)add:(NSInteger)step {
    _total += step;
}
@end
