// An exception cannot pass the collection that released the object, so no @catch sees it.
#import <Foundation/Foundation.h>

@interface Bomb : NSObject
@end
@implementation Bomb
- (void)dealloc {
    [NSException raise:@"Late" format:@"from dealloc"];
    [super dealloc];
}
@end

int main(void) {
    Bomb *bomb = [Bomb new];
    NSMutableArray *array = [NSMutableArray arrayWithObject:bomb];
    [bomb release];
    @try {
        [array removeAllObjects];
    } @catch (id anything) {}
}
