//! Calling the program's code from Rust, and getting any exception back as a value.

use core::mem::MaybeUninit;

use super::thrown::Thrown;
use crate::class::id::Id;
use crate::class::metadata::Imp;
use crate::class::selector::Sel;

/// `movz xN, #0, lsl #48`, with N in the low five bits: a way to write zero that no compiler uses.
///
/// After a call it marks a catch-all. If the call returns, the register becomes zero. If it
/// throws, the unwinder resumes one instruction further on, with the exception in x1 and in x9.
pub const CATCH_MARK: u32 = 0xd2e0_0000;

/// An argument register, which need not be set.
type Register = MaybeUninit<usize>;

#[inline(always)]
fn register(arguments: &[usize], index: usize) -> Register {
    arguments.get(index).copied().map_or(Register::uninit(), Register::new)
}

/// Calls a function with up to four integer arguments. Returns x0, whatever that then holds.
///
/// # Safety
/// The function may be called with these arguments.
#[inline(always)]
pub unsafe fn call<const COUNT: usize>(
    function: Imp,
    arguments: [usize; COUNT],
) -> Result<usize, Thrown> {
    const { assert!(COUNT <= 4) };
    let at = |index| register(&arguments, index);
    // SAFETY: the registers hold the arguments that the caller vouches for.
    unsafe { imp::call(function, [at(0), at(1), at(2), at(3)]) }
}

/// Sends a message with up to two integer arguments. Returns x0, whatever that then holds.
///
/// # Safety
/// The receiver's method may be called with these arguments.
#[inline(always)]
pub unsafe fn send<const COUNT: usize>(
    receiver: Id,
    selector: Sel,
    arguments: [usize; COUNT],
) -> Result<usize, Thrown> {
    const { assert!(COUNT <= 2) };
    // SAFETY: the registers hold the arguments that the caller vouches for.
    unsafe { imp::send(receiver, selector, [register(&arguments, 0), register(&arguments, 1)]) }
}

/// Reads the `BOOL` in what a call returned. Only its low byte is defined.
#[inline(always)]
pub fn as_bool(returned: usize) -> bool {
    returned as u8 != 0
}

#[cfg(target_os = "none")]
mod imp {
    use super::{CATCH_MARK, Id, Imp, Register, Sel, Thrown};
    use crate::message::send::objc_msgSend;

    #[repr(C)]
    struct Returned {
        value: usize,
        thrown: Option<Thrown>,
    }

    /// A function of its own, since `asm!` would have each caller save d8 to d15.
    macro_rules! catching_frame {
        ($call:literal $(, $($operand:tt)*)?) => {
            core::arch::naked_asm!(
                ".cfi_startproc",
                "str x30, [sp, #-16]!",
                ".cfi_def_cfa_offset 16",
                ".cfi_offset x30, -16",
                $call,
                ".inst {mark} | 1",
                "ldr x30, [sp], #16",
                "ret",
                ".cfi_endproc",
                mark = const CATCH_MARK,
                $($($operand)*)?
            )
        };
    }

    #[unsafe(naked)]
    unsafe extern "C" fn catching_call(
        _: Register,
        _: Register,
        _: Register,
        _: Register,
        function: Imp,
    ) -> Returned {
        catching_frame!("blr x4")
    }

    #[unsafe(naked)]
    unsafe extern "C" fn catching_send(
        id: Id,
        selector: Sel,
        _: Register,
        _: Register,
    ) -> Returned {
        catching_frame!("bl {send}", send = sym objc_msgSend)
    }

    #[inline(always)]
    pub unsafe fn call(function: Imp, [a, b, c, d]: [Register; 4]) -> Result<usize, Thrown> {
        // SAFETY: the function takes these arguments, and the frame catches everything.
        let Returned { value, thrown } = unsafe { catching_call(a, b, c, d, function) };
        thrown.map_or(Ok(value), Err)
    }

    #[inline(always)]
    pub unsafe fn send(id: Id, selector: Sel, [c, d]: [Register; 2]) -> Result<usize, Thrown> {
        // SAFETY: the method takes these arguments, and the frame catches everything.
        let Returned { value, thrown } = unsafe { catching_send(id, selector, c, d) };
        thrown.map_or(Ok(value), Err)
    }
}

/// On the host, methods are a test's Rust functions. Nothing throws, and no cache is used.
#[cfg(not(target_os = "none"))]
mod imp {
    use super::{Id, Imp, Register, Sel, Thrown};
    use crate::class::lookup;

    type Function = extern "C-unwind" fn(Register, Register, Register, Register) -> usize;

    pub unsafe fn call(function: Imp, [a, b, c, d]: [Register; 4]) -> Result<usize, Thrown> {
        // SAFETY: the function takes these arguments, and ignores the registers after them.
        Ok(unsafe { core::mem::transmute::<Imp, Function>(function) }(a, b, c, d))
    }

    pub unsafe fn send(id: Id, selector: Sel, [c, d]: [Register; 2]) -> Result<usize, Thrown> {
        let Some(class) = id.class() else { return Ok(0) };
        let method = lookup::method(class.info(), selector).and_then(|it| it.imp());
        let (a, b) = (Register::new(id.bits()), Register::new(selector.address()));
        // SAFETY: it is the receiver's method, which takes these arguments.
        unsafe { call(method.expect("the test defines the method"), [a, b, c, d]) }
    }
}
