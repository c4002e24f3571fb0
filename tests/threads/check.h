// What the tests of Foundation's threads, run loops, operations and observers share. Each defines
// `test`, which must leave no `Mortal` alive.
#import <Foundation/Foundation.h>
#import <objc/runtime.h>

#include "../dispatch/check.h"

#define RAISES(expected, ...) \
    do { \
        NSString *raised = nil; \
        @try { \
            __VA_ARGS__; \
        } @catch (NSException * exception) { raised = exception.name; } \
        CHECK([raised isEqual:expected]); \
    } while (0)

#define IN_MS(count) [NSDate dateWithTimeIntervalSinceNow:(count) / 1000.0]

static atomic_int living;

@interface Mortal : NSObject
@end
@implementation Mortal
- (instancetype)init {
    living++;
    return self = [super init];
}
- (void)dealloc {
    living--;
}
@end

static NSMutableArray<NSString *> *notes;

#define NOTE(...) note([NSString stringWithFormat:__VA_ARGS__])
static inline void note(NSString *text) {
    @synchronized(notes) {
        [notes addObject:text];
    }
}

/// These have been noted since the last such check, with a space between each.
#define NOTED(expected) noted(expected, __LINE__)
static inline void noted(NSString *expected, int line) {
    @synchronized(notes) {
        NSString *found = [notes componentsJoinedByString:@" "];
        if (![found isEqual:expected])
            printf("line %d: noted %s\n", line, found.UTF8String), exit(1);
        [notes removeAllObjects];
    }
}

static inline void on_another_thread(void (^block)(void)) {
    NSThread *thread = [[NSThread alloc] initWithBlock:block];
    [thread start];
    EVENTUALLY(thread.finished);
}

static void test(void);

int main(void) {
    notes = [NSMutableArray new];
    @autoreleasepool {
        test();
    }
    puts("passed");
    EVENTUALLY(living == 0);
}
