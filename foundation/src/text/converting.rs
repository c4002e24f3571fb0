//! Strings as bytes and as numbers.
#![allow(unsafe_code)]

use super::concrete::{chars, known_ascii, read_part};
use super::heap::__NSCFString;
use super::string::NSString;
use super::tagged::Short;
use crate::algorithms::encoding::Encoding;
use crate::algorithms::parse;
use crate::algorithms::text::Text;
use crate::define::constant::Literal;
use crate::define::variadic::spilled;
use crate::define::*;

const ALLOW_LOSSY: usize = 1;
const EXTERNAL_REPRESENTATION: usize = 2;

methods! { pub const CONVERTING for NSString {
    "UTF8String" => fn utf8(&self) -> Result<*const c_char> { utf8(self) }
    "cString" => fn old_c_string(&self) -> Result<*const c_char> { utf8(self) }
    "defaultCStringEncoding" => fn default_encoding(_class) -> usize { Encoding::UTF8 }

    "cStringUsingEncoding:" => fn c_string(&self, encoding: usize) -> Result<*const c_char> {
        let (chars, Some(encoding)) = (chars(self)?, Encoding::numbered(encoding)) else {
            return Ok(core::ptr::null());
        };
        if encoding.width() == 1 && chars.text().is_ascii() {
            return utf8(self);
        }
        let holder = encoding.encode(chars.text()).map(terminated).transpose()?;
        Ok(holder.map_or(core::ptr::null(), pooled))
    }

    "getCString:maxLength:encoding:" =>
    fn get_c_string(&self, buffer: *mut c_char, size: usize, encoding: usize) -> Result<bool> {
        let Some(mut bytes) = encode(self, encoding)? else { return Ok(false) };
        bytes.resize(bytes.len() + Encoding::numbered(encoding).map_or(1, Encoding::width), 0);
        if bytes.len() <= size {
            // SAFETY: the buffer has `size` bytes, and these are no more.
            unsafe { copy_out(&bytes, buffer.cast()) };
        }
        Ok(bytes.len() <= size)
    }

    "lengthOfBytesUsingEncoding:" => fn byte_count(&self, encoding: usize) -> Result<usize> {
        let chars = chars(self)?;
        Ok(Encoding::numbered(encoding).map_or(0, |encoding| match chars.text() {
            Text::Ascii(bytes) => bytes.len() * encoding.width(),
            text => encoding.encode(text).map_or(0, |bytes| bytes.len()),
        }))
    }

    "maximumLengthOfBytesUsingEncoding:" => fn most_bytes(&self, encoding: usize) -> Result<usize> {
        Ok(self.length()? * Encoding::numbered(encoding).map_or(0, Encoding::most_bytes))
    }

    "canBeConvertedToEncoding:" => fn fits(&self, encoding: usize) -> Result<bool> {
        Ok(encode(self, encoding)?.is_some())
    }

    "getCharacters:" => fn get_all_characters(&self, buffer: *mut u16) -> Result<()> {
        // SAFETY: the sender made room for them all.
        chars(self).map(|chars| unsafe { copy_out(&chars.text().to_wide(), buffer) })
    }

    "getCharacters:range:" =>
    fn get_characters(&self, buffer: *mut u16, range: NSRange) -> Result<()> {
        read_part(self, range, |text| {
            // SAFETY: the sender made room for the range.
            unsafe { copy_out(&text.to_wide(), buffer) };
            Ok(())
        })
    }

    "intValue" => fn int(&self) -> Result<i32> {
        Ok(integer(self)?.clamp(i32::MIN.into(), i32::MAX.into()) as i32)
    }

    "integerValue" => fn integer(&self) -> Result<i64> { integer(self) }
    "longLongValue" => fn long_long(&self) -> Result<i64> { integer(self) }
    "floatValue" => fn float(&self) -> Result<f32> { Ok(parse::float(chars(self)?.text()) as f32) }
    "doubleValue" => fn double(&self) -> Result<f64> { Ok(parse::float(chars(self)?.text())) }
    "boolValue" => fn boolean(&self) -> Result<bool> { Ok(parse::boolean(chars(self)?.text())) }
} }

