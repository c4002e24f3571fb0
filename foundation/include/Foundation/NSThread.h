// Sleeping. Threads themselves are made with pthread_create.
#pragma once

#import <Foundation/NSDate.h>

@interface NSThread : NSObject
+ (void)sleepForTimeInterval:(NSTimeInterval)seconds;
+ (void)sleepUntilDate:(NSDate *)date;
@end
