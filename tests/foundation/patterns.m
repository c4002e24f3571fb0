// Regular expressions and NSScanner.
#import "check.h"

#define ALL(text) NSMakeRange(0, (text).length)

static NSRegularExpression *compile(NSString *pattern, NSRegularExpressionOptions options) {
    return [NSRegularExpression regularExpressionWithPattern:pattern options:options error:NULL];
}

/// The text with each match in brackets.
static NSString *marked(NSString *pattern, NSRegularExpressionOptions options, NSString *text) {
    return [compile(pattern, options) stringByReplacingMatchesInString:text
                                                               options:0
                                                                 range:ALL(text)
                                                          withTemplate:@"<$0>"];
}

static void syntax(void) {
    PRINTS("<>b<aaa><>c<>", marked(@"a*", 0, @"baaac"));
    PRINTS("<a.b-c@d>!", marked(@"[\\w-.]+@[^[:punct:]]", 0, @"a.b-c@d!"));
    PRINTS("<é1>😀<x>", marked(@"\\w+", 0, @"é1😀x"));
    PRINTS("<😀><A><\t><<><a.>", marked(@"\\ud83d\\ude00|\\0101|\\h|\\<|\\Qa.\\E", 0, @"😀A\t<a."));
    PRINTS("a<b>\r\n", marked(@".$", 0, @"ab\r\n"));
    PRINTS("<a>\r\n<>\r\n<b>\r\n",
           marked(@"^.*$", NSRegularExpressionAnchorsMatchLines, @"a\r\n\r\nb\r\n"));
    PRINTS("<A\nB>", marked(@"a . b # note",
                            NSRegularExpressionCaseInsensitive |
                                NSRegularExpressionAllowCommentsAndWhitespace |
                                NSRegularExpressionDotMatchesLineSeparators,
                            @"A\nB"));
    PRINTS("<Ab> AB", marked(@"(?i:a)b", 0, @"Ab AB"));
    PRINTS("<a+>a", marked(@"a+", NSRegularExpressionIgnoreMetacharacters, @"a+a"));
    PRINTS("<the the> $<5> 6", marked(@"\\b(\\w+) \\1\\b|(?<=\\$)\\d", 0, @"the the $5 6"));
    NSString *odd = @"a.*[b]($^\\";
    CHECK([marked([NSRegularExpression escapedPatternForString:odd], 0, odd) length] ==
          odd.length + 2);
    for (NSString *bad in @[
             @"", @"(", @"a)", @"[a", @"*", @"[z-a]", @"\\p{Nothing}", @"a\\", @"\\2",
             [@"" stringByPaddingToLength:9999 withString:@"(" startingAtIndex:0]
         ])
        CHECK(!compile(bad, 0));
    NSError *error = nil;
    [NSRegularExpression regularExpressionWithPattern:@"\\d\\u12" options:0 error:&error];
    CHECK(error.code == NSFormattingError &&
          [error.localizedDescription containsString:@"at index 2"]);
}

static void results(void) {
    NSRegularExpression *pair = compile(@"(?<key>\\w+)=(\\d+)?", 0);
    NSString *text = @"😀 a=1 é=";
    NSArray<NSTextCheckingResult *> *all = [pair matchesInString:text options:0 range:ALL(text)];
    CHECK(pair.numberOfCaptureGroups == 2 && all.count == 2 && all[0].numberOfRanges == 3);
    RANGE_IS(3, 3, all[0].range);
    RANGE_IS(7, 1, [all[1] rangeWithName:@"key"]);
    RANGE_IS(NSNotFound, 0, [all[1] rangeAtIndex:2]);
    RANGE_IS(4, 3, [all[0] resultByAdjustingRangesWithOffset:1].range);
    PRINTS("1a$1 a0", [pair replacementStringForResult:all[0]
                                              inString:text
                                                offset:0
                                              template:@"$2${key}\\$1 $10"]);
    CHECK(![pair firstMatchInString:text options:NSMatchingAnchored range:ALL(text)]);
    RAISES(NSRangeException, [pair firstMatchInString:text options:0 range:NSMakeRange(0, 99)]);
    RAISES(NSInvalidArgumentException, [pair firstMatchInString:none
                                                        options:0
                                                          range:NSMakeRange(0, 0)]);
    RANGE_IS(1, 1,
             [compile(@"^b$", 0) rangeOfFirstMatchInString:@"abc"
                                                   options:0
                                                     range:NSMakeRange(1, 1)]);
    RANGE_IS(1, 1,
             [compile(@"(?<=a)b(?=c)", 0) rangeOfFirstMatchInString:@"abc"
                                                            options:NSMatchingWithTransparentBounds
                                                              range:NSMakeRange(1, 1)]);

    NSString *many = [@"" stringByPaddingToLength:900 withString:@"é😀" startingAtIndex:0];
    for (int at = 0; at < 900; at += 99)
        RANGE_IS(at + 1, 2,
                 [compile(@"😀", 0) rangeOfFirstMatchInString:many
                                                      options:0
                                                        range:NSMakeRange(at, 900 - at)]);

    RANGE_IS(1, 2,
             [@"aBBc" rangeOfString:@"b+"
                            options:NSRegularExpressionSearch | NSCaseInsensitiveSearch]);
    PRINTS("b a", [@"a b" stringByReplacingOccurrencesOfString:@"(.) (.)"
                                                    withString:@"$2 $1"
                                                       options:NSRegularExpressionSearch
                                                         range:NSMakeRange(0, 3)]);
    NSMutableString *changed = [NSMutableString stringWithString:@"1 22 3"];
    CHECK([changed replaceOccurrencesOfString:@"\\d+"
                                   withString:@"#"
                                      options:NSRegularExpressionSearch
                                        range:NSMakeRange(0, 4)] == 2);
    PRINTS("# # 3", changed);

    NSString *hard = [[@"" stringByPaddingToLength:60 withString:@"a"
                                   startingAtIndex:0] stringByAppendingString:@"!"];
    __block NSMatchingFlags end = 0;
    CHECK([compile(@"(a+)+$", 0) numberOfMatchesInString:hard options:0 range:ALL(hard)] == 0);
    [compile(@"(a|aa)+\\1$", 0)
        enumerateMatchesInString:hard
                         options:NSMatchingReportCompletion
                           range:ALL(hard)
                      usingBlock:^(NSTextCheckingResult *match, NSMatchingFlags flags, BOOL *stop) {
                          end = flags;
                      }];
    CHECK(end == (NSMatchingCompleted | NSMatchingInternalError));
}

