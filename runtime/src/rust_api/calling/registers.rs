//! Which registers a value takes, by the arm64 procedure call standard.
//!
//! Every count here is a constant once the code is inlined, so only the moves themselves remain.

use core::mem::MaybeUninit;
use core::ptr;

use super::encoding::Encoding;
use super::value::{Arguments, Value};

pub type Integer = MaybeUninit<*mut u8>;
pub type Float = MaybeUninit<f64>;

#[derive(Clone, Copy)]
pub enum Passing {
    Integers(usize),
    /// One register for each member.
    Floats {
        count: usize,
        width: usize,
    },
    /// A pointer to a copy. For a result, that is in x8.
    Indirect,
}

impl Passing {
    pub const fn of(encoding: &Encoding) -> Self {
        match encoding.float_width() {
            Some(width) if encoding.size <= 4 * width => {
                Self::Floats { count: encoding.size / width, width }
            }
            _ if encoding.size <= 16 => Self::Integers(encoding.size.div_ceil(8)),
            _ => Self::Indirect,
        }
    }
}

/// Refuses to compile unless the arguments fit the float registers and `integers` others.
pub const fn assert_fit<A: Arguments>(integers: usize) {
    let (mut rest, mut used) = (A::ENCODINGS, (0, 0));
    while let [argument, after @ ..] = rest {
        match Passing::of(argument) {
            Passing::Integers(count) => used.0 += count,
            Passing::Floats { count, .. } => used.1 += count,
            Passing::Indirect => used.0 += 1,
        }
        rest = after;
    }
    assert!(used.0 <= integers && used.1 <= 8, "too many arguments: they must fit in registers");
}

/// x0 to x7 and d0 to d7, and how many of each have been written, or read.
#[derive(Clone, Copy)]
pub struct Registers {
    pub(super) integers: [Integer; 8],
    pub(super) floats: [Float; 8],
    next_integer: usize,
    next_float: usize,
}

impl Registers {
    /// Not a constant, whose unset bytes would become zeros, each with an instruction to load it.
    #[inline(always)]
    pub(crate) fn unset() -> Self {
        // SAFETY: an array of `MaybeUninit` needs no initialising.
        unsafe {
            Self::new(MaybeUninit::uninit().assume_init(), MaybeUninit::uninit().assume_init())
        }
    }

    #[inline(always)]
    pub(super) const fn new(integers: [Integer; 8], floats: [Float; 8]) -> Self {
        Self { integers, floats, next_integer: 0, next_float: 0 }
    }

    /// Calls `copy` with each register that a value takes, and the offset and size of its part.
    #[inline(always)]
    fn each_part<V: Value>(&mut self, mut copy: impl FnMut(*mut u8, usize, usize)) {
        match const { Passing::of(&V::ENCODING) } {
            Passing::Integers(count) => {
                for index in 0..count {
                    let register = self.integers[self.next_integer + index].as_mut_ptr();
                    copy(register.cast(), 8 * index, (size_of::<V::Raw>() - 8 * index).min(8));
                }
                self.next_integer += count;
            }
            Passing::Floats { count, width } => {
                for index in 0..count {
                    let register = self.floats[self.next_float + index].as_mut_ptr();
                    copy(register.cast(), width * index, width);
                }
                self.next_float += count;
            }
            Passing::Indirect => unreachable!("it is passed as a pointer"),
        }
    }

    /// Adds an argument. A large one stays in `raw`, which the callee may change.
    #[inline(always)]
    pub(crate) fn put<V: Value>(&mut self, raw: &mut V::Raw) {
        let bytes = ptr::from_mut(raw).cast::<u8>();
        if const { matches!(Passing::of(&V::ENCODING), Passing::Indirect) } {
            self.integers[self.next_integer] = Integer::new(bytes);
            self.next_integer += 1;
            return;
        }
        self.each_part::<V>(
            #[inline(always)]
            // SAFETY: each part lies inside the value, and fits its register.
            |register, offset, size| unsafe {
                register.copy_from_nonoverlapping(bytes.add(offset), size)
            },
        );
    }

    /// Reads the next argument.
    ///
    /// # Safety
    /// It is a `V`.
    #[inline(always)]
    pub unsafe fn next<V: Value>(&mut self) -> V::Raw {
        let mut raw = MaybeUninit::<V::Raw>::uninit();
        let bytes = raw.as_mut_ptr().cast::<u8>();
        // SAFETY: the caller's promise, and the parts cover the value.
        unsafe {
            if const { matches!(Passing::of(&V::ENCODING), Passing::Indirect) } {
                self.next_integer += 1;
                return self.integers[self.next_integer - 1].assume_init().cast::<V::Raw>().read();
            }
            self.each_part::<V>(
                #[inline(always)]
                |register, offset, size| bytes.add(offset).copy_from_nonoverlapping(register, size),
            );
            raw.assume_init()
        }
    }
}
