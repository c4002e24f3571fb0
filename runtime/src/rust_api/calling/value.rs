//! The types that a method or a block can take and return.

use core::ffi::c_void;
use core::ptr;

use super::encoding::Encoding;
use super::registers::Registers;
use crate::rust_api::object::{Id, Object};

/// A type that a method or a block can take or return.
///
/// Numbers, `bool`, `()`, [`Sel`](crate::Sel), [`Class`](crate::Class), objects, blocks and raw
/// pointers are values, and so is an `Option` of anything that can be nil.
/// [`plain_data!`](crate::plain_data) makes a C struct one.
///
/// # Safety
/// Implement it only through that macro.
#[diagnostic::on_unimplemented(message = "`{Self}` cannot be passed to or returned from a method")]
pub unsafe trait Value: Sized {
    /// What C sees.
    type Raw: Copy;
    /// What a callee gets, which borrows for no longer than the call.
    type Lent<'a>: Value<Raw = Self::Raw> + 'a;
    /// What a caller gets back, which borrows nothing.
    type Owned;

    /// Its `@encode` string.
    const ENCODING: Encoding;
    /// Whether it is an object, whose count follows the method's family.
    #[doc(hidden)]
    const IS_COUNTED: bool = false;
    /// Whether the object may die with this value, unless the caller or a pool takes a count.
    #[doc(hidden)]
    const KEEPS_ALIVE: bool = false;

    #[doc(hidden)]
    fn lend(&self) -> Self::Raw;

    /// With a count, if it is an object.
    #[doc(hidden)]
    #[inline(always)]
    fn give(self) -> Self::Raw {
        self.lend()
    }

    /// `raw` has this encoding, and an object stays alive while it is borrowed.
    #[doc(hidden)]
    unsafe fn borrow(raw: &Self::Raw) -> Self::Lent<'_>;

    /// `raw` has this encoding, and an object comes with a count.
    #[doc(hidden)]
    unsafe fn take(raw: Self::Raw) -> Self::Owned;
}

/// Makes a `#[repr(C)]`, `Copy` struct a [`Value`], given its `@encode` string.
///
/// # Safety
/// The string describes the struct, and any bytes that C could put in its members are valid.
///
/// ```
/// # use bare_objc_runtime::*; bare_objc_kernel::entry!(main); fn main() -> Result<()> {
/// #[derive(Clone, Copy)]
/// #[repr(C)]
/// struct Point { x: f64, y: f64 }
///
/// plain_data!(unsafe Point = "{Point=dd}");
/// # Ok(()) }
/// ```
#[macro_export]
macro_rules! plain_data {
    ($(unsafe $type:ty = $text:literal),* $(,)?) => {$(
        $crate::plain_data!(@unsafe impl [] $type, $type, $crate::Encoding::new::<$type>($text));
    )*};
    (@unsafe impl [$($generics:tt)*] $type:ty, $lent:ty, $encoding:expr) => {
        // SAFETY: the value is its own raw form, and whoever named the encoding vouches for it.
        unsafe impl<$($generics)*> $crate::Value for $type {
            type Raw = Self;
            type Lent<'a> = $lent;
            type Owned = Self;
            const ENCODING: $crate::Encoding = $encoding;

            #[inline(always)]
            fn lend(&self) -> Self {
                *self
            }

            #[inline(always)]
            unsafe fn borrow(raw: &Self) -> Self {
                *raw
            }

            #[inline(always)]
            unsafe fn take(raw: Self) -> Self {
                raw
            }
        }
    };
}

plain_data! {
    unsafe () = "v", unsafe bool = "B", unsafe f32 = "f", unsafe f64 = "d",
    unsafe i8 = "c", unsafe i16 = "s", unsafe i32 = "i", unsafe i64 = "q", unsafe isize = "q",
    unsafe u8 = "C", unsafe u16 = "S", unsafe u32 = "I", unsafe u64 = "Q", unsafe usize = "Q",
    unsafe ZoneHint = "^{_NSZone=}",
}

