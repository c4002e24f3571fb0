// NSString: making, reading, comparing, searching and deriving.
#import "check.h"

@interface Repeated : NSString
@end
@implementation Repeated
- (NSUInteger)length {
    return 3;
}
- (unichar)characterAtIndex:(NSUInteger)index {
    return 'z';
}
@end

@implementation NSString (Shouting)
- (NSString *)shouted {
    return [self.uppercaseString stringByAppendingString:@"!"];
}
@end

static void making(void) {
    PRINTS("", [NSString string]);
    PRINTS("", POOLED([NSString new]));
    PRINTS("a long enough copy",
           [NSString stringWithString:[NSString stringWithUTF8String:"a long enough copy"]]);
    PRINTS("café", [NSString stringWithCString:"caf\xe9" encoding:NSISOLatin1StringEncoding]);
    PRINTS("abc", [NSString stringWithCString:"abc" encoding:NSASCIIStringEncoding]);
    PRINTS("hi", [NSString stringWithCharacters:(unichar[]){'h', 'i'} length:2]);
    PRINTS("ab", POOLED([[NSString alloc] initWithBytes:"abc"
                                                 length:2
                                               encoding:NSUTF8StringEncoding]));
    PRINTS("7 é", POOLED([[NSString alloc] initWithFormat:@"%d %@", 7, @"é"]));
    PRINTS("boxed", @((const char *)"boxed"));
    CHECK([NSString stringWithUTF8String:"\xff"] == nil);
    RAISES(NSInvalidArgumentException, [NSString stringWithString:none]);
    RAISES(NSInvalidArgumentException, [NSString stringWithUTF8String:NULL]);

    PRINTS("__NSCFConstantString", [@"a" class]);
    PRINTS("NSTaggedPointerString", [[NSString stringWithFormat:@"%d", 12] class]);
    PRINTS("__NSCFString", [[NSString stringWithFormat:@"%d and many more", 12] class]);
    CHECK(POOLED([@"same" copy]) == (id) @"same");
    __weak NSString *weak = @"literal";
    PRINTS("literal", weak);
}

static void reading(void) {
    NSString *text = @"aé€😀";
    CHECK(text.length == 5 && [text characterAtIndex:1] == 0xe9 &&
          [text characterAtIndex:3] == 0xd83d);
    CHECK([text lengthOfBytesUsingEncoding:NSUTF8StringEncoding] == 10);
    CHECK([text cStringUsingEncoding:NSASCIIStringEncoding] == NULL);
    CHECK(!strcmp([text substringFromIndex:1].UTF8String, "é€😀"));
    CHECK(@"a\0b".length == 3);
    RAISES(NSRangeException, [text characterAtIndex:5]);
    char bytes[4];
    CHECK([@"abc" getCString:bytes maxLength:4 encoding:NSUTF8StringEncoding] &&
          !strcmp(bytes, "abc"));
    CHECK(![@"abcd" getCString:bytes maxLength:4 encoding:NSUTF8StringEncoding]);
    unichar units[2];
    [text getCharacters:units range:NSMakeRange(1, 2)];
    CHECK(units[1] == 0x20ac);
    [@"no" getCharacters:units];
    CHECK(units[1] == 'o' && [text localizedCaseInsensitiveContainsString:@"AÉ"]);
    NSData *data = [text dataUsingEncoding:NSUTF8StringEncoding];
    PRINTS("aé€😀", POOLED([[NSString alloc] initWithData:data encoding:NSUTF8StringEncoding]));

    CHECK(@"  -42abc".intValue == -42 && @"x".intValue == 0 && @"99999999999".intValue == INT_MAX);
    CHECK(@"99999999999".integerValue == 99999999999 &&
          @"-99999999999999999999".longLongValue == LLONG_MIN);
    CHECK(@" 2.5e2x".doubleValue == 250 && @".5".floatValue == 0.5f && @"3e".doubleValue == 3);
    CHECK(@"YES".boolValue && @" 007".boolValue && @"true".boolValue && !@"0".boolValue &&
          !@"no".boolValue);
}

static void comparing(void) {
    NSString *built = [@"ab" stringByAppendingString:@"c"];
    CHECK([built isEqualToString:@"abc"] && [@"abc" isEqual:built] && built.hash == @"abc".hash);
    CHECK(![built isEqualToString:none] && ![@"1" isEqual:@1]);
    CHECK([@"B" compare:@"a"] == NSOrderedAscending &&
          [@"B" caseInsensitiveCompare:@"a"] == NSOrderedDescending);
    CHECK([@"ÉTÉ" compare:@"été" options:NSCaseInsensitiveSearch] == NSOrderedSame);
    CHECK([@"a10" compare:@"a9" options:NSNumericSearch] == NSOrderedDescending);
    CHECK([@"xaby" compare:@"ab" options:0 range:NSMakeRange(1, 2)] == NSOrderedSame);
    CHECK([@"a" localizedCompare:@"A"] < 0 && [@"A" localizedCompare:@"b"] < 0);
    CHECK([@"a" localizedCaseInsensitiveCompare:@"A"] == 0 &&
          [@"File9" localizedStandardCompare:@"file10"] < 0);

    NSString *zs = POOLED([Repeated new]);
    CHECK([zs isEqual:@"zzz"] && [@"zzz" isEqual:zs] && zs.hash == @"zzz".hash);
    PRINTS("ZZZ!", zs.shouted);
    PRINTS("1", @{@"zzz" : @1}[zs]);
}

