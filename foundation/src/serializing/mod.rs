//! Trees of strings, numbers and collections as bytes: JSON, and property lists.

mod base64;
mod binary_plist;
mod json;
mod json_reading;
mod json_writing;
pub mod property_list;
mod source;
mod text_plist;
pub mod tree;
mod xml_plist;
