//! Exceptions. `type_info`, `lsda` and `call_site` read the unwind tables, `cxx` and `catch`
//! say what an exception is and who takes it, and `unwind` walks the stack.

pub mod call_site;
pub mod catch;
pub mod cxx;
pub mod lsda;
pub mod type_info;
pub mod unwind;
