//! Calling the program's code from Rust, and getting any exception back as a value.

use core::arch::naked_asm;
use core::mem::MaybeUninit;

use crate::class::id::Id;
use crate::class::metadata::Imp;
use crate::class::selector::Sel;
use crate::message::send::objc_msgSend;
use crate::platform::pace::{Handoff, Pace, Thrown};

/// `movz xN, #0, lsl #48`, with N in the low five bits: a way to write zero that no compiler uses.
///
/// After a call it marks a catch-all. If the call returns, the register becomes zero. If it
/// throws, the unwinder resumes one instruction further on, with the exception in x1 and in x9.
pub const CATCH_MARK: u32 = 0xd2e0_0000;

#[repr(C)]
struct Returned {
    value: usize,
    thrown: Option<Thrown>,
}

impl Returned {
    #[inline(always)]
    fn into_result(self) -> Result<usize, Thrown> {
        self.thrown.map_or(Ok(self.value), Err)
    }
}

/// An argument register, which need not be set.
type Register = MaybeUninit<usize>;

macro_rules! catching_frame {
    ($call:literal $(, $($operand:tt)*)?) => {
        naked_asm!(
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
    receiver: Id,
    selector: Option<Sel>,
    _: Register,
    _: Register,
) -> Returned {
    catching_frame!("bl {send}", send = sym objc_msgSend)
}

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
    // SAFETY: the caller's promise, and the frame catches everything.
    unsafe { catching_call(at(0), at(1), at(2), at(3), function) }.into_result()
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
    // SAFETY: the caller's promise, and the frame catches everything.
    unsafe {
        catching_send(receiver, Some(selector), register(&arguments, 0), register(&arguments, 1))
    }
    .into_result()
}

/// Sends a message as the last act of a function, and returns what that returns.
///
/// # Safety
/// The receiver's method may be called with this argument, and returns an object if that is used.
#[inline(always)]
pub unsafe fn send_last<P: Pace>(
    receiver: Id,
    selector: Sel,
    argument: Option<usize>,
) -> Result<Id, P::Stop> {
    P::hand_off(Handoff::Send(receiver, selector, argument))?;
    // SAFETY: the caller's promises.
    unsafe {
        let returned = match argument {
            Some(argument) => send(receiver, selector, [argument]),
            None => send(receiver, selector, []),
        };
        Ok(Id::from_bits(returned?))
    }
}

/// Reads the `BOOL` in what a call returned. Only its low byte is defined.
#[inline(always)]
pub fn as_bool(returned: usize) -> bool {
    returned as u8 != 0
}
