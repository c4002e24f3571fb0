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

@implementation XCTNSNotificationExpectation {
    NSNotificationCenter *_center;
}

- (instancetype)initWithName:(NSNotificationName)name {
    return [self initWithName:name object:nil];
}

- (instancetype)initWithName:(NSNotificationName)name object:(id)object {
    return [self initWithName:name
                       object:object
           notificationCenter:NSNotificationCenter.defaultCenter];
}

- (instancetype)initWithName:(NSNotificationName)name
                      object:(id)object
          notificationCenter:(NSNotificationCenter *)center {
    NSString *text = [NSString
        stringWithFormat:@"Expect notification '%@' from %@", name, object ?: @"any object"];
    if ((self = [super initWithDescription:text])) {
        _center = center;
        [center addObserver:self selector:@selector(xct_notice:) name:name object:object];
    }
    return self;
}

- (void)xct_notice:(NSNotification *)notification {
    XCNotificationExpectationHandler handler = self.handler;
    if (!handler || handler(notification)) [self fulfill];
}

- (void)xct_finish {
    [_center removeObserver:self];
}

- (void)dealloc {
    [self xct_finish];
}
@end

@implementation XCTKVOExpectation {
    id _object, _expectedValue;
    NSString *_keyPath;
}

- (instancetype)initWithKeyPath:(NSString *)keyPath object:(id)object {
    return [self initWithKeyPath:keyPath object:object expectedValue:nil];
}

- (instancetype)initWithKeyPath:(NSString *)keyPath object:(id)object expectedValue:(id)value {
    NSString *text = [NSString
        stringWithFormat:@"Expect value of '%@' of %@ to %@", keyPath, object,
                         value ? [NSString stringWithFormat:@"be '%@'", value] : @"change"];
    if ((self = [super initWithDescription:text])) {
        _object = object;
        _expectedValue = value;
        _keyPath = [keyPath copy];
        NSKeyValueObservingOptions options = NSKeyValueObservingOptionNew |
                                             NSKeyValueObservingOptionOld |
                                             (value ? NSKeyValueObservingOptionInitial : 0);
        [object addObserver:self forKeyPath:keyPath options:options context:NULL];
    }
    return self;
}

- (void)observeValueForKeyPath:(NSString *)keyPath
                      ofObject:(id)object
                        change:(NSDictionary *)change
                       context:(void *)context {
    XCKeyValueObservingExpectationHandler handler = self.handler;
    if (handler ? handler(object, change)
                : !_expectedValue || [_expectedValue isEqual:[object valueForKeyPath:keyPath]])
        [self fulfill];
}

- (void)xct_finish {
    [_object removeObserver:self forKeyPath:_keyPath];
    _object = nil;
}

- (void)dealloc {
    [self xct_finish];
}
@end
