// Properties and ivars by name.
#pragma once

#import <Foundation/NSArray.h>
#import <Foundation/NSDictionary.h>
#import <Foundation/NSException.h>

@class NSError;

FOUNDATION_EXPORT NSExceptionName const NSUndefinedKeyException;

@interface NSObject (NSKeyValueCoding)
@property(class, readonly) BOOL accessInstanceVariablesDirectly;

- (id)valueForKey:(NSString *)key;
- (void)setValue:(id)value forKey:(NSString *)key;
/// On a collection, a path may use @count, @sum, @avg, @min and @max, and @unionOfObjects,
/// @unionOfArrays and @unionOfSets, each of which has a @distinctUnionOf kind.
- (id)valueForKeyPath:(NSString *)path;
- (void)setValue:(id)value forKeyPath:(NSString *)path;
- (NSDictionary<NSString *, id> *)dictionaryWithValuesForKeys:(NSArray<NSString *> *)keys;
- (void)setValuesForKeysWithDictionary:(NSDictionary<NSString *, id> *)values;

/// Sends `validate<Key>:error:`, if there is such a method.
- (BOOL)validateValue:(id *)value forKey:(NSString *)key error:(NSError **)error;
- (BOOL)validateValue:(id *)value forKeyPath:(NSString *)path error:(NSError **)error;

// These raise, unless they are overridden.
- (id)valueForUndefinedKey:(NSString *)key;
- (void)setValue:(id)value forUndefinedKey:(NSString *)key;
- (void)setNilValueForKey:(NSString *)key;
@end

@interface NSDictionary <KeyType, ObjectType>(NSKeyValueCoding)
- (ObjectType)valueForKey:(NSString *)key;
@end

@interface NSMutableDictionary <KeyType, ObjectType>(NSKeyValueCoding)
- (void)setValue:(ObjectType)value forKey:(NSString *)key;
@end
