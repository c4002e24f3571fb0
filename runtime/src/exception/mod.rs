//! Row 8: exceptions. `lsda` and `call_site` read the unwind tables, `catch` says what an exception
//! is and who takes it, and `unwind` walks the stack.

pub mod call_site;
pub mod catch;
pub mod lsda;
pub mod unwind;
