// NSNumber, NSValue, NSNull, NSData, NSDate and NSError.
#import "check.h"

static bool is_tagged(id object) { return (intptr_t)object < 0; }

static void numbers(void) {
#define ROUND_TRIP(Name, name, value) \
    CHECK([NSNumber numberWith##Name:value].name##Value == value && \
          [POOLED([[NSNumber alloc] initWith##Name:value]) name##Value] == value)
    ROUND_TRIP(Char, char, -128);
    ROUND_TRIP(UnsignedChar, unsignedChar, 255);
    ROUND_TRIP(Short, short, SHRT_MIN);
    ROUND_TRIP(UnsignedShort, unsignedShort, USHRT_MAX);
    ROUND_TRIP(Int, int, INT_MIN);
    ROUND_TRIP(UnsignedInt, unsignedInt, UINT_MAX);
    ROUND_TRIP(Long, long, LONG_MIN);
    ROUND_TRIP(UnsignedLong, unsignedLong, ULONG_MAX);
    ROUND_TRIP(LongLong, longLong, 1ll << 55);
    ROUND_TRIP(UnsignedLongLong, unsignedLongLong, 1ull << 63);
    ROUND_TRIP(Integer, integer, -(1l << 55));
    ROUND_TRIP(UnsignedInteger, unsignedInteger, 7);
    ROUND_TRIP(Float, float, 0.1f);
    ROUND_TRIP(Double, double, 1e300);
    ROUND_TRIP(Bool, bool, YES);

    CHECK(is_tagged(@1) && is_tagged(@-2.0) && !is_tagged(@1.5) && !is_tagged(@(LONG_MAX)));
    CHECK(@(-2.9).intValue == -2 && @(300).charValue == 44 && @(0.5).boolValue &&
          signbit(@(-0.0).doubleValue));
    CHECK([@1 isEqual:@1.0] && [@YES isEqualToNumber:@1] && @(1).hash == @(1.0).hash &&
          ![@1 isEqual:@"1"]);
    CHECK([@-1 compare:@(ULONG_MAX)] == NSOrderedAscending &&
          [@(LONG_MAX) compare:@(LONG_MAX - 1)] == NSOrderedDescending);
    RAISES(NSInvalidArgumentException, [@1 compare:none]);
    PRINTS("0.1 0.1 2 1e+20 1 97 18446744073709551615",
           [@[ @0.1, @0.1f, @2.0, @1e20, @YES, @'a', @(ULONG_MAX) ] componentsJoinedByString:@" "]);
    PRINTS("3.141592653589793", @(M_PI).stringValue);
    CHECK(*@(1).objCType == 'i' && *@(1l).objCType == 'q' && *@(1.f).objCType == 'f' &&
          *@(1.0).objCType == 'd' && *@NO.objCType == 'c');
    short small[2] = {0, 9};
    [@((short)-3) getValue:small];
    CHECK(small[0] == -3 && small[1] == 9);
    PRINTS("__NSCFNumber", [@1 class]);
    PRINTS("__NSCFBoolean", [@YES class]);
    CHECK([@1 isKindOfClass:[NSValue class]] && POOLED([@1.5 copy]) != nil);
}

static void values(void) {
    typedef struct {
        char tag;
        double weight;
    } Parcel;
    Parcel parcel = {0}, copy;
    parcel.weight = 2.5;
    NSValue *value = [NSValue valueWithBytes:&parcel objCType:@encode(Parcel)];
    [value getValue:&copy];
    CHECK(copy.weight == 2.5 && !strcmp(value.objCType, @encode(Parcel)));
    NSValue *twin = [NSValue value:&parcel withObjCType:@encode(Parcel)];
    CHECK([value isEqualToValue:twin] && value.hash == twin.hash &&
          ![value isEqual:@(NSMakeRange(0, 0))]);
    RAISES(NSInvalidArgumentException, [value getValue:&copy size:4]);
    RAISES(NSInvalidArgumentException, (void)value.rectValue);
    RAISES(NSInvalidArgumentException, [NSValue valueWithBytes:&parcel objCType:"{broken"]);
    CHECK([NSValue valueWithPointer:&copy].pointerValue == &copy &&
          [NSValue valueWithNonretainedObject:value].nonretainedObjectValue == value);
    RANGE_IS(1, 2, [NSValue valueWithRange:NSMakeRange(1, 2)].rangeValue);
    PRINTS("NSRange: {1, 2}", @(NSMakeRange(1, 2)));
    PRINTS("{2, 1}", NSStringFromRange(NSIntersectionRange(
                         NSMakeRange(1, 2), NSUnionRange(NSMakeRange(2, 1), NSMakeRange(5, 1)))));
    PRINTS("NSPoint: {1.5, 2}", [NSValue valueWithPoint:CGPointMake(1.5, 2)]);
    PRINTS("{1, 2}", NSStringFromPoint(@(NSMakePoint(1, 2)).pointValue));
    PRINTS("{3, 4}", NSStringFromSize([NSValue valueWithSize:NSMakeSize(3, 4)].sizeValue));
    PRINTS("{{1, 2}, {3, 4}}",
           NSStringFromRect([NSValue valueWithRect:NSMakeRect(1, 2, 3, 4)].rectValue));
    NSUInteger size, alignment;
    CHECK(!strcmp(NSGetSizeAndAlignment("{?=c[3s]}i", &size, &alignment), "i") && size == 8 &&
          alignment == 2);

    PRINTS("<null>", [NSNull null]);
    CHECK(POOLED([NSNull new]) == [NSNull null] && POOLED([[NSNull null] copy]) == [NSNull null]);
}

static void data(void) {
    NSMutableData *bytes = [NSMutableData dataWithLength:1];
    [bytes appendBytes:"ab" length:2];
    [bytes appendData:bytes];
    NSData *fixed = POOLED([bytes copy]);
    ((char *)bytes.mutableBytes)[0] = 1;
    bytes.length = 2;
    PRINTS("{length = 2, bytes = 0x0161}", bytes);
    CHECK(fixed.length == 6 && !memcmp(fixed.bytes, "\0ab\0ab", 6) && [NSData data].length == 0);
    CHECK([[fixed subdataWithRange:NSMakeRange(1, 2)] isEqualToData:[NSData dataWithBytes:"ab"
                                                                                   length:2]]);
    CHECK([[NSData dataWithData:fixed] isEqual:POOLED([fixed mutableCopy])] &&
          [NSMutableData dataWithCapacity:9].length == 0);
    char buffer[8] = "";
    [bytes getBytes:buffer length:8];
    [fixed getBytes:buffer + 2 range:NSMakeRange(2, 1)];
    CHECK(!strcmp(buffer, "\1ab"));
    RAISES(NSRangeException, [fixed subdataWithRange:NSMakeRange(6, 1)]);
    RAISES(NSMallocException, bytes.length = 1ul << 50);
}

static void dates(void) {
    NSDate *start = [NSDate dateWithTimeIntervalSinceReferenceDate:0],
           *later = [start dateByAddingTimeInterval:86400.5];
    PRINTS("2001-01-02 00:00:00 +0000", later);
    PRINTS("1969-12-31 23:59:59 +0000", [NSDate dateWithTimeIntervalSince1970:-0.5]);
    PRINTS("0001-01-01 00:00:00 +0000", NSDate.distantPast);
    PRINTS("4001-01-01 00:00:00 +0000", NSDate.distantFuture);
    CHECK(start.timeIntervalSince1970 == NSTimeIntervalSince1970 &&
          [later timeIntervalSinceDate:start] == 86400.5);
    CHECK([start compare:later] == NSOrderedAscending && [start earlierDate:later] == start &&
          [start laterDate:later] == later);
    NSDate *same = [NSDate dateWithTimeInterval:-86400.5 sinceDate:later];
    CHECK([same isEqualToDate:start] && [same isEqual:start] && same.hash == start.hash &&
          ![same isEqual:@0]);
    NSDate *before = [NSDate date];
    [NSThread sleepForTimeInterval:0.01];
    [NSThread sleepUntilDate:[NSDate dateWithTimeIntervalSinceNow:0.01]];
    CHECK(before.timeIntervalSinceNow < -0.019 && [NSDate.now
                                                      compare:before] == NSOrderedDescending);
    CHECK(labs(time(NULL) - (time_t)before.timeIntervalSince1970) < 60);
    CHECK(fabs(CFAbsoluteTimeGetCurrent() - NSDate.timeIntervalSinceReferenceDate) < 60);
}

static void errors(void) {
    NSError *bare = [NSError errorWithDomain:@"Shop" code:7 userInfo:nil];
    PRINTS("The operation couldn’t be completed. (Shop error 7.)", bare.localizedDescription);
    PRINTS("Error Domain=Shop Code=7 \"(null)\"", bare);
    CHECK(bare.code == 7 && [bare.domain isEqual:@"Shop"] && bare.userInfo.count == 0 &&
          !bare.localizedFailureReason);
    NSError *told = [NSError errorWithDomain:NSCocoaErrorDomain
                                        code:-1
                                    userInfo:@{NSLocalizedDescriptionKey : @"Sold out"}];
    PRINTS("Sold out", told.localizedDescription);
    PRINTS("Error Domain=NSCocoaErrorDomain Code=-1 \"Sold out\" "
           "UserInfo={NSLocalizedDescription=Sold out}",
           told);
    CHECK(![told isEqual:bare] &&
          [bare isEqual:[NSError errorWithDomain:@"Shop" code:7 userInfo:@{}]] &&
          !told.localizedRecoverySuggestion);
    RAISES(NSInvalidArgumentException, [NSError errorWithDomain:none code:0 userInfo:nil]);
}

static void error_details(void) {
    NSError *cause = [NSError errorWithDomain:NSCocoaErrorDomain code:4 userInfo:nil];
    PRINTS("The operation couldn’t be completed. (Cocoa error 4.)", cause.localizedDescription);
    NSDictionary *info =
        @{NSUnderlyingErrorKey : cause, NSLocalizedFailureErrorKey : @"Not saved."};
    NSError *error = [NSError errorWithDomain:@"Provided" code:1 userInfo:info];
    [NSError setUserInfoValueProviderForDomain:@"Provided"
                                      provider:^id(NSError *asked, NSString *key) {
                                          return key == NSLocalizedFailureReasonErrorKey
                                                     ? @"It is full."
                                                     : nil;
                                      }];
    PRINTS("Not saved. It is full.", error.localizedDescription);
    CHECK([error.underlyingErrors isEqual:@[ cause ]] && !error.helpAnchor &&
          !cause.localizedFailureReason);
    CHECK([NSError userInfoValueProviderForDomain:@"Provided"] != nil);
    [NSError setUserInfoValueProviderForDomain:@"Provided" provider:nil];
    PRINTS("Not saved.", error.localizedDescription);

    NSException *first = [NSException exceptionWithName:@"A" reason:@"b" userInfo:nil];
    NSException *second = [NSException exceptionWithName:@"A" reason:@"b" userInfo:nil];
    CHECK([first isEqual:second] && first.hash == second.hash && !first.callStackReturnAddresses);
    CHECK(![first isEqual:[NSException exceptionWithName:@"A" reason:@"b" userInfo:@{@1 : @2}]]);
    RAISES(@"A", @throw first);
    NSArray *stack = first.callStackReturnAddresses;
    RAISES(@"A", [first raise]);
    CHECK(stack.count > 0 && stack.count == first.callStackSymbols.count &&
          [stack isEqual:first.callStackReturnAddresses]);
}

static void identities(void) {
    NSValue *zero = @(NSMakePoint(0, 1)), *negative = [NSValue valueWithPoint:NSMakePoint(-0.0, 1)];
    CHECK([zero isEqual:negative] && zero.hash == negative.hash &&
          ![zero isEqual:@(NSMakeSize(0, 1))]);
    CHECK([[NSValue valueWithBytes:&(int){1} objCType:"i"] isEqual:@1] &&
          ![[NSValue valueWithBytes:&(int){1} objCType:"i"] isEqual:@1.0]);
    CHECK(@(NSEdgeInsetsMake(1, 2, 3, 4)).edgeInsetsValue.right == 4);
    RANGE_IS(3, 14, NSRangeFromString(@"{3, 14}"));
    RANGE_IS(7, 0, NSRangeFromString(@"location 7"));
    CHECK(NSEqualRects(NSRectFromString(@"{{-1.5, 2}, {3e2, 4}}"), NSMakeRect(-1.5, 2, 300, 4)));
    CHECK(NSPointFromString(nil).x == 0 && NSSizeFromString(@"{1, 2}").height == 2);

    NSDate *never = [NSDate dateWithTimeIntervalSinceReferenceDate:INFINITY];
    CHECK([never isEqualToDate:never] &&
          NSDate.distantPast.timeIntervalSinceReferenceDate == -63114076800);
    PRINTS("1582-10-04 23:59:59 +0000", [NSDate dateWithTimeIntervalSince1970:-12219292801]);
    PRINTS("1582-10-15 00:00:00 +0000", [NSDate dateWithTimeIntervalSince1970:-12219292800]);

    NSSortDescriptor *by_age = [NSSortDescriptor sortDescriptorWithKey:@"age" ascending:NO];
    CHECK([by_age isEqual:[by_age.reversedSortDescriptor reversedSortDescriptor]] &&
          ![by_age isEqual:by_age.reversedSortDescriptor]);
    CHECK(by_age.selector == @selector(compare:) && !by_age.comparator);
    PRINTS("(age, descending, compare:)", by_age);
}

@interface Notebook : NSCoder
@property(assign) NSMutableDictionary *pages;
@end
@implementation Notebook
- (BOOL)requiresSecureCoding {
    return YES;
}
- (void)encodeObject:(id)object forKey:(NSString *)key {
    _pages[key] = object;
}
- (id)decodeObjectForKey:(NSString *)key {
    return _pages[key];
}
@end

static void coders(void) {
    NSMutableDictionary *pages = [NSMutableDictionary dictionary];
    Notebook *coder = POOLED([Notebook new]);
    coder.pages = pages;
    [coder encodeConditionalObject:@1 forKey:@"n"];
    PRINTS("1", [coder decodeObjectOfClasses:[NSSet setWithObjects:NSData.class, NSValue.class, nil]
                                      forKey:@"n"]);
    RAISES(NSInvalidUnarchiveOperationException,
           [coder decodeObjectOfClass:NSString.class forKey:@"n"]);
    RAISES(NSInvalidArgumentException, [coder encodeInteger:1 forKey:@"n"]);
    CHECK(pages.count == 1);
}

static void test(void) {
    numbers(), values(), data(), dates(), errors(), error_details(), identities(), coders();
}
