//! `NSNull`.

use crate::define::*;
use crate::text::string::NSString;

class! {
    pub abstract struct NSNull: NSObject {
        protocols: [NS_COPYING],
        include: [UNCOUNTED, METHODS],
    }
}

uncounted!(const UNCOUNTED for NSNull, static NULL);

methods! { const METHODS for NSNull {
    "null" => fn shared(_class) -> Id { null().as_ptr() }
    "allocWithZone:" => fn alloc(_class, _zone: Zone) -> Owned { null().retain() }
    "copyWithZone:" => fn copy(&self, _zone: Zone) -> Owned { null().retain() }
    "description" => fn description(&self) -> Id { literal!(c"<null>").as_ptr() }
    "valueForKey:" => fn value_for_key(&self, _key: Option<&NSString>) -> Id { self.as_ptr() }
} }

pub fn null() -> &'static Object {
    NULL.as_object()
}

/// How a collection holds a value that may be nil.
pub fn or_null(value: Option<Owned>) -> Owned {
    value.unwrap_or_else(|| null().retain())
}
