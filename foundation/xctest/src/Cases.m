// Finding a class's tests, and running one.
#import "Private.h"

#import <objc/runtime.h>

@implementation XCTest
- (NSString *)name {
    return NSStringFromClass([self class]);
}
- (NSUInteger)testCaseCount {
    return 0;
}
- (BOOL)setUpWithError:(NSError **)error {
    return YES;
}
- (void)setUp {
}
- (void)tearDown {
}
- (BOOL)tearDownWithError:(NSError **)error {
    return YES;
}
- (NSString *)description {
    return self.name;
}
@end

@implementation XCTestSuite {
    NSString *_name;
    NSMutableArray<XCTest *> *_tests;
}

+ (instancetype)testSuiteWithName:(NSString *)name {
    return [[self alloc] initWithName:name];
}

+ (instancetype)testSuiteForTestCaseClass:(Class)testCaseClass {
    XCTestSuite *suite = [self testSuiteWithName:NSStringFromClass(testCaseClass)];
    for (NSInvocation *invocation in [testCaseClass testInvocations])
        [suite addTest:[testCaseClass testCaseWithInvocation:invocation]];
    return suite;
}

- (instancetype)init {
    return [self initWithName:@""];
}

- (instancetype)initWithName:(NSString *)name {
    if ((self = [super init])) {
        _name = [name copy];
        _tests = [NSMutableArray array];
    }
    return self;
}

- (NSString *)name {
    return _name;
}

- (void)addTest:(XCTest *)test {
    [_tests addObject:test];
}

- (NSArray<XCTest *> *)tests {
    return [_tests copy];
}

- (NSUInteger)testCaseCount {
    NSUInteger count = 0;
    for (XCTest *test in _tests) count += test.testCaseCount;
    return count;
}
@end

@implementation XCTestRun
- (NSUInteger)totalFailureCount {
    return self.failureCount + self.unexpectedExceptionCount;
}
- (BOOL)hasSucceeded {
    return self.totalFailureCount == 0;
}
@end

@implementation XCTestCaseRun
static XCTestCaseRun *currentRun;

+ (XCTestCaseRun *)current {
    @synchronized(self) {
        return currentRun;
    }
}

+ (void)setCurrent:(XCTestCaseRun *)run {
    @synchronized(self) {
        currentRun = run;
    }
}

- (instancetype)init {
    if ((self = [super init])) {
        _teardownBlocks = [NSMutableArray array];
        _unwaitedExpectations = [NSMutableArray array];
    }
    return self;
}
@end

@implementation _XCTestCaseInterruptionException
@end

/// How many calls of `XCTGuard` this thread is in. With none, nothing would catch an interruption.
static _Thread_local unsigned guardDepth;

void XCTInterrupt(void) {
    @throw [[_XCTestCaseInterruptionException alloc] initWithName:@"XCTestInterruption"
                                                           reason:@"the test ends here"
                                                         userInfo:nil];
}

BOOL XCTGuard(void(NS_NOESCAPE ^ part)(void)) {
    id thrown;
    guardDepth++;
    @try {
        part();
        return YES;
    } @catch (_XCTestCaseInterruptionException *) { return NO; } @catch (id caught) {
        thrown = caught;
    } @catch (...) {
    } @finally { guardDepth--; }
    NSString *text = [@"failed: " stringByAppendingString:_XCTDescribeThrown(thrown)];
    XCTRecord(XCTMakeIssue(XCTIssueTypeUncaughtException, text, nil, 0));
    return NO;
}

static void report(XCTIssue *issue, NSString *culprit, NSString *expectedReason) {
    XCTSourceCodeLocation *location = issue.sourceCodeContext.location;
    NSString *file = location.xct_path ?: @"<unknown>";
    if (expectedReason) {
        XCTPrint(@"%@:%ld: Expected failure in %@: %@ (%@)", file, location.lineNumber, culprit,
                 issue.compactDescription, expectedReason);
        return;
    }
    XCTPrint(@"%@:%ld: error: %@ : %@", file, location.lineNumber, culprit,
             issue.compactDescription);
    XCTSendEvent(issue.type == XCTIssueTypeUncaughtException ? @"unexpected" : @"failure");
}

void XCTRecord(XCTIssue *issue) {
    XCTestCase *test = XCTestCaseRun.current.test;
    if (test)
        [test recordIssue:issue];
    else
        report(issue, @"outside any test", nil);
}

