//! Numbers, booleans, null and data.

use super::*;
use crate::algorithms::scalar::Scalar;
use crate::define::constant::Singleton;
use crate::values::data::{NSData, data};
use crate::values::null::NULL;
use crate::values::number::{NO, YES, number, scalar};

macro_rules! constants {
    ($($name:ident = $object:ident),*) => {$(
        #[allow(non_upper_case_globals)]
        #[unsafe(no_mangle)]
        static $name: &Singleton = &$object;
    )*};
}

constants!(kCFBooleanTrue = YES, kCFBooleanFalse = NO, kCFNull = NULL);

/// The letter that encodes each `CFNumberType`, from 1 on.
const LETTERS: &[u8] = b"csiqfdcsiqqfdqqd";

/// With its size in bytes.
fn letter(kind: usize) -> Result<(u8, usize)> {
    match *LETTERS.get(kind.wrapping_sub(1)).ok_or_else(|| invalid("unknown CFNumberType"))? {
        letter @ b'c' => Ok((letter, 1)),
        letter @ b's' => Ok((letter, 2)),
        letter @ (b'i' | b'f') => Ok((letter, 4)),
        letter => Ok((letter, 8)),
    }
}

functions! { unsafe extern "C" {
    fn CFBooleanGetValue(boolean: &Object) -> Result<bool> {
        Ok(scalar(boolean)?.double() != 0.0)
    }

    fn CFNumberIsFloatType(number: &Object) -> Result<bool> {
        Ok(b"fd".contains(&scalar(number)?.letter()))
    }

    fn CFNumberCompare(left: &Object, right: &Object) -> Result<isize> {
        Ok(scalar(left)?.compare(scalar(right)?) as isize)
    }

    fn CFNumberGetType(number: &Object) -> Result<usize> {
        let own = scalar(number)?.letter();
        Ok(1 + LETTERS.iter().position(|&letter| letter == own).unwrap_or(3))
    }

    fn CFNumberCreate(_allocator: Allocator, kind: usize, value: *const u8) -> Result<Id> {
        let ((letter, size), mut bytes) = (letter(kind)?, [0; 8]);
        // SAFETY: the caller passes a value of that type.
        bytes[..size].copy_from_slice(unsafe { c_array(value, size) });
        created(number(require(Scalar::from_bits(letter, u64::from_le_bytes(bytes)), "the value")?))
    }

    fn CFNumberGetValue(number: &Object, kind: usize, place: *mut u8) -> Result<bool> {
        let (own, (letter, size)) = (scalar(number)?, letter(kind)?);
        let bits = match letter {
            b'f' => (own.double() as f32).to_bits().into(),
            b'd' => own.double().to_bits(),
            _ => own.integer() as u64,
        };
        // SAFETY: the caller has room for a value of that type.
        unsafe { copy_out(&bits.to_le_bytes()[..size], place) };
        Ok(Scalar::from_bits(letter, bits).is_some_and(|stored| stored.compare(own).is_eq()))
    }

    fn CFDataCreate(_allocator: Allocator, bytes: *const u8, count: usize) -> Result<Id> {
        // SAFETY: the caller counted them.
        created(data(unsafe { c_array(bytes, count) }.into()))
    }

    fn CFDataGetLength(data: &NSData) -> Result<usize> {
        data.length()
    }

    fn CFDataGetBytePtr(data: &NSData) -> Result<*const c_void> {
        data.bytes()
    }
} }
