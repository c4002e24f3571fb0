// Moments in time. They print in UTC.
#pragma once

#import <Foundation/NSObject.h>

typedef double NSTimeInterval, CFTimeInterval, CFAbsoluteTime;

/// The seconds from 1970 to the reference date, the start of 2001.
#define NSTimeIntervalSince1970 978307200.0

FOUNDATION_EXPORT CFAbsoluteTime CFAbsoluteTimeGetCurrent(void);

@interface NSDate : NSObject <NSCopying>
+ (instancetype)date;
+ (instancetype)dateWithTimeIntervalSinceNow:(NSTimeInterval)seconds;
+ (instancetype)dateWithTimeIntervalSince1970:(NSTimeInterval)seconds;
+ (instancetype)dateWithTimeIntervalSinceReferenceDate:(NSTimeInterval)seconds;
+ (instancetype)dateWithTimeInterval:(NSTimeInterval)seconds sinceDate:(NSDate *)date;
- (instancetype)init;
- (instancetype)initWithTimeIntervalSinceNow:(NSTimeInterval)seconds;
- (instancetype)initWithTimeIntervalSince1970:(NSTimeInterval)seconds;
- (instancetype)initWithTimeIntervalSinceReferenceDate:(NSTimeInterval)seconds;
- (instancetype)initWithTimeInterval:(NSTimeInterval)seconds sinceDate:(NSDate *)date;
@property(class, readonly, copy) NSDate *now;
@property(class, readonly, copy) NSDate *distantPast;
@property(class, readonly, copy) NSDate *distantFuture;
@property(class, readonly) NSTimeInterval timeIntervalSinceReferenceDate;

@property(readonly) NSTimeInterval timeIntervalSinceReferenceDate;
@property(readonly) NSTimeInterval timeIntervalSince1970;
@property(readonly) NSTimeInterval timeIntervalSinceNow;
- (NSTimeInterval)timeIntervalSinceDate:(NSDate *)other;
- (instancetype)dateByAddingTimeInterval:(NSTimeInterval)seconds;
- (NSDate *)earlierDate:(NSDate *)other;
- (NSDate *)laterDate:(NSDate *)other;
- (NSComparisonResult)compare:(NSDate *)other;
- (BOOL)isEqualToDate:(NSDate *)other;
/// The locale is ignored.
- (NSString *)descriptionWithLocale:(id)locale;
@end
