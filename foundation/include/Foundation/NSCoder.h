// The abstract coder, so that classes can adopt NSCoding.
#pragma once

#import <Foundation/NSException.h>

@class NSData, NSSet<__covariant ObjectType>;

FOUNDATION_EXPORT NSExceptionName const NSInvalidArchiveOperationException;
FOUNDATION_EXPORT NSExceptionName const NSInvalidUnarchiveOperationException;

@interface NSCoder : NSObject
// Each of these raises unless it is overridden.
- (void)encodeValueOfObjCType:(const char *)type at:(const void *)address;
- (void)encodeDataObject:(NSData *)data;
- (void)encodeObject:(id)object;
- (void)encodeObject:(id)object forKey:(NSString *)key;
- (void)encodeBool:(BOOL)value forKey:(NSString *)key;
- (void)encodeInt:(int)value forKey:(NSString *)key;
- (void)encodeInt32:(int32_t)value forKey:(NSString *)key;
- (void)encodeInt64:(int64_t)value forKey:(NSString *)key;
- (void)encodeFloat:(float)value forKey:(NSString *)key;
- (void)encodeDouble:(double)value forKey:(NSString *)key;
- (void)encodeBytes:(const uint8_t *)bytes length:(NSUInteger)length forKey:(NSString *)key;
- (void)decodeValueOfObjCType:(const char *)type at:(void *)address;
- (NSData *)decodeDataObject;
- (id)decodeObject;
- (id)decodeObjectForKey:(NSString *)key;
- (BOOL)decodeBoolForKey:(NSString *)key;
- (int)decodeIntForKey:(NSString *)key;
- (int32_t)decodeInt32ForKey:(NSString *)key;
- (int64_t)decodeInt64ForKey:(NSString *)key;
- (float)decodeFloatForKey:(NSString *)key;
- (double)decodeDoubleForKey:(NSString *)key;
- (const uint8_t *)decodeBytesForKey:(NSString *)key returnedLength:(NSUInteger *)length;
- (BOOL)containsValueForKey:(NSString *)key;

// Both are false, unless they are overridden.
@property(readonly) BOOL allowsKeyedCoding;
@property(readonly) BOOL requiresSecureCoding;

// These send the messages above.
- (void)encodeRootObject:(id)object;
- (void)encodeBycopyObject:(id)object;
- (void)encodeByrefObject:(id)object;
- (void)encodeConditionalObject:(id)object;
- (void)encodeConditionalObject:(id)object forKey:(NSString *)key;
- (void)encodeInteger:(NSInteger)value forKey:(NSString *)key;
- (NSInteger)decodeIntegerForKey:(NSString *)key;
- (id)decodeObjectOfClass:(Class)cls forKey:(NSString *)key;
- (id)decodeObjectOfClasses:(NSSet<Class> *)classes forKey:(NSString *)key;
@end
