//! The semihosting calls that embedded-test makes, served with no debugger, so tests run on a board.
#![allow(unsafe_code)]

use crate::arch::layout;
use crate::arch::registers::Registers;
use crate::{command_line, crash};

const HLT_F000: u32 = 0xd45e_0000;
const SYS_GET_CMDLINE: usize = 0x15;
const SYS_EXIT: usize = 0x18;
const SYS_EXIT_EXTENDED: usize = 0x20;
const APPLICATION_EXIT: usize = 0x20026;
const FAILURE: usize = usize::MAX;

/// Serves the call that an undefined instruction stands for, and says whether it was one.
///
/// # Safety
/// `registers` are those of a thread that has just trapped on that instruction.
pub unsafe fn serve(registers: &mut Registers) -> bool {
    // SAFETY: it is called only for an address in the image's code that was fetched from.
    let instruction = || unsafe { *(registers.pc as *const u32) };
    if !layout::code().contains(&registers.pc) || instruction() != HLT_F000 {
        return false;
    }
    let block = registers.x[1] as *mut [usize; 2];
    registers.x[0] = match registers.x[0] {
        // SAFETY: with this call the thread passes the address of a reason and a status.
        SYS_EXIT | SYS_EXIT_EXTENDED => match unsafe { *block } {
            [APPLICATION_EXIT, status] => crash::stop(status as u8),
            _ => crash::stop(1),
        },
        // SAFETY: the thread passes a buffer and its size, which becomes the line's length.
        SYS_GET_CMDLINE => unsafe {
            let ([buffer, size], line) = (&mut *block, command_line::text());
            if line.len() < *size {
                let buffer = *buffer as *mut u8;
                buffer.copy_from_nonoverlapping(line.as_ptr(), line.len());
                buffer.add(line.len()).write(0);
                *size = line.len();
                0
            } else {
                FAILURE
            }
        },
        _ => FAILURE,
    };
    registers.pc += size_of::<u32>();
    true
}
