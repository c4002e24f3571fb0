//! What happens to a message that no method takes, and the frame that holds a call meanwhile.

use core::arch::naked_asm;

use super::call::send;
use super::entry::Outcome;
use super::resolve;
use super::send::objc_msgSend;
use super::thrown::Thrown;
use crate::class::id::Id;
use crate::class::metadata::Imp;
use crate::class::selector::Sel;
use crate::platform::hook::Hook;
use crate::platform::stop;

/// The registers of a call that has been stopped on its way. They are put back before it goes on,
/// so this is also where a forwarded message's result is written.
#[repr(C, align(16))]
pub struct CallFrame {
    /// q0 to q7.
    pub vectors: [u128; 8],
    /// x0 to x8.
    pub integers: [usize; 9],
    return_address: usize,
}

impl CallFrame {
    /// The first of the arguments that did not fit in registers.
    pub fn stack_arguments(&self) -> *mut u8 {
        (core::ptr::from_ref(self) as usize + size_of::<Self>()) as *mut u8
    }

    pub(crate) fn receiver(&self) -> Id {
        // SAFETY: a message's first argument is its receiver.
        unsafe { Id::from_bits(self.integers[0]) }
    }

    pub(crate) fn selector(&self) -> Sel {
        let Some(name) = core::ptr::NonNull::new(self.integers[1] as *mut u8) else {
            stop!("a null selector was sent to {:p}", self.receiver());
        };
        // SAFETY: a message's second argument is its selector.
        unsafe { Sel::from_unique(name) }
    }
}

/// Saves a call in a [`CallFrame`], runs `$decide(frame, x16)`, and restores the call with the
/// result in x17 for `$then`. An exception is raised once the frame is gone.
macro_rules! intercept {
    ($($before:literal,)* $decide:ident, $then:literal $(, $($operand:tt)*)?) => {
        core::arch::naked_asm!(
            ".cfi_startproc",
            $($before,)*
            "stp q0, q1, [sp, #-{size}]!",
            ".cfi_def_cfa_offset {size}",
            "stp q2, q3, [sp, #32]",
            "stp q4, q5, [sp, #64]",
            "stp q6, q7, [sp, #96]",
            "stp x0, x1, [sp, #{integers}]",
            "stp x2, x3, [sp, #{integers} + 16]",
            "stp x4, x5, [sp, #{integers} + 32]",
            "stp x6, x7, [sp, #{integers} + 48]",
            "stp x8, x30, [sp, #{integers} + 64]",
            ".cfi_offset x30, -8",
            "mov x0, sp",
            "mov x1, x16",
            traceable!("bl {decide}"),
            "mov x17, x0",
            "mov x16, x1",
            "ldp x8, x30, [sp, #{integers} + 64]",
            "ldp x6, x7, [sp, #{integers} + 48]",
            "ldp x4, x5, [sp, #{integers} + 32]",
            "ldp x2, x3, [sp, #{integers} + 16]",
            "ldp x0, x1, [sp, #{integers}]",
            "ldp q6, q7, [sp, #96]",
            "ldp q4, q5, [sp, #64]",
            "ldp q2, q3, [sp, #32]",
            "ldp q0, q1, [sp], #{size}",
            "cbnz x16, 2f",
            $then,
            "2: mov x0, x16",
            "b bare_objc_raise",
            ".cfi_endproc",
            size = const size_of::<CallFrame>(),
            integers = const core::mem::offset_of!(CallFrame, integers),
            decide = sym $decide,
            $($($operand)*)?
        )
    };
}
pub(super) use intercept;

/// The program's own handler, which takes the place of all that follows, and of the method.
// SAFETY: `Imp` is transparent over a non-null pointer.
pub static HANDLER: Hook<Imp> = unsafe { Hook::unset() };

/// Where Foundation offers a message to `forwardInvocation:`. Returning true says that the message
/// was handled, and that its result is in the frame.
pub type InvocationHandler = fn(&mut CallFrame) -> Result<bool, Thrown>;

// SAFETY: it is a function pointer.
pub static INVOCATION_HANDLER: Hook<InvocationHandler> = unsafe { Hook::unset() };

/// The implementation of every method that does not exist.
#[unsafe(naked)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _objc_msgForward() {
    extern "C" fn decide(frame: &mut CallFrame) -> Outcome<Imp> {
        HANDLER.get().map_or_else(|| forward(frame), Ok).into()
    }
    intercept!(decide, "br x17")
}

pub const FORWARD: Imp = Imp::new(_objc_msgForward as *const ());

#[unsafe(naked)]
unsafe extern "C" fn return_to_sender() {
    naked_asm!("ret")
}

#[doc(alias = "___forwarding___")]
fn forward(frame: &mut CallFrame) -> Result<Imp, Thrown> {
    let (receiver, selector) = (frame.receiver(), frame.selector());
    let ask = |question: Sel| match receiver.class() {
        Some(class) if resolve::responds(class, Some(question))? => {
            // SAFETY: both questions take a selector.
            unsafe { send(receiver, question, [selector.address()]) }
        }
        _ => Ok(0),
    };
    let target = ask(Sel::FORWARDING_TARGET)?;
    inspect!(forwarding(receiver, selector, target));
    if target != 0 && target != receiver.bits() {
        frame.integers[0] = target;
        return Ok(Imp::new(objc_msgSend as *const ()));
    }
    if INVOCATION_HANDLER.get().map_or(Ok(false), |handler| handler(frame))? {
        return Ok(Imp::new(return_to_sender as *const ()));
    }
    ask(Sel::DOES_NOT_RECOGNIZE)?;
    unrecognized(receiver, Some(selector))
}

/// Stops the program, in Apple's words.
#[cold]
pub fn unrecognized(receiver: Id, selector: Option<Sel>) -> ! {
    let (Some(info), Some(selector)) = (receiver.class().map(|class| class.info()), selector)
    else {
        stop!(
            "unrecognized selector: a null selector, or no receiver, was given with {receiver:p}"
        );
    };
    let (sign, kind) = if info.is_metaclass() { ('+', "class") } else { ('-', "instance") };
    stop!("{sign}[{} {selector}]: unrecognized selector sent to {kind} {receiver:p}", info.name)
}
