// Case mapping beyond ASCII, large numbers as integers, and the standard character sets.
#import <Foundation/Foundation.h>

int main(void) {
    @autoreleasepool {
        puts(@"ΟΔΟΣ ﬁn".capitalizedString.UTF8String);
        printf("%ld\n", [@"straße" caseInsensitiveCompare:@"STRASSE"]);
        printf("%ld\n", [@"Émile" localizedCompare:@"Zoe"]);
        printf("%lu\n", [@"😀" commonPrefixWithString:@"😁" options:0].length);
        printf("%d %d\n", @(INFINITY).integerValue > 0, @(1e19).longLongValue > 0);
        printf("%d\n", [NSCharacterSet.whitespaceCharacterSet
                           isEqual:NSCharacterSet.whitespaceCharacterSet]);
    }
}
