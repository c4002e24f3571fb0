//! Moving typed values into and out of the registers that the procedure call standard gives them.
//!
//! Every count here is a constant once the code is inlined, so only the moves themselves remain.

use core::mem::MaybeUninit;
use core::ptr;

use bare_objc_abi::placement::{Passing, Place, Placer, REGISTERS};

use super::value::{Arguments, Value};

pub type Integer = MaybeUninit<*mut u8>;
pub type Float = MaybeUninit<f64>;

/// Refuses to compile unless the arguments fit the float registers and `integers` others.
pub const fn assert_fit<A: Arguments>(integers: usize) {
    let (mut rest, mut used) = (A::ENCODINGS, Placer::START);
    while let [argument, after @ ..] = rest {
        used.argument(argument.layout());
        rest = after;
    }
    let fits = used.integer <= integers && used.vector <= REGISTERS;
    assert!(fits, "too many arguments: they must fit in registers");
}

/// x0 to x7 and d0 to d7, and how many of each have been written, or read.
#[derive(Clone, Copy)]
pub struct Registers {
    pub(super) integers: [Integer; 8],
    pub(super) floats: [Float; 8],
    placer: Placer,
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
        Self { integers, floats, placer: Placer::START }
    }

    /// Calls `copy` with each register that the next value takes, and the offset and size of its
    /// part. If it is passed by address, that is the one part.
    #[inline(always)]
    fn each_part<V: Value>(&mut self, mut copy: impl FnMut(*mut u8, usize, usize)) {
        let size = if is_indirect::<V>() { 8 } else { size_of::<V::Raw>() };
        match self.placer.argument(const { V::ENCODING.layout() }) {
            Place::Integers(first) => {
                for index in 0..size.div_ceil(8) {
                    let register = self.integers[first + index].as_mut_ptr();
                    copy(register.cast(), 8 * index, (size - 8 * index).min(8));
                }
            }
            Place::Vectors { first, member_size } => {
                for index in 0..size / member_size {
                    let register = self.floats[first + index].as_mut_ptr();
                    copy(register.cast(), member_size * index, member_size);
                }
            }
            Place::Stack(_) => unreachable!("`assert_fit` refuses such a call"),
        }
    }

    /// Adds an argument. A large one stays in `raw`, which the callee may change.
    #[inline(always)]
    pub(crate) fn put<V: Value>(&mut self, raw: &mut V::Raw) {
        let address = ptr::from_mut(raw).cast::<u8>();
        let bytes =
            if is_indirect::<V>() { (&raw const address).cast() } else { address.cast_const() };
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
        let mut address = MaybeUninit::<*const V::Raw>::uninit();
        let bytes: *mut u8 =
            if is_indirect::<V>() { address.as_mut_ptr().cast() } else { raw.as_mut_ptr().cast() };
        // SAFETY: the parts cover the value, or its address, and no more. The registers hold a `V`,
        // so what they give is a valid one, or points at one.
        unsafe {
            self.each_part::<V>(
                #[inline(always)]
                |register, offset, size| bytes.add(offset).copy_from_nonoverlapping(register, size),
            );
            if is_indirect::<V>() { address.assume_init().read() } else { raw.assume_init() }
        }
    }
}

#[inline(always)]
const fn is_indirect<V: Value>() -> bool {
    const { matches!(V::ENCODING.passing(), Passing::Indirect) }
}
