//! Row 4: the tables beside objects and classes. Nothing here runs user code.

#[cfg(not(loom))]
pub mod class_pair;
#[cfg(not(loom))]
pub mod edit;
#[cfg(not(loom))]
pub mod lookup;
#[cfg(not(loom))]
pub mod names;
pub mod refcount;
pub mod side_table;
pub mod weak_slot;
