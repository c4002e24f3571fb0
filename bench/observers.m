// bench: -fno-objc-arc
// Notifications and observers, as they were measured on GNUstep.
// Prints "row <name> <ops> <ns per op>", and exits 1 if a result is wrong.
#import <Foundation/Foundation.h>
#include <stdint.h>
#include <stdio.h>

__attribute__((noinline)) uint64_t bench_counter(void) {
    uint64_t ticks;
    __asm__ volatile("isb; mrs %0, cntvct_el0" : "=r"(ticks) : : "memory");
    return ticks;
}

@interface Gauge : NSObject {
    long _level;
}
@property(nonatomic) long level;
@end
@implementation Gauge
@synthesize level = _level;
@end

static long heard;

@interface Listener : NSObject
@end
@implementation Listener
- (void)hear:(NSNotification *)note {
    heard += [note object] != nil;
}
- (void)observeValueForKeyPath:(NSString *)path
                      ofObject:(id)object
                        change:(NSDictionary *)change
                       context:(void *)context {
    heard += [[change objectForKey:NSKeyValueChangeNewKey] longValue] > 0;
}
@end

static Gauge *gauge;

// Each row does `n` operations, and returns how many gave the right result.
static long post_notification(long n) {
    heard = 0;
    for (long i = 0; i < n; i++)
        [[NSNotificationCenter defaultCenter] postNotificationName:@"GaugeMoved" object:gauge];
    return heard;
}

static long set_observed_property(long n) {
    heard = 0;
    for (long i = 1; i <= n; i++) [gauge setLevel:i];
    return heard;
}

// The second run is counted, and so is draining its pool.
static int measure(const char *name, long (*row)(long), long n) {
    uint64_t hertz;
    long right;
    __asm__("mrs %0, cntfrq_el0" : "=r"(hertz));
    @autoreleasepool {
        row(n);
    }
    uint64_t start = bench_counter();
    @autoreleasepool {
        right = row(n);
    }
    uint64_t nanoseconds = (bench_counter() - start) * 1000000000ull / hertz / n;
    printf("row %s %ld %llu%s\n", name, n, (unsigned long long)nanoseconds,
           right == n ? "" : " WRONG");
    return right != n;
}

#define RUN(name, n) wrong |= measure(#name, name, n)

int main(void) {
    int wrong = 0;
    @autoreleasepool {
        Listener *listener = [Listener new];
        gauge = [Gauge new];
        [[NSNotificationCenter defaultCenter] addObserver:listener
                                                 selector:@selector(hear:)
                                                     name:@"GaugeMoved"
                                                   object:nil];
        [gauge addObserver:listener
                forKeyPath:@"level"
                   options:NSKeyValueObservingOptionNew
                   context:NULL];

        RUN(post_notification, 500);
        RUN(set_observed_property, 500);
    }
    return wrong;
}
