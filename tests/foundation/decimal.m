// Decimal numbers, and their C functions.
#include "check.h"

#define D(text) [NSDecimalNumber decimalNumberWithString:@text]

static NSDecimalNumberHandler *lenient(NSRoundingMode mode, short scale) {
    return [NSDecimalNumberHandler decimalNumberHandlerWithRoundingMode:mode
                                                                  scale:scale
                                                       raiseOnExactness:NO
                                                        raiseOnOverflow:NO
                                                       raiseOnUnderflow:NO
                                                    raiseOnDivideByZero:NO];
}

static void making(void) {
    PRINTS("-12.5", D(" -0012.500 kg"));
    PRINTS("0.00125", D("1.25e-3"));
    PRINTS("1500", D("+.15E+4"));
    PRINTS("NaN", D("kg"));
    PRINTS("NaN", D("1e999999999999"));
    PRINTS("0", D("-0e999999999999"));
    PRINTS("340282366920938463463374607431768211455", D("340282366920938463463374607431768211455"));
    PRINTS("1.5", [NSDecimalNumber decimalNumberWithString:@"1,5"
                                                    locale:@{@"NSDecimalSeparator" : @","}]);
    PRINTS("-123.45", [NSDecimalNumber decimalNumberWithMantissa:12345 exponent:-2 isNegative:YES]);
    PRINTS("0.1", [NSDecimalNumber decimalNumberWithDecimal:(@0.1).decimalValue]);
    CHECK([[NSDecimalNumber numberWithInt:3] isKindOfClass:NSDecimalNumber.class]);
    CHECK(NSDecimalNumber.maximumDecimalNumber.stringValue.length == 39 + 127);
}

static void asNumbers(void) {
    CHECK(D("9007199254740993.7").longLongValue == 9007199254740993 && D("-2.9").intValue == -2);
    CHECK(D("1.07").doubleValue == 1.07 && !strcmp(D("1").objCType, "d") && !D("0").boolValue);
    CHECK([D("2.50") isEqual:@2.5] && [@2.5 isEqual:D("2.5")] && D("2.5").hash == (@2.5).hash);
    CHECK([[NSSet setWithObject:@7] containsObject:D("7")] && ![D("7") isEqual:@"7"]);
    CHECK([D("1.00000000000000000000001") compare:NSDecimalNumber.one] == NSOrderedDescending);
    CHECK([NSDecimalNumber.notANumber isEqual:D("")] && isnan(D("").doubleValue));
}

static void arithmetic(void) {
    PRINTS("0.3", [D("0.1") decimalNumberByAdding:D("0.2")]);
    PRINTS("0", [D("1e100") decimalNumberBySubtracting:D("1e100")]);
    PRINTS("-1.21", [D("1.1") decimalNumberByMultiplyingBy:D("-1.1")]);
    PRINTS("0.66666666666666666666666666666666666666", [D("2") decimalNumberByDividingBy:D("3")]);
    PRINTS("1267650600228229401496703205376", [D("2") decimalNumberByRaisingToPower:100]);
    PRINTS("-1", [D("-1") decimalNumberByRaisingToPower:NSUIntegerMax]);
    PRINTS("0.012", [D("1.2") decimalNumberByMultiplyingByPowerOf10:-2]);
    RAISES(NSDecimalNumberDivideByZeroException, [D("1") decimalNumberByDividingBy:D("0")]);
    RAISES(NSDecimalNumberOverflowException, [D("2") decimalNumberByRaisingToPower:NSUIntegerMax]);
    RAISES(NSDecimalNumberOverflowException, [D("") decimalNumberByAdding:D("1")]);
    RAISES(NSDecimalNumberUnderflowException, [D("1e-128") decimalNumberByDividingBy:D("10")]);
    RAISES(NSInvalidArgumentException, [D("1") decimalNumberByAdding:none]);
}

static void behaviours(void) {
    const char *const rounded[][2] = {
        {"1.3", "-1.3"}, {"1.2", "-1.3"}, {"1.3", "-1.2"}, {"1.2", "-1.2"}};
    for (NSRoundingMode mode = NSRoundPlain; mode <= NSRoundBankers; mode++) {
        PRINTS(rounded[mode][0],
               [D("1.25") decimalNumberByRoundingAccordingToBehavior:lenient(mode, 1)]);
        PRINTS(rounded[mode][1],
               [D("-1.25") decimalNumberByRoundingAccordingToBehavior:lenient(mode, 1)]);
    }
    PRINTS("NaN", [D("1") decimalNumberByDividingBy:D("0") withBehavior:lenient(NSRoundPlain, 2)]);
    NSDecimalNumber.defaultBehavior = lenient(NSRoundPlain, 2);
    PRINTS("0.67", [D("2") decimalNumberByDividingBy:D("3")]);
    NSDecimalNumber.defaultBehavior = NSDecimalNumberHandler.defaultDecimalNumberHandler;
    id exact = POOLED([[NSDecimalNumberHandler alloc] initWithRoundingMode:NSRoundPlain
                                                                     scale:NSDecimalNoScale
                                                          raiseOnExactness:YES
                                                           raiseOnOverflow:NO
                                                          raiseOnUnderflow:NO
                                                       raiseOnDivideByZero:NO]);
    RAISES(NSDecimalNumberExactnessException, [D("1e50") decimalNumberByAdding:D("1")
                                                                  withBehavior:exact]);
}

static void functions(void) {
    NSDecimal sum = D("19.99").decimalValue, three = (@3).decimalValue;
    CHECK(sum._exponent == -2 && sum._length == 1 && sum._mantissa[0] == 1999 && !sum._isNegative);
    CHECK(NSDecimalMultiply(&sum, &sum, &three, NSRoundPlain) == NSCalculationNoError);
    NSDecimalRound(&sum, &sum, -1, NSRoundPlain);
    PRINTS("60", NSDecimalString(&sum, nil));
    CHECK(NSDecimalCompare(&sum, &three) == NSOrderedDescending);
    NSDecimal zero = {0};
    CHECK(NSDecimalDivide(&sum, &sum, &zero, NSRoundPlain) == NSCalculationDivideByZero &&
          NSDecimalIsNotANumber(&sum));
}

static void test(void) { making(), asNumbers(), arithmetic(), behaviours(), functions(); }
