//! Row 2: plain data and pure functions, and the table that makes selectors unique.

#[allow(missing_docs, reason = "only macros name it outside the crate")]
pub mod abi;
pub mod encoding;
pub mod heap;
pub mod isa;
#[cfg(not(loom))]
pub mod literal_memo;
pub mod name;
pub mod object;
pub mod pace;
pub mod selector;
#[cfg(not(loom))]
pub mod selector_table;
pub mod sizing;
pub mod small_map;
pub mod table;
#[doc(hidden)]
pub mod text;
