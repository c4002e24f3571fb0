//! An exception's flight: walking up the stack to the next landing pad, and jumping to it.

use core::arch::naked_asm;
use core::mem::MaybeUninit;

use super::call_site::{self, Frame, Kind};
use super::catch;
use super::eh_frame::{LINK_REGISTER, Registers, STACK_POINTER};
use crate::message::thrown::Thrown;

/// Where to go on, and what the code there finds in x1.
#[derive(Clone, Copy)]
#[repr(C)]
struct Landing {
    address: usize,
    /// Which clause matched, or 0 for a frame that only cleans up.
    selector: isize,
}

/// Steps `registers` out of each frame that has nothing to do. `None` if that is all of them.
/// A frame that only cleans up is returned beside its landing.
#[inline(always)]
fn next_landing(
    thrown: &Thrown,
    registers: &mut Registers,
) -> Option<(Landing, Option<&'static Frame>)> {
    loop {
        let return_address = registers[LINK_REGISTER];
        // SAFETY: it is the address that a frame on this stack would return to.
        let frame = match unsafe { &call_site::at(return_address).kind } {
            Kind::Frame(frame) => frame,
            &Kind::CatchMark(address) => {
                return Some((Landing { address, selector: thrown.bits() as isize }, None));
            }
            Kind::Opaque => return None,
        };
        if let Some(pad) = &frame.landing_pad {
            for clause in &pad.clauses {
                if catch::takes(&clause.catches, thrown.object()) {
                    return Some((
                        Landing { address: pad.address, selector: clause.selector },
                        None,
                    ));
                }
            }
            if pad.has_cleanup {
                return Some((Landing { address: pad.address, selector: 0 }, Some(frame)));
            }
        }
        // SAFETY: these are that frame's registers, and the stack has not been touched.
        unsafe { frame.step_out(registers) };
    }
}

/// Before the first cleanup runs, a copy of the registers goes on up the stack. An exception that
/// nothing there will catch stops the program at once, so that a backtrace shows where it was thrown.
extern "C" fn find_landing(thrown: Thrown, is_new: bool, own: &mut Registers) -> Landing {
    let (mut first, mut copy) = (None, MaybeUninit::uninit());
    let (mut registers, mut copy) = (own, Some(&mut copy));
    loop {
        let Some((landing, frame)) = next_landing(&thrown, registers) else {
            catch::uncaught(thrown.object())
        };
        let first = *first.get_or_insert(landing);
        let Some(frame) = frame.filter(|_| is_new) else { return first };
        if let Some(copy) = copy.take() {
            registers = copy.write(*registers);
        }
        // SAFETY: these are that frame's registers, and the stack has not been touched.
        unsafe { frame.step_out(registers) };
    }
}

/// Raises the exception in x0, as if from a call that was to return to x30.
#[unsafe(naked)]
#[unsafe(no_mangle)]
unsafe extern "C" fn bare_objc_raise(thrown: Thrown) -> ! {
    naked_asm!("mov w1, #1", "b {}", sym fly)
}

/// A cleanup has run, and its exception flies on.
#[unsafe(naked)]
#[unsafe(no_mangle)]
unsafe extern "C" fn _Unwind_Resume(thrown: Thrown) -> ! {
    naked_asm!("mov w1, #0", "b {}", sym fly)
}

#[unsafe(naked)]
unsafe extern "C" fn fly(thrown: Thrown, is_new: bool) -> ! {
    naked_asm!(
        ".cfi_startproc",
        "mov x9, sp",
        "stp x19, x20, [sp, #-{size}]!",
        ".cfi_def_cfa_offset {size}",
        "stp x21, x22, [sp, #16]",
        "stp x23, x24, [sp, #32]",
        "stp x25, x26, [sp, #48]",
        "stp x27, x28, [sp, #64]",
        "stp x29, x30, [sp, #80]",
        "stp d8, d9, [sp, #96]",
        "stp d10, d11, [sp, #112]",
        "stp d12, d13, [sp, #128]",
        "stp d14, d15, [sp, #144]",
        // The walk changes the registers above, so a debugger reads this copy of x30.
        "stp x9, x30, [sp, #{stack_pointer}]",
        ".cfi_offset x30, -8",
        "mov x19, x0",
        "mov x2, sp",
        "bl {find_landing}",
        "mov x16, x0",
        "mov x0, x19",
        "mov x9, x19",
        "ldp x19, x20, [sp]",
        "ldp x21, x22, [sp, #16]",
        "ldp x23, x24, [sp, #32]",
        "ldp x25, x26, [sp, #48]",
        "ldp x27, x28, [sp, #64]",
        "ldp x29, x30, [sp, #80]",
        "ldp d8, d9, [sp, #96]",
        "ldp d10, d11, [sp, #112]",
        "ldp d12, d13, [sp, #128]",
        "ldp d14, d15, [sp, #144]",
        "ldr x17, [sp, #{stack_pointer}]",
        "mov sp, x17",
        "br x16",
        ".cfi_endproc",
        size = const size_of::<Registers>() + 8,
        stack_pointer = const STACK_POINTER * 8,
        find_landing = sym find_landing,
    )
}
