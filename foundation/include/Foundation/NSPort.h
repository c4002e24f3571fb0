// Ports carry no messages. One in a run loop keeps the loop from ending, which is their usual use.
#pragma once

#import <Foundation/NSObject.h>

@interface NSPort : NSObject
+ (NSPort *)port;
@property(readonly, getter=isValid) BOOL valid;
- (void)invalidate;
@end

@interface NSMachPort : NSPort
@end
