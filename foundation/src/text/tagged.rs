//! A string of up to seven ASCII characters, held in its pointer.
#![allow(unsafe_code)]

use super::string::NSString;
use crate::algorithms::bytes;
use crate::algorithms::text::Text;
use crate::define::*;

/// Apple's tag for short strings. Below it come four bits of length, and seven bytes.
const TAG: u64 = 2;
const TAGGED: u64 = (8 | TAG) << 60;

class! {
    pub abstract struct NSTaggedPointerString: NSString {
        include: [METHODS],
    }
}

methods! { const METHODS for NSTaggedPointerString {
    "load" => fn load(class) {
        // SAFETY: neither it nor a class above it has ivars.
        unsafe { ffi::register_tag(TAG as u16, class) }
    }

    "retainCount" => fn count_of_owners(&self) -> usize { usize::MAX }
    "length" => fn length(&self) -> usize { Short::of(self).map_or(0, |it| it.text().len()) }

    "characterAtIndex:" => fn character_at(&self, index: usize) -> Result<u16> {
        unit_at(Short::of(self).as_ref().map_or(Text::EMPTY, Short::text), index)
    }
} }

#[inline(always)]
pub fn unit_at(text: Text, index: usize) -> Result<u16> {
    text.get(index).ok_or_else(|| bad_index(index, text.len()))
}

/// The bytes of the pointer.
#[derive(Clone, Copy, Default)]
pub struct Short([u8; 8]);

impl Short {
    #[inline(always)]
    pub fn new(ascii: &[u8]) -> Option<Self> {
        let bits = || TAGGED | (ascii.len() as u64) << 56 | bytes::word(ascii);
        (ascii.len() < 8).then(|| Self(bits().to_le_bytes()))
    }

    #[inline(always)]
    pub fn of(object: &Object) -> Option<Self> {
        let bits = object.as_ptr() as u64;
        (bits >> 60 == TAGGED >> 60).then_some(Self(bits.to_le_bytes()))
    }

    #[inline(always)]
    pub fn into_object(self) -> Owned {
        // SAFETY: the tag makes it non-null, `+load` has registered that, and it needs no count.
        unsafe { Strong::from_raw(u64::from_le_bytes(self.0) as Id).unwrap_unchecked() }
    }

    #[inline(always)]
    pub fn text(&self) -> Text<'_> {
        Text::Ascii(self.bytes())
    }

    #[inline(always)]
    pub fn bytes(&self) -> &[u8] {
        &self.0[..usize::from(self.0[7] & 7)]
    }

    #[inline(always)]
    pub fn hash(self) -> u32 {
        bytes::hash_word(u64::from_le_bytes(self.0) << 8 >> 8)
    }
}
