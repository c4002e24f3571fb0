#import "Base.h"

@implementation Base {
    char hidden[13];
}
@end
