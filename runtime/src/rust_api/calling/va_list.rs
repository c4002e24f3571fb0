//! Reading the arguments of a variadic C function.

/// C's `va_list`, as AAPCS64 lays it out. A function that takes one is passed its address.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VaList {
    stack: *const u8,
    integers_end: *const u8,
    vectors_end: *const u8,
    /// From each end, back to the next saved register. Zero or more: there are none left.
    integer_offset: i32,
    vector_offset: i32,
}

impl VaList {
    /// A list that reads `words` in order, whatever their types.
    pub fn of_words(words: &[u64]) -> Self {
        let stack = words.as_ptr().cast();
        Self { stack, integers_end: stack, vectors_end: stack, integer_offset: 0, vector_offset: 0 }
    }

    /// An integer or a pointer.
    ///
    /// # Safety
    /// The next argument is one, and is still there.
    pub unsafe fn word(&mut self) -> usize {
        // SAFETY: the next argument is a word, in the saved registers or on the stack.
        unsafe { *Self::next(&mut self.stack, self.integers_end, &mut self.integer_offset, 8) }
    }

    /// A structure of two integers, which is never split between a register and the stack.
    ///
    /// # Safety
    /// The next argument is one, and is still there.
    pub unsafe fn pair(&mut self) -> [usize; 2] {
        if self.integer_offset == -8 {
            self.integer_offset = 0;
        }
        // SAFETY: its two words come next, both in registers or both on the stack.
        unsafe { [self.word(), self.word()] }
    }

    /// A `double` or a `long double`, which are alike: as an `f64`, or its bits as a `u64`.
    ///
    /// # Safety
    /// The next argument is one, and is still there.
    pub unsafe fn float<T: Copy>(&mut self) -> T {
        // SAFETY: the next argument is a `T`, in the saved vectors or on the stack.
        unsafe { *Self::next(&mut self.stack, self.vectors_end, &mut self.vector_offset, 16) }
    }

    fn next<T>(stack: &mut *const u8, end: *const u8, offset: &mut i32, step: i32) -> *const T {
        let address = if *offset < 0 {
            end.wrapping_offset(core::mem::replace(offset, *offset + step) as isize)
        } else {
            let address = stack.map_addr(|address| address.next_multiple_of(size_of::<T>()));
            *stack = address.wrapping_add(size_of::<T>());
            address
        };
        address.cast()
    }
}