static void searching(void) {
    NSString *text = @"one Two two";
    CHECK([text hasPrefix:@"one"] && [text hasSuffix:@"two"] && ![text hasPrefix:@""] &&
          [text containsString:@"e T"]);
    RANGE_IS(8, 3, [text rangeOfString:@"two"]);
    RANGE_IS(4, 3, [text rangeOfString:@"two" options:NSCaseInsensitiveSearch]);
    RANGE_IS(10, 1, [text rangeOfString:@"o" options:NSBackwardsSearch]);
    RANGE_IS(6, 1, [text rangeOfString:@"o" options:0 range:NSMakeRange(1, 8)]);
    RANGE_IS(NSNotFound, 0, [text rangeOfString:@"three"]);
    RAISES(NSRangeException, [text rangeOfString:@"o"
                                         options:0
                                           range:NSMakeRange(1, NSUIntegerMax)]);
    RAISES(NSInvalidArgumentException, [text rangeOfString:none]);
    NSCharacterSet *spaces = NSCharacterSet.whitespaceCharacterSet;
    RANGE_IS(3, 1, [text rangeOfCharacterFromSet:spaces]);
    RANGE_IS(7, 1, [text rangeOfCharacterFromSet:spaces options:NSBackwardsSearch]);
    RANGE_IS(7, 1, [text rangeOfCharacterFromSet:spaces options:0 range:NSMakeRange(4, 7)]);
    RANGE_IS(1, 2, [@"ae\u0301z" rangeOfComposedCharacterSequenceAtIndex:2]);
    PRINTS("one T", [text commonPrefixWithString:@"ONE THREE" options:NSCaseInsensitiveSearch]);
}

static NSString *pieces(NSString *text, NSStringEnumerationOptions options) {
    NSMutableArray *found = [NSMutableArray array];
    [text enumerateSubstringsInRange:NSMakeRange(0, text.length)
                             options:options
                          usingBlock:^(NSString *piece, NSRange range, NSRange enclosing,
                                       BOOL *stop) {
                              CHECK([[text substringWithRange:range] isEqual:piece] &&
                                    NSMaxRange(enclosing) >= NSMaxRange(range));
                              [found addObject:piece];
                          }];
    return [found componentsJoinedByString:@"|"];
}

static void deriving(void) {
    PRINTS("he", [@"hello" substringToIndex:2]);
    PRINTS("", [@"hello" substringFromIndex:5]);
    RAISES(NSRangeException, [@"hello" substringFromIndex:6]);
    RAISES(NSRangeException, [@"hello" substringToIndex:6]);
    RAISES(NSRangeException, [@"hello" substringWithRange:NSMakeRange(3, 3)]);
    RAISES(NSInvalidArgumentException, [@"hello" stringByAppendingString:none]);
    PRINTS("a=1", [@"a" stringByAppendingFormat:@"=%d", 1]);
    PRINTS("abc . .", [@"abc" stringByPaddingToLength:7 withString:@". " startingAtIndex:1]);
    PRINTS("ab", [@"abc" stringByPaddingToLength:2 withString:@"." startingAtIndex:0]);
    RAISES(NSInvalidArgumentException, [@"a" stringByPaddingToLength:2
                                                          withString:@""
                                                     startingAtIndex:0]);
    RAISES(NSMallocException, [@"a" stringByPaddingToLength:-1 withString:@" " startingAtIndex:0]);
    NSCharacterSet *blanks = NSCharacterSet.whitespaceAndNewlineCharacterSet;
    PRINTS("a b", [@" \ta b\n" stringByTrimmingCharactersInSet:blanks]);
    PRINTS("", [@"  " stringByTrimmingCharactersInSet:blanks]);
    PRINTS("b-n-n-", [@"banana" stringByReplacingOccurrencesOfString:@"a" withString:@"-"]);
    PRINTS("bAn-na", [@"bAnAna" stringByReplacingOccurrencesOfString:@"a"
                                                          withString:@"-"
                                                             options:NSCaseInsensitiveSearch
                                                               range:NSMakeRange(2, 3)]);
    PRINTS("bXXa", [@"banana" stringByReplacingCharactersInRange:NSMakeRange(1, 4)
                                                      withString:@"XX"]);
    PRINTS("STRASSE", @"straße".uppercaseString);
    PRINTS("été", @"ÉTÉ".lowercaseString);
    PRINTS("Hello Big-World", @"hELLO big-world".capitalizedString);
    CHECK([[@",a,,b" componentsSeparatedByString:@","] isEqual:@[ @"", @"a", @"", @"b" ]]);
    CHECK([[@"ab" componentsSeparatedByString:@""] isEqual:@[ @"ab" ]]);
    CHECK([[@"a b\nc" componentsSeparatedByCharactersInSet:blanks] isEqual:@[ @"a", @"b", @"c" ]]);
    PRINTS("It's|a|test", pieces(@"It's a, test.", NSStringEnumerationByWords));
    PRINTS("😀|e\u0301|a", pieces(@"ae\u0301😀", NSStringEnumerationByComposedCharacterSequences |
                                                     NSStringEnumerationReverse));
    PRINTS("a||b", pieces(@"a\r\n\nb\n", NSStringEnumerationByLines));
    __block int lines = 0;
    [@"1\n2\n3" enumerateLinesUsingBlock:^(NSString *line, BOOL *stop) { *stop = ++lines == 2; }];
    CHECK(lines == 2);
}

