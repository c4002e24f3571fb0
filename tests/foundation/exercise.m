// A book's exercise, which takes for granted all the C that comes with Foundation on a Mac.
#import <Foundation/Foundation.h>
#import <readline/readline.h>

extern void _objc_autoreleasePoolPrint(void);

@interface Calculator : NSObject
@property CGFloat accumulator;
@property(assign) IBOutlet id __nullable display;
- (IBAction)clear:(id __nonnull)sender;
@end

@implementation Calculator
@synthesize accumulator;
- (IBAction)clear:(id)sender {
    accumulator = 0;
}
@end

int main(int argc, const char *argv[]) {
    NSAutoreleasePool *pool = [[NSAutoreleasePool alloc] init];
    Calculator *calculator = [[[Calculator alloc] init] autorelease];
    volatile double angle = M_PI_4;
    calculator.accumulator =
        sqrt(pow(sin(angle), 2) + pow(cos(angle), 2)) + tan(angle) + abs(-argc);
    printf("%.3f %c %d\n", calculator.accumulator, tolower('Q'), atoi("12"));

    srandom(7);
    long first = random();
    srandom(7);
    NSTimeInterval pause = sleep(0);
    printf("%d %g %d\n", first == random(), pause,
           DBL_EPSILON < FLT_EPSILON && INT_MAX > UINT8_MAX);

    int number;
    printf("%d ", scanf("%i", &number) == EOF);
    puts(readline("name? ") ? "a line" : "no line");
    _objc_autoreleasePoolPrint();
    [pool drain];
    return 0;
}
