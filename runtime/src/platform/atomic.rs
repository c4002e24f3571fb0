//! The atomics that loom replaces, and the few operations that Rust's cannot say as cheaply.

#[cfg(not(loom))]
pub use core::sync::atomic::{AtomicU64, AtomicUsize};
#[cfg(loom)]
pub use loom::sync::atomic::{AtomicU64, AtomicUsize};

pub use imp::{add_unless_carry, load_signed_byte, relax, subtract_unless_borrow};

/// Loads a pointer, or a word that holds one, and orders the reads made through it after the load.
///
/// Arm orders a read after the load that its address came from, so no barrier is needed: the
/// fence only keeps the compiler from reordering.
macro_rules! load_dependent {
    ($atomic:expr) => {{
        let value = $atomic.load(core::sync::atomic::Ordering::Relaxed);
        core::sync::atomic::compiler_fence(core::sync::atomic::Ordering::Acquire);
        value
    }};
}
#[cfg(not(loom))]
pub(crate) use load_dependent;

#[cfg(target_os = "none")]
mod imp {
    use super::AtomicU64;
    use core::arch::asm;

    /// Adds `step << SHIFT`, Relaxed. Refuses if that carries, if bit 0 is clear, or if bit `VETO`
    /// is set (0 for no such bit).
    #[inline(always)]
    pub fn add_unless_carry<const SHIFT: u32, const VETO: u32>(
        word: &AtomicU64,
        step: i64,
    ) -> bool {
        // SAFETY: an exclusive pair on a live atomic, with no other memory access between the two.
        unsafe {
            asm!(
                "2: ldxr x16, [{word}]",
                "tbz x16, #0, {refused}",
                ".if {veto}; tbnz x16, #{veto}, {refused}; .endif",
                "adds x16, x16, {step}, lsl #{shift}",
                "b.cs {refused}",
                "stxr w17, x16, [{word}]",
                "cbnz w17, 2b",
                word = in(reg) word,
                step = in(reg) step,
                shift = const SHIFT,
                veto = const VETO,
                refused = label { return false },
                out("x16") _,
                out("x17") _,
                options(nostack),
            );
        }
        true
    }

    /// Subtracts `step << SHIFT`, Release. Refuses if that borrows.
    #[inline(always)]
    pub fn subtract_unless_borrow<const SHIFT: u32>(word: &AtomicU64, step: i64) -> bool {
        // SAFETY: an exclusive pair on a live atomic, with no other memory access between the two.
        unsafe {
            asm!(
                "2: ldxr x16, [{word}]",
                "subs x16, x16, {step}, lsl #{shift}",
                "b.cc {refused}",
                "stlxr w17, x16, [{word}]",
                "cbnz w17, 2b",
                word = in(reg) word,
                step = in(reg) step,
                shift = const SHIFT,
                refused = label { return false },
                out("x16") _,
                out("x17") _,
                options(nostack),
            );
        }
        true
    }

    /// A Relaxed load that widens as it goes, where `AtomicI8`'s takes a second instruction.
    ///
    /// # Safety
    /// There is an `AtomicI8` at `OFFSET` from `base`.
    #[inline(always)]
    pub unsafe fn load_signed_byte<const OFFSET: usize>(base: *const u8) -> i64 {
        let value;
        // SAFETY: the caller's promise, and a load of one byte is atomic.
        unsafe {
            asm!("ldrsb {}, [{}, #{}]", lateout(reg) value, in(reg) base, const OFFSET, options(pure, readonly, nostack, preserves_flags))
        };
        value
    }

    /// One turn of a spin loop. Unlike `spin_loop`'s `isb`, it lets an emulator switch cores.
    #[inline(always)]
    pub fn relax() {
        // SAFETY: a hint, with no effect on memory or registers.
        unsafe { asm!("yield", options(nomem, nostack, preserves_flags)) }
    }
}

#[cfg(not(target_os = "none"))]
mod imp {
    use super::AtomicU64;
    use core::sync::atomic::Ordering::{Relaxed, Release};

    #[cfg(not(loom))]
    pub use core::hint::spin_loop as relax;
    #[cfg(loom)]
    pub use loom::hint::spin_loop as relax;

    pub fn add_unless_carry<const SHIFT: u32, const VETO: u32>(
        word: &AtomicU64,
        step: i64,
    ) -> bool {
        let allowed = |bits: u64| bits & (1 << VETO | 1) == 1;
        let added = |bits: u64| bits.checked_add((step << SHIFT) as u64).filter(|_| allowed(bits));
        word.fetch_update(Relaxed, Relaxed, added).is_ok()
    }

    pub unsafe fn load_signed_byte<const OFFSET: usize>(base: *const u8) -> i64 {
        // SAFETY: the caller says that one is there.
        unsafe { &*base.add(OFFSET).cast::<core::sync::atomic::AtomicI8>() }.load(Relaxed).into()
    }

    pub fn subtract_unless_borrow<const SHIFT: u32>(word: &AtomicU64, step: i64) -> bool {
        word.fetch_update(Release, Relaxed, |bits| bits.checked_sub((step << SHIFT) as u64)).is_ok()
    }
}
