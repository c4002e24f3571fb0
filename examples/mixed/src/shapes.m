#import <Foundation/Foundation.h>

typedef struct Extent {
    double width, height;
} Extent;

// Written in Rust.
@interface Shape : NSObject
- (instancetype)initWithExtent:(Extent)extent;
- (double)area;
- (Shape *)scaledBy:(double)factor;
@end

@interface Triangle : Shape
@end

@implementation Triangle {
    long timesMeasured;
}

- (double)area {
    timesMeasured++;
    return [super area] / 2;
}

- (long)timesMeasured {
    return timesMeasured;
}

- (double)areaScaledBy:(double)factor orElse:(double (^)(id))fallback {
    @try {
        return [[self scaledBy:factor] area];
    } @catch (Shape *refuser) { return fallback(refuser); }
}

- (void)refuse {
    printf("%s refuses\n", NSStringFromClass([self class]).lowercaseString.UTF8String);
    @throw self;
}
@end
