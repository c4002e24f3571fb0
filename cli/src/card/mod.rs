//! Raspberry Pi boot cards: making one from nothing, and borrowing one that boots Linux.

mod config;
mod disk;
mod firmware;
mod install;

pub use self::disk::{is_our_card_image, write_card_image};
pub use self::firmware::Firmware;
pub use self::install::BootPartition;
