// Universally unique identifiers.
#pragma once

#import <Foundation/NSString.h>

typedef unsigned char uuid_t[16];

@interface NSUUID : NSObject <NSCopying>
/// A random one, as `-init` gives too.
+ (instancetype)UUID;
- (instancetype)initWithUUIDString:(NSString *)string;
/// These two take a `uuid_t`.
- (instancetype)initWithUUIDBytes:(const unsigned char *)bytes;
- (void)getUUIDBytes:(unsigned char *)bytes;
@property(readonly, copy) NSString *UUIDString;
- (NSComparisonResult)compare:(NSUUID *)other;
@end
