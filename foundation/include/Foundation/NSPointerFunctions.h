// How a map table, a hash table or a pointer array treats what it holds.
#pragma once

#import <Foundation/NSObject.h>

/// One kind of memory, one personality, and perhaps `NSPointerFunctionsCopyIn`.
typedef NSUInteger NSPointerFunctionsOptions;
enum : NSUInteger {
    NSPointerFunctionsStrongMemory = 0,
    /// With no garbage collector, it neither keeps an object nor zeroes.
    NSPointerFunctionsZeroingWeakMemory = 1,
    NSPointerFunctionsOpaqueMemory = 2,
    NSPointerFunctionsMallocMemory = 3,
    NSPointerFunctionsWeakMemory = 5,

    NSPointerFunctionsObjectPersonality = 0,
    NSPointerFunctionsOpaquePersonality = 1 << 8,
    NSPointerFunctionsObjectPointerPersonality = 2 << 8,
    NSPointerFunctionsCStringPersonality = 3 << 8,
    NSPointerFunctionsStructPersonality = 4 << 8,
    NSPointerFunctionsIntegerPersonality = 5 << 8,

    NSPointerFunctionsCopyIn = 1 << 16,
};

/// Where a function is null, an item is only its address.
@interface NSPointerFunctions : NSObject <NSCopying>
+ (NSPointerFunctions *)pointerFunctionsWithOptions:(NSPointerFunctionsOptions)options;
- (instancetype)initWithOptions:(NSPointerFunctionsOptions)options;

@property NSUInteger (*hashFunction)(const void *item, NSUInteger (*size)(const void *));
@property BOOL (*isEqualFunction)
    (const void *left, const void *right, NSUInteger (*size)(const void *));
@property NSUInteger (*sizeFunction)(const void *item);
@property NSString *(*descriptionFunction)(const void *item);
@property void *(*acquireFunction)
    (const void *item, NSUInteger (*size)(const void *), BOOL shouldCopy);
@property void (*relinquishFunction)(const void *item, NSUInteger (*size)(const void *));
@property(readonly) BOOL usesWeakReadAndWriteBarriers;
@end
