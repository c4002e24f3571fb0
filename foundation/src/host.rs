//! What Foundation needs from the machine, beyond the runtime.
#![allow(unsafe_code)]

use alloc::string::String;
use alloc::vec::Vec;
use core::sync::atomic::AtomicU32;
use core::time::Duration;

/// The `kernel` feature supplies one. Any other is named in [`set_host!`](crate::set_host).
pub trait Host: Sync {
    /// Writes to standard error, in one piece.
    fn write_error(&self, text: &str);
    /// The time since the start of 1970.
    fn wall_clock(&self) -> Duration;
    fn uptime(&self) -> Duration;
    fn sleep(&self, duration: Duration);

    /// The program's name, and then its arguments.
    fn arguments(&self) -> Vec<String>;
    fn environment(&self) -> Vec<(String, String)>;
    fn core_count(&self) -> usize;
    fn memory_size(&self) -> u64;

    /// A positive number that no other living thread has.
    fn thread_number(&self) -> usize;
    /// How many bytes the running thread's stack has to spare.
    fn stack_left(&self) -> usize;
    /// Blocks the thread while `word` holds `expected`. It may also return for no reason.
    fn wait(&self, word: &AtomicU32, expected: u32);
    fn wake_all(&self, word: &AtomicU32);
}

/// Makes a constant that implements [`Host`] the one that Foundation uses. Once in a program.
#[macro_export]
macro_rules! set_host {
    ($host:expr) => {
        #[unsafe(no_mangle)]
        static BARE_OBJC_FOUNDATION_HOST: &dyn $crate::host::Host = &$host;
    };
}

// SAFETY: `set_host!` defines it, with this type.
unsafe extern "Rust" {
    #[link_name = "BARE_OBJC_FOUNDATION_HOST"]
    pub(crate) safe static HOST: &'static dyn Host;
}
