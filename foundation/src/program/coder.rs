//! `NSCoder`, which is wholly abstract.

use crate::define::*;

class! {
    pub abstract struct NSCoder: NSObject {
        include: [METHODS],
    }
}

macro_rules! abstract_methods {
    ($($selector:literal ($($argument:ident: $type:ty),*) -> $result:ty;)*) => {
        methods! { const METHODS for NSCoder {$(
            $selector => fn method(&self $(, $argument: $type)*) -> Result<$result> {
                Err(is_abstract())
            }
        )*} }
    };
}

abstract_methods! {
    "encodeObject:" (_value: Any) -> ();
    "encodeObject:forKey:" (_value: Any, _key: Any) -> ();
    "encodeBool:forKey:" (_value: bool, _key: Any) -> ();
    "encodeInt:forKey:" (_value: i32, _key: Any) -> ();
    "encodeInteger:forKey:" (_value: isize, _key: Any) -> ();
    "encodeFloat:forKey:" (_value: f32, _key: Any) -> ();
    "encodeDouble:forKey:" (_value: f64, _key: Any) -> ();
    "decodeObject" () -> Id;
    "decodeObjectForKey:" (_key: Any) -> Id;
    "decodeObjectOfClass:forKey:" (_class: Option<Class>, _key: Any) -> Id;
    "decodeBoolForKey:" (_key: Any) -> bool;
    "decodeIntForKey:" (_key: Any) -> i32;
    "decodeIntegerForKey:" (_key: Any) -> isize;
    "decodeFloatForKey:" (_key: Any) -> f32;
    "decodeDoubleForKey:" (_key: Any) -> f64;
    "containsValueForKey:" (_key: Any) -> bool;
}
