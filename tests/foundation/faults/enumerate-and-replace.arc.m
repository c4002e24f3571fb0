// A block may change a mutable string inside the range that it is given, and later ranges allow for
// it.
#import <Foundation/Foundation.h>

int main(void) {
    @autoreleasepool {
        NSMutableString *text = [@"a cat a cat" mutableCopy];
        [text enumerateSubstringsInRange:NSMakeRange(0, text.length)
                                 options:NSStringEnumerationByWords
                              usingBlock:^(NSString *word, NSRange range, NSRange enclosing,
                                           BOOL *stop) {
                                  if ([word isEqual:@"cat"])
                                      [text replaceCharactersInRange:range withString:@"tiger"];
                              }];
        puts(text.UTF8String);
    }
}
