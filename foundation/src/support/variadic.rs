//! Variadic functions, which Rust cannot define. A few instructions gather the arguments into a
//! `va_list`, and pass that to an ordinary function or method.

use super::*;

/// C's `va_list`. As with any argument, its sender vouches for it: what is
/// read from it is what its maker passed.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct VaList(bare_objc_runtime::ffi::VaList);

plain_data! { unsafe VaList = "{__va_list=^v^v^vii}" }

impl VaList {
    pub fn word(&mut self) -> usize {
        // SAFETY: its sender's promise.
        unsafe { self.0.word() }
    }

    /// The bits of a `double` if `T` is `u64`, or of a `long double` if it is `u128`.
    pub fn float<T: Copy>(&mut self) -> T {
        // SAFETY: its sender's promise.
        unsafe { self.0.float() }
    }

    pub fn object<'a>(&mut self) -> Any<'a> {
        // SAFETY: its sender's promise. The sender keeps its arguments alive.
        unsafe { Object::from_ptr(self.word() as Id) }
    }

    /// The objects before the first nil.
    pub fn objects(mut self) -> Vec<Owned> {
        core::iter::from_fn(|| self.object()).map(Object::retain).collect()
    }
}

/// Saves the registers, makes a `va_list` at sp + 16 of all but `$skipped` of the arguments, and
/// runs `$call`, which finds x0 at sp + 176. An exception may pass this frame.
macro_rules! gather {
    ($skipped:literal, [$($call:literal),*], $($operand:tt)*) => {
        core::arch::naked_asm!(
            ".cfi_startproc",
            "stp x29, x30, [sp, #-240]!",
            ".cfi_def_cfa_offset 240",
            ".cfi_offset x29, -240",
            ".cfi_offset x30, -232",
            "mov x29, sp",
            "stp q0, q1, [sp, #48]",
            "stp q2, q3, [sp, #80]",
            "stp q4, q5, [sp, #112]",
            "stp q6, q7, [sp, #144]",
            "stp x0, x1, [sp, #176]",
            "stp x2, x3, [sp, #192]",
            "stp x4, x5, [sp, #208]",
            "stp x6, x7, [sp, #224]",
            "add x9, sp, #240",
            "stp x9, x9, [sp, #16]",
            "add x9, sp, #176",
            "str x9, [sp, #32]",
            "mov w9, #(8 * {skipped} - 64)",
            "mov w10, #-128",
            "stp w9, w10, [sp, #40]",
            $($call,)*
            "ldp x29, x30, [sp], #240",
            "ret",
            ".cfi_endproc",
            skipped = const $skipped,
            $($operand)*
        )
    };
}

/// A variadic method, which sends the message `$worker` with a `va_list` of all its arguments.
/// `$kind` is `raw` for an instance method, and `raw_class` for a class method.
macro_rules! variadic {
    ($kind:ident $selector:literal, $types:literal => $worker:literal) => {{
        extern "C" fn worker() -> Sel {
            sel!($worker)
        }

        #[unsafe(naked)]
        unsafe extern "C" fn method() {
            $crate::support::variadic::gather!(
                2,
                [
                    "bl {worker}",
                    "mov x1, x0",
                    "ldr x0, [sp, #176]",
                    "add x2, sp, #16",
                    "bl objc_msgSend"
                ],
                worker = sym worker
            )
        }

        // SAFETY: it takes any arguments, and returns what the worker does.
        unsafe { Method::$kind($selector, $types, method as *const ()) }
    }};
}

pub(crate) use {gather, variadic};
