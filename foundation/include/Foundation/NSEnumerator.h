// The protocol behind `for in`, and enumerators.
#pragma once

#import <Foundation/NSObject.h>

@class NSArray<__covariant ObjectType>;

typedef struct {
    unsigned long state;
    id __unsafe_unretained *itemsPtr;
    unsigned long *mutationsPtr;
    unsigned long extra[5];
} NSFastEnumerationState;

@protocol NSFastEnumeration
- (NSUInteger)countByEnumeratingWithState:(NSFastEnumerationState *)state
                                  objects:(id __unsafe_unretained[])buffer
                                    count:(NSUInteger)capacity;
@end

@interface NSEnumerator<ObjectType> : NSObject <NSFastEnumeration>
/// A subclass overrides this.
- (ObjectType)nextObject;
@property(readonly, copy) NSArray<ObjectType> *allObjects;
@end
