//! The `critical-section` crate's implementation: interrupts masked, and the other cores kept out.
#![allow(unsafe_code)]

use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use crate::arch::cpu;

/// The task that is inside, or 0. It is not the core, as a thread may yield while it is inside.
static OWNER: AtomicUsize = AtomicUsize::new(0);
/// The state's other bits are `DAIF`'s, which leaves this one clear.
const OUTERMOST: u16 = 1;

struct Section;

critical_section::set_impl!(Section);

// SAFETY: one task at a time is the owner, and it takes over with acquire and release ordering.
unsafe impl critical_section::Impl for Section {
    unsafe fn acquire() -> u16 {
        let (mask, me) = (cpu::mask_interrupts() as u16, cpu::local().addr());
        // Relaxed: only this task ever stores `me`.
        if OWNER.load(Relaxed) == me {
            return mask;
        }
        while OWNER.compare_exchange_weak(0, me, Acquire, Relaxed).is_err() {
            cpu::relax();
        }
        mask | OUTERMOST
    }

    unsafe fn release(state: u16) {
        if state & OUTERMOST != 0 {
            OWNER.store(0, Release);
        }
        // SAFETY: the mask is from `acquire`, and sections end innermost first.
        unsafe { cpu::restore_interrupts((state & !OUTERMOST).into()) };
    }
}