/// Then `recordIssue:` leads to the older method. Otherwise the older one leads to it.
static BOOL overridesOlderRecording(XCTestCase *test) {
    SEL older = @selector(recordFailureWithDescription:inFile:atLine:expected:);
    return [test methodForSelector:older] != [XCTestCase instanceMethodForSelector:older];
}

static void endExpectedFailure(XCTestCaseRun *run, NSUInteger countBefore, NSString *outerReason) {
    NSString *reason = run.expectedFailureReason;
    run.expectedFailureReason = outerReason;
    if (reason && run.expectedFailureCount == countBefore && !run.hasBeenSkipped) {
        NSString *text =
            [NSString stringWithFormat:@"Expected failure '%@' but none recorded", reason];
        XCTRecord(XCTMakeIssue(XCTIssueTypeUnmatchedExpectedFailure, text, nil, 0));
    }
}

void XCTExpectFailure(NSString *reason) {
    XCTestCaseRun.current.expectedFailureReason = reason ?: @"";
    XCTestCaseRun.current.expectedFailureCount = 0;
}

void XCTExpectFailureInBlock(NSString *reason, void(NS_NOESCAPE ^ block)(void)) {
    XCTestCaseRun *run = XCTestCaseRun.current;
    NSString *outerReason = run.expectedFailureReason;
    NSUInteger countBefore = run.expectedFailureCount;
    run.expectedFailureReason = reason ?: @"";
    @try {
        block();
    } @finally { endExpectedFailure(run, countBefore, outerReason); }
}

static BOOL isTest(Method method) {
    char result[2];
    if (strncmp(sel_getName(method_getName(method)), "test", 4) != 0) return NO;
    method_getReturnType(method, result, sizeof result);
    return result[0] == 'v' && method_getNumberOfArguments(method) == 2;
}

static NSInvocation *invocationOf(Class testCaseClass, SEL selector) {
    NSMethodSignature *signature = [testCaseClass instanceMethodSignatureForSelector:selector];
    if (!signature) return nil;
    NSInvocation *invocation = [NSInvocation invocationWithMethodSignature:signature];
    invocation.selector = selector;
    return invocation;
}

/// Runs `setUpWithError:` or `tearDownWithError:`.
static BOOL guardWithError(BOOL(NS_NOESCAPE ^ part)(NSError **)) {
    return XCTGuard(^{
        NSError *error;
        if (part(&error)) return;
        NSString *text = [NSString stringWithFormat:@"failed: caught error: \"%@\"", error];
        XCTRecord(XCTMakeIssue(XCTIssueTypeThrownError, text, nil, 0));
        XCTInterrupt();
    });
}

@implementation XCTestCase {
    XCTestCaseRun *_xct_run;
}
@synthesize invocation = _xct_invocation;
@synthesize continueAfterFailure = _xct_continueAfterFailure;
@synthesize executionTimeAllowance = _xct_executionTimeAllowance;

+ (instancetype)testCaseWithSelector:(SEL)selector {
    return [[self alloc] initWithSelector:selector];
}

+ (instancetype)testCaseWithInvocation:(NSInvocation *)invocation {
    return [[self alloc] initWithInvocation:invocation];
}

+ (NSArray<NSInvocation *> *)testInvocations {
    NSMutableSet<NSString *> *names = [NSMutableSet set];
    for (Class owner = self; owner != [XCTestCase class]; owner = class_getSuperclass(owner)) {
        unsigned count;
        Method *methods = class_copyMethodList(owner, &count);
        for (unsigned index = 0; index < count; index++)
            if (isTest(methods[index]))
                [names addObject:NSStringFromSelector(method_getName(methods[index]))];
        free(methods);
    }
    NSMutableArray<NSInvocation *> *invocations = [NSMutableArray array];
    SEL order = @selector(caseInsensitiveCompare:);
    for (NSString *name in [names.allObjects sortedArrayUsingSelector:order])
        [invocations addObject:invocationOf(self, NSSelectorFromString(name))];
    return invocations;
}

+ (XCTestSuite *)defaultTestSuite {
    return [XCTestSuite testSuiteForTestCaseClass:self];
}

+ (void)setUp {
}

+ (void)tearDown {
}

- (instancetype)init {
    if ((self = [super init])) _xct_continueAfterFailure = YES;
    return self;
}

- (instancetype)initWithSelector:(SEL)selector {
    return [self initWithInvocation:invocationOf([self class], selector)];
}

