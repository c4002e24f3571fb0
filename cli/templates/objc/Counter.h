#import <Foundation/Foundation.h>

@interface Counter : NSObject
@property(readonly) NSInteger total;
- (void)add:(NSInteger)step;
@end
