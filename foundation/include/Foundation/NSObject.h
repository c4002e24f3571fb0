// What Foundation adds to the root class, and the copying and coding protocols.
#pragma once

#include <CoreFoundation/CFBase.h>
#import <Foundation/NSObjCRuntime.h>
#import <objc/NSObject.h>

@class NSCoder;

typedef struct _NSZone NSZone;

@protocol NSCopying
- (id)copyWithZone:(NSZone *)zone;
@end

@protocol NSMutableCopying
- (id)mutableCopyWithZone:(NSZone *)zone;
@end

/// A class may adopt it, but there is no archiver to send these messages.
@protocol NSCoding
- (void)encodeWithCoder:(NSCoder *)coder;
- (instancetype)initWithCoder:(NSCoder *)coder;
@end

@protocol NSSecureCoding <NSCoding>
@property(class, readonly) BOOL supportsSecureCoding;
@end

@interface NSObject (NSNaming)
@property(readonly, copy) NSString *className;
+ (NSString *)className;
/// The same as `-isEqual:`.
- (BOOL)isEqualTo:(id)object;
@end

/// Zones are ignored.
NS_INLINE NSZone *NSDefaultMallocZone(void) { return NULL; }

#if __has_feature(objc_arc)
NS_INLINE CFTypeRef CFBridgingRetain(id object) { return (__bridge_retained CFTypeRef)object; }
NS_INLINE id CFBridgingRelease(CFTypeRef object) { return (__bridge_transfer id)object; }
#else
NS_INLINE CFTypeRef CFBridgingRetain(id object) { return [object retain]; }
NS_INLINE id CFBridgingRelease(CFTypeRef object) { return [(id)object autorelease]; }
#endif