// Not through `init`, which a subclass may have made to call this.
- (instancetype)initWithInvocation:(NSInvocation *)invocation {
    if ((self = [super init])) {
        _xct_continueAfterFailure = YES;
        _xct_invocation = invocation;
    }
    return self;
}

- (NSString *)name {
    return [NSString stringWithFormat:@"-[%@ %@]", NSStringFromClass([self class]),
                                      NSStringFromSelector(self.invocation.selector)];
}

- (NSUInteger)testCaseCount {
    return 1;
}

- (XCTestRun *)testRun {
    return _xct_run;
}

- (void)setExecutionTimeAllowance:(NSTimeInterval)seconds {
    _xct_executionTimeAllowance = seconds;
    if (_xct_run) XCTSendEvent(@"allow %f", seconds);
}

- (void)addTeardownBlock:(void (^)(void))block {
    @synchronized(_xct_run) {
        [_xct_run.teardownBlocks addObject:block];
    }
}

- (void)xct_run {
    XCTestCaseRun *run = _xct_run = [XCTestCaseRun new];
    run.test = self;
    XCTestCaseRun.current = run;
    if (_xct_executionTimeAllowance > 0) self.executionTimeAllowance = _xct_executionTimeAllowance;
    NSTimeInterval start = XCTNow();
    @autoreleasepool {
        XCTGuard(^{ [self invokeTest]; });
        endExpectedFailure(run, 0, nil);
    }
    XCTestCaseRun.current = nil;
    XCTSendEvent(@"%s %f", run.hasBeenSkipped ? "skipped" : "ended", XCTNow() - start);
}

- (void)invokeTest {
    XCTestCaseRun *run = _xct_run;
    BOOL isComplete = guardWithError(^(NSError **error) { return [self setUpWithError:error]; }) &&
                      XCTGuard(^{ [self setUp]; }) && XCTGuard(^{
                          @autoreleasepool {
                              [self.invocation invokeWithTarget:self];
                          }
                      });
    NSArray<XCTestExpectation *> *unwaited = [run.unwaitedExpectations copy];
    [run.unwaitedExpectations removeAllObjects];
    [unwaited makeObjectsPerformSelector:@selector(xct_finish)];
    if (isComplete && unwaited.count > 0) {
        NSString *text = [NSString stringWithFormat:@"Failed due to unwaited expectation '%@'.",
                                                    [unwaited componentsJoinedByString:@"', '"]];
        XCTGuard(^{ XCTRecord(XCTMakeIssue(XCTIssueTypeAssertionFailure, text, nil, 0)); });
    }
    while (run.teardownBlocks.count > 0) {
        void (^block)(void) = run.teardownBlocks.lastObject;
        [run.teardownBlocks removeLastObject];
        XCTGuard(block);
    }
    XCTGuard(^{ [self tearDown]; });
    guardWithError(^(NSError **error) { return [self tearDownWithError:error]; });
}

- (void)recordIssue:(XCTIssue *)issue {
    XCTSourceCodeLocation *location = issue.sourceCodeContext.location;
    if (overridesOlderRecording(self))
        [self recordFailureWithDescription:issue.compactDescription
                                    inFile:location.xct_path
                                    atLine:location.lineNumber
                                  expected:issue.type != XCTIssueTypeUncaughtException];
    else
        [self xct_count:issue];
}

- (void)xct_count:(XCTIssue *)issue {
    XCTestCaseRun *run = _xct_run;
    NSString *expectedReason = run.expectedFailureReason;
    @synchronized(run) {
        if (expectedReason)
            run.expectedFailureCount++;
        else if (issue.type == XCTIssueTypeUncaughtException)
            run.unexpectedExceptionCount++;
        else
            run.failureCount++;
    }
    report(issue, self.name, expectedReason);
    if (!self.continueAfterFailure && guardDepth > 0) XCTInterrupt();
}

- (void)recordFailureWithDescription:(NSString *)description
                              inFile:(NSString *)path
                              atLine:(NSUInteger)line
                            expected:(BOOL)expected {
    XCTIssueType type = expected ? XCTIssueTypeAssertionFailure : XCTIssueTypeUncaughtException;
    XCTIssue *issue = XCTMakeIssue(type, description, path, line);
    if (overridesOlderRecording(self))
        [self xct_count:issue];
    else
        [self recordIssue:issue];
}
@end
