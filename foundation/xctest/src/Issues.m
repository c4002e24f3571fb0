// Issues, and the assertions that make them.
#import "Private.h"

@implementation XCTSourceCodeLocation
- (instancetype)initWithFilePath:(NSString *)path lineNumber:(NSInteger)line {
    if ((self = [super init])) {
        _xct_path = [path copy];
        _lineNumber = line;
    }
    return self;
}

- (NSURL *)fileURL {
    return [NSURL fileURLWithPath:_xct_path];
}
@end

@implementation XCTSourceCodeContext
- (instancetype)initWithLocation:(XCTSourceCodeLocation *)location {
    if ((self = [super init])) _location = location;
    return self;
}
@end

@implementation XCTIssue
- (instancetype)initWithType:(XCTIssueType)type compactDescription:(NSString *)description {
    return [self initWithType:type
           compactDescription:description
          detailedDescription:nil
            sourceCodeContext:[XCTSourceCodeContext new]
              associatedError:nil
                  attachments:@[]];
}

- (instancetype)initWithType:(XCTIssueType)type
          compactDescription:(NSString *)description
         detailedDescription:(NSString *)details
           sourceCodeContext:(XCTSourceCodeContext *)context
             associatedError:(NSError *)error
                 attachments:(NSArray<XCTAttachment *> *)attachments {
    if ((self = [super init])) {
        _type = type;
        _compactDescription = [description copy];
        _detailedDescription = [details copy];
        _sourceCodeContext = context;
        _associatedError = error;
        _attachments = [attachments copy];
    }
    return self;
}

- (id)copyWithZone:(NSZone *)zone {
    return self;
}

- (NSString *)description {
    return _compactDescription;
}
@end

XCTIssue *XCTMakeIssue(XCTIssueType type, NSString *description, NSString *file, NSInteger line) {
    XCTSourceCodeLocation *location =
        file ? [[XCTSourceCodeLocation alloc] initWithFilePath:file lineNumber:line] : nil;
    return [[XCTIssue alloc] initWithType:type
                       compactDescription:description
                      detailedDescription:nil
                        sourceCodeContext:[[XCTSourceCodeContext alloc] initWithLocation:location]
                          associatedError:nil
                              attachments:@[]];
}

static void fail(XCTIssueType type, const char *file, NSUInteger line, const char *claim,
                 NSString *finding, NSString *note) {
    NSMutableString *text = [NSMutableString string];
    if (claim) [text appendFormat:@"(%s) ", claim];
    [text appendString:@"failed"];
    if (finding) [text appendFormat:@": %@", finding];
    [text appendString:note];
    XCTRecord(XCTMakeIssue(type, text, [NSString stringWithFormat:@"%s", file], line));
}

void _XCTFail(const char *file, NSUInteger line, const char *claim, NSString *finding,
              NSString *note) {
    fail(XCTIssueTypeAssertionFailure, file, line, claim, finding, note);
}

void _XCTFailByThrowing(const char *file, NSUInteger line, const char *claim, id thrown,
                        NSString *note) {
    fail(XCTIssueTypeUncaughtException, file, line, claim, _XCTDescribeThrown(thrown), note);
}

void _XCTSkip(const char *file, NSUInteger line, const char *cause, NSString *note) {
    XCTestCaseRun *run = XCTestCaseRun.current;
    run.hasBeenSkipped = YES;
    XCTPrint(@"%s:%lu: %@ : Test skipped%s%s%@", file, line, run.test.name ?: @"+setUp",
             cause ? ": " : "", cause ?: "", note);
    XCTInterrupt();
}

NSString *_XCTFormatNote(NSString *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    NSString *note = [[NSString alloc] initWithFormat:format arguments:arguments];
    va_end(arguments);
    return [note isEqualToString:@" - "] ? @"" : note;
}

NSString *_XCTQuote(id object) { return [NSString stringWithFormat:@"\"%@\"", object]; }

/// The shortest decimal that reads back as the same number.
static NSString *describeReal(double value, BOOL isFloat) {
    char text[32];
    for (int digits = 6; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if ((isFloat ? strtof(text, NULL) : strtod(text, NULL)) == value) break;
    }
    return @(text);
}

static id describeValue(const void *value, const char *type, size_t size) {
    type += strspn(type, "rA");
    if (*type == 'f') return describeReal(*(const float *)value, YES);
    if (*type == 'd' || *type == 'D') return describeReal(*(const double *)value, NO);
    if (*type == 'B') return *(const BOOL *)value ? @"YES" : @"NO";
    if (*type == ':') return NSStringFromSelector(*(const SEL *)value);
    if (*type == '#') return NSStringFromClass(*(const Class *)value);
    if (strchr("@*^", *type)) return [NSString stringWithFormat:@"%p", *(void *const *)value];
    if (!strchr("csilqCSILQ", *type)) return [NSData dataWithBytes:value length:size];
    unsigned long long bits = 0;
    memcpy(&bits, value, size);
    size_t spare = 8 * (sizeof bits - size);
    return islower(*type) ? @((long long)(bits << spare) >> spare) : @(bits);
}

NSString *_XCTQuoteValue(const void *value, const char *type, size_t size) {
    return _XCTQuote(describeValue(value, type, size));
}

NSString *_XCTDescribeThrown(id thrown) {
    if (!thrown) return @"throwing an unknown exception";
    if (![thrown isKindOfClass:[NSException class]])
        return [NSString stringWithFormat:@"throwing \"%@\"", thrown];
    return [NSString stringWithFormat:@"throwing \"%@: %@\"", [thrown name], [thrown reason]];
}

NSString *_XCTRelate(NSString *a, const char *relation, NSString *b, NSString *accuracy) {
    NSString *text = [NSString stringWithFormat:@"(%@) %s (%@)", a, relation, b];
    return accuracy ? [text stringByAppendingFormat:@" +/- (%@)", accuracy] : text;
}
