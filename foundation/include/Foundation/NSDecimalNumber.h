// Numbers of at least 38 decimal digits, times a power of ten from -128 to 127.
#pragma once

#import <Foundation/NSException.h>
#import <Foundation/NSValue.h>

typedef NS_ENUM(NSUInteger, NSRoundingMode) {
    NSRoundPlain,
    NSRoundDown,
    NSRoundUp,
    NSRoundBankers
};

typedef NS_ENUM(NSUInteger, NSCalculationError) {
    NSCalculationNoError,
    NSCalculationLossOfPrecision,
    NSCalculationUnderflow,
    NSCalculationOverflow,
    NSCalculationDivideByZero,
};

#define NSDecimalMaxSize 8
#define NSDecimalNoScale __SHRT_MAX__

typedef struct {
    signed int _exponent : 8;
    unsigned int _length : 4;
    unsigned int _isNegative : 1;
    unsigned int _isCompact : 1;
    unsigned int _reserved : 18;
    unsigned short _mantissa[NSDecimalMaxSize];
} NSDecimal;

NS_INLINE BOOL NSDecimalIsNotANumber(const NSDecimal *number) {
    return number->_length == 0 && number->_isNegative;
}

NS_INLINE void NSDecimalCopy(NSDecimal *to, const NSDecimal *from) { *to = *from; }

FOUNDATION_EXPORT NSComparisonResult NSDecimalCompare(const NSDecimal *, const NSDecimal *);
FOUNDATION_EXPORT NSString *NSDecimalString(const NSDecimal *, id locale);

// The result comes first, and may be one of the operands.
FOUNDATION_EXPORT void NSDecimalRound(NSDecimal *, const NSDecimal *, NSInteger scale,
                                      NSRoundingMode);
FOUNDATION_EXPORT NSCalculationError NSDecimalAdd(NSDecimal *, const NSDecimal *, const NSDecimal *,
                                                  NSRoundingMode);
FOUNDATION_EXPORT NSCalculationError NSDecimalSubtract(NSDecimal *, const NSDecimal *,
                                                       const NSDecimal *, NSRoundingMode);
FOUNDATION_EXPORT NSCalculationError NSDecimalMultiply(NSDecimal *, const NSDecimal *,
                                                       const NSDecimal *, NSRoundingMode);
FOUNDATION_EXPORT NSCalculationError NSDecimalDivide(NSDecimal *, const NSDecimal *,
                                                     const NSDecimal *, NSRoundingMode);
FOUNDATION_EXPORT NSCalculationError NSDecimalPower(NSDecimal *, const NSDecimal *, NSUInteger,
                                                    NSRoundingMode);
FOUNDATION_EXPORT NSCalculationError NSDecimalMultiplyByPowerOf10(NSDecimal *, const NSDecimal *,
                                                                  short, NSRoundingMode);

NS_INLINE void NSDecimalCompact(NSDecimal *number) {
    NSDecimalRound(number, number, NSDecimalNoScale, NSRoundPlain);
}

FOUNDATION_EXPORT NSExceptionName const NSDecimalNumberExactnessException;
FOUNDATION_EXPORT NSExceptionName const NSDecimalNumberOverflowException;
FOUNDATION_EXPORT NSExceptionName const NSDecimalNumberUnderflowException;
FOUNDATION_EXPORT NSExceptionName const NSDecimalNumberDivideByZeroException;

@class NSDecimalNumber;

@protocol NSDecimalNumberBehaviors
- (NSRoundingMode)roundingMode;
/// How many digits a result keeps after its point.
- (short)scale;
/// It may raise, or return a number to take the result's place.
- (NSDecimalNumber *)exceptionDuringOperation:(SEL)operation
                                        error:(NSCalculationError)error
                                  leftOperand:(NSDecimalNumber *)left
                                 rightOperand:(NSDecimalNumber *)right;
@end

@interface NSDecimalNumberHandler : NSObject <NSDecimalNumberBehaviors>
/// It raises for all but a loss of precision.
@property(class, readonly, strong) NSDecimalNumberHandler *defaultDecimalNumberHandler;
+ (instancetype)decimalNumberHandlerWithRoundingMode:(NSRoundingMode)mode
                                               scale:(short)scale
                                    raiseOnExactness:(BOOL)inexact
                                     raiseOnOverflow:(BOOL)overflow
                                    raiseOnUnderflow:(BOOL)underflow
                                 raiseOnDivideByZero:(BOOL)byZero;
