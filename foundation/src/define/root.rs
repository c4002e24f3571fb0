//! The messages that any object may be sent. The runtime, or the program, defines their methods.

use super::method::senders;
use super::*;

senders! { NSObject as Messages:
    "alloc" [pub fn alloc] (&self) (Owned)
    "init" [pub fn init] (&self) (Owned)
    "copy" [pub fn copy] (&self) (Owned)
    "copyWithZone:" [pub fn copy_with_zone] (&self, zone: Zone) (Owned)
    "class" [pub fn reported_class] (&self) (Class)
    "retainCount" [pub fn reported_retain_count] (&self) (usize)
    "hash" [pub fn hash] (&self) (usize)
    "isEqual:" [pub fn is_equal] (&self, other: Any) (bool)
    "isKindOfClass:" [pub fn claims_kind_of] (&self, class: Class) (bool)
    "compare:" [pub fn compare] (&self, other: Any) (isize)
    "description" [pub fn description] (&self) (Owned)
}

/// Nil copies as nil.
pub fn copy_of<T: Declared>(object: Option<&T>) -> Result<Option<Owned>> {
    object.map_or(Ok(None), |object| object.as_id().copy())
}
