//! Calls into Rust: the C function that stands for a method, a block or an exported function.
//!
//! One that can raise, or that returns an object which it owns, has an assembly frame round it.
//! That passes its address in x7, and raises once the Rust frames have returned.

use core::arch::naked_asm;
use core::marker::PhantomData;
use core::mem::{self, MaybeUninit, transmute_copy};

use super::registers::{Float, Integer, Registers};
use super::value::Value;
use crate::class::metadata::Imp;
use crate::refcount::autorelease::{self, ReturnAddress};
use crate::rust_api::exception::{Exception, Result};
use crate::rust_api::object::{ClassType, Id, internal};
use crate::rust_api::strong::{self, Strong};

/// The kind of any method but `init`, and of blocks and functions.
pub enum Plain {}

/// The kind of an `init` method of `T`, which takes over a count of its receiver.
pub struct Init<T>(PhantomData<T>);

/// What the body of a method or block can return: a [`Value`], or a [`Result`] of one.
///
/// An `init` method returns `()` for its receiver, or an object to take its place.
///
/// # Safety
/// Only this crate implements it.
#[diagnostic::on_unimplemented(message = "this kind of method cannot return `{Self}`")]
pub unsafe trait Return<Kind = Plain> {
    /// What the caller gets, unless the body raises.
    type Value: Value;

    #[doc(hidden)]
    const RAISES: bool = false;
    #[doc(hidden)]
    const CONSUMES_RECEIVER: bool = false;

    /// If the receiver is consumed, the caller gives up a count of it.
    #[doc(hidden)]
    unsafe fn finish(self, receiver: Integer) -> Result<Self::Value>;
}

/// What a sender gets from a method whose body returns `R`: `&T` becomes `Strong<T>`.
pub type Received<R, Kind = Plain> = Result<<<R as Return<Kind>>::Value as Value>::Owned>;

// SAFETY: it only passes the value on.
unsafe impl<V: Value> Return for V {
    type Value = V;

    #[inline(always)]
    unsafe fn finish(self, _: Integer) -> Result<V> {
        Ok(self)
    }
}

// SAFETY: the receiver is consumed once, on either path.
unsafe impl<Kind, R: Return<Kind>> Return<Kind> for Result<R> {
    type Value = R::Value;
    const RAISES: bool = true;
    const CONSUMES_RECEIVER: bool = R::CONSUMES_RECEIVER;

    #[inline(always)]
    unsafe fn finish(self, receiver: Integer) -> Result<R::Value> {
        // SAFETY: a consumed receiver's count is released here or by `finish`, never by both.
        unsafe {
            if self.is_err() && R::CONSUMES_RECEIVER {
                strong::release(receiver.assume_init() as Id);
            }
            self?.finish(receiver)
        }
    }
}

// SAFETY: the receiver's count goes to the caller.
unsafe impl<T: ClassType> Return<Init<T>> for () {
    type Value = Strong<T>;
    const CONSUMES_RECEIVER: bool = true;

    #[inline(always)]
    unsafe fn finish(self, receiver: Integer) -> Result<Strong<T>> {
        // SAFETY: the caller gives up the receiver's count, and a method of `T` has a `T` for its receiver.
        Ok(unsafe { Strong::own(receiver.assume_init() as Id) })
    }
}

macro_rules! replacements {
    ($($type:ty),*) => {$(
        // SAFETY: the receiver is released, and its replacement has a count of its own.
        unsafe impl<T, U: ClassType> Return<Init<T>> for $type {
            type Value = Self;
            const CONSUMES_RECEIVER: bool = true;

            #[inline(always)]
            unsafe fn finish(self, receiver: Integer) -> Result<Self> {
                // SAFETY: the caller gives up the receiver's count.
                unsafe { strong::release(receiver.assume_init() as Id) };
                Ok(self)
            }
        }
    )*};
}

replacements!(Strong<U>, Option<Strong<U>>);

#[repr(C)]
struct Frame {
    raised: Option<Exception>,
    caller: ReturnAddress,
}

/// How many integer registers the arguments may take. The frame's address takes the next.
pub const INTEGERS: usize = 7;

/// A function that runs `body`, which captures nothing, on the registers that it is called with.
/// `OWNING` says whether its caller gets a count of the result.
pub const fn entry<Kind, const OWNING: bool, R: Return<Kind>, F: Fn(Registers) -> R>(
    body: F,
) -> Imp {
    assert!(size_of::<F>() == 0);
    mem::forget(body);
    Imp::new(if R::RAISES || (R::Value::KEEPS_ALIVE && !OWNING) {
        framed::<Kind, OWNING, R, F> as *const ()
    } else {
        run::<Kind, OWNING, R, F> as *const ()
    })
}

