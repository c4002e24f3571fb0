//! What a trap saves.

/// `SPSR_EL1` for a thread: EL1 on `SP_EL0`, with only FIQ and debug exceptions masked.
pub const THREAD_STATE: u64 = 0x244;

/// A stopped thread's registers. The vectors rely on this order.
#[derive(Default)]
#[repr(C, align(16))]
pub struct Registers {
    pub x: [usize; 31],
    pub sp: usize,
    pub pc: usize,
    pub state: u64,
    pub fpsr: u64,
    pub fpcr: u64,
    /// `TPIDR_EL0`, from which C's thread-local variables hang.
    pub tls: usize,
    pub vectors: [u128; 32],
}
