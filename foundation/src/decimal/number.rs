//! `NSDecimalNumber`.
#![allow(unsafe_code)]

use core::cell::Cell;
use core::cmp::Ordering;

use bigdecimal::RoundingMode;

use super::behavior::{self, Behavior};
use crate::algorithms::decimal::{Decimal, Outcome, Problem};
use crate::algorithms::scalar::Scalar;
use crate::collections::dictionary;
use crate::define::*;
use crate::program::registry::Registry;
use crate::text::concrete::{chars_or_empty, string_of};
use crate::text::string::NSString;
use crate::values::number::{NSNumber, scalar};

/// It holds the default behaviour, once the program has set one.
static SETTINGS: Registry = Registry::new();

class! {
    pub struct NSDecimalNumber: NSNumber {
        ivars: Cell<Decimal> = Cell::new(Decimal::NAN),
        include: [CONSTRUCTORS, FROM_SCALARS, AS_A_NUMBER, ARITHMETIC],
    }
}

category!(NSNumber (NSDecimalNumberExtensions): FOR_NUMBERS);

methods! { const FOR_NUMBERS for NSNumber {
    "decimalValue" => fn decimal(&self) -> Result<Decimal> { decimal_of(self) }
} }

methods! { const CONSTRUCTORS for NSDecimalNumber {
    "initWithDecimal:" => init with_decimal(&self, value: Decimal) { self.ivars().set(value) }

    "decimalNumberWithDecimal:" => fn with_decimal(_class, value: Decimal) -> Result<Owned> {
        holding(value)
    }

    "initWithMantissa:exponent:isNegative:" / "decimalNumberWithMantissa:exponent:isNegative:" =>
    init with_parts(&self, mantissa: u64, exponent: i16, is_negative: bool) {
        let digits = Decimal::new(mantissa.into(), 0, is_negative);
        self.ivars().set(digits.times_power_of_ten(exponent, RoundingMode::HalfUp).0)
    }

    "initWithString:" / "decimalNumberWithString:" =>
    init with_text(&self, text: Option<&NSString>) -> Result<()> {
        self.parse(text, None)
    }

    "initWithString:locale:" / "decimalNumberWithString:locale:" =>
    init with_local_text(&self, text: Option<&NSString>, locale: Any) -> Result<()> {
        self.parse(text, locale)
    }

    "zero" => fn zero(_class) -> Result<Owned> { holding(Decimal::default()) }
    "one" => fn one(_class) -> Result<Owned> { holding(Decimal::new(1, 0, false)) }
    "notANumber" => fn nan(_class) -> Result<Owned> { holding(Decimal::NAN) }

    "minimumDecimalNumber" => fn least(_class) -> Result<Owned> {
        holding(Decimal::new(u128::MAX, i8::MAX, true))
    }

    "maximumDecimalNumber" => fn most(_class) -> Result<Owned> {
        holding(Decimal::new(u128::MAX, i8::MAX, false))
    }

    "defaultBehavior" => fn behavior(_class) -> Result<Owned> { default_behavior() }

    "setDefaultBehavior:" => fn set_behavior(_class, behavior: Any) -> Result<()> {
        // SAFETY: a mutable dictionary has this method, for which nil removes the key.
        SETTINGS.with(|all| unsafe { send!(all, "setObject:forKeyedSubscript:", behavior, key()) })
    }
} }

/// `NSNumber`'s own would give a plain number.
macro_rules! from_scalars {
    ($($type:ty: $init:literal $factory:literal;)*) => {
        methods! { const FROM_SCALARS for NSDecimalNumber {$(
            $init / $factory =>
            init with(&self, value: $type) { self.ivars().set(Scalar::from(value).into()) }
        )*} }
    };
}

