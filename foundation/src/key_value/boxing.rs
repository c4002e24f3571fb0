//! Calling an accessor or reaching an ivar, with its C value as an object.
#![allow(unsafe_code)]

use alloc::ffi::CString;
use alloc::vec;

use bare_objc_abi::encoding::without_names;
use bare_objc_runtime::Ivar;

use super::accessors::Kind;
use crate::algorithms::scalar::Scalar;
use crate::define::*;
use crate::messaging::call::{Call, RESULT, SELECTOR, objc_msgSend};
use crate::messaging::signature::of_method;
use crate::values::number::{NSNumber, number, own_scalar};
use crate::values::value::{bytes_of, size_of_type, value};

unsafe extern "C" {
    fn object_getIvar();
    fn object_setIvarWithStrongDefault();
}

/// # Safety
/// The object has this getter, of this kind.
#[inline(always)]
pub unsafe fn call_getter(object: &Object, getter: Sel, kind: Kind) -> Result<Option<Owned>> {
    // SAFETY: each send has the method's own types, or reads its result's whole register.
    unsafe {
        match kind {
            Kind::Object => ffi::send(object, getter, ()),
            Kind::Number(b'd') => number(ffi::send::<_, f64>(object, getter, ())?).map(Some),
            Kind::Number(b'f') => number(ffi::send::<_, f32>(object, getter, ())?).map(Some),
            Kind::Number(letter) => boxed(letter, ffi::send(object, getter, ())?),
            Kind::Other => call_any_getter(object, getter),
        }
    }
}

/// Nil is for an object only.
///
/// # Safety
/// The object has this setter, of this kind.
#[inline(always)]
pub unsafe fn call_setter(object: &Object, setter: Sel, kind: Kind, value: Any) -> Result<()> {
    // SAFETY: each send has the method's own types, or fills its argument's whole register.
    unsafe {
        match (kind, value) {
            (Kind::Object, _) | (_, None) => ffi::send(object, setter, (value,)),
            // A float's register is the low half of a double's.
            (Kind::Number(letter @ (b'd' | b'f')), Some(value)) => {
                ffi::send(object, setter, (f64::from_bits(unboxed(letter, value)?),))
            }
            (Kind::Number(letter), Some(value)) => {
                ffi::send(object, setter, (unboxed(letter, value)?,))
            }
            (Kind::Other, Some(value)) => call_any_setter(object, setter, value),
        }
    }
}

fn call_to(object: &Object, selector: Sel) -> Result<Call> {
    let signature = require(of_method(object.class(), selector)?, "the accessor's signature")?;
    let call = Call::new(signature);
    call.target().set(object.as_ptr() as usize);
    call.selector().set(selector.name().as_ptr() as usize);
    Ok(call)
}

/// # Safety
/// The object's method takes no argument.
#[inline(never)]
unsafe fn call_any_getter(object: &Object, getter: Sel) -> Result<Option<Owned>> {
    let call = call_to(object, getter)?;
    // SAFETY: the call has the method's own types.
    unsafe { call.make(objc_msgSend as *const ()) }?;
    let result = &call.signature.slots[RESULT];
    let mut bytes = vec![0; result.size];
    call.read(RESULT, &mut bytes);
    (result.size > 0).then(|| value(&result.encoding, &bytes)).transpose()
}

/// # Safety
/// The object's method takes one argument.
#[inline(never)]
unsafe fn call_any_setter(object: &Object, setter: Sel, value: &Object) -> Result<()> {
    const ARGUMENT: usize = SELECTOR + 1;
    let call = call_to(object, setter)?;
    call.write(ARGUMENT, &bytes_of(value, call.signature.slots[ARGUMENT].size)?);
    // SAFETY: the call has the method's own types.
    unsafe { call.make(objc_msgSend as *const ()) }
}

/// # Safety
/// The object has this ivar, of this kind.
#[inline(never)]
pub unsafe fn read_ivar(object: &Object, ivar: Ivar, kind: Kind) -> Result<Option<Owned>> {
    let place = object.as_ptr().cast::<u8>().wrapping_add(ivar.offset());
    // SAFETY: each arm reads the ivar as the type that it has.
    unsafe {
        match kind {
            Kind::Object => ffi::catching(object_getIvar as *const (), (object, ivar.as_ptr())),
            Kind::Number(letter) => {
                let bytes = c_array(place, number_size(letter));
                boxed(letter, bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte)))
            }
            Kind::Other => {
                // An ivar's encoding names the fields of a structure, and `@encode` does not.
                let encoding: Vec<u8> = without_names(ivar.encoding().to_bytes()).collect();
                let bytes = c_array(place, size_of_type(&encoding)?);
                value(&CString::new(encoding).unwrap_or_default(), bytes).map(Some)
            }
        }
    }
}

/// Nil is for an object only.
///
/// # Safety
/// The object has this ivar, of this kind.
#[inline(never)]
pub unsafe fn write_ivar(object: &Object, ivar: Ivar, kind: Kind, value: Any) -> Result<()> {
    let place = object.as_ptr().cast::<u8>().cast_mut().wrapping_add(ivar.offset());
    // SAFETY: each arm writes the ivar as the type that it has.
    unsafe {
        match (kind, value) {
            (Kind::Object, _) => {
                let set = object_setIvarWithStrongDefault as *const ();
                return ffi::catching(set, (object, ivar.as_ptr(), value));
            }
            (_, None) => {}
            (Kind::Number(letter), Some(value)) => {
                copy_out(&unboxed(letter, value)?.to_le_bytes()[..number_size(letter)], place);
            }
            (Kind::Other, Some(value)) => {
                copy_out(&bytes_of(value, size_of_type(ivar.encoding().to_bytes())?)?, place);
            }
        }
    }
    Ok(())
}

fn number_size(letter: u8) -> usize {
    match letter {
        b'B' | b'c' | b'C' => 1,
        b's' | b'S' => 2,
        b'q' | b'Q' | b'd' => 8,
        _ => 4,
    }
}

#[inline(always)]
fn boxed(letter: u8, bits: u64) -> Result<Option<Owned>> {
    // The usual two are named, so that each is made with no look at its type.
    match letter {
        b'i' => number(bits as i32).map(Some),
        b'q' => number(bits as i64).map(Some),
        _ => Scalar::from_bits(letter, bits).map(number).transpose(),
    }
}

/// A word whose low bytes are the value as that type. A string will do for a number.
#[inline(always)]
fn unboxed(letter: u8, value: &Object) -> Result<u64> {
    let (own, asked) = (own_scalar(value), value.treat_as::<NSNumber>());
    let double = || own.map_or_else(|| asked.double_value(), |own| Ok(own.double()));
    Ok(match (letter, own) {
        (b'd', _) => double()?.to_bits(),
        (b'f', _) => (double()? as f32).to_bits().into(),
        (b'B', _) => asked.bool_value()?.into(),
        (_, Some(own @ (Scalar::Signed(..) | Scalar::Bool(_)))) => own.integer() as u64,
        (b'Q', Some(own)) => own.integer() as u64,
        _ => asked.long_long_value()? as u64,
    })
}
