//! Remembers what a string literal named, so that looking it up again does not read it.
//!
//! Names given to `sel_registerName` and `objc_getClass` are nearly always literals. One in the
//! image's read-only data can never change, so its address is as good a key as its bytes.

use core::ptr::NonNull;
use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::Release;

use crate::class::text::Text;
use crate::platform::atomic::load_dependent;

const INDEX_BITS: u32 = 8;
/// Addresses have 36 bits. An entry's index gives the key's low ones, and the entry the rest.
const KEY_BITS: u32 = 36 - INDEX_BITS;

unsafe extern "C" {
    static __rodata_start: u8;
    static __rodata_end: u8;
}

/// Each entry is one word, so it needs no lock: the value's address above the key's high bits.
pub struct LiteralMemo([AtomicUsize; 1 << INDEX_BITS]);

impl LiteralMemo {
    pub const fn new() -> Self {
        Self([const { AtomicUsize::new(0) }; _])
    }

    #[inline(always)]
    pub fn get(&self, name: Text) -> Option<NonNull<u8>> {
        let key = name.as_ptr().as_ptr() as usize;
        let entry = load_dependent!(self.0[key % self.0.len()]);
        if entry % (1 << KEY_BITS) != key >> INDEX_BITS {
            return None;
        }
        NonNull::new((entry >> KEY_BITS) as *mut u8)
    }

    /// Does nothing if `name` could change. `value` is never freed.
    pub fn remember(&self, name: Text, value: usize) {
        let key = name.as_ptr().as_ptr() as usize;
        if (&raw const __rodata_start as usize..&raw const __rodata_end as usize).contains(&key) {
            self.0[key % self.0.len()].store(value << KEY_BITS | key >> INDEX_BITS, Release);
        }
    }
}
