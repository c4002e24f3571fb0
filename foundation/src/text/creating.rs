//! Making strings.
#![allow(unsafe_code)]

use super::concrete::{
    __NSCFConstantString, __NSCFString, NSTaggedPointerString, chars, is_fixed, mutable_string,
    string,
};
use super::mutable::NSMutableString;
use super::string::NSString;
use crate::algorithms::utf16::Encoding;
use crate::define::cluster::Kind;
use crate::define::*;

#[inline]
fn kind(allocated: &Object) -> Kind {
    let fixed = [NSString::class(), __NSCFConstantString::class(), NSTaggedPointerString::class()];
    Kind::of(allocated.class(), &fixed, &[NSMutableString::class(), __NSCFString::class()])
}

/// What an initialiser returns.
pub fn holding(allocated: &Object, units: Vec<u16>) -> Result<Option<Owned>> {
    match kind(allocated) {
        Kind::Fixed => string(units).map(Some),
        Kind::Mutable => mutable_string(units).map(Some),
        // SAFETY: the count is the vector's own.
        Kind::Subclass => unsafe {
            allocated.treat_as::<NSString>().init_with_characters(units.as_ptr(), units.len())
        },
    }
}

/// Nil if the bytes are not text in that encoding.
pub fn decoding(
    allocated: &Object,
    bytes: &[u8],
    encoding: Option<Encoding>,
) -> Result<Option<Owned>> {
    let units = encoding.and_then(|encoding| encoding.decode(bytes));
    units.map_or(Ok(None), |units| holding(allocated, units))
}

methods! { pub const CONSTRUCTORS for NSString {
    "init" / "string" => init empty(&self) -> Result<Option<Owned>> {
        match kind(self) {
            Kind::Subclass => Ok(Some(self.owned())),
            _ => holding(self, Vec::new()),
        }
    }

    "initWithCharacters:length:" / "stringWithCharacters:length:" =>
    pub unsafe init init_with_characters(
        &self,
        units: *const u16,
        count: usize,
    ) -> Result<Option<Owned>> {
        // SAFETY: the sender counted them.
        let units = unsafe { c_array(units, count) }.to_vec();
        match kind(self) {
            Kind::Subclass if self.is_kind_of(NSMutableString::class()) => {
                let Some(made) = self.init()? else { return Ok(None) };
                made.treat_as::<NSMutableString>()
                    .replace_range((0..0).into(), string(units)?.treat_as())?;
                Ok(Some(made))
            }
            Kind::Subclass => Err(is_abstract()),
            _ => holding(self, units),
        }
    }

    "initWithString:" / "stringWithString:" =>
    init with_string(&self, other: &NSString) -> Result<Option<Owned>> {
        match kind(self) {
            Kind::Fixed if is_fixed(other) => Ok(Some(other.owned())),
            _ => holding(self, chars(other)?.to_vec()),
        }
    }

    "initWithUTF8String:" / "stringWithUTF8String:" =>
    init with_utf8(&self, text: &CStr) -> Result<Option<Owned>> {
        decoding(self, text.to_bytes(), Some(Encoding::Utf8))
    }

    "initWithCString:" / "stringWithCString:" =>
    init with_old_c_string(&self, text: &CStr) -> Result<Option<Owned>> {
        decoding(self, text.to_bytes(), Some(Encoding::Utf8))
    }

    "initWithCString:encoding:" / "stringWithCString:encoding:" =>
    init with_c_string(&self, text: &CStr, encoding: usize) -> Result<Option<Owned>> {
        decoding(self, text.to_bytes(), Encoding::numbered(encoding))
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
} }
