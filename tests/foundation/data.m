// NSData's buffers, searches and edits, and subclasses that keep the bytes themselves.
#import "check.h"

static NSData *of(const char *text) { return [NSData dataWithBytes:text length:strlen(text)]; }
#define HOLDS(text, data) \
    CHECK([(data) isEqual:[NSData dataWithBytes:text length:sizeof(text) - 1]])

@interface Slate : NSMutableData {
    char room[32];
    NSUInteger used;
}
@end
@implementation Slate
- (NSUInteger)length {
    return used;
}
- (void)setLength:(NSUInteger)length {
    while (used < length) room[used++] = 0;
    used = length;
}
- (const void *)bytes {
    return room;
}
- (void *)mutableBytes {
    return room;
}
@end

static void buffers(void) {
    static char kept[] = "kept";
    __block int returned = 0;
    @autoreleasepool {
        NSData *lent = [NSData dataWithBytesNoCopy:kept length:4 freeWhenDone:NO];
        CHECK(lent.bytes == kept && lent.hash == of("kept").hash);
        HOLDS("mine", [NSData dataWithBytesNoCopy:strdup("mine") length:4]);
        NSMutableData *grown = [NSMutableData dataWithBytesNoCopy:strdup("ab") length:2];
        [grown appendData:lent];
        HOLDS("abkept", grown);
        NSData *told =
            POOLED([[NSData alloc] initWithBytesNoCopy:kept
                                                length:3
                                           deallocator:^(void *bytes, NSUInteger length) {
                                               returned += bytes == kept ? length : 100;
                                           }]);
        CHECK(told.length == 3 && !returned);
    }
    CHECK(returned == 3);
    RAISES(NSInvalidArgumentException, [NSData dataWithBytes:NULL length:1]);
    RAISES(NSMallocException, [NSData dataWithBytes:kept length:-1]);
    RAISES(NSMallocException, [NSMutableData dataWithLength:1L << 50]);
    CHECK([NSMutableData dataWithCapacity:1L << 50].length == 0 &&
          [NSMutableData dataWithCapacity:8].mutableBytes);
    PRINTS("<61626364 65>", of("abcde").debugDescription);
}

static void searches(void) {
    NSData *text = of("one two one"), *one = of("one");
    RANGE_IS(8, 3, [text rangeOfData:one options:0 range:NSMakeRange(1, 10)]);
    RANGE_IS(0, 3, [text rangeOfData:one options:NSDataSearchBackwards range:NSMakeRange(0, 10)]);
    RANGE_IS(NSNotFound, 0,
             [text rangeOfData:one options:NSDataSearchAnchored range:NSMakeRange(1, 10)]);
    RANGE_IS(8, 3,
             [text rangeOfData:one
                       options:NSDataSearchAnchored | NSDataSearchBackwards
                         range:NSMakeRange(1, 10)]);
    RANGE_IS(NSNotFound, 0, [text rangeOfData:of("") options:0 range:NSMakeRange(0, 11)]);
    RAISES(NSRangeException, [text rangeOfData:one options:0 range:NSMakeRange(1, 11)]);
    RAISES(NSInvalidArgumentException, [text rangeOfData:none options:0 range:NSMakeRange(0, 1)]);
    __block NSUInteger seen = 0;
    [text enumerateByteRangesUsingBlock:^(const void *bytes, NSRange range, BOOL *stop) {
        seen += range.length;
    }];
    CHECK(seen == 11);
}

static void edits(NSMutableData *data) {
    [data setData:of("abcdef")];
    [data replaceBytesInRange:NSMakeRange(1, 2) withBytes:"XYZ" length:3];
    HOLDS("aXYZdef", data);
    [data replaceBytesInRange:NSMakeRange(0, 4) withBytes:NULL length:0];
    [data replaceBytesInRange:NSMakeRange(2, 3) withBytes:"123"];
    HOLDS("de123", data);
    [data replaceBytesInRange:NSMakeRange(0, 1) withBytes:data.bytes length:5];
    [data appendData:data];
    HOLDS("de123e123de123e123", data);
    data.length = 2;
    [data increaseLengthBy:1], [data appendBytes:"z" length:1],
        [data resetBytesInRange:NSMakeRange(0, 1)];
    HOLDS("\0e\0z", data);
    RAISES(NSRangeException, [data replaceBytesInRange:NSMakeRange(5, 1) withBytes:"a"]);
    RAISES(NSRangeException, [data resetBytesInRange:NSMakeRange(1, -1)]);
    RAISES(NSRangeException, [data subdataWithRange:NSMakeRange(2, -1)]);
    NSData *copy = POOLED([data copy]);
    CHECK([copy isEqual:data] && copy.hash == data.hash &&
          ![copy isKindOfClass:NSMutableData.class]);
    [data setData:data];
    HOLDS("\0e\0z", data);
}

static void test(void) {
    buffers(), searches(), edits([NSMutableData data]), edits([Slate data]);
    HOLDS("ab", [Slate dataWithBytes:"ab" length:2]);
}
