//! Names, which are hashed and compared a word at a time.

use super::text::Text;

/// A name that has been measured and hashed.
#[derive(Clone, Copy)]
pub struct Name<'a> {
    text: Text<'a>,
    length: u32,
    hash: u32,
}

/// 2^64 over the golden ratio.
const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

impl<'a> Name<'a> {
    /// Of a name of 4 GiB or more, only as many bytes count as the low bits of its length say.
    #[inline(always)]
    pub fn new(text: Text<'a>) -> Self {
        let (name, mut hash) = (Self { text, length: text.bytes().len() as u32, hash: 0 }, 0u64);
        name.all_words(|offset, width| {
            // SAFETY: each word is inside the name.
            let word = unsafe { word_at(text, offset, width) };
            // A product's low bits are poor, so each step brings the high ones down.
            hash = (hash ^ word).wrapping_mul(MULTIPLIER).rotate_left(32);
            true
        });
        Self { hash: (hash.wrapping_mul(MULTIPLIER) >> 32) as u32, ..name }
    }

    /// The same name in a copy that lasts.
    ///
    /// # Safety
    /// `copy` has the same bytes.
    pub unsafe fn moved_to(self, copy: Text<'static>) -> Name<'static> {
        Name { text: copy, length: self.length, hash: self.hash }
    }

    #[inline(always)]
    pub fn hash(self) -> usize {
        self.hash as usize
    }

    pub fn bytes(self) -> &'a [u8] {
        // SAFETY: `new` measured it.
        unsafe { core::slice::from_raw_parts(self.text.as_ptr().as_ptr().cast(), self.length as _) }
    }

    #[inline(always)]
    pub fn is(self, other: Name) -> bool {
        // SAFETY: the two have one length, so each word is inside both.
        (self.hash, self.length) == (other.hash, other.length)
            && self.all_words(|offset, width| unsafe {
                word_at(self.text, offset, width) == word_at(other.text, offset, width)
            })
    }

    /// Covers the name with words, of which the last may overlap the one before.
    #[inline(always)]
    fn all_words(self, mut visit: impl FnMut(usize, usize) -> bool) -> bool {
        match self.length as usize {
            length @ 8.. => {
                let mut offset = 0;
                while offset < length - 8 {
                    if !visit(offset, 8) {
                        return false;
                    }
                    offset += 8;
                }
                visit(length - 8, 8)
            }
            length @ 4.. => visit(0, 4) && visit(length - 4, 4),
            length => (0..length).all(|offset| visit(offset, 1)),
        }
    }
}

/// The target's `strict-align` makes a load of each byte from `read_unaligned`, though the cached
/// memory that the runtime needs anyway allows one load at any address.
///
/// # Safety
/// `width` is 1, 4 or 8, and the text has that many bytes at `offset`.
#[inline(always)]
unsafe fn word_at(text: Text, offset: usize, width: usize) -> u64 {
    let address = text.as_ptr().as_ptr().cast::<u8>().wrapping_add(offset);
    macro_rules! load {
        ($type:ty, $instruction:literal) => {{
            let word: $type;
            #[cfg(target_os = "none")]
            core::arch::asm!($instruction, lateout(reg) word, in(reg) address, options(pure, readonly, nostack, preserves_flags));
            #[cfg(not(target_os = "none"))]
            {
                word = address.cast::<$type>().read_unaligned();
            }
            word
        }};
    }
    // SAFETY: `width` bytes can be read, and each load takes just that many.
    unsafe {
        match width {
            8 => load!(u64, "ldr {}, [{}]"),
            4 => load!(u32, "ldr {:w}, [{}]").into(),
            _ => address.read().into(),
        }
    }
}
