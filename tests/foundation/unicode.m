// Real text: its equivalent spellings, encodings, lines and sets of characters.
#import "check.h"

static void equivalence(void) {
    NSStringCompareOptions loose = NSCaseInsensitiveSearch | NSDiacriticInsensitiveSearch;
    RANGE_IS(3, 7, [@"Un Re\u0301sumé" rangeOfString:@"resume" options:loose]);
    RANGE_IS(4, 1, [@"Straße" rangeOfString:@"SS" options:NSCaseInsensitiveSearch]);
    CHECK([@"q\u0323\u0307" compare:@"q\u0307\u0323"] == NSOrderedSame);
    CHECK([@"ＡＢ" compare:@"AB" options:NSWidthInsensitiveSearch] == NSOrderedSame);
    CHECK([@"A" compare:@"a" options:NSCaseInsensitiveSearch | NSForcedOrderingSearch] < 0);
    CHECK([@"Crème" localizedStandardContainsString:@"CREME"] && [@"a\r\nb" containsString:@"\n"]);
    PRINTS("cafe cafe", [@"café cafe\u0301" stringByReplacingOccurrencesOfString:@"é"
                                                                      withString:@"e"]);
    PRINTS("zurich 한", [@"Zürich 한" stringByFoldingWithOptions:loose locale:nil]);
    CHECK(@"é".decomposedStringWithCanonicalMapping.length == 2);
    PRINTS("é", @"e\u0301".precomposedStringWithCanonicalMapping);
    PRINTS("fi", @"ﬁ".precomposedStringWithCompatibilityMapping);
}

static void encodings(void) {
    NSString *text = @"é€😀";
    NSData *marked = [text dataUsingEncoding:NSUTF32StringEncoding];
    CHECK(marked.length == 16 && [text lengthOfBytesUsingEncoding:NSUTF16StringEncoding] == 8);
    PRINTS("é€😀", POOLED([[NSString alloc] initWithData:marked encoding:NSUTF32StringEncoding]));
    PRINTS("A", POOLED([[NSString alloc] initWithBytes:"\xfe\xff\0A"
                                                length:4
                                              encoding:NSUTF16StringEncoding]));
    CHECK(!POOLED([[NSString alloc] initWithBytes:"abc" length:3 encoding:NSUTF16StringEncoding]));
    PRINTS("€é", [NSString stringWithCString:"\x80\xe9" encoding:NSWindowsCP1252StringEncoding]);
    CHECK(!strcmp([@"é" cStringUsingEncoding:NSMacOSRomanStringEncoding], "\x8e"));
    NSData *lossy = [text dataUsingEncoding:NSASCIIStringEncoding allowLossyConversion:YES];
    CHECK(lossy.length == 3 && !memcmp(lossy.bytes, "e??", 3));

    char bytes[8];
    NSUInteger used;
    NSRange rest;
    CHECK([text getBytes:bytes
               maxLength:8
              usedLength:&used
                encoding:NSUTF8StringEncoding
                 options:0
                   range:NSMakeRange(0, 4)
          remainingRange:&rest]);
    CHECK(used == 5 && !memcmp(bytes, "é€", 5));
    RANGE_IS(2, 2, rest);
    PRINTS(
        "a%20%C3%A9",
        [@"a é"
            stringByAddingPercentEncodingWithAllowedCharacters:NSCharacterSet.letterCharacterSet]);
    CHECK(!@"100%".stringByRemovingPercentEncoding && !@"%FF".stringByRemovingPercentEncoding);
    PRINTS("mine", POOLED([[NSString alloc] initWithBytesNoCopy:strdup("mine")
                                                         length:4
                                                       encoding:NSUTF8StringEncoding
                                                   freeWhenDone:YES]));
}

static void segments(void) {
    NSUInteger start, end, contents;
    [@"ab\r\ncd\r\nef" getLineStart:&start
                                end:&end
                        contentsEnd:&contents
                           forRange:NSMakeRange(7, 0)];
    CHECK(start == 4 && end == 8 && contents == 6);
    RANGE_IS(0, 4, [@"a\u2028b\nc" paragraphRangeForRange:NSMakeRange(2, 1)]);
    RANGE_IS(1, 4, [@"a😀😀b" rangeOfComposedCharacterSequencesForRange:NSMakeRange(2, 2)]);
    NSMutableString *text = [NSMutableString stringWithString:@"One, two. Três!"];
    [text
        enumerateSubstringsInRange:NSMakeRange(0, text.length)
                           options:NSStringEnumerationByWords | NSStringEnumerationReverse
                        usingBlock:^(NSString *word, NSRange range, NSRange enclosing, BOOL *stop) {
                            [text replaceCharactersInRange:range
                                                withString:@(word.length).stringValue];
                        }];
    PRINTS("3, 3. 4!", text);
    PRINTS("/b", @"/a/../../b/.".stringByStandardizingPath);
}

static void sets(void) {
    NSMutableCharacterSet *set = [NSMutableCharacterSet letterCharacterSet];
    [set formIntersectionWithCharacterSet:[NSCharacterSet
                                              characterSetWithRange:NSMakeRange(0xd6, 3)]];
    NSCharacterSet *copy = POOLED([set copy]);
    [set addCharactersInString:@"😀"];
    CHECK([copy characterIsMember:0xd8] && ![copy characterIsMember:0xd7] &&
          ![copy characterIsMember:'a']);
    CHECK([set longCharacterIsMember:0x1f600] && ![copy longCharacterIsMember:0x1f600]);
    NSCharacterSet *one = [NSCharacterSet characterSetWithCharactersInString:@"cba"];
    NSCharacterSet *other = [NSCharacterSet characterSetWithRange:NSMakeRange('a', 3)];
    CHECK([one isEqual:other.invertedSet.invertedSet] && one.hash == other.hash &&
          ![one isEqual:copy]);
}

static void test(void) { equivalence(), encodings(), segments(), sets(); }
