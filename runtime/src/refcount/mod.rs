//! Who owns an object: counts, weak references and autorelease pools.

#[cfg(target_os = "none")]
pub mod arc;
#[cfg(target_os = "none")]
pub mod autorelease;
pub mod count;
pub mod side_table;
#[cfg(target_os = "none")]
pub mod weak;
pub mod weak_slot;