from_scalars! {
    i8: "initWithChar:" "numberWithChar:";
    u8: "initWithUnsignedChar:" "numberWithUnsignedChar:";
    i16: "initWithShort:" "numberWithShort:";
    u16: "initWithUnsignedShort:" "numberWithUnsignedShort:";
    i32: "initWithInt:" "numberWithInt:";
    u32: "initWithUnsignedInt:" "numberWithUnsignedInt:";
    i64: "initWithLong:" "numberWithLong:";
    u64: "initWithUnsignedLong:" "numberWithUnsignedLong:";
    i64: "initWithLongLong:" "numberWithLongLong:";
    u64: "initWithUnsignedLongLong:" "numberWithUnsignedLongLong:";
    i64: "initWithInteger:" "numberWithInteger:";
    u64: "initWithUnsignedInteger:" "numberWithUnsignedInteger:";
    f32: "initWithFloat:" "numberWithFloat:";
    f64: "initWithDouble:" "numberWithDouble:";
    bool: "initWithBool:" "numberWithBool:";
}

methods! { const AS_A_NUMBER for NSDecimalNumber {
    "objCType" => fn objc_type(&self) -> *const c_char { c"d".as_ptr() }

    "getValue:" => fn get_value(&self, buffer: *mut c_void) {
        // SAFETY: the sender made room for the double that `objCType` names.
        unsafe { copy_out(&self.scalar().double().to_le_bytes(), buffer.cast()) }
    }

    // A double has too few digits for these.
    "longValue" => fn long(&self) -> i64 { self.whole().signed() }
    "longLongValue" => fn long_long(&self) -> i64 { self.whole().signed() }
    "integerValue" => fn integer(&self) -> i64 { self.whole().signed() }
    "unsignedLongValue" => fn unsigned(&self) -> u64 { self.whole().integer() as u64 }
    "unsignedLongLongValue" => fn unsigned_long(&self) -> u64 { self.whole().integer() as u64 }
    "unsignedIntegerValue" => fn unsigned_integer(&self) -> u64 { self.whole().integer() as u64 }

    "compare:" => fn compare(&self, other: &NSNumber) -> Result<isize> {
        Ok(self.order(other)? as isize)
    }

    "hash" => fn hash(&self) -> usize { self.scalar().hash() }
    "isEqual:" => fn is_equal(&self, other: Any) -> Result<bool> { self.equals(other) }
    "isEqualToNumber:" => fn is_equal_to(&self, other: Any) -> Result<bool> { self.equals(other) }
    "description" => fn description(&self) -> Result<Owned> { self.text() }
    "stringValue" => fn string_value(&self) -> Result<Owned> { self.text() }
    "descriptionWithLocale:" => fn localized(&self, _locale: Any) -> Result<Owned> { self.text() }
} }

/// Each operation, with the default behaviour and with a given one.
macro_rules! arithmetic {
    ($(
        $plain:literal $with_behavior:literal ($second:ident: $type:ty)
        => $operation:ident($value:expr), $operand:expr;
    )*) => {
        methods! { const ARITHMETIC for NSDecimalNumber {
            $(
                $plain => fn plain(&self, $second: $type) -> Result<Owned> {
                    let operation = |own: Decimal, mode| Ok(own.$operation($value, mode));
                    self.operate(sel!($plain), $operand, None, operation)
                }

                $with_behavior =>
                fn behaving(&self, $second: $type, behavior: Any) -> Result<Owned> {
                    let operation = |own: Decimal, mode| Ok(own.$operation($value, mode));
                    self.operate(sel!($plain), $operand, behavior, operation)
                }
            )*

            "decimalNumberByRoundingAccordingToBehavior:" =>
            fn rounded(&self, behavior: Any) -> Result<Owned> {
                let selector = sel!("decimalNumberByRoundingAccordingToBehavior:");
                self.operate(selector, None, behavior, |own, _| Ok((own, Problem::None)))
            }
        } }
    };
}

