#import <objc/NSObject.h>

struct Point {
    double x, y;
};

@interface Shape : NSObject {
    char kind;
    struct Point origin;
    unsigned filled : 1;
    unsigned layer : 11;
}
@property(weak) Shape *parent;
@property short identifier;
@end

@implementation Shape
@end

// The compiler cannot see the ivars that Shape's properties add, and the runtime makes room.
@interface Label : Shape {
    NSObject *font;
    char text[11];
    void (^onClick)(void);
    BOOL isHidden;
}
@end

@implementation Label
@end

@interface Empty : NSObject
@end

@implementation Empty
@end
