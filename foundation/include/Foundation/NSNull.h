// The object that stands for nil in a collection.
#pragma once

#import <Foundation/NSObject.h>

@interface NSNull : NSObject <NSCopying>
+ (NSNull *)null;
@end
