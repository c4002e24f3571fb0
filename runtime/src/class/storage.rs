//! Memory that a class or a protocol owns, and hands out pointers into.

use alloc::vec::Vec;
use core::ptr::NonNull;

use super::text::Text;
use crate::platform;
use crate::platform::memory::allocate_or_stop;

/// What it keeps is `'static` as a class's own metadata is: until that class is disposed of.
#[derive(Default)]
pub struct Storage(Vec<NonNull<u8>>);

impl Storage {
    /// `value` is never dropped, only freed.
    pub fn keep<T>(&mut self, value: T) -> &'static T {
        const { assert!(align_of::<T>() <= 16) };
        let block = allocate_or_stop::<T>(size_of::<T>());
        self.0.push(block.cast());
        // SAFETY: the block is new, as large as a `T`, and aligned for one.
        unsafe {
            block.write(value);
            block.as_ref()
        }
    }

    pub fn keep_text(&mut self, bytes: &[u8]) -> Text<'static> {
        let text = Text::copy_of(bytes);
        self.0.push(text.as_ptr().cast());
        text
    }

    /// Frees `text`, if it is kept here.
    ///
    /// # Safety
    /// `text` is not used again.
    pub unsafe fn discard_text(&mut self, text: Text) {
        if let Some(index) = self.0.iter().rposition(|&block| block == text.as_ptr().cast()) {
            // SAFETY: the block is ours, and the caller is done with it.
            unsafe { platform::free(self.0.swap_remove(index)) };
        }
    }

    /// # Safety
    /// Nothing that is kept here is used again.
    pub unsafe fn free(&mut self) {
        // SAFETY: each block is ours, is freed once, and is not used again.
        self.0.drain(..).for_each(|block| unsafe { platform::free(block) });
    }
}
