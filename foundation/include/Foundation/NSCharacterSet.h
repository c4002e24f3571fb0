// Sets of characters, for searching, splitting and trimming.
#pragma once

#import <Foundation/NSString.h>

@interface NSCharacterSet : NSObject <NSCopying>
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
+ (NSCharacterSet *)characterSetWithCharactersInString:(NSString *)string;
+ (NSCharacterSet *)characterSetWithRange:(NSRange)range;

@property(readonly, copy) NSCharacterSet *invertedSet;
- (BOOL)characterIsMember:(unichar)character;
- (BOOL)longCharacterIsMember:(UTF32Char)character;
@end
