//! Classes and what they are made of. Nothing here runs the program's code.

#[cfg(not(loom))]
pub mod cache;
#[cfg(not(loom))]
pub mod class_lock;
#[cfg(not(loom))]
pub mod class_object;
#[cfg(not(loom))]
pub mod class_pair;
#[cfg(not(loom))]
pub mod edit;
#[cfg(not(loom))]
pub mod hierarchy;
pub mod id;
#[cfg(not(loom))]
pub mod info;
#[cfg(not(loom))]
pub mod lookup;
#[allow(missing_docs, reason = "only macros name it outside the crate")]
pub mod metadata;
#[cfg(not(loom))]
pub mod method;
#[cfg(not(loom))]
pub mod names;
#[cfg(not(loom))]
pub mod protocol;
#[cfg(not(loom))]
pub mod realize;
pub mod selector;
#[cfg(not(loom))]
pub mod selector_table;
#[cfg(not(loom))]
pub mod storage;
#[cfg(not(loom))]
pub mod tagged;
#[allow(missing_docs, reason = "only macros name it outside the crate")]
pub mod text;
#[cfg(not(loom))]
pub mod traits;
