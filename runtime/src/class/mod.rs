//! Classes and what they are made of. Nothing here runs the program's code.

#[allow(unsafe_code)]
pub mod binding;
#[allow(unsafe_code)]
pub mod cache;
#[allow(unsafe_code)]
pub mod class_lock;
#[allow(unsafe_code)]
pub mod class_object;
#[allow(unsafe_code)]
pub mod class_pair;
#[allow(unsafe_code)]
pub mod edit;
pub mod hierarchy;
#[allow(unsafe_code)]
pub mod id;
#[allow(unsafe_code)]
pub mod info;
pub mod lookup;
#[allow(missing_docs, reason = "only macros name it outside the crate")]
#[allow(unsafe_code)]
pub mod metadata;
#[allow(unsafe_code)]
pub mod method;
#[allow(unsafe_code)]
pub mod name;
pub mod name_table;
pub mod names;
#[allow(unsafe_code)]
pub mod protocol;
#[allow(unsafe_code)]
pub mod realize;
#[allow(unsafe_code)]
pub mod selector;
#[allow(unsafe_code)]
pub mod selector_table;
#[allow(unsafe_code)]
pub mod storage;
#[allow(unsafe_code)]
pub mod tagged;
#[allow(missing_docs, reason = "only macros name it outside the crate")]
#[allow(unsafe_code)]
pub mod text;
pub mod traits;
