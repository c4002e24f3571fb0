// Time zones with a fixed offset. There is no table of places, and the local zone is GMT.
#pragma once

#import <Foundation/NSDate.h>

@interface NSTimeZone : NSObject <NSCopying>
/// Nil if that is more than 18 hours.
+ (instancetype)timeZoneForSecondsFromGMT:(NSInteger)seconds;
@property(class, readonly, copy) NSTimeZone *systemTimeZone;
@property(class, readonly, copy) NSTimeZone *localTimeZone;
@property(class, readonly, copy) NSTimeZone *defaultTimeZone;

@property(readonly, copy) NSString *name;
@property(readonly) NSInteger secondsFromGMT;
- (NSInteger)secondsFromGMTForDate:(NSDate *)date;
- (BOOL)isEqualToTimeZone:(NSTimeZone *)other;
@end
