// U+200B counts as white space, so trimming removes it.
#import <Foundation/Foundation.h>

int main(void) {
    @autoreleasepool {
        NSCharacterSet *blanks = NSCharacterSet.whitespaceAndNewlineCharacterSet;
        for (unichar c = 0x200A; c <= 0x200B; c++)
            printf("U+%04X: %d\n", c, [blanks characterIsMember:c]);
        printf("left after trimming: %lu\n",
               [@"\u200Bok\u200B" stringByTrimmingCharactersInSet:blanks].length);
    }
}
