//! As much of LLVM's text format as the passes need. Every other line goes through as it came.
//!
//! A name keeps its sigil and its quotes: `%x`, `@"OBJC_CLASS_$_Person"`.

mod debug_info;
mod function;
mod instruction;
mod module;
pub mod scan;

pub use debug_info::DebugInfo;
pub use function::{Function, Signature};
pub use instruction::{Call, Claim, Instruction, Op, Ordering};
pub use module::{Global, Module};
