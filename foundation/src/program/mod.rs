//! What a program as a whole uses: logging, exceptions, pools, and facts about itself.

mod assertion;
pub mod call_stack;
mod coder;
pub mod error;
pub mod exception;
pub mod log;
mod names;
mod pool;
mod process_info;
pub mod registry;
