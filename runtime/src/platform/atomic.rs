//! The atomics that loom replaces, and the few operations that Rust's cannot say as cheaply.

#[cfg(loom)]
pub use super::shadow::{AtomicU64, AtomicUsize};
#[cfg(not(loom))]
pub use core::sync::atomic::{AtomicU64, AtomicUsize};

pub use imp::{add_unless_carry, relax, subtract_unless_borrow};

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
pub(crate) use load_dependent;

#[cfg(target_os = "none")]
mod imp {
    use super::AtomicU64;
    use core::arch::asm;

    /// Adds `amount`, Relaxed. Refuses if that carries, if bit 0 is clear, or if bit `VETO` is set
    /// (0 for no such bit). A compare-and-swap loop would read the word twice.
    #[inline(always)]
    pub fn add_unless_carry<const VETO: u32>(word: &AtomicU64, amount: u64) -> bool {
        // SAFETY: an exclusive pair on a live atomic, with no other memory access between the two.
        unsafe {
            asm!(
                "2: ldxr x16, [{word}]",
                "tbz x16, #0, 3f",
                ".if {veto}; tbnz x16, #{veto}, 3f; .endif",
                "adds x16, x16, {amount}",
                "b.cs {refused}",
                "stxr w17, x16, [{word}]",
                "cbz w17, 4f",
                "b 2b",
                // A test of a bit reaches only 32 KiB, and this is inlined in programs of any size.
                "3: b {refused}",
                "4:",
                word = in(reg) word,
                amount = in(reg) amount,
                veto = const VETO,
                refused = label { return false },
                out("x16") _,
                out("x17") _,
                options(nostack),
            );
        }
        true
    }

    /// Subtracts `amount`, Release. Refuses if that borrows.
    #[inline(always)]
    pub fn subtract_unless_borrow(word: &AtomicU64, amount: u64) -> bool {
        // SAFETY: an exclusive pair on a live atomic, with no other memory access between the two.
        unsafe {
            asm!(
                "2: ldxr x16, [{word}]",
                "subs x16, x16, {amount}",
                "b.cc {refused}",
                "stlxr w17, x16, [{word}]",
                "cbnz w17, 2b",
                word = in(reg) word,
                amount = in(reg) amount,
                refused = label { return false },
                out("x16") _,
                out("x17") _,
                options(nostack),
            );
        }
        true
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

    pub fn add_unless_carry<const VETO: u32>(word: &AtomicU64, amount: u64) -> bool {
        let allowed = |bits: u64| bits & (1 << VETO | 1) == 1;
        let added = |bits: u64| bits.checked_add(amount).filter(|_| allowed(bits));
        word.fetch_update(Relaxed, Relaxed, added).is_ok()
    }

    pub fn subtract_unless_borrow(word: &AtomicU64, amount: u64) -> bool {
        word.fetch_update(Release, Relaxed, |bits| bits.checked_sub(amount)).is_ok()
    }
}
