// A character set has a mutable kind, and can be compared with another.
#import <Foundation/Foundation.h>

int main(void) {
    @autoreleasepool {
        NSMutableCharacterSet *allowed =
            [[NSCharacterSet.decimalDigitCharacterSet mutableCopy] autorelease];
        [allowed addCharactersInString:@".-"];
        [allowed removeCharactersInString:@"7"];
        for (const char *c = "1.7x"; *c; c++)
            printf("%c: %d\n", *c, [allowed characterIsMember:*c]);
        NSCharacterSet *signs = [NSCharacterSet characterSetWithCharactersInString:@"-."];
        printf("covers the signs: %d\n", [allowed isSupersetOfSet:signs]);
        [allowed invert];
        printf("x, inverted: %d\n", [allowed characterIsMember:'x']);
        printf("U+FFFF is illegal: %d\n",
               [NSCharacterSet.illegalCharacterSet characterIsMember:0xFFFF]);
    }
}
