// Strings convert to UTF-16 and UTF-32, say what they can convert to, and find their lines.
#import <Foundation/Foundation.h>

static void hex(const char *label, NSData *data) {
    printf("%s:", label);
    for (NSUInteger i = 0; i < data.length; i++) printf(" %02x", ((const uint8_t *)data.bytes)[i]);
    puts("");
}

int main(void) {
    @autoreleasepool {
        NSString *price = @"5\u20AC";
        hex("16 big", [price dataUsingEncoding:NSUTF16BigEndianStringEncoding]);
        hex("32 little", [price dataUsingEncoding:NSUTF32LittleEndianStringEncoding]);
        hex("16 marked", [price dataUsingEncoding:NSUnicodeStringEncoding]);
        printf("fits ASCII: %d\n", [price canBeConvertedToEncoding:NSASCIIStringEncoding]);
        printf("fits UTF-8: %d\n", [price canBeConvertedToEncoding:NSUTF8StringEncoding]);
        printf("lossy: %d\n", [price dataUsingEncoding:NSASCIIStringEncoding
                                  allowLossyConversion:YES] != nil);

        static char buffer[] = "ab\ncde\nf";
        NSString *lines = [[[NSString alloc] initWithBytesNoCopy:buffer
                                                          length:8
                                                        encoding:NSUTF8StringEncoding
                                                    freeWhenDone:NO] autorelease];
        NSRange line = [lines lineRangeForRange:NSMakeRange(4, 1)];
        printf("line: %lu+%lu\n", line.location, line.length);
        printf("path: %s\n", @"/usr//share/./dict/".stringByStandardizingPath.UTF8String);
        printf("unescaped: %s\n", @"a%20b".stringByRemovingPercentEncoding.UTF8String);
    }
}
