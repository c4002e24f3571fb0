// Reading numbers and words from a string, in order.
#pragma once

#import <Foundation/NSCharacterSet.h>
#import <Foundation/NSString.h>

/// Each scan first passes over `charactersToBeSkipped`, and may be given null for its result.
@interface NSScanner : NSObject <NSCopying>
+ (instancetype)scannerWithString:(NSString *)string;
+ (id)localizedScannerWithString:(NSString *)string;
- (instancetype)initWithString:(NSString *)string;

@property(readonly, copy) NSString *string;
@property NSUInteger scanLocation;
@property(copy) NSCharacterSet *charactersToBeSkipped;
@property BOOL caseSensitive;
/// It changes nothing: the decimal separator is always a point.
@property(retain) id locale;
@property(readonly, getter=isAtEnd) BOOL atEnd;

- (BOOL)scanInt:(int *)result;
- (BOOL)scanInteger:(NSInteger *)result;
- (BOOL)scanLongLong:(long long *)result;
- (BOOL)scanUnsignedLongLong:(unsigned long long *)result;
- (BOOL)scanFloat:(float *)result;
- (BOOL)scanDouble:(double *)result;
- (BOOL)scanHexInt:(unsigned *)result;
- (BOOL)scanHexLongLong:(unsigned long long *)result;
- (BOOL)scanHexFloat:(float *)result;
- (BOOL)scanHexDouble:(double *)result;

- (BOOL)scanString:(NSString *)string intoString:(NSString **)result;
- (BOOL)scanUpToString:(NSString *)string intoString:(NSString **)result;
- (BOOL)scanCharactersFromSet:(NSCharacterSet *)set intoString:(NSString **)result;
- (BOOL)scanUpToCharactersFromSet:(NSCharacterSet *)set intoString:(NSString **)result;
@end
