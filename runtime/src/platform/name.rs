//! Hashing and comparing names a word at a time.

use core::hash::Hasher;

use rustc_hash::FxHasher;

use crate::class::text::Text;

/// A name that is being looked up.
#[derive(Clone, Copy)]
pub struct Name<'a>(&'a [u8]);

impl<'a> Name<'a> {
    #[inline(always)]
    pub fn new(text: Text) -> Self {
        Self(text.bytes())
    }

    pub fn bytes(self) -> &'a [u8] {
        self.0
    }

    /// Its key in a table: a hash of it, over its length.
    pub fn key(self) -> usize {
        let mut hasher = FxHasher::default();
        // SAFETY: each word is inside the name.
        self.all_words(|offset, width| unsafe {
            hasher.write_u64(word_at(self.0.as_ptr().add(offset), width));
            true
        });
        (hasher.finish() << 32) as usize | self.0.len() as u32 as usize
    }

    /// # Safety
    /// `other` has the same [key](Self::key), and so the same length.
    #[inline(always)]
    pub unsafe fn is(self, other: Text) -> bool {
        let (own, other) = (self.0.as_ptr(), other.as_ptr().as_ptr().cast::<u8>());
        // SAFETY: each word is inside both names.
        self.all_words(|offset, width| unsafe {
            word_at(own.add(offset), width) == word_at(other.add(offset), width)
        })
    }

    /// Covers the name with words, of which the last may overlap the one before.
    #[inline(always)]
    fn all_words(self, mut visit: impl FnMut(usize, usize) -> bool) -> bool {
        let mut in_words_of = |width: usize| {
            let (mut offset, last) = (0, self.0.len() - width);
            while offset < last {
                if !visit(offset, width) {
                    return false;
                }
                offset += width;
            }
            visit(last, width)
        };
        match self.0.len() {
            8.. => in_words_of(8),
            4.. => in_words_of(4),
            1.. => in_words_of(1),
            0 => true,
        }
    }
}

/// The target's `strict-align` makes a load of each byte from `read_unaligned`, though the cached
/// memory that the runtime needs anyway allows one load at any address.
///
/// # Safety
/// `width` is 1, 4 or 8, and that many bytes can be read.
#[inline(always)]
unsafe fn word_at(address: *const u8, width: usize) -> u64 {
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
    // SAFETY: the caller's promise.
    unsafe {
        match width {
            8 => load!(u64, "ldr {}, [{}]"),
            4 => load!(u32, "ldr {:w}, [{}]").into(),
            _ => address.read().into(),
        }
    }
}
