//! Row 3: classes and what they are made of. Each module uses only those named before it here:
//! `class_lock`, `storage`, `cache`, `class`, `tagged`, `method`, `protocol`, `traits`, `info`,
//! `hierarchy`, `realize`.

pub mod cache;
pub mod class;
pub mod class_lock;
pub mod hierarchy;
pub mod info;
pub mod method;
pub mod protocol;
pub mod realize;
pub mod storage;
pub mod tagged;
pub mod traits;
