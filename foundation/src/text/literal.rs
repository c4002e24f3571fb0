//! The class of `@"text"`.
//!
//! Clang stores a literal as UTF-8, and leaves a word spare. The first read fills that: with the
//! hash if the text is ASCII, and else with the address of its UTF-16 form, which is never freed.
#![allow(unsafe_code)]

use alloc::boxed::Box;
use alloc::string::String;
use core::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};

use super::string::NSString;
use super::tagged::unit_at;
use crate::algorithms::bytes;
use crate::algorithms::text::{Buffer, Text};
use crate::define::constant::Literal;
use crate::define::*;

class! {
    pub struct __NSCFConstantString: NSString {
        include: [UNCOUNTED, METHODS],
        symbol: "OBJC_CLASS_$_NSConstantString",
    }
}

uncounted!(const UNCOUNTED for __NSCFConstantString);

methods! { const METHODS for __NSCFConstantString {
    "length" => fn length(&self) -> usize { self.text().len() }

    "characterAtIndex:" => fn character_at(&self, index: usize) -> Result<u16> {
        unit_at(self.text(), index)
    }
} }

impl __NSCFConstantString {
    #[inline(always)]
    fn text(&self) -> Text<'static> {
        // SAFETY: `init` gives an object of another class, so this one is a literal of the image.
        unsafe { &*self.as_ptr().cast::<Literal>() }.text()
    }
}

/// Every hash has its top bit set. An address over 32 has not, as the heap is below 2^36.
const IS_HASH: u32 = 1 << 31;

#[repr(align(32))]
struct Decoded(Buffer, u32);

impl Literal {
    #[inline(always)]
    pub fn text(&self) -> Text<'static> {
        match self.spare.load(Relaxed) & IS_HASH {
            0 => self.decoded().map_or(Text::Ascii(self.bytes()), |it| it.0.text()),
            _ => Text::Ascii(self.bytes()),
        }
    }

    /// Its bytes, if it has been read before and is ASCII.
    #[inline(always)]
    pub fn known_ascii(&self) -> Option<&'static [u8]> {
        (self.spare.load(Relaxed) >= IS_HASH).then(|| self.bytes())
    }

    #[inline(always)]
    pub fn hash(&self) -> u32 {
        match self.spare.load(Relaxed) {
            hash @ IS_HASH.. => hash,
            _ => self.decoded().map_or_else(|| self.spare.load(Relaxed), |it| it.1),
        }
    }

    /// `None` if it is ASCII.
    #[inline(never)]
    fn decoded(&self) -> Option<&'static Decoded> {
        let spare = match self.spare.load(Acquire) {
            0 => self.examine(),
            known => known,
        };
        let address = spare as usize * align_of::<Decoded>();
        // SAFETY: what is neither zero nor a hash, `examine` made from a box that is never freed.
        (spare < IS_HASH).then(|| unsafe { &*(address as *const Decoded) })
    }

    #[cold]
    fn examine(&self) -> u32 {
        if self.bytes().is_ascii() {
            let hash = bytes::hash(self.bytes());
            self.spare.store(hash, Relaxed);
            return hash;
        }
        let units = Buffer::from(&*String::from_utf8_lossy(self.bytes()));
        let hash = units.text().hash();
        let decoded = Box::into_raw(Box::new(Decoded(units, hash)));
        let packed = (decoded as usize / align_of::<Decoded>()) as u32;
        let Err(winner) = self.spare.compare_exchange(0, packed, AcqRel, Acquire) else {
            return packed;
        };
        // SAFETY: another thread was first, so nothing else has seen this box.
        drop(unsafe { Box::from_raw(decoded) });
        winner
    }
}
