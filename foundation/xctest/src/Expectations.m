// Expectations, and what fulfils them.
#import "Private.h"

@implementation XCTestExpectation {
    _Atomic NSUInteger _fulfillmentCount;
    _Atomic NSUInteger _rank;
}

- (instancetype)init {
    return [self initWithDescription:@"no description provided"];
}

- (instancetype)initWithDescription:(NSString *)description {
    if ((self = [super init])) {
        _expectationDescription = [description copy];
        _expectedFulfillmentCount = 1;
    }
    return self;
}

- (NSString *)description {
    return self.expectationDescription;
}

- (void)fulfill {
    static _Atomic NSUInteger lastRank;
    NSUInteger count = ++_fulfillmentCount, expected = self.expectedFulfillmentCount;
    if (count == expected) _rank = ++lastRank;
    if (count > expected && self.assertForOverFulfill)
        [NSException raise:NSInternalInconsistencyException
                    format:@"API violation - multiple calls made to -[XCTestExpectation fulfill] "
                           @"for %@.",
                           self];
}

- (NSUInteger)xct_rank {
    return _rank;
}

- (void)xct_finish {
}
@end
