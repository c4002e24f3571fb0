//! Row 8: the birth and death of objects and blocks.

pub mod alloc;
pub mod block;
pub mod dispose;
pub mod reshape;
pub mod trampoline;
pub mod zone;
