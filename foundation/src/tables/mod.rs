//! Collections that hold things as the program says: weakly, by address, or through its own
//! functions. And ordered sets, which are indexed by one of them.

pub mod entries;
pub mod functions;
mod hash_table;
pub mod list;
mod map_table;
mod mutable_ordered_set;
pub mod ordered_set;
mod pointer_array;
pub mod pointer_functions;
