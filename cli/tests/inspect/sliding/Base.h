#import <objc/NSObject.h>

@interface Base : NSObject
@end
