//! Making strings.
#![allow(unsafe_code)]

use super::concrete::{chars, is_fixed, string};
use super::heap::__NSCFString;
use super::literal::__NSCFConstantString;
use super::mutable::NSMutableString;
use super::string::NSString;
use super::tagged::NSTaggedPointerString;
use crate::algorithms::bytes;
use crate::algorithms::encoding::Encoding;
use crate::algorithms::text::{Buffer, Text};
use crate::define::cluster::{Kind, Maker};
use crate::define::*;

#[inline(always)]
fn kind(class: Class) -> Kind {
    let fixed = [NSString::class(), __NSCFConstantString::class(), NSTaggedPointerString::class()];
    Kind::of(class, &fixed, &[NSMutableString::class(), __NSCFString::class()])
}

/// What an initialiser, or a class method, returns.
pub fn holding<'a>(maker: impl Into<Maker<'a>>, text: Text) -> Result<Option<Owned>> {
    let maker = maker.into();
    match kind(maker.class()) {
        Kind::Fixed => string(text).map(Some),
        Kind::Mutable => __NSCFString::mutable(text.into()).map(Some),
        Kind::Subclass => maker.init(|allocated: &NSString| {
            let units = text.to_wide();
            // SAFETY: the count is the slice's own.
            unsafe { allocated.init_with_characters(units.as_ptr(), units.len()) }
        }),
    }
}

/// Nil if the bytes are not text in that `NSStringEncoding`.
pub fn decoding<'a>(
    maker: impl Into<Maker<'a>>,
    bytes: &[u8],
    encoding: usize,
) -> Result<Option<Owned>> {
    match Encoding::numbered(encoding) {
        Some(encoding) if encoding.width() == 1 && bytes::is_ascii(bytes) => {
            holding(maker, Text::Ascii(bytes))
        }
        encoding => {
            let decoded = encoding.and_then(|encoding| encoding.decode(bytes));
            decoded.map_or(Ok(None), |buffer| holding(maker, buffer.text()))
        }
    }
}

methods! { pub const CREATING for NSString {
    "init" => init empty(&self) -> Result<Option<Owned>> {
        match kind(self.class()) {
            Kind::Subclass => Ok(Some(self.owned())),
            _ => holding(self, Text::EMPTY),
        }
    }

    "string" => fn empty(class) -> Result<Option<Owned>> {
        match kind(class) {
            Kind::Subclass => Maker::from(class).init(Object::init),
            Kind::Mutable => __NSCFString::mutable(Buffer::default()).map(Some),
            Kind::Fixed => string(Text::EMPTY).map(Some),
        }
    }

    "initWithCharacters:length:" / "stringWithCharacters:length:" =>
    pub unsafe init init_with_characters(
        &self,
        units: *const u16,
        count: usize,
    ) -> Result<Option<Owned>> {
        // SAFETY: the sender counted them.
        let text = Text::Wide(unsafe { c_array(units, count) });
        match kind(self.class()) {
            Kind::Subclass if self.is_kind_of(NSMutableString::class()) => {
                let Some(made) = self.init()? else { return Ok(None) };
                made.treat_as::<NSMutableString>()
                    .replace_range((0..0).into(), string(text)?.treat_as())?;
                Ok(Some(made))
            }
            Kind::Subclass => Err(is_abstract()),
            _ => holding(self, text),
        }
    }

    "initWithCharactersNoCopy:length:freeWhenDone:" =>
    init adopting_characters(
        &self,
        units: *mut u16,
        count: usize,
        frees: bool,
    ) -> Result<Option<Owned>> {
        // SAFETY: the sender counted them, and gives up a block from `malloc` if it says so.
        unsafe { freeing(holding(self, Text::Wide(c_array(units, count))), units.cast(), frees) }
    }

    "initWithString:" / "stringWithString:" =>
    init with_string(&self, string: &NSString) -> Result<Option<Owned>> {
        match kind(self.class()) {
            Kind::Fixed if is_fixed(string) => Ok(Some(string.owned())),
            _ => holding(self, chars(string)?.text()),
        }
    }

    "initWithUTF8String:" => pub init init_with_utf8(&self, text: &CStr) -> Result<Option<Owned>> {
        decoding(self, text.to_bytes(), Encoding::UTF8)
    }

    "stringWithUTF8String:" => fn with_utf8(class, text: &CStr) -> Result<Option<Owned>> {
        match kind(class) {
            Kind::Subclass => Maker::from(class).init(|it: &NSString| it.init_with_utf8(text)),
            _ => decoding(class, text.to_bytes(), Encoding::UTF8),
        }
    }

    "initWithCString:" / "stringWithCString:" =>
    init with_old_c_string(&self, text: &CStr) -> Result<Option<Owned>> {
        decoding(self, text.to_bytes(), Encoding::UTF8)
    }

    "initWithCString:encoding:" / "stringWithCString:encoding:" =>
    init with_c_string(&self, text: &CStr, encoding: usize) -> Result<Option<Owned>> {
        decoding(self, text.to_bytes(), encoding)
    }

    "initWithBytes:length:encoding:" =>
    init with_bytes(
        &self,
        bytes: *const c_void,
        count: usize,
        encoding: usize,
    ) -> Result<Option<Owned>> {
        // SAFETY: the sender counted them.
        decoding(self, unsafe { c_array(bytes.cast(), count) }, encoding)
    }

    "initWithBytesNoCopy:length:encoding:freeWhenDone:" =>
    init adopting_bytes(
        &self,
        bytes: *mut c_void,
        count: usize,
        encoding: usize,
        frees: bool,
    ) -> Result<Option<Owned>> {
        // SAFETY: the sender counted them, and gives up a block from `malloc` if it says so.
        unsafe { freeing(decoding(self, c_array(bytes.cast(), count), encoding), bytes, frees) }
    }
} }

/// The text has been copied, so an adopted block is done with. After a failure it is the sender's.
///
/// # Safety
/// If `frees`, the block is from `malloc`, and nothing uses it again.
unsafe fn freeing(
    made: Result<Option<Owned>>,
    block: *mut c_void,
    frees: bool,
) -> Result<Option<Owned>> {
    if frees
        && matches!(made, Ok(Some(_)))
        && let Some(block) = core::ptr::NonNull::new(block.cast())
    {
        // SAFETY: it is from `malloc`, and the new string does not refer to it.
        unsafe { ffi::free(block) };
    }
    made
}
