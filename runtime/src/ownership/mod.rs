//! Rows 6 and 7: who owns an object. First counts and pools, then what is built on them.

pub mod arc;
pub mod autorelease;

pub mod association;
pub mod ivar;
pub mod monitor;
pub mod property;
pub mod weak;
