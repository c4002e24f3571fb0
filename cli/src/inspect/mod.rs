//! Seeing inside a program: its trace, its crashes, and the bytes of its objects.

pub mod backtrace;
mod breakpoints;
pub mod classes;
pub mod debug_info;
pub mod debugger;
pub mod graph;
pub mod isa;
mod isa_elsewhere;
mod ivar_offsets;
pub mod layout;
mod leaks;
mod options;
mod palette;
pub mod relay;
pub mod symbols;
pub mod trace;
mod types;

pub use self::options::Watch;
pub use self::palette::Palette;
