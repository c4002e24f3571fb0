// Runs every test in the program. The command links this in place of `main`, and starts it again
// after a test that crashes or hangs.
#import "Private.h"

#import <objc/runtime.h>

/// As on a Mac, the tests are never deallocated.
static NSMutableArray<XCTestCase *> *tests __attribute__((used));

static void writeLine(const char *prefix, NSString *format, va_list arguments) {
    NSString *line = [[NSString alloc] initWithFormat:format arguments:arguments];
    printf("%s%s\n", prefix, line.UTF8String);
    fflush(stdout);
}

void XCTSendEvent(NSString *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    writeLine("\036xctest ", format, arguments);
    va_end(arguments);
}

void XCTPrint(NSString *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    writeLine("\036xctest say ", format, arguments);
    va_end(arguments);
}

NSTimeInterval XCTNow(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec / 1e9;
}

/// Sends no message to a class that is not a test case, since that would initialise it.
static NSArray<Class> *testCaseClasses(void) {
    NSMutableArray<Class> *found = [NSMutableArray array];
    unsigned count;
    Class *classes = objc_copyClassList(&count);
    for (unsigned index = 0; index < count; index++)
        for (Class above = classes[index]; (above = class_getSuperclass(above));)
            if (above == [XCTestCase class]) [found addObject:classes[index]];
    free(classes);
    return [found sortedArrayUsingComparator:^(Class a, Class b) {
        return [NSStringFromClass(a) compare:NSStringFromClass(b)];
    }];
}

/// Whether one of the variables `NAME0`, `NAME1`… is part of the test's `Class/method`.
static BOOL isNamed(XCTestCase *test, const char *variable, BOOL ifNone) {
    NSString *path = [NSString stringWithFormat:@"%@/%@", NSStringFromClass([test class]),
                                                NSStringFromSelector(test.invocation.selector)];
    for (int index = 0;; index++) {
        const char *part = getenv([NSString stringWithFormat:@"%s%d", variable, index].UTF8String);
        if (!part) return index == 0 && ifNone;
        if (strstr(path.UTF8String, part)) return YES;
    }
}

static void gather(XCTest *test) {
    if ([test isKindOfClass:[XCTestSuite class]]) {
        for (XCTest *member in ((XCTestSuite *)test).tests) gather(member);
    } else if ([test isKindOfClass:[XCTestCase class]]) {
        XCTestCase *testCase = (XCTestCase *)test;
        if (isNamed(testCase, "XCTEST_FILTER", YES) && !isNamed(testCase, "XCTEST_SKIP", NO))
            [tests addObject:testCase];
    }
}

/// Runs the tests from `first` on that are of one class. Returns the index of the next.
static NSUInteger runSuite(NSUInteger first) {
    Class suite = [tests[first] class];
    NSUInteger end = first;
    while (end < tests.count && [tests[end] class] == suite) end++;
    XCTSendEvent(@"suite %lu %@", end, NSStringFromClass(suite));
    XCTestCaseRun *setUp = XCTestCaseRun.current = [XCTestCaseRun new];
    BOOL isSetUp = XCTGuard(^{ [suite setUp]; });
    XCTestCaseRun.current = nil;
    for (NSUInteger index = first; index < end && (isSetUp || setUp.hasBeenSkipped); index++) {
        @autoreleasepool {
            XCTSendEvent(@"test %lu %@", index + 1, tests[index].name);
            if (isSetUp)
                [tests[index] xct_run];
            else
                XCTSendEvent(@"skipped 0");
        }
    }
    XCTGuard(^{ [suite tearDown]; });
    return end;
}

__attribute__((used)) int __wrap_main(void) {
    setvbuf(stdout, NULL, _IOLBF, 0);
    @autoreleasepool {
        tests = [NSMutableArray array];
        for (Class testCaseClass in testCaseClasses()) gather([testCaseClass defaultTestSuite]);
    }
    for (NSUInteger next = atol(getenv("XCTEST_FIRST") ?: "0"); next < tests.count;) {
        @autoreleasepool {
            next = runSuite(next);
        }
    }
    @autoreleasepool {
        XCTSendEvent(@"done");
    }
    return 0;
}