#[unsafe(naked)]
unsafe extern "C" fn framed<Kind, const OWNING: bool, R: Return<Kind>, F: Fn(Registers) -> R>() {
    naked_asm!(
        ".cfi_startproc",
        "stp xzr, x30, [sp, #-16]!",
        ".cfi_def_cfa_offset 16",
        ".cfi_offset x30, -8",
        "mov x7, sp",
        traceable!("bl {run}"),
        "ldp x9, x30, [sp], #16",
        "cbnz x9, 2f",
        "ret",
        "2: mov x0, x9",
        "b bare_objc_raise",
        ".cfi_endproc",
        run = sym run::<Kind, OWNING, R, F>,
    )
}

#[rustfmt::skip]
unsafe extern "C" fn run<Kind, const OWNING: bool, R: Return<Kind>, F: Fn(Registers) -> R>(
    x0: Integer, x1: Integer, x2: Integer, x3: Integer,
    x4: Integer, x5: Integer, x6: Integer, x7: Integer,
    d0: Float, d1: Float, d2: Float, d3: Float, d4: Float, d5: Float, d6: Float, d7: Float,
) -> MaybeUninit<<R::Value as Value>::Raw> {
    let registers = Registers::new([x0, x1, x2, x3, x4, x5, x6, x7], [d0, d1, d2, d3, d4, d5, d6, d7]);
    // SAFETY: `entry` was given an `F`, which has no bytes. It chose the frame wherever that is
    // used here, and a value that keeps an object alive has an `Id` for its raw form.
    unsafe {
        let frame = || &mut *x7.assume_init().cast::<Frame>();
        let body = &*core::ptr::dangling::<F>();
        let result = body(registers).finish(x0).and_then(|value| {
            if OWNING {
                return Ok(value.give());
            } else if !R::Value::KEEPS_ALIVE {
                return Ok(value.lend());
            }
            let id = internal(transmute_copy(&value.give()));
            autorelease::give_to_caller(id, frame().caller)
                .map(|id| transmute_copy(&id))
                .map_err(Exception::own)
        });
        result.map(MaybeUninit::new).unwrap_or_else(|exception| {
            (&raw mut frame().raised).write(Some(exception));
            MaybeUninit::uninit()
        })
    }
}

/// Exports C functions whose bodies are written as a method's are: they take and return
/// [`Value`](crate::Value)s, raise by returning `Err`, and autorelease an object that they return.
///
/// # Safety
/// No other symbol has the name, and C declares each function with matching types.
///
/// ```
/// # use bare_objc_runtime::*; bare_objc_kernel::entry!(main); fn main() -> Result<()> {
/// functions! {
///     unsafe extern "C" {
///         fn make_object() -> Result<Strong<NSObject>> { NSObject::new() }
///     }
/// }
/// # Ok(()) }
/// ```
#[macro_export]
macro_rules! functions {
    (unsafe extern "C" {$(
        $(#[$attribute:meta])*
        $visibility:vis fn $name:ident($($argument:ident: $type:ty),* $(,)?) $(-> $result:ty)? $body:block
    )*}) => {$(
        $(#[$attribute])*
        #[allow(non_snake_case, unused_parens, clippy::missing_safety_doc)]
        #[unsafe(naked)]
        #[unsafe(no_mangle)]
        $visibility unsafe extern "C" fn $name($($argument: <$type as $crate::Value>::Raw),*)
            -> <<($($result)?) as $crate::Return>::Value as $crate::Value>::Raw
        {
            fn __body($($argument: $type),*) $(-> $result)? $body

            static __ENTRY: $crate::__private::Imp = {
                $crate::__private::assert_fit::<($($type,)*)>($crate::__private::INTEGERS);
                // SAFETY: C declares the function with these types.
                $crate::__private::entry::<$crate::__private::Plain, false, _, _>(|registers| unsafe {
                    <($($type,)*) as $crate::Arguments>::unpack(registers, |($($argument,)*)| __body($($argument),*))
                })
            };
            ::core::arch::naked_asm!("adrp x16, {0}", "ldr x16, [x16, :lo12:{0}]", "br x16", sym __ENTRY)
        }
    )*};
}
