// Sets of characters, for searching, splitting and trimming.
#pragma once

#import <Foundation/NSString.h>

@interface NSCharacterSet : NSObject <NSCopying, NSMutableCopying>
@property(class, readonly) NSCharacterSet *whitespaceCharacterSet;
@property(class, readonly) NSCharacterSet *whitespaceAndNewlineCharacterSet;
@property(class, readonly) NSCharacterSet *newlineCharacterSet;
@property(class, readonly) NSCharacterSet *decimalDigitCharacterSet;
@property(class, readonly) NSCharacterSet *letterCharacterSet;
@property(class, readonly) NSCharacterSet *lowercaseLetterCharacterSet;
@property(class, readonly) NSCharacterSet *uppercaseLetterCharacterSet;
@property(class, readonly) NSCharacterSet *alphanumericCharacterSet;
@property(class, readonly) NSCharacterSet *punctuationCharacterSet;
@property(class, readonly) NSCharacterSet *symbolCharacterSet;
@property(class, readonly) NSCharacterSet *controlCharacterSet;
@property(class, readonly) NSCharacterSet *capitalizedLetterCharacterSet;
@property(class, readonly) NSCharacterSet *illegalCharacterSet;
@property(class, readonly) NSCharacterSet *nonBaseCharacterSet;
+ (NSCharacterSet *)characterSetWithCharactersInString:(NSString *)string;
+ (NSCharacterSet *)characterSetWithRange:(NSRange)range;

@property(readonly, copy) NSCharacterSet *invertedSet;
- (BOOL)characterIsMember:(unichar)character;
- (BOOL)longCharacterIsMember:(UTF32Char)character;
- (BOOL)isSupersetOfSet:(NSCharacterSet *)other;
- (BOOL)hasMemberInPlane:(uint8_t)plane;
@end

@interface NSMutableCharacterSet : NSCharacterSet
+ (NSMutableCharacterSet *)whitespaceCharacterSet;
+ (NSMutableCharacterSet *)whitespaceAndNewlineCharacterSet;
+ (NSMutableCharacterSet *)newlineCharacterSet;
+ (NSMutableCharacterSet *)decimalDigitCharacterSet;
+ (NSMutableCharacterSet *)letterCharacterSet;
+ (NSMutableCharacterSet *)lowercaseLetterCharacterSet;
+ (NSMutableCharacterSet *)uppercaseLetterCharacterSet;
+ (NSMutableCharacterSet *)alphanumericCharacterSet;
+ (NSMutableCharacterSet *)punctuationCharacterSet;
+ (NSMutableCharacterSet *)symbolCharacterSet;
+ (NSMutableCharacterSet *)controlCharacterSet;
+ (NSMutableCharacterSet *)capitalizedLetterCharacterSet;
+ (NSMutableCharacterSet *)illegalCharacterSet;
+ (NSMutableCharacterSet *)nonBaseCharacterSet;
+ (NSMutableCharacterSet *)characterSetWithCharactersInString:(NSString *)string;
+ (NSMutableCharacterSet *)characterSetWithRange:(NSRange)range;

- (void)addCharactersInString:(NSString *)string;
- (void)removeCharactersInString:(NSString *)string;
- (void)addCharactersInRange:(NSRange)range;
- (void)removeCharactersInRange:(NSRange)range;
- (void)formUnionWithCharacterSet:(NSCharacterSet *)other;
- (void)formIntersectionWithCharacterSet:(NSCharacterSet *)other;
- (void)invert;
@end
