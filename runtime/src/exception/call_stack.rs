//! Listing the calls that led here. Rust's code keeps no frame pointers, so the walk follows the
//! unwind tables. Unlike an exception's, it goes on to the end, and keeps nothing on the heap.

use alloc::vec::Vec;
use core::arch::asm;

use super::eh_frame::{FRAME_POINTER, Function, LINK_REGISTER, Rules, STACK_POINTER};
use crate::platform::lock::Lock;

const MAX_FRAMES: usize = 128;

/// The part of a call's [`Rules`] that leads to the call before it.
#[derive(Clone, Copy)]
struct Step {
    from_frame_pointer: bool,
    to_caller_sp: isize,
    saved_frame_pointer: i32,
    saved_return_address: i32,
}

impl Step {
    fn at(return_address: usize) -> Option<Self> {
        let function = Function::around(return_address).ok()??;
        let Rules { base: (register, to_caller_sp), offsets } = function.rules().ok()??;
        matches!(register, FRAME_POINTER | STACK_POINTER).then_some(Self {
            from_frame_pointer: register == FRAME_POINTER,
            to_caller_sp,
            saved_frame_pointer: offsets[FRAME_POINTER],
            saved_return_address: offsets[LINK_REGISTER],
        })
    }
}

type Known = (usize, Option<Step>);

/// The last four return addresses that were met for each few bits, with their steps. With only one,
/// two frames of a stack would often displace each other, and be parsed on every walk.
static RECENT: Lock<[[Known; 4]; 64]> = Lock::new([[(0, None); _]; _]);

fn step_at(return_address: usize) -> Option<Step> {
    let mut recent = RECENT.lock();
    let index = return_address / 4 % recent.len();
    let set = &mut recent[index];
    if let Some(&(_, step)) = set.iter().find(|(address, _)| *address == return_address) {
        return step;
    }
    let step = Step::at(return_address);
    set.copy_within(..3, 1);
    set[0] = (return_address, step);
    step
}

/// The running thread's return addresses, from that of this call outwards, up to 128 of them. It
/// ends early at a function that has no unwind table.
#[inline(never)]
pub fn call_stack() -> Vec<usize> {
    let (mut address, mut sp, mut fp): (usize, usize, usize);
    // SAFETY: it only reads registers. Taking x30 makes this function save its own first.
    unsafe {
        asm!(
            "mov x9, sp", "mov x10, x29", "adr x30, .",
            out("x9") sp, out("x10") fp, out("x30") address,
            options(nomem, preserves_flags),
        )
    };
    let step_out = || {
        let step = step_at(address)?;
        sp = if step.from_frame_pointer { fp } else { sp }.wrapping_add_signed(step.to_caller_sp);
        // SAFETY: the frame is still on the stack, and its table says what it saved there.
        let saved = |offset| unsafe { *(sp.wrapping_add_signed(offset as isize) as *const usize) };
        if step.saved_frame_pointer != 0 {
            fp = saved(step.saved_frame_pointer);
        }
        address = saved(step.saved_return_address);
        (address != 0).then_some(address)
    };
    core::iter::from_fn(step_out).take(MAX_FRAMES).collect()
}