arithmetic! {
    "decimalNumberByAdding:" "decimalNumberByAdding:withBehavior:"
    (other: &NSNumber) => add(decimal_of(other)?), Some(other);

    "decimalNumberBySubtracting:" "decimalNumberBySubtracting:withBehavior:"
    (other: &NSNumber) => subtract(decimal_of(other)?), Some(other);

    "decimalNumberByMultiplyingBy:" "decimalNumberByMultiplyingBy:withBehavior:"
    (other: &NSNumber) => multiply(decimal_of(other)?), Some(other);

    "decimalNumberByDividingBy:" "decimalNumberByDividingBy:withBehavior:"
    (other: &NSNumber) => divide(decimal_of(other)?), Some(other);

    "decimalNumberByRaisingToPower:" "decimalNumberByRaisingToPower:withBehavior:"
    (power: usize) => power(power), None;

    "decimalNumberByMultiplyingByPowerOf10:" "decimalNumberByMultiplyingByPowerOf10:withBehavior:"
    (power: i16) => times_power_of_ten(power), None;
}

impl NSDecimalNumber {
    fn scalar(&self) -> Scalar {
        self.ivars().get().scalar()
    }

    fn whole(&self) -> Scalar {
        self.ivars().get().rounded(0, RoundingMode::Down).scalar()
    }

    fn text(&self) -> Result<Owned> {
        string_of(self.ivars().get().text())
    }

    /// There are no locales, but a dictionary may stand for one, and name its point.
    fn parse(&self, text: Option<&NSString>, locale: Any) -> Result<()> {
        let mut text = chars_or_empty(text)?.to_utf8();
        let key = string_of("NSDecimalSeparator")?;
        if let Some(point) = locale.map_or(Ok(None), |locale| dictionary::get(locale, &key))? {
            text = text.replacen(&chars_or_empty(Some(point.treat_as()))?.to_utf8(), ".", 1);
        }
        self.ivars().set(Decimal::parse(&text));
        Ok(())
    }

    /// Against a binary number it is one too, so that both agree.
    fn order(&self, other: &Object) -> Result<Ordering> {
        Ok(match other.downcast::<Self>() {
            Some(other) => self.ivars().get().compare(other.ivars().get()),
            None => self.scalar().compare(scalar(other)?),
        })
    }

    fn equals(&self, other: Any) -> Result<bool> {
        let number = other.filter(|other| other.is_kind_of(NSNumber::class()));
        number.map_or(Ok(false), |number| Ok(self.order(number)?.is_eq()))
    }

    fn operate(
        &self,
        selector: Sel,
        operand: Option<&NSNumber>,
        behavior: Any,
        operation: impl FnOnce(Decimal, RoundingMode) -> Result<Outcome>,
    ) -> Result<Owned> {
        let behavior = Behavior(behavior.map_or_else(default_behavior, |it| Ok(it.owned()))?);
        let mode = behavior.mode()?;
        let (result, problem) = operation(self.ivars().get(), mode)?;
        if problem != Problem::None
            && let Some(other) =
                behavior.handle(selector, problem, self, operand.map(|it| -> &Object { it }))?
        {
            return Ok(other);
        }
        holding(result.rounded(behavior.scale()?, mode))
    }
}

fn key() -> &'static Object {
    NSDecimalNumber::class().as_object()
}

fn default_behavior() -> Result<Owned> {
    let set = if SETTINGS.is_unused() {
        None
    } else {
        SETTINGS.with(|all| dictionary::get(all, key()))?
    };
    set.map_or_else(behavior::usual, Ok)
}

fn holding(value: Decimal) -> Result<Owned> {
    NSDecimalNumber::with_ivars(Cell::new(value)).map(Strong::into_object)
}

fn decimal_of(number: &Object) -> Result<Decimal> {
    let own = number.downcast::<NSDecimalNumber>().map(|own| own.ivars().get());
    own.map_or_else(|| scalar(number).map(Decimal::from), Ok)
}
