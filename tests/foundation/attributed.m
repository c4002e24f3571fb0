// NSAttributedString and NSMutableAttributedString.
#import "check.h"

/// Each run of the attribute "k", as "text=value ".
static NSString *runs(NSAttributedString *text, NSAttributedStringEnumerationOptions options) {
    NSMutableString *all = [NSMutableString string];
    [text enumerateAttribute:@"k"
                     inRange:NSMakeRange(0, text.length)
                     options:options
                  usingBlock:^(id value, NSRange range, BOOL *stop) {
                      [all appendFormat:@"%@=%@ ", [text.string substringWithRange:range],
                                        value ?: @""];
                  }];
    return all;
}

static void test(void) {
    NSAttributedString *one = POOLED([[NSAttributedString alloc] initWithString:@"one"
                                                                     attributes:@{
                                                                         @"k" : @1
                                                                     }]);
    NSMutableAttributedString *text = POOLED([NSMutableAttributedString new]);
    [text appendAttributedString:one];
    [text appendAttributedString:POOLED([[NSAttributedString alloc] initWithString:@"two"])];
    [text addAttribute:@"other" value:@YES range:NSMakeRange(1, 4)];
    PRINTS("one=1 two= ", runs(text, 0));
    PRINTS("two= one=1 ", runs(text, NSAttributedStringEnumerationReverse));
    PRINTS("o=1 ne=1 tw= o= ",
           runs(text, NSAttributedStringEnumerationLongestEffectiveRangeNotRequired));

    NSRange range;
    CHECK([[text attributesAtIndex:2 effectiveRange:&range] isEqual:@{@"k" : @1, @"other" : @YES}]);
    RANGE_IS(1, 2, range);
    CHECK([text attribute:@"other"
                            atIndex:2
              longestEffectiveRange:&range
                            inRange:NSMakeRange(2, 4)] != nil);
    RANGE_IS(2, 3, range);
    [text removeAttribute:@"other" range:NSMakeRange(0, 6)];
    NSAttributedString *part = [text attributedSubstringFromRange:NSMakeRange(0, 3)];
    CHECK([part isEqual:one] && part.hash == one.hash && ![text isEqual:one]);
    CHECK(![one
        isEqualToAttributedString:POOLED([[NSAttributedString alloc] initWithString:@"one"])]);

    NSAttributedString *before = POOLED([text copy]);
    [text replaceCharactersInRange:NSMakeRange(3, 0) withString:@"+"];
    [text.mutableString insertString:@"<" atIndex:0];
    [text replaceCharactersInRange:NSMakeRange(5, 1) withString:@"TT"];
    [text addAttributes:@{@"k" : @2} range:NSMakeRange(7, 2)];
    PRINTS("<one+=1 TT= wo=2 ", runs(text, 0));
    PRINTS("one=1 two= ", runs(before, 0));
    [text deleteCharactersInRange:NSMakeRange(1, 6)];
    [text insertAttributedString:text atIndex:1];
    PRINTS("<<=1 wowo=2 ", runs(text, 0));
    [text enumerateAttributesInRange:NSMakeRange(0, text.length)
                             options:0
                          usingBlock:^(NSDictionary *attributes, NSRange run, BOOL *stop) {
                              [text replaceCharactersInRange:run withString:@"abc"];
                          }];
    PRINTS("abc=1 abc=2 ", runs(POOLED([text mutableCopy]), 0));
    PRINTS("one{\n    k = 1;\n}", one);

    RAISES(NSRangeException, [one attributesAtIndex:3 effectiveRange:NULL]);
    RAISES(NSRangeException, [text setAttributes:nil range:NSMakeRange(6, 1)]);
    RAISES(NSInvalidArgumentException, [text addAttribute:@"k" value:none range:NSMakeRange(0, 1)]);
    RAISES(NSInvalidArgumentException, POOLED([[NSAttributedString alloc] initWithString:none]));
}
