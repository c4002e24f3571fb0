//! Blocks, as clang's block ABI lays them out.

#[allow(unsafe_code)]
mod copy;
#[allow(unsafe_code)]
pub mod trampoline;
#[allow(unsafe_code)]
pub mod variable;

pub use copy::*;
