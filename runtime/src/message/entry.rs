//! The macros that define functions for the program to call.
//!
//! Each such function trusts its arguments to be what the header declares: an `Id` is nil, tagged
//! or a live object, a `Class` is a class, and so on. A body may assume that, and nothing more.

use core::mem::{ManuallyDrop, transmute};

use crate::class::id::{Id, Obj};
use crate::class::selector::Sel;
use crate::message::send::objc_msgSend;
use crate::platform::pace::{Handoff, Thrown};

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
macro_rules! throwing {
    ($(
        $(#[$attribute:meta])*
        $visibility:vis fn $name:ident($($argument:ident: $type:ty),* $(,)?) $(-> $result:ty)? $body:block
    )*) => {$(
        $(#[$attribute])*
        #[unsafe(naked)]
        $visibility unsafe extern "C" fn $name($($argument: $type),*) $(-> $result)? {
            #[inline(always)]
            #[allow(unused_parens)]
            fn fallible($($argument: $type),*) -> Result<($($result)?), $crate::platform::pace::Thrown> $body

            #[allow(unused_parens)]
            extern "C" fn body($($argument: $type),*) -> $crate::message::entry::Outcome<($($result)?)> {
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
    )*};
}

/// Defines C functions whose bodies are generic over a `Pace`.
///
/// Each runs its body at the quick pace, and then jumps to wherever that hands off. An exception
/// may pass the function only because those are tail calls, which leave no frame. Rust does not
/// promise them, so a build that is not fully optimised has only the full pace.
macro_rules! quick {
    ($(
        $(#[$attribute:meta])*
        $visibility:vis fn $name:ident<$pace:ident>($($argument:ident: $type:ty),* $(,)?) $(-> $result:ty)? $body:block
    )*) => {$(
        #[cfg(not(quick_paths))]
        $crate::message::entry::throwing! {
            $(#[$attribute])*
            $visibility fn $name($($argument: $type),*) $(-> $result)? {
                type $pace = $crate::platform::pace::Full;
                #[allow(unused_imports)]
                use $crate::platform::pace::Pace as _;
                $body
            }
        }

        #[cfg(quick_paths)]
        $(#[$attribute])*
        #[inline(never)]
        $visibility unsafe extern "C" fn $name($($argument: $type),*) $(-> $result)? {
            use $crate::platform::pace::{Full, Handoff, Pace, Quick};

            #[inline(always)]
            #[allow(unused_parens)]
            fn at_pace<$pace: Pace>($($argument: $type),*) -> Result<($($result)?), $pace::Stop> $body

            $crate::message::entry::throwing! {
                fn full($($argument: $type),*) $(-> $result)? { at_pace::<Full>($($argument),*) }
            }

            match at_pace::<Quick>($($argument),*) {
                Ok(value) => value,
                // SAFETY: the same function, with the same arguments.
                Err(Handoff::Retry) => unsafe { full($($argument),*) },
                // SAFETY: the body would have made this call itself, and returned its result.
                Err(handoff) => unsafe { $crate::message::entry::jump(handoff) },
            }
        }
    )*};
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

pub(crate) use {quick, throwing, with_return_address};

/// Makes the call that a quick path left undone.
///
/// # Safety
/// The call is one that may be made, `R` is its result or `()`, and this is a tail call.
#[inline(always)]
#[cfg_attr(not(quick_paths), allow(dead_code))]
pub unsafe fn jump<R>(handoff: Handoff) -> R {
    unsafe extern "C" {
        fn objc_release(id: Id);
        fn bare_objc_dispose(object: Obj);
    }
    type Function = *const ();

    // SAFETY: the caller's promises.
    unsafe {
        match handoff {
            Handoff::Send(receiver, selector, None) => {
                transmute::<Function, extern "C" fn(Id, Sel) -> R>(objc_msgSend as Function)(
                    receiver, selector,
                )
            }
            Handoff::Send(receiver, selector, Some(argument)) => {
                transmute::<Function, extern "C" fn(Id, Sel, usize) -> R>(objc_msgSend as Function)(
                    receiver, selector, argument,
                )
            }
            Handoff::Release(id) => {
                transmute::<Function, extern "C" fn(Id) -> R>(objc_release as Function)(id)
            }
            Handoff::Dispose(object) => transmute::<Function, extern "C" fn(Obj) -> R>(
                bare_objc_dispose as Function,
            )(object),
            Handoff::Retry => unreachable!("an entry point retries by itself"),
        }
    }
}
