// An order given by a key path.
#pragma once

#import <Foundation/NSArray.h>
#import <Foundation/NSSet.h>

@interface NSSortDescriptor : NSObject <NSCopying>
+ (instancetype)sortDescriptorWithKey:(NSString *)key ascending:(BOOL)ascending;
+ (instancetype)sortDescriptorWithKey:(NSString *)key
                            ascending:(BOOL)ascending
                             selector:(SEL)selector;
+ (instancetype)sortDescriptorWithKey:(NSString *)key
                            ascending:(BOOL)ascending
                           comparator:(NSComparator)comparator;
- (instancetype)initWithKey:(NSString *)key ascending:(BOOL)ascending;
- (instancetype)initWithKey:(NSString *)key ascending:(BOOL)ascending selector:(SEL)selector;
- (instancetype)initWithKey:(NSString *)key
                  ascending:(BOOL)ascending
                 comparator:(NSComparator)comparator;

@property(readonly, copy) NSString *key;
@property(readonly) BOOL ascending;
@property(readonly) SEL selector;
@property(readonly) NSComparator comparator;
@property(readonly) id reversedSortDescriptor;
- (NSComparisonResult)compareObject:(id)first toObject:(id)second;
@end

@interface NSArray <ObjectType>(NSSortDescriptor)
- (NSArray<ObjectType> *)sortedArrayUsingDescriptors:(NSArray<NSSortDescriptor *> *)descriptors;
@end

@interface NSMutableArray <ObjectType>(NSSortDescriptor)
- (void)sortUsingDescriptors:(NSArray<NSSortDescriptor *> *)descriptors;
@end

@interface NSSet <ObjectType>(NSSortDescriptor)
- (NSArray<ObjectType> *)sortedArrayUsingDescriptors:(NSArray<NSSortDescriptor *> *)descriptors;
@end
