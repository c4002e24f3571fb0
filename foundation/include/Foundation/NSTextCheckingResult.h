// A match of a regular expression.
#pragma once

#import <Foundation/NSRange.h>

@class NSRegularExpression;

typedef NS_OPTIONS(unsigned long long, NSTextCheckingType) {
    NSTextCheckingTypeRegularExpression = 1 << 10,
};

@interface NSTextCheckingResult : NSObject <NSCopying>
+ (NSTextCheckingResult *)regularExpressionCheckingResultWithRanges:(NSRange *)ranges
                                                              count:(NSUInteger)count
                                                  regularExpression:
                                                      (NSRegularExpression *)expression;
@property(readonly) NSTextCheckingType resultType;
@property(readonly, copy) NSRegularExpression *regularExpression;
@property(readonly) NSRange range;
@property(readonly) NSUInteger numberOfRanges;
/// Its location is `NSNotFound` if the group took no part in the match.
- (NSRange)rangeAtIndex:(NSUInteger)index;
- (NSRange)rangeWithName:(NSString *)name;
- (NSTextCheckingResult *)resultByAdjustingRangesWithOffset:(NSInteger)offset;
@end
