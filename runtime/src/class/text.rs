//! C strings.

use core::ffi::{CStr, c_char};
use core::fmt;
use core::marker::PhantomData;
use core::ptr::NonNull;

use crate::platform::memory::allocate_or_stop;

/// A `const char *` whose string stays alive and unchanged for `'a`.
///
/// A class's metadata is `'static` as the class is: until the program disposes of it.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Text<'a>(NonNull<c_char>, PhantomData<&'a CStr>);

// SAFETY: it stands for a `&CStr`.
unsafe impl Send for Text<'_> {}
// SAFETY: as for `Send`.
unsafe impl Sync for Text<'_> {}

impl<'a> Text<'a> {
    pub const fn new(text: &'a CStr) -> Self {
        Self(NonNull::from_ref(text).cast(), PhantomData)
    }

    /// # Safety
    /// `pointer` is a C string that stays alive and unchanged for `'a`.
    pub const unsafe fn from_ptr(pointer: NonNull<c_char>) -> Self {
        Self(pointer, PhantomData)
    }

    /// A copy of `bytes` in a new block, which C's `free` accepts.
    #[inline(never)]
    pub fn copy_of(bytes: &[u8]) -> Self {
        let copy = allocate_or_stop::<u8>(bytes.len() + 1);
        // SAFETY: the block is new, and longer than `bytes` by the zero that ends the string.
        unsafe { copy.copy_from_nonoverlapping(NonNull::from(bytes).cast(), bytes.len()) };
        Self(copy.cast(), PhantomData)
    }

    pub const fn as_ptr(self) -> NonNull<c_char> {
        self.0
    }

    pub fn as_c_str(self) -> &'a CStr {
        // SAFETY: each constructor requires a C string that lasts for `'a`.
        unsafe { CStr::from_ptr(self.0.as_ptr()) }
    }

    pub fn bytes(self) -> &'a [u8] {
        self.as_c_str().to_bytes()
    }
}

impl PartialEq for Text<'_> {
    /// Stops at the first difference, without measuring either string.
    fn eq(&self, other: &Self) -> bool {
        let (mut left, mut right) = (self.0, other.0);
        // SAFETY: neither pointer moves past a zero, and both strings end in one.
        unsafe {
            while left.read() == right.read() && left.read() != 0 {
                (left, right) = (left.add(1), right.add(1));
            }
            left.read() == right.read()
        }
    }
}

impl fmt::Display for Text<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.as_c_str().to_string_lossy())
    }
}
