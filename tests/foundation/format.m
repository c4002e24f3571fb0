// Format strings, in registers and on the stack, and the names of things.
#import "check.h"

#pragma clang diagnostic ignored "-Wformat"
#define FORMATS(expected, ...) PRINTS(expected, [NSString stringWithFormat:__VA_ARGS__])

@interface Meddler : NSObject
@property(assign) NSMutableString *format;
@end
@implementation Meddler
- (NSString *)description {
    [self.format setString:@""];
    return nil;
}
@end

static NSString *wrapped(NSString *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    NSString *text = POOLED([[NSString alloc] initWithFormat:format arguments:arguments]);
    NSLogv(format, arguments);
    va_end(arguments);
    return text;
}

static void test(void) {
    FORMATS("-1 4294967295 -9223372036854775808 18446744073709551615", @"%d %u %ld %lu", -1, -1,
            NSIntegerMin, NSUIntegerMax);
    FORMATS("-1 255 -5 5 7", @"%hhd %hhu %zd %tu %qi", 255, -1, -5l, 5ul, 7ll);
    FORMATS("[  42|42  |0042|+42|  042]", @"[%4i|%-4d|%04d|%+d|%5.3d]", 42, 42, 42, 42, 42);
    FORMATS("ff 0XFF 017 0x0 0x1234", @"%x %#X %#o %p %p", 255, 255, 15, NULL, (void *)0x1234);
    FORMATS("3.14 1.500000e+03 0.0001 1e+06 0x1.8p+0 -inf nan", @"%.2f %e %g %g %a %f %f", M_PI,
            1500., 1e-4, 1e6, 1.5, -INFINITY, NAN);
    FORMATS("2.500 1", @"%.3Lf %d", 2.5L, 1);
    FORMATS("a € hé (null) (null) ab 100%", @"%c %C %s %s %@ %.2s 100%%", 'a', 0x20ac, "hé", NULL,
            nil, "abc");
    FORMATS("hi", @"%S", (unichar[]){'h', 'i', 0});
    FORMATS("[  1.2] [x  ]", @"[%*.*f] [%*s]", 5, 1, 1.25, -3, "x");
    FORMATS("b 1.5 a b", @"%3$@ %2$.1f %1$s %3$@", "a", 1.5, @"b");
    FORMATS("1 2 3 4 5 6 7 8 9 | 1 2 3 4 5 6 7 8 9 10 end",
            @"%d %d %d %d %d %d %d %d %d | %g %g %g %g %g %g %g %g %g %Lg %@", 1, 2, 3, 4, 5, 6, 7,
            8, 9, 1., 2., 3., 4., 5., 6., 7., 8., 9., 10.L, @"end");
    FORMATS("50! ", @"50%! %");
    PRINTS("x 2.5", wrapped(@"%@ %.1f", @"x", 2.5));
    RAISES(NSInvalidArgumentException, [NSString stringWithFormat:none, 1]);

    Meddler *meddler = POOLED([Meddler new]);
    NS_VALID_UNTIL_END_OF_SCOPE NSMutableString *format =
        [NSMutableString stringWithString:@"%@ and the rest of the format"];
    meddler.format = format;
    FORMATS("(null) and the rest of the format", meddler.format, meddler);

    NSObject *plain = POOLED([NSObject new]);
    CHECK([plain.description isEqual:[NSString stringWithFormat:@"<NSObject: %p>", plain]]);
    CHECK([plain.debugDescription isEqual:plain.description] && [plain isEqualTo:plain]);
    PRINTS("Meddler", [Meddler class]);
    PRINTS("Meddler", meddler.className);
    PRINTS("Meddler", [Meddler className]);
    PRINTS("a:b:", NSStringFromSelector(NSSelectorFromString(@"a:b:")));
    PRINTS("Meddler", NSStringFromClass(NSClassFromString(@"Meddler")));
    PRINTS("NSCopying", NSStringFromProtocol(NSProtocolFromString(@"NSCopying")));
    CHECK(!NSClassFromString(@"Missing") && !NSStringFromClass(Nil) && !NSSelectorFromString(none));
    CHECK([@"" conformsToProtocol:@protocol(NSCopying)] &&
          [@[] conformsToProtocol:@protocol(NSFastEnumeration)]);
}