pub const GET_BYTES: &[Method<NSString>] = &[spilled!(
    NSString,
    "getBytes:maxLength:usedLength:encoding:options:range:remainingRange:",
    c"B80@0:8^v16Q24^Q32Q40Q48{_NSRange=QQ}56^{_NSRange=QQ}72",
    fn(
        &self,
        buffer: *mut c_void,
        size: usize,
        used: Option<&mut usize>,
        encoding: usize,
        options: usize,
        range: NSRange,
        remaining: Option<&mut NSRange>,
    ) -> Result<bool> {
        let Some(encoding) = Encoding::numbered(encoding) else { return Ok(false) };
        // With no buffer, it measures.
        let size = if buffer.is_null() { usize::MAX } else { size };
        let (bytes, done) = read_part(self, range, |text| Ok(encode_some(text, encoding, options, size)))?;
        if !buffer.is_null() {
            // SAFETY: the buffer has `size` bytes, and these are no more.
            unsafe { copy_out(&bytes, buffer.cast()) };
        }
        put(used, bytes.len());
        put(remaining, (range.location + done..range.location + range.length).into());
        Ok(done > 0 || range.length == 0)
    }
)];

fn integer(string: &Object) -> Result<i64> {
    match known_ascii(string, &mut Short::default()) {
        Some(bytes) => Ok(parse::integer(Text::Ascii(bytes))),
        None => Ok(parse::integer(chars(string)?.text())),
    }
}

/// With no byte-order mark. `None` if the encoding is unknown, or lacks a character.
pub fn encode(string: &Object, encoding: usize) -> Result<Option<Vec<u8>>> {
    let chars = chars(string)?;
    Ok(Encoding::numbered(encoding).and_then(|encoding| encoding.encode(chars.text())))
}

/// As data holds it, which may start with a byte-order mark.
pub fn encode_for_data(string: &Object, encoding: usize, lossy: bool) -> Result<Option<Vec<u8>>> {
    let (chars, Some(encoding)) = (chars(string)?, Encoding::numbered(encoding)) else {
        return Ok(None);
    };
    if encoding.width() == 1 && !lossy {
        return Ok(encoding.encode(chars.text()));
    }
    let options = EXTERNAL_REPRESENTATION | if lossy { ALLOW_LOSSY } else { 0 };
    let (bytes, done) = encode_some(chars.text(), encoding, options, usize::MAX);
    Ok((done == chars.text().len()).then_some(bytes))
}

/// As many whole characters as fit `size` bytes, and how many units those are.
fn encode_some(text: Text, encoding: Encoding, options: usize, size: usize) -> (Vec<u8>, usize) {
    let (mut bytes, mut done) = (Vec::new(), 0);
    if options & EXTERNAL_REPRESENTATION != 0 && size >= encoding.width() {
        encoding.push_mark(&mut bytes);
    }
    for (place, point) in text.points() {
        let before = bytes.len();
        if !encoding.push(&mut bytes, point) && options & ALLOW_LOSSY != 0 {
            encoding.push_substitute(&mut bytes, point);
        }
        if bytes.len() == before || bytes.len() > size {
            bytes.truncate(before);
            break;
        }
        done = place.end;
    }
    (bytes, done)
}

class! {
    /// Bytes that the program has the address of.
    struct __NSCString: NSObject {
        ivars: Vec<u8> = Vec::new(),
    }
}

/// It lasts until the current pool is drained, or for ever if the string is a literal.
fn utf8(string: &Object) -> Result<*const c_char> {
    let make = || match chars(string)?.text() {
        text @ Text::Ascii(_) => __NSCFString::joining(&[text]),
        text => terminated(
            Encoding::Utf8.encode(text).unwrap_or_else(|| text.to_utf8().into_owned().into()),
        ),
    };
    let holder = match exactly::<__NSCFString>(string) {
        Some(own) if matches!(own.fixed_text(), Some(Text::Ascii([_, ..]))) => string.retain(),
        Some(own) => own.utf8_holder(make)?,
        None => match Literal::of(string) {
            Some(literal) => return Ok(literal.bytes().as_ptr()),
            None => make()?,
        },
    };
    Ok(pooled(holder))
}

fn terminated(mut bytes: Vec<u8>) -> Result<Owned> {
    bytes.extend_from_slice(&[0; 4]);
    __NSCString::with_ivars(bytes).map(Strong::into_object)
}

/// The address of the bytes of an ASCII string or a [`__NSCString`], which the pool then keeps.
#[inline(always)]
fn pooled(holder: Owned) -> *const c_char {
    let start = match exactly::<__NSCFString>(&holder).and_then(__NSCFString::fixed_text) {
        Some(Text::Ascii(bytes)) => bytes.as_ptr(),
        _ => exactly::<__NSCString>(&holder).map_or(core::ptr::null(), |it| it.ivars().as_ptr()),
    };
    ffi::autorelease(holder);
    start
}