- (instancetype)initWithRoundingMode:(NSRoundingMode)mode
                               scale:(short)scale
                    raiseOnExactness:(BOOL)inexact
                     raiseOnOverflow:(BOOL)overflow
                    raiseOnUnderflow:(BOOL)underflow
                 raiseOnDivideByZero:(BOOL)byZero;
@end

@interface NSDecimalNumber : NSNumber
+ (NSDecimalNumber *)decimalNumberWithDecimal:(NSDecimal)decimal;
+ (NSDecimalNumber *)decimalNumberWithMantissa:(unsigned long long)mantissa
                                      exponent:(short)exponent
                                    isNegative:(BOOL)isNegative;
/// It reads as much as is a number, and gives NaN if none is.
+ (NSDecimalNumber *)decimalNumberWithString:(NSString *)text;
/// A dictionary with the key `NSDecimalSeparator` may stand for the locale.
+ (NSDecimalNumber *)decimalNumberWithString:(NSString *)text locale:(id)locale;
- (instancetype)initWithDecimal:(NSDecimal)decimal;
- (instancetype)initWithMantissa:(unsigned long long)mantissa
                        exponent:(short)exponent
                      isNegative:(BOOL)isNegative;
- (instancetype)initWithString:(NSString *)text;
- (instancetype)initWithString:(NSString *)text locale:(id)locale;

@property(class, readonly, copy) NSDecimalNumber *zero;
@property(class, readonly, copy) NSDecimalNumber *one;
@property(class, readonly, copy) NSDecimalNumber *notANumber;
@property(class, readonly, copy) NSDecimalNumber *minimumDecimalNumber;
@property(class, readonly, copy) NSDecimalNumber *maximumDecimalNumber;
/// All threads have the same one.
@property(class, strong) id<NSDecimalNumberBehaviors> defaultBehavior;

- (NSDecimalNumber *)decimalNumberByAdding:(NSDecimalNumber *)other;
- (NSDecimalNumber *)decimalNumberBySubtracting:(NSDecimalNumber *)other;
- (NSDecimalNumber *)decimalNumberByMultiplyingBy:(NSDecimalNumber *)other;
- (NSDecimalNumber *)decimalNumberByDividingBy:(NSDecimalNumber *)other;
- (NSDecimalNumber *)decimalNumberByRaisingToPower:(NSUInteger)power;
- (NSDecimalNumber *)decimalNumberByMultiplyingByPowerOf10:(short)power;

- (NSDecimalNumber *)decimalNumberByAdding:(NSDecimalNumber *)other
                              withBehavior:(id<NSDecimalNumberBehaviors>)behavior;
- (NSDecimalNumber *)decimalNumberBySubtracting:(NSDecimalNumber *)other
                                   withBehavior:(id<NSDecimalNumberBehaviors>)behavior;
- (NSDecimalNumber *)decimalNumberByMultiplyingBy:(NSDecimalNumber *)other
                                     withBehavior:(id<NSDecimalNumberBehaviors>)behavior;
- (NSDecimalNumber *)decimalNumberByDividingBy:(NSDecimalNumber *)other
                                  withBehavior:(id<NSDecimalNumberBehaviors>)behavior;
- (NSDecimalNumber *)decimalNumberByRaisingToPower:(NSUInteger)power
                                      withBehavior:(id<NSDecimalNumberBehaviors>)behavior;
- (NSDecimalNumber *)decimalNumberByMultiplyingByPowerOf10:(short)power
                                              withBehavior:(id<NSDecimalNumberBehaviors>)behavior;
- (NSDecimalNumber *)decimalNumberByRoundingAccordingToBehavior:
    (id<NSDecimalNumberBehaviors>)behavior;

- (NSString *)descriptionWithLocale:(id)locale;
@end

@interface NSNumber (NSDecimalNumberExtensions)
@property(readonly) NSDecimal decimalValue;
@end
