// run: -w
// What older programs for a Mac take for granted, and the names that they feel free to use.
#import <Foundation/Foundation.h>
#import <objc/runtime.h>

#if __arm64__
#define ISA_MASK 0x0000000ffffffff8ULL
#endif

typedef unsigned long long ulong;
static const double infinity = 1e9, gamma = 0.5;
NSString *itoa(int value) { return [@(value) stringValue]; }
static int quad(int value) { return 4 * value; }
static BOOL iszero(NSNumber *number) { return !number.intValue; }

@interface Corner : NSObject
@property int X, N;
- (int)sum __deprecated_msg("add them yourself");
@end

@implementation Corner
- (int)sum {
    return _X + _N;
}
- (NSMethodSignature *)methodSignatureForSelector:(SEL)selector {
    return [NSMethodSignature signatureWithObjCTypes:"V@:"];
}
- (void)forwardInvocation:(NSInvocation *)invocation {
    puts(sel_getName(invocation.selector));
}
@end

static void greet(id self, SEL _cmd) { puts(class_getName([self class])); }

static twice(int value) { return 2 * value; }

int main(void) {
    NSAutoreleasePool *pool = [NSAutoreleasePool new];
    Corner *corner = [[Corner new] autorelease];
    int nothing = nil;
    corner.X = twice(1), corner.N = quad(2) + nothing;
    printf("%d %d\n", [corner sum], (*(ulong *)corner & ISA_MASK) == (ulong)[Corner class]);
    class_addMethod([Corner class], @selector(greet), greet, "v@:");
    [corner performSelector:@selector(greet)];
    [corner performSelector:@selector(missing)];

    printf("%s %d %d\n", [itoa(infinity * gamma) cString], iszero(@0),
           isnumber('7') && isupper(toupper('a')) && !isalpha(EOF));
    NSString *tagged = [NSString stringWithCString:"abc"];
    printf("%s %ld\n", [tagged UTF8String], (long)[tagged retainCount]);

    // With no seed, a Mac gives these numbers.
    long first = random(), second = random();
    int third = rand(), fourth = rand();
    printf("%ld %ld %d %d\n", first, second, third, fourth);
    srandom(42), srand(42);
    printf("%ld %d\n", random(), rand());
    [pool release];
    return 0;
}
