// Timing a block.
#import "Private.h"

XCTPerformanceMetric const XCTPerformanceMetric_WallClockTime =
    @"com.apple.XCTPerformanceMetric_WallClockTime";

enum { PASSES = 10 };

@implementation XCTestCase (Measuring)
+ (NSArray<XCTPerformanceMetric> *)defaultPerformanceMetrics {
    return @[ XCTPerformanceMetric_WallClockTime ];
}

- (void)measureBlock:(void(NS_NOESCAPE ^)(void))block {
    [self measureMetrics:[[self class] defaultPerformanceMetrics]
        automaticallyStartMeasuring:YES
                           forBlock:block];
}

- (void)measureMetrics:(NSArray<XCTPerformanceMetric> *)metrics
    automaticallyStartMeasuring:(BOOL)startsAtOnce
                       forBlock:(void(NS_NOESCAPE ^)(void))block {
    XCTestCaseRun *run = (XCTestCaseRun *)self.testRun;
    NSMutableArray<NSString *> *values = [NSMutableArray array];
    double sum = 0, sumOfSquares = 0;
    for (int pass = 0; pass < PASSES; pass++) {
        @autoreleasepool {
            run.measuringStop = 0;
            run.measuringStart = startsAtOnce ? XCTNow() : 0;
            block();
            NSTimeInterval seconds = (run.measuringStop ?: XCTNow()) - run.measuringStart;
            if (run.measuringStart == 0)
                [NSException raise:NSInternalInconsistencyException
                            format:@"API violation - the block did not call startMeasuring."];
            sum += seconds;
            sumOfSquares += seconds * seconds;
            [values addObject:[NSString stringWithFormat:@"%f", seconds]];
        }
    }
    double mean = sum / PASSES, deviation = sqrt(fmax(sumOfSquares / PASSES - mean * mean, 0));
    XCTPrint(@"Test Case '%@' measured [Time, seconds] average: %.3f, relative standard "
             @"deviation: %.3f%%, values: [%@]",
             self.name, mean, mean > 0 ? 100 * deviation / mean : 0,
             [values componentsJoinedByString:@", "]);
}

- (void)startMeasuring {
    ((XCTestCaseRun *)self.testRun).measuringStart = XCTNow();
}

- (void)stopMeasuring {
    ((XCTestCaseRun *)self.testRun).measuringStop = XCTNow();
}
@end