macro_rules! pointers {
    ($($generics:tt $pointee:ty => $encoding:expr;)*) => {$(
        plain_data!(@unsafe impl $generics *const $pointee, Self, $encoding.to_constant());
        plain_data!(@unsafe impl $generics *mut $pointee, Self, $encoding);
    )*};
}

pointers! {
    [T: Value + 'static] T => Encoding::pointer_to(&T::ENCODING);
    [] c_void => Encoding::pointer_to(&<()>::ENCODING);
    [] Object => Encoding::new::<Id>("@").unchecked();
}

/// The zone that `copyWithZone:` takes, and ignores. The default is no zone.
#[doc(alias = "NSZone")]
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct ZoneHint(usize);

// SAFETY: `None` is nil, and the rest is as for `T`.
unsafe impl<T: Value<Raw = Id>> Value for Option<T> {
    type Raw = Id;
    type Lent<'a> = Option<T::Lent<'a>>;
    type Owned = Option<T::Owned>;
    const ENCODING: Encoding = T::ENCODING;
    const IS_COUNTED: bool = T::IS_COUNTED;
    const KEEPS_ALIVE: bool = T::KEEPS_ALIVE;

    #[inline(always)]
    fn lend(&self) -> Id {
        self.as_ref().map_or(ptr::null(), T::lend)
    }

    #[inline(always)]
    fn give(self) -> Id {
        self.map_or(ptr::null(), T::give)
    }

    #[inline(always)]
    unsafe fn borrow(raw: &Id) -> Self::Lent<'_> {
        // SAFETY: it is not nil, so it is a `T` that lasts while `raw` is borrowed.
        if raw.is_null() { None } else { Some(unsafe { T::borrow(raw) }) }
    }

    #[inline(always)]
    unsafe fn take(raw: Id) -> Self::Owned {
        // SAFETY: it is not nil, so it is a `T` that comes with its count.
        if raw.is_null() { None } else { Some(unsafe { T::take(raw) }) }
    }
}

/// A tuple of up to eight [`Value`]s.
///
/// # Safety
/// Only this crate implements it.
pub unsafe trait Arguments {
    /// The tuple as a callee gets it.
    type Lent<'a>: Arguments + 'a;

    #[doc(hidden)]
    const ENCODINGS: &'static [Encoding];

    /// Adds the values to `registers`, which are good until `call` returns.
    #[doc(hidden)]
    fn pack<R>(&self, registers: Registers, call: impl FnOnce(Registers) -> R) -> R;

    /// The next registers hold such values.
    #[doc(hidden)]
    unsafe fn unpack<R>(registers: Registers, call: impl FnOnce(Self::Lent<'_>) -> R) -> R;
}

macro_rules! tuples {
    () => { tuples!(@impl); };
    ($name:ident: $type:ident, $($rest:tt)*) => {
        tuples!(@impl $name: $type, $($rest)*);
        tuples!($($rest)*);
    };
    (@impl $($name:ident: $type:ident,)*) => {
        #[allow(unused_mut, unused_variables, unused_unsafe)]
        // SAFETY: each member is packed and unpacked in order, as its own type.
        unsafe impl<$($type: Value),*> Arguments for ($($type,)*) {
            type Lent<'a> = ($($type::Lent<'a>,)*);
            const ENCODINGS: &'static [Encoding] = &[$($type::ENCODING),*];

            #[inline(always)]
            fn pack<R>(&self, mut registers: Registers, call: impl FnOnce(Registers) -> R) -> R {
                let ($($name,)*) = self;
                $(let mut $name = $name.lend();)*
                $(registers.put::<$type>(&mut $name);)*
                call(registers)
            }

            #[inline(always)]
            unsafe fn unpack<R>(mut registers: Registers, call: impl FnOnce(Self::Lent<'_>) -> R) -> R {
                // SAFETY: the registers hold these types in this order, and each outlasts the call.
                unsafe {
                    $(let $name = registers.next::<$type>();)*
                    call(($($type::borrow(&$name),)*))
                }
            }
        }
    };
}

tuples!(a: A, b: B, c: C, d: D, e: E, f: F, g: G, h: H,);
