// The log's prefix, the program's handler, and then the name and reason.
#import <Foundation/Foundation.h>

static void handler(NSException *exception) { NSLog(@"handled %@\n", exception.name); }

int main(void) {
    NSSetUncaughtExceptionHandler(handler);
    if (NSGetUncaughtExceptionHandler() == handler) NSLog(@"%@ %d", @"café", 1);
    return [@[][0] intValue];
}
