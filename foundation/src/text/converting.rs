//! Strings as bytes and as numbers.
#![allow(unsafe_code)]

use super::concrete::chars;
use super::string::NSString;
use crate::algorithms::parse;
use crate::algorithms::utf16::Encoding;
use crate::define::constant::Literal;
use crate::define::*;

methods! { pub const CONVERTING for NSString {
    "UTF8String" => fn utf8(&self) -> Result<*const c_char> {
        match Literal::of(self) {
            Some(literal) => Ok(literal.bytes().as_ptr()),
            None => pooled_c_string(chars(self)?.to_utf8().into_bytes()),
        }
    }

    "cString" => fn old_c_string(&self) -> Result<*const c_char> {
        pooled_c_string(chars(self)?.to_utf8().into_bytes())
    }

    "cStringUsingEncoding:" => fn c_string(&self, encoding: usize) -> Result<*const c_char> {
        encode(self, encoding)?.map_or(Ok(core::ptr::null()), pooled_c_string)
    }

    "getCString:maxLength:encoding:" =>
    fn get_c_string(&self, buffer: *mut c_char, size: usize, encoding: usize) -> Result<bool> {
        let Some(mut bytes) = encode(self, encoding)?.filter(|bytes| bytes.len() < size) else {
            return Ok(false);
        };
        bytes.push(0);
        // SAFETY: the buffer has `size` bytes, and these are no more.
        unsafe { copy_out(&bytes, buffer.cast()) };
        Ok(true)
    }

    "lengthOfBytesUsingEncoding:" => fn byte_count(&self, encoding: usize) -> Result<usize> {
        Ok(encode(self, encoding)?.map_or(0, |bytes| bytes.len()))
    }

    "getCharacters:" => fn get_all_characters(&self, buffer: *mut u16) -> Result<()> {
        // SAFETY: the sender made room for them all.
        chars(self).map(|units| unsafe { copy_out(&units, buffer) })
    }

    "getCharacters:range:" =>
    fn get_characters(&self, buffer: *mut u16, range: NSRange) -> Result<()> {
        let units = chars(self)?;
        let range = range.within(units.len())?;
        // SAFETY: the sender made room for the range.
        unsafe { copy_out(&units[range], buffer) };
        Ok(())
    }

    "intValue" => fn int(&self) -> Result<i32> {
        Ok(parse::integer(&chars(self)?).clamp(i32::MIN.into(), i32::MAX.into()) as i32)
    }

    "integerValue" => fn integer(&self) -> Result<i64> { Ok(parse::integer(&chars(self)?)) }
    "longLongValue" => fn long_long(&self) -> Result<i64> { Ok(parse::integer(&chars(self)?)) }
    "floatValue" => fn float(&self) -> Result<f32> { Ok(parse::float(&chars(self)?) as f32) }
    "doubleValue" => fn double(&self) -> Result<f64> { Ok(parse::float(&chars(self)?)) }
    "boolValue" => fn boolean(&self) -> Result<bool> { Ok(parse::boolean(&chars(self)?)) }
} }

pub fn encode(string: &Object, encoding: usize) -> Result<Option<Vec<u8>>> {
    let units = chars(string)?;
    Ok(Encoding::numbered(encoding).and_then(|encoding| encoding.encode(&units)))
}

class! {
    /// Bytes that the program has the address of.
    struct __NSPooledBytes: NSObject {
        ivars: Vec<u8> = Vec::new(),
    }
}

/// These bytes and a zero, kept until the current pool is drained.
fn pooled_c_string(mut bytes: Vec<u8>) -> Result<*const c_char> {
    bytes.push(0);
    let start = bytes.as_ptr().cast();
    ffi::autorelease(__NSPooledBytes::with_ivars(bytes)?);
    Ok(start)
}
