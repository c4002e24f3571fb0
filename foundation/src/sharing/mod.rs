//! What the classes that several threads use at once are made from.
//!
//! Each keeps its state under a [`SpinLock`], which masks interrupts. So none of the program's code
//! runs under one: what is to be called is cloned out first, and what is removed is dropped after.

mod association;
mod errand;
mod reference;
mod roster;
pub mod time;

pub use alloc::sync::Arc;

pub use bare_objc_dispatch::{Deadline, Event};
pub use bare_objc_kernel::sync::SpinLock;
pub use bare_objc_runtime::{HeapBlock, Weak};

pub use self::association::Association;
pub use self::errand::{Errand, errand};
pub use self::reference::*;
pub use self::roster::*;

pub type Map<K, V> = hashbrown::HashMap<K, V, rustc_hash::FxBuildHasher>;