static NSUInteger inMiddle(NSString *pattern, NSMatchingOptions options) {
    return [compile(pattern, 0) numberOfMatchesInString:@"abc"
                                                options:options
                                                  range:NSMakeRange(1, 1)];
}

static void boundsAndLines(void) {
    NSMatchingOptions transparent = NSMatchingWithTransparentBounds,
                      loose = NSMatchingWithoutAnchoringBounds;
    CHECK(inMiddle(@"^b$", transparent) && inMiddle(@"^b(?=c)", transparent) &&
          inMiddle(@"(?<=a)b\\z", transparent));
    CHECK(!inMiddle(@"^b", loose) && !inMiddle(@"b$", loose) && !inMiddle(@"(?<=a)b", loose) &&
          inMiddle(@"\\bb\\b", loose));
    CHECK(!inMiddle(@"^\\Bb", transparent | loose) && inMiddle(@"^\\bb", 0));
    CHECK(inMiddle(@"b(?=c)", transparent) && !inMiddle(@"bc(?!d)", transparent));
    RAISES(NSInvalidArgumentException, inMiddle(@"^\\Bb", transparent));

    PRINTS("<a>\f<b>\v<c>\r\n",
           marked(@"^.*$", NSRegularExpressionAnchorsMatchLines, @"a\fb\vc\r\n"));
    PRINTS("<é>\u2028<b>\u2029",
           marked(@"^.*$", NSRegularExpressionAnchorsMatchLines, @"é\u2028b\u2029"));
    PRINTS("<a\fb>", marked(@"(?md)^.*$", 0, @"a\fb"));
}

static void scanner(void) {
    NSScanner *in =
        [NSScanner scannerWithString:@" -12 99999999999 0xFFg 1.5e2e 0x1.8p1 KEY: é one,two \r\n"];
    int whole;
    unsigned hex;
    double real;
    NSString *word = nil;
    CHECK([in scanInt:&whole] && whole == -12 && [in scanInt:&whole] && whole == INT_MAX);
    CHECK([in scanHexInt:&hex] && hex == 255 && ![in scanInt:NULL] &&
          [in scanString:@"g" intoString:NULL]);
    CHECK([in scanDouble:&real] && real == 150 && [in scanString:@"e" intoString:NULL] &&
          [in scanHexDouble:&real] && real == 3);
    NSUInteger before = in.scanLocation;
    in.caseSensitive = YES;
    CHECK(![in scanString:@"key" intoString:NULL] && in.scanLocation == before);
    in.caseSensitive = NO;
    CHECK([in scanString:@"key:" intoString:&word] && [word isEqual:@"KEY:"]);
    CHECK([in scanCharactersFromSet:NSCharacterSet.letterCharacterSet intoString:&word] &&
          [word isEqual:@"é"]);
    CHECK([in scanUpToString:@"," intoString:&word] && [word isEqual:@"one"] &&
          ![in scanUpToString:@"," intoString:NULL]);
    CHECK([in scanUpToCharactersFromSet:NSCharacterSet.whitespaceCharacterSet intoString:&word] &&
          [word isEqual:@",two"] && in.atEnd);
    in.charactersToBeSkipped = nil;
    CHECK(!in.atEnd);
    RAISES(NSRangeException, in.scanLocation = 999);
}

static void test(void) { syntax(), results(), boundsAndLines(), scanner(); }
