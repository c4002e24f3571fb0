//! The three private kinds of string, and the one view through which all strings are read.
#![allow(unsafe_code)]

use alloc::boxed::Box;
use alloc::string::String;
use alloc::sync::Arc;
use core::hash::Hasher;
use core::ops::Deref;
use core::sync::atomic::Ordering::{AcqRel, Acquire};

use rustc_hash::FxHasher;

use super::mutable::NSMutableString;
use super::string::NSString;
use crate::algorithms::utf16;
use crate::define::constant::Literal;
use crate::define::*;

/// Apple's tag for short strings. Below it come four bits of length, and seven bytes of ASCII.
const TAG: usize = 2;
const TAGGED: usize = (8 | TAG) << 60;
const SHORT: usize = 7;

pub enum Text {
    Fixed(Vec<u16>),
    /// Shared with each view of it, so that a change made meanwhile goes to a copy.
    Mutable(Storage<Arc<Vec<u16>>>),
}

class! {
    /// As on a Mac, this one class serves whether or not the string may change.
    pub struct __NSCFString: NSMutableString {
        ivars: Text = Text::Fixed(Vec::new()),
    }
}

class! {
    pub abstract struct NSTaggedPointerString: NSString {
        include: [TAGGED_METHODS],
    }
}

methods! { const TAGGED_METHODS for NSTaggedPointerString {
    "load" => fn load(class) {
        // SAFETY: neither it nor a class above it has ivars.
        unsafe { ffi::register_tag(TAG as u16, class) }
    }

    "retainCount" => fn count_of_owners(&self) -> usize { usize::MAX }
} }

class! {
    pub struct __NSCFConstantString: NSString {
        include: [UNCOUNTED],
        symbol: "OBJC_CLASS_$_NSConstantString",
    }
}

uncounted!(const UNCOUNTED for __NSCFConstantString);

/// The units of a literal. Its spare word is the address of these over 16, once they are made. That
/// fits, as the heap is below 2^36.
#[repr(align(16))]
struct Decoded(Vec<u16>);

impl Literal {
    #[inline]
    pub fn units(&self) -> &[u16] {
        let packed = match self.spare.load(Acquire) {
            0 => self.decode(),
            packed => packed,
        };
        // SAFETY: `decode` made it from a box that is never freed.
        unsafe { &(*((packed as usize * align_of::<Decoded>()) as *const Decoded)).0 }
    }

    #[cold]
    fn decode(&self) -> u32 {
        let bytes = self.bytes();
        let decoded =
            Box::into_raw(Box::new(Decoded(utf16::from_str(&String::from_utf8_lossy(bytes)))));
        let packed = (decoded as usize / align_of::<Decoded>()) as u32;
        let Err(winner) = self.spare.compare_exchange(0, packed, AcqRel, Acquire) else {
            return packed;
        };
        // SAFETY: another thread was first, so nothing else has seen this box.
        drop(unsafe { Box::from_raw(decoded) });
        winner
    }
}

/// A string's units. They stay as they are, whatever then happens to a mutable string.
pub enum Chars<'a> {
    Borrowed(&'a [u16]),
    Short([u16; SHORT], u8),
    Shared(Arc<Vec<u16>>),
}

impl Deref for Chars<'_> {
    type Target = [u16];

    #[inline(always)]
    fn deref(&self) -> &[u16] {
        match self {
            Self::Borrowed(units) => units,
            Self::Short(units, length) => &units[..usize::from(*length)],
            Self::Shared(units) => units,
        }
    }
}

impl Chars<'_> {
    pub fn to_utf8(&self) -> String {
        utf16::to_string(self)
    }
}

/// The units of one of our own strings. It sends no message.
#[inline(always)]
pub fn own_chars(object: &Object) -> Option<Chars<'_>> {
    let bits = object.as_ptr() as usize;
    if bits >> 60 == TAGGED >> 60 {
        let units = core::array::from_fn(|index| u16::from((bits >> (8 * index)) as u8));
        return Some(Chars::Short(units, (bits >> 56) as u8 & 7));
    }
    if let Some(literal) = Literal::of(object) {
        return Some(Chars::Borrowed(literal.units()));
    }
    Some(match exactly::<__NSCFString>(object)?.ivars() {
        Text::Fixed(units) => Chars::Borrowed(units),
        Text::Mutable(units) => Chars::Shared(units.read(Arc::clone)),
    })
}

/// The units of any string.
#[inline(always)]
pub fn chars(object: &Object) -> Result<Chars<'_>> {
    own_chars(object).map_or_else(|| ask_for_chars(object), Ok)
}

#[cold]
fn ask_for_chars(object: &Object) -> Result<Chars<'_>> {
    let units = (0..object.treat_as::<NSString>().length()?)
        .map(|index| object.treat_as::<NSString>().character_at(index));
    Ok(Chars::Shared(Arc::new(units.collect::<Result<_>>()?)))
}

/// Nil reads as the empty string.
pub fn chars_or_empty(object: Option<&NSString>) -> Result<Chars<'_>> {
    object.map_or(Ok(Chars::Borrowed(&[])), |string| chars(string))
}

pub fn hash_units(units: &[u16]) -> usize {
    // Unit by unit: to hash bytes is to load words from any address, which is slow on this target.
    let mut hasher = FxHasher::with_seed(units.len());
    units.iter().for_each(|&unit| hasher.write_u16(unit));
    hasher.finish() as usize
}

/// A new immutable string. It takes over a vector, and copies a slice.
#[inline]
pub fn string(units: impl AsRef<[u16]> + Into<Vec<u16>>) -> Result<Owned> {
    match units.as_ref() {
        [] => Ok(literal!(c"").retain()),
        short if short.len() <= SHORT && short.iter().all(|&unit| unit < 0x80) => {
            let bytes = short.iter().rfold(0, |bytes, &unit| bytes << 8 | usize::from(unit));
            // SAFETY: `+load` has registered the tag.
            Ok(unsafe { Strong::from_raw((TAGGED | short.len() << 56 | bytes) as Id) }
                .expect("not nil"))
        }
        _ => __NSCFString::with_ivars(Text::Fixed(units.into())).map(Strong::into_object),
    }
}

pub fn string_of(text: impl AsRef<str>) -> Result<Owned> {
    string(utf16::from_str(text.as_ref()))
}

pub fn mutable_string(units: Vec<u16>) -> Result<Owned> {
    __NSCFString::with_ivars(Text::Mutable(Storage::new(Arc::new(units)))).map(Strong::into_object)
}

/// Whether this is one of our own strings, and can never change.
pub fn is_fixed(object: &Object) -> bool {
    matches!(own_chars(object), Some(Chars::Borrowed(_) | Chars::Short(..)))
}
