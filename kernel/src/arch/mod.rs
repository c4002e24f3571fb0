//! The processor, and the address space that the kernel gives it.

pub mod cache;
pub mod clock;
pub mod cpu;
pub mod layout;
pub(crate) mod registers;
pub(crate) mod zero;
