//! Entry points: the functions that the program calls.
//!
//! Each trusts its arguments to be what the header declares: an `Id` is nil, tagged or a live
//! object, a `Class` is a class, and so on. A body may assume that, and nothing more.
//!
//! An exception is never thrown through Rust code that has work left. It comes back to the entry
//! point as an `Err`, assembly raises it, and the unwinder's assembly jumps to the program's
//! handler. That jump passes the entry point whether or not it has left a frame on the stack, as
//! the frame has an unwind table like any other and owns nothing.

use core::mem::ManuallyDrop;

use super::thrown::Thrown;

/// A `Result` in two registers: the value in x0, and any exception in x1.
#[repr(C)]
pub struct Outcome<T> {
    value: Word<T>,
    thrown: Option<Thrown>,
}

#[repr(C)]
union Word<T> {
    value: ManuallyDrop<T>,
    whole: usize,
    unset: (),
}

impl<T> From<Result<T, Thrown>> for Outcome<T> {
    #[inline(always)]
    fn from(result: Result<T, Thrown>) -> Self {
        const { assert!(size_of::<T>() <= size_of::<usize>()) };
        match result {
            Ok(value) => Self { value: Word { value: ManuallyDrop::new(value) }, thrown: None },
            Err(thrown) => Self { value: Word { unset: () }, thrown: Some(thrown) },
        }
    }
}

/// Defines C functions whose bodies give a `Result`. Assembly round each one raises its `Err`.
///
/// A body may begin with `fast!(…);`, an `Option` that is tried first. The rest must be complete
/// without it, as the builds for a trace and for gdb leave it out. Its last act may be a call of
/// another entry point, or [`pass_on`].
macro_rules! throwing {
    ($($(#[$attribute:meta])* $visibility:vis fn $name:ident $arguments:tt $(-> $result:ty)? { $($body:tt)* })*) => {$(
        #[cfg(target_os = "none")]
        $crate::message::entry::throwing!(@one [$(#[$attribute])* $visibility] $name $arguments ($($result)?) $($body)*);
    )*};

    (@one [$($head:tt)*] $name:ident($($argument:ident: $type:ty),* $(,)?) $result:tt fast!($fast:expr); $($body:tt)*) => {
        #[inline(never)]
        #[allow(unused_parens, clippy::unused_unit)]
        $($head)* unsafe extern "C" fn $name($($argument: $type),*) -> $result {
            $crate::message::entry::throwing!(@one [] general($($argument: $type),*) $result $($body)*);

            if cfg!(fast_paths) && let Some(done) = $crate::message::entry::Fast::done($fast) {
                return done;
            }
            // SAFETY: the same arguments, and nothing is left to do here if it raises.
            let returned = unsafe { general($($argument),*) };
            // Keeps the frame: for a trace to name, and for tests to throw through.
            #[cfg(any(debug_assertions, not(fast_paths)))]
            core::hint::black_box(());
            returned
        }
    };

    (@one [$($head:tt)*] $name:ident($($argument:ident: $type:ty),* $(,)?) $result:tt $($body:tt)*) => {
        #[unsafe(naked)]
        #[allow(unused_parens, clippy::unused_unit)]
        $($head)* unsafe extern "C" fn $name($($argument: $type),*) -> $result {
            #[inline(always)]
            fn fallible($($argument: $type),*) -> Result<$result, $crate::message::thrown::Thrown> {
                $($body)*
            }

            extern "C" fn body($($argument: $type),*) -> $crate::message::entry::Outcome<$result> {
                fallible($($argument),*).into()
            }

            core::arch::naked_asm!(
                ".cfi_startproc",
                "str x30, [sp, #-16]!",
                ".cfi_def_cfa_offset 16",
                ".cfi_offset x30, -16",
                traceable!("bl {body}"),
                "ldr x30, [sp], #16",
                "cbnz x1, 2f",
                "ret",
                "2: mov x0, x1",
                "b bare_objc_raise",
                ".cfi_endproc",
                body = sym body,
            )
        }
    };
}

/// What a fast path says: its result if it has done the job, or just whether it has.
pub trait Fast<T> {
    fn done(self) -> Option<T>;
}

impl<T> Fast<T> for Option<T> {
    #[inline(always)]
    fn done(self) -> Self {
        self
    }
}

impl Fast<()> for bool {
    #[inline(always)]
    fn done(self) -> Option<()> {
        self.then_some(())
    }
}

/// Defines a C function that passes its own return address to `$target`, in `$register`.
macro_rules! with_return_address {
    ($(#[$attribute:meta])* fn $name:ident => $target:path, $register:literal) => {
        $(#[$attribute])*
        #[unsafe(naked)]
        pub unsafe extern "C" fn $name() {
            core::arch::naked_asm!(concat!("mov ", $register, ", x30"), "b {}", sym $target)
        }
    };
}

pub(crate) use {throwing, with_return_address};

#[cfg(target_os = "none")]
pub use sending::{pass_on, pass_on_with};

#[cfg(target_os = "none")]
mod sending {
    use core::mem::transmute;

    use crate::class::id::Id;
    use crate::class::selector::Sel;
    use crate::message::send::objc_msgSend;

    /// Sends a message, and lets any exception pass.
    ///
    /// # Safety
    /// This is the last act of an entry point. The method takes no arguments, may be called now,
    /// and returns an `R`.
    #[inline(always)]
    pub unsafe fn pass_on<R>(receiver: Id, selector: Sel) -> R {
        type Method<R> = extern "C" fn(Id, Sel) -> R;
        // SAFETY: `objc_msgSend` has the type of the method that it jumps to.
        unsafe { transmute::<*const (), Method<R>>(objc_msgSend as *const ())(receiver, selector) }
    }

    /// # Safety
    /// As for [`pass_on`], but the method takes this argument.
    #[inline(always)]
    pub unsafe fn pass_on_with<R>(receiver: Id, selector: Sel, argument: usize) -> R {
        type Method<R> = extern "C" fn(Id, Sel, usize) -> R;
        // SAFETY: `objc_msgSend` has the type of the method that it jumps to.
        let send = unsafe { transmute::<*const (), Method<R>>(objc_msgSend as *const ()) };
        send(receiver, selector, argument)
    }
}
