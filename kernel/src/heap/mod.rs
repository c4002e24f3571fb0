//! The heap, which serves objects, C's `malloc` and Rust's `alloc` alike.
//!
//! A block comes from the caller's own free list (`cache`) if it can. Behind the lists and a lock
//! (`central`), blocks of up to 4096 bytes are cut from `spans`, and larger ones are `runs` of their
//! own. A block has no header: its address gives its size (`map`).

mod blocks;
mod cache;
mod central;
#[cfg(feature = "inspect")]
mod checked;
mod countdown;
mod global;
mod map;
mod pages;
mod runs;
mod spans;

#[cfg(not(feature = "inspect"))]
use blocks as front;
pub use blocks::{capacity, good_size};
pub(crate) use cache::Local;
#[cfg(feature = "inspect")]
pub(crate) use central::nth_cache;
pub(crate) use central::{init, interrupt, register, unregister};
#[cfg(feature = "inspect")]
use checked as front;
pub(crate) use front::is_refused;
pub use front::{
    allocate, allocate_aligned, allocate_listed, allocate_listed_large, allocate_listed_zeroed,
    allocate_zeroed, fail_after, failure_is_pending, free, live_bytes, put_cached,
    put_cached_sized, reallocate, size_of_block, take_cached,
};
pub(crate) use pages::{give_pages, take_pages, take_zeroed_pages};
