#import <XCTest/XCTest.h>

#import "Counter.h"

@interface CounterTests : XCTestCase
@end

@implementation CounterTests
- (void)testStepsAddUp {
    Counter *counter = [Counter new];
    [counter add:40];
    [counter add:2];
    XCTAssertEqual(counter.total, 42);
}
@end
