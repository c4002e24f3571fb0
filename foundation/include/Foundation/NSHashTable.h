// A set that may hold its members weakly, or hold what are not objects.
#pragma once

#import <Foundation/NSArray.h>
#import <Foundation/NSPointerFunctions.h>
#import <Foundation/NSSet.h>

typedef NSUInteger NSHashTableOptions;
static const NSPointerFunctionsOptions NSHashTableStrongMemory = NSPointerFunctionsStrongMemory,
                                       NSHashTableWeakMemory = NSPointerFunctionsWeakMemory,
                                       NSHashTableCopyIn = NSPointerFunctionsCopyIn,
                                       NSHashTableObjectPointerPersonality =
                                           NSPointerFunctionsObjectPointerPersonality;

@interface NSHashTable<ObjectType> : NSObject <NSCopying, NSFastEnumeration>
+ (NSHashTable<ObjectType> *)weakObjectsHashTable;
+ (NSHashTable<ObjectType> *)hashTableWithOptions:(NSPointerFunctionsOptions)options;
- (instancetype)initWithOptions:(NSPointerFunctionsOptions)options capacity:(NSUInteger)capacity;
- (instancetype)initWithPointerFunctions:(NSPointerFunctions *)functions
                                capacity:(NSUInteger)capacity;

@property(readonly, copy) NSPointerFunctions *pointerFunctions;
/// A weak table counts what is still alive, one by one.
@property(readonly) NSUInteger count;
@property(readonly) ObjectType anyObject;
@property(readonly, copy) NSArray<ObjectType> *allObjects;
@property(readonly, copy) NSSet<ObjectType> *setRepresentation;
- (ObjectType)member:(ObjectType)object;
- (BOOL)containsObject:(ObjectType)object;
- (NSEnumerator<ObjectType> *)objectEnumerator;
- (void)addObject:(ObjectType)object;
- (void)removeObject:(ObjectType)object;
- (void)removeAllObjects;

- (BOOL)isEqualToHashTable:(NSHashTable<ObjectType> *)other;
- (BOOL)isSubsetOfHashTable:(NSHashTable<ObjectType> *)other;
- (BOOL)intersectsHashTable:(NSHashTable<ObjectType> *)other;
- (void)unionHashTable:(NSHashTable<ObjectType> *)other;
- (void)intersectHashTable:(NSHashTable<ObjectType> *)other;
- (void)minusHashTable:(NSHashTable<ObjectType> *)other;
@end

FOUNDATION_EXPORT NSUInteger NSCountHashTable(NSHashTable *table);
FOUNDATION_EXPORT void NSResetHashTable(NSHashTable *table);
FOUNDATION_EXPORT void *NSHashGet(NSHashTable *table, const void *item);
FOUNDATION_EXPORT void NSHashInsert(NSHashTable *table, const void *item);
/// Returns the item that was there, if one was.
FOUNDATION_EXPORT void *NSHashInsertIfAbsent(NSHashTable *table, const void *item);
FOUNDATION_EXPORT void NSHashInsertKnownAbsent(NSHashTable *table, const void *item);
FOUNDATION_EXPORT void NSHashRemove(NSHashTable *table, const void *item);
FOUNDATION_EXPORT NSArray *NSAllHashTableObjects(NSHashTable *table);
