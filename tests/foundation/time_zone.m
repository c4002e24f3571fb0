// Time zones with a fixed offset.
#import <Foundation/Foundation.h>

int main(void) {
    @autoreleasepool {
        for (NSNumber *seconds in @[ @0, @19800, @-3600, @64801 ]) {
            NSTimeZone *zone = [NSTimeZone timeZoneForSecondsFromGMT:seconds.integerValue];
            printf("%s %ld %d\n", zone.name.UTF8String ?: "nil",
                   [zone secondsFromGMTForDate:[NSDate date]],
                   [zone isEqual:NSTimeZone.localTimeZone]);
        }
    }
}
