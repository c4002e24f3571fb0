//! Key-value observing.
//!
//! Adding an observer makes a [`Registration`](record::Registration), and hooks it to each key of
//! each object that the value depends on: those along its key path, and those that they declare.
//! Each such object gets a [`Record`](record::Record), and its isa is changed to a subclass whose
//! setters give notice. When a key part of the way along changes, the hooks are worked out again.

mod subclass;

mod property;

mod record;

mod hooking;

mod change;

mod overrides;

mod registering;

mod proxies;

pub use self::change::Notice;
pub use self::registering::{Context, Registering};
pub use self::subclass::is_overridden;
