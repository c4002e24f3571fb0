//! Making strings.

use super::concrete::{
    __NSCFConstantString, __NSCFString, NSTaggedPointerString, is_fixed, mutable_string,
};
use super::mutable::NSMutableString;
use super::string::NSString;
use crate::plain::utf16::Encoding;
use crate::support::cluster::Kind;
use crate::support::*;
use crate::values::data;

#[inline]
fn kind(allocated: &Object) -> Kind {
    let fixed = [NSString::class(), __NSCFConstantString::class(), NSTaggedPointerString::class()];
    Kind::of(allocated, &fixed, &[NSMutableString::class(), __NSCFString::class()])
}

/// What an initialiser returns.
pub fn holding(allocated: &Object, units: Vec<u16>) -> Result<Option<Owned>> {
    match kind(allocated) {
        Kind::Fixed => string(units).map(Some),
        Kind::Mutable => mutable_string(units).map(Some),
        Kind::Subclass => send::init_with_characters(allocated, units.as_ptr(), units.len()),
    }
}

/// Nil if the bytes are not text in that encoding.
fn decoding(allocated: &Object, bytes: &[u8], encoding: Option<Encoding>) -> Result<Option<Owned>> {
    let units = encoding.and_then(|encoding| encoding.decode(bytes));
    units.map_or(Ok(None), |units| holding(allocated, units))
}

constructors! { pub const CONSTRUCTORS for NSString {
    "string" / "init" => fn empty(this) -> Result<Option<Owned>> {
        match kind(this) {
            Kind::Subclass => Ok(Some(this.retain().into_object())),
            _ => holding(this, Vec::new()),
        }
    }

    "stringWithCharacters:length:" / "initWithCharacters:length:" =>
    fn with_characters(this, units: *const u16, count: usize) -> Result<Option<Owned>> {
        // SAFETY: the sender counted them.
        let units = unsafe { c_array(units, count) }.to_vec();
        match kind(this) {
            Kind::Subclass if this.is_kind_of(NSMutableString::class()) => {
                let Some(made) = send::init(this)? else { return Ok(None) };
                send::replace_characters(&made, (0..0).into(), &*string(units)?)?;
                Ok(Some(made))
            }
            Kind::Subclass => Err(site(this, "initWithCharacters:length:").is_abstract()),
            _ => holding(this, units),
        }
    }

    "stringWithString:" / "initWithString:" =>
    fn with_string(this, other: Any) -> Result<Option<Owned>> {
        let other = site(this, "initWithString:").require(other, "the string")?;
        match kind(this) {
            Kind::Fixed if is_fixed(other) => Ok(Some(other.retain())),
            _ => holding(this, chars(other)?.to_vec()),
        }
    }

    "stringWithUTF8String:" / "initWithUTF8String:" =>
    fn with_utf8(this, text: *const c_char) -> Result<Option<Owned>> {
        // SAFETY: the header says that it is a C string.
        let text =
            site(this, "initWithUTF8String:").require(unsafe { c_string(text) }, "the C string")?;
        decoding(this, text.to_bytes(), Some(Encoding::Utf8))
    }

    "stringWithCString:" / "initWithCString:" =>
    fn with_old_c_string(this, text: *const c_char) -> Result<Option<Owned>> {
        // SAFETY: the header says that it is a C string.
        let text =
            site(this, "initWithCString:").require(unsafe { c_string(text) }, "the C string")?;
        decoding(this, text.to_bytes(), Some(Encoding::Utf8))
    }

    "stringWithCString:encoding:" / "initWithCString:encoding:" =>
    fn with_c_string(this, text: *const c_char, encoding: usize) -> Result<Option<Owned>> {
        // SAFETY: the header says that it is a C string.
        let text = site(this, "initWithCString:encoding:")
            .require(unsafe { c_string(text) }, "the C string")?;
        decoding(this, text.to_bytes(), Encoding::numbered(encoding))
    }
} }

methods! { pub const INITIALIZERS for NSString {
    "initWithBytes:length:encoding:" =>
    init with_bytes(
        &self,
        bytes: *const c_void,
        count: usize,
        encoding: usize,
    ) -> Result<Option<Owned>> {
        // SAFETY: the sender counted them.
        decoding(self, unsafe { c_array(bytes.cast(), count) }, Encoding::numbered(encoding))
    }

    "initWithData:encoding:" =>
    init with_data(&self, data: Any, encoding: usize) -> Result<Option<Owned>> {
        decoding(self, &data::bytes_of(data)?, Encoding::numbered(encoding))
    }
} }
