//! Seeing inside a program: its trace, its crashes, and the bytes of its objects.

pub mod backtrace;
pub mod classes;
pub mod debug_info;
pub mod isa;
pub mod layout;
mod leaks;
mod options;
mod palette;
pub mod symbols;
pub mod trace;
mod types;

// The runtime's own definitions, so that what is drawn here cannot drift from what runs.
#[allow(dead_code)]
#[path = "../../../../runtime/src/data"]
mod runtime {
    pub mod encoding;
    pub mod isa;
    pub mod sizing;
}

pub use self::options::Watch;
pub use self::palette::Palette;