static void paths(void) {
    PRINTS("b.txt", @"/a/b.txt/".lastPathComponent);
    PRINTS("/", @"/".lastPathComponent);
    PRINTS("gz", @"a/b.tar.gz".pathExtension);
    PRINTS("", @"a.b/.hidden".pathExtension);
    PRINTS("/", @"/tmp/".stringByDeletingLastPathComponent);
    PRINTS("", @"name".stringByDeletingLastPathComponent);
    PRINTS("/tmp/x", @"/tmp/x.bundle/".stringByDeletingPathExtension);
    PRINTS("/tmp/x", [@"/tmp/" stringByAppendingPathComponent:@"x"]);
    PRINTS("x", [@"" stringByAppendingPathComponent:@"x"]);
    PRINTS("x.m", [@"x" stringByAppendingPathExtension:@"m"]);
    CHECK([@"/a//b".pathComponents isEqual:@[ @"/", @"a", @"b" ]] && @"/a".absolutePath &&
          !@"a".absolutePath);
    PRINTS("/a/b", [NSString pathWithComponents:@[ @"/", @"a", @"b" ]]);
}

static void changing(void) {
    NSMutableString *text = [NSMutableString stringWithFormat:@"%@", @"b"];
    [text appendString:@"c"];
    [text insertString:@"a" atIndex:0];
    [text appendFormat:@"%d%@", 1, text];
    [text appendString:text];
    PRINTS("abc1abcabc1abc", text);
    NSString *before = POOLED([text copy]);
    [text deleteCharactersInRange:NSMakeRange(3, 8)];
    [text replaceCharactersInRange:NSMakeRange(0, 1) withString:@"éé"];
    CHECK([text replaceOccurrencesOfString:@"BC"
                                withString:@"-"
                                   options:NSCaseInsensitiveSearch
                                     range:NSMakeRange(0, text.length)] == 2);
    PRINTS("éé-a-", text);
    PRINTS("abc1abcabc1abc", before);
    RAISES(NSInvalidArgumentException, [(NSMutableString *)before appendString:@"x"]);
    RAISES(NSInvalidArgumentException, [(NSMutableString *)@"literal" appendString:@"x"]);
    RAISES(NSInvalidArgumentException, [text appendString:none]);
    RAISES(NSRangeException, [text insertString:@"x" atIndex:6]);
    [text setString:@"new"];
    PRINTS("new", text);
    for (NSMutableString *empty in @[
             [NSMutableString string], [NSMutableString stringWithCapacity:1],
             POOLED([@"" mutableCopy])
         ]) {
        [empty appendString:@"x"];
        PRINTS("x", empty);
    }
}

static BOOL has(NSCharacterSet *set, NSString *in, NSString *out) {
    return [in rangeOfCharacterFromSet:set.invertedSet].length == 0 &&
           [out rangeOfCharacterFromSet:set].length == 0;
}

static void character_sets(void) {
    CHECK(has(NSCharacterSet.letterCharacterSet, @"aZé中", @"1 _"));
    CHECK(has(NSCharacterSet.alphanumericCharacterSet, @"a1é", @" _"));
    CHECK(has(NSCharacterSet.decimalDigitCharacterSet, @"09٣", @"a½"));
    CHECK(has(NSCharacterSet.lowercaseLetterCharacterSet, @"aé", @"A1"));
    CHECK(has(NSCharacterSet.uppercaseLetterCharacterSet, @"AÉ", @"a1"));
    CHECK(has(NSCharacterSet.punctuationCharacterSet, @".,!、", @"a+$"));
    CHECK(has(NSCharacterSet.symbolCharacterSet, @"+$😀", @"a."));
    CHECK(has(NSCharacterSet.controlCharacterSet, @"\n\a", @"a "));
    CHECK(has(NSCharacterSet.newlineCharacterSet, @"\r\n", @" \t"));
    CHECK(has([NSCharacterSet characterSetWithRange:NSMakeRange('a', 2)], @"ab", @"`c"));
    NSCharacterSet *some = [NSCharacterSet characterSetWithCharactersInString:@"x😀"];
    CHECK([some characterIsMember:'x'] && ![some characterIsMember:'y'] &&
          [some longCharacterIsMember:0x1f600]);
}

static void test(void) {
    making(), reading(), comparing(), searching(), deriving(), paths(), changing(),
        character_sets();
}
