//! Seeing inside a program: its trace, its crashes, and the bytes of its objects.

pub mod backtrace;
pub mod classes;
pub mod debug_info;
pub mod debugger;
pub mod isa;
pub mod layout;
mod leaks;
mod options;
mod palette;
pub mod symbols;
pub mod trace;
mod types;

pub use self::options::Watch;
pub use self::palette::Palette;
