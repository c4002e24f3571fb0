//! Exceptions. `type_info`, `lsda`, `eh_frame` and `call_site` read the unwind tables, `cxx` and
//! `catch` say what an exception is and who takes it, and `unwind` and `call_stack` walk the stack.

#[allow(unsafe_code)]
pub mod call_site;
#[allow(unsafe_code)]
pub mod call_stack;
#[allow(unsafe_code)]
pub mod catch;
#[allow(unsafe_code)]
pub mod cxx;
#[allow(unsafe_code)]
pub mod eh_frame;
#[allow(unsafe_code)]
pub mod lsda;
#[allow(unsafe_code)]
pub mod type_info;
#[allow(unsafe_code)]
pub mod unwind;
