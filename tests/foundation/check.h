// Each program defines `test`, which must pass its checks, and on a second run leave no memory
// behind. The same source is built without ARC here, and with it in arc/.
#import <Foundation/Foundation.h>
#include <bare/heap.h>
#import <objc/runtime.h>

#if __has_feature(objc_arc)
#define POOLED(...) (__VA_ARGS__)
#define SUPER_DEALLOC
#else
#define POOLED(...) [(__VA_ARGS__) autorelease]
#define SUPER_DEALLOC [super dealloc]
#endif

static int failures;

static inline void check(bool passed, int line, const char *text) {
    if (!passed) printf("line %d: %s\n", line, text), failures++;
}

static inline void check_text(id object, const char *expected, int line) {
    const char *found = [NSString stringWithFormat:@"%@", object].UTF8String;
    if (strcmp(found, expected)) printf("line %d: got %s\n", line, found), failures++;
}

#define CHECK(...) check(__VA_ARGS__, __LINE__, #__VA_ARGS__)

/// The object, which comes last, prints as this C string.
#define PRINTS(expected, ...) check_text((__VA_ARGS__), expected, __LINE__)

#define RANGE_IS(location, length, ...) \
    CHECK(NSEqualRanges((__VA_ARGS__), NSMakeRange(location, length)))

#define RAISES(expected, ...) \
    do { \
        NSString *raised = nil; \
        @try { \
            __VA_ARGS__; \
        } @catch (NSException * exception) { raised = exception.name; } \
        check([raised isEqual:expected], __LINE__, #__VA_ARGS__); \
    } while (0)

/// A nil that the compiler does not warn about.
static id volatile none;

static void test(void);

int main(void) {
    size_t live[2];
    for (int run = 0; run < 2 && !failures; run++) {
        @autoreleasepool {
            test();
        }
        live[run] = bare_heap_live_bytes();
    }
    if (!failures && live[1] != live[0])
        printf("leaked %ld bytes\n", (long)(live[1] - live[0]));
    else if (!failures)
        puts("passed");
    return failures;
}
