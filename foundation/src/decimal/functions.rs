//! The C functions on `NSDecimal`. A result may be written over an operand.
#![allow(unsafe_code)]

use crate::algorithms::decimal::{Decimal, Outcome, Problem, rounding};
use crate::define::*;
use crate::text::concrete::string_of;

/// # Safety
/// It is null, or the address of a decimal.
unsafe fn read(operand: *const Decimal) -> Result<Decimal> {
    // SAFETY: the copy is made before any result is written.
    require(unsafe { operand.as_ref() }.copied(), "a decimal")
}

/// # Safety
/// As for [`read`].
unsafe fn write(place: *mut Decimal, (result, problem): Outcome) -> Result<usize> {
    // SAFETY: the operands have been copied, so nothing else refers to it.
    *require(unsafe { place.as_mut() }, "the result")? = result;
    Ok(problem as usize)
}

macro_rules! operations {
    ($($name:ident($second:ident: $type:ty) = $operation:ident($value:expr);)*) => {
        functions! { unsafe extern "C" {$(
            fn $name(
                result: *mut Decimal,
                first: *const Decimal,
                $second: $type,
                mode: usize,
            ) -> Result<usize> {
                // SAFETY: the header declares each pointer to be to a decimal.
                unsafe { write(result, read(first)?.$operation($value, rounding(mode))) }
            }
        )*} }
    };
}

operations! {
    NSDecimalAdd(second: *const Decimal) = add(read(second)?);
    NSDecimalSubtract(second: *const Decimal) = subtract(read(second)?);
    NSDecimalMultiply(second: *const Decimal) = multiply(read(second)?);
    NSDecimalDivide(second: *const Decimal) = divide(read(second)?);
    NSDecimalPower(power: usize) = power(power);
    NSDecimalMultiplyByPowerOf10(power: i16) = times_power_of_ten(power);
}

functions! { unsafe extern "C" {
    fn NSDecimalRound(
        result: *mut Decimal,
        number: *const Decimal,
        scale: isize,
        mode: usize,
    ) -> Result<()> {
        let scale = scale.clamp(i16::MIN.into(), i16::MAX.into()) as i16;
        // SAFETY: the header declares each pointer to be to a decimal.
        unsafe { write(result, (read(number)?.rounded(scale, rounding(mode)), Problem::None)) }
            .map(drop)
    }

    fn NSDecimalCompare(left: *const Decimal, right: *const Decimal) -> Result<isize> {
        // SAFETY: the header declares each pointer to be to a decimal.
        Ok(unsafe { read(left)?.compare(read(right)?) } as isize)
    }

    fn NSDecimalString(number: *const Decimal, _locale: Any) -> Result<Owned> {
        // SAFETY: the header declares the pointer to be to a decimal.
        string_of(unsafe { read(number) }?.text())
    }
} }
