//! The calling core.
#![allow(unsafe_code)]

use core::arch::asm;

use aarch64_cpu::registers::{DAIF, TPIDRRO_EL0};
use tock_registers::interfaces::Readable;

/// The index of the calling core. A thread may move at any moment unless interrupts are masked.
#[inline]
pub fn index() -> usize {
    TPIDRRO_EL0.get() as usize
}

/// Masks interrupts, and so preemption. Returns the state for [`restore_interrupts`].
#[inline(always)]
pub fn mask_interrupts() -> usize {
    let state;
    // SAFETY: masking is always sound. Without `nomem`, no access moves out of the masked region.
    unsafe {
        asm!("mrs {}, daif", "msr daifset, #2", out(reg) state, options(nostack, preserves_flags))
    };
    state
}

/// Undoes [`mask_interrupts`].
///
/// # Safety
/// `state` came from that call, and masks are undone innermost first.
#[inline(always)]
pub unsafe fn restore_interrupts(state: usize) {
    // SAFETY: by the caller's order, nothing that relies on the mask is still in progress.
    unsafe { asm!("msr daif, {}", in(reg) state, options(nostack, preserves_flags)) };
}

/// Runs `work` with interrupts masked.
#[inline(always)]
pub fn masked<R>(work: impl FnOnce() -> R) -> R {
    let state = mask_interrupts();
    let result = work();
    // SAFETY: the state is from this function's own mask, and `work` has undone its masks.
    unsafe { restore_interrupts(state) };
    result
}

/// Whether interrupts are masked.
#[inline]
pub fn interrupts_masked() -> bool {
    DAIF.is_set(DAIF::I)
}

/// One turn of a spin loop. An emulator that runs its cores in turn takes it as a cue to switch.
#[inline(always)]
pub fn relax() {
    // SAFETY: a hint.
    unsafe { asm!("yield", options(nomem, nostack, preserves_flags)) };
}

/// Stops the calling core for good.
pub fn halt() -> ! {
    mask_interrupts();
    super::clock::set_deadline(super::clock::NEVER);
    loop {
        aarch64_cpu::asm::wfi();
    }
}

/// `TPIDR_EL1`: the state of the running thread, or of this core's handlers while one runs.
#[inline(always)]
pub(crate) fn local() -> *mut u8 {
    let pointer;
    // SAFETY: a register read. Only trap entry and exit change it, so to any one piece of code it
    // is a constant, even across a move to another core.
    unsafe {
        asm!("mrs {}, tpidr_el1", out(reg) pointer, options(pure, nomem, nostack, preserves_flags))
    };
    pointer
}
