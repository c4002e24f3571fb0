//! Who owns an object: counts, weak references and autorelease pools.
//!
//! Start with `retain`, which has `retain` and `release` from top to bottom.

#[allow(unsafe_code)]
pub mod autorelease;
#[allow(unsafe_code)]
pub mod count;
#[allow(unsafe_code)]
pub mod fast;
#[allow(unsafe_code)]
pub mod fast_weak;
#[allow(unsafe_code)]
pub mod retain;
#[allow(unsafe_code)]
pub mod side_table;
#[allow(unsafe_code)]
pub mod weak;
#[allow(unsafe_code)]
pub mod weak_slot;
