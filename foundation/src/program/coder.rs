//! `NSCoder`, which is abstract. A few methods are written on the others.

use crate::collections::set::{NSSet, members_or_none};
use crate::define::*;
use crate::text::formatting::describe;

string_constants! {
    NSInvalidArchiveOperationException = c"NSInvalidArchiveOperationException";
    NSInvalidUnarchiveOperationException = c"NSInvalidUnarchiveOperationException";
}

class! {
    pub abstract struct NSCoder: NSObject {
        include: [ABSTRACT, DERIVED],
    }
}

macro_rules! abstract_methods {
    ($($selector:literal $($word:ident)+ ($($argument:ident: $type:ty),*) -> $result:ty;)*) => {
        methods! { const ABSTRACT for NSCoder {$(
            $selector => $($word)+ (&self $(, $argument: $type)*) -> Result<$result> {
                Err(is_abstract())
            }
        )*} }
    };
}

abstract_methods! {
    "encodeValueOfObjCType:at:" fn value(_type: *const c_char, _address: *const c_void) -> ();
    "encodeDataObject:" fn data(_data: Any) -> ();
    "encodeObject:" pub fn encode(_value: Any) -> ();
    "encodeObject:forKey:" pub fn encode_for(_value: Any, _key: Any) -> ();
    "encodeBool:forKey:" fn boolean(_value: bool, _key: Any) -> ();
    "encodeInt:forKey:" fn int(_value: i32, _key: Any) -> ();
    "encodeInt32:forKey:" fn int32(_value: i32, _key: Any) -> ();
    "encodeInt64:forKey:" pub fn encode_integer(_value: i64, _key: Any) -> ();
    "encodeFloat:forKey:" fn float(_value: f32, _key: Any) -> ();
    "encodeDouble:forKey:" fn double(_value: f64, _key: Any) -> ();
    "encodeBytes:length:forKey:" fn bytes(_bytes: *const u8, _length: usize, _key: Any) -> ();
    "decodeValueOfObjCType:at:" fn value(_type: *const c_char, _address: *mut c_void) -> ();
    "decodeDataObject" fn data() -> Id;
    "decodeObject" fn decode() -> Id;
    "decodeObjectForKey:" pub fn decode_for(_key: Any) -> Owned;
    "decodeBoolForKey:" fn boolean(_key: Any) -> bool;
    "decodeIntForKey:" fn int(_key: Any) -> i32;
    "decodeInt32ForKey:" fn int32(_key: Any) -> i32;
    "decodeInt64ForKey:" pub fn decode_integer(_key: Any) -> i64;
    "decodeFloatForKey:" fn float(_key: Any) -> f32;
    "decodeDoubleForKey:" fn double(_key: Any) -> f64;
    "decodeBytesForKey:returnedLength:" fn bytes(_key: Any, _length: *mut usize) -> *const u8;
    "containsValueForKey:" fn contains(_key: Any) -> bool;
}

methods! { const DERIVED for NSCoder {
    "allowsKeyedCoding" => fn is_keyed(&self) -> bool { false }
    "requiresSecureCoding" => pub fn is_secure(&self) -> bool { false }

    "encodeRootObject:" => fn root(&self, value: Any) -> Result<()> { self.encode(value) }
    "encodeBycopyObject:" => fn by_copy(&self, value: Any) -> Result<()> { self.encode(value) }
    "encodeByrefObject:" => fn by_reference(&self, value: Any) -> Result<()> { self.encode(value) }
    "encodeConditionalObject:" => fn weak(&self, value: Any) -> Result<()> { self.encode(value) }

    "encodeConditionalObject:forKey:" => fn weak_for(&self, value: Any, key: Any) -> Result<()> {
        self.encode_for(value, key)
    }

    "encodeInteger:forKey:" => fn integer(&self, value: i64, key: Any) -> Result<()> {
        self.encode_integer(value, key)
    }

    "decodeIntegerForKey:" => fn integer(&self, key: Any) -> Result<i64> {
        self.decode_integer(key)
    }

    "decodeObjectOfClass:forKey:" =>
    fn of_class(&self, class: Option<Class>, key: Any) -> Result<Option<Owned>> {
        self.decode_one_of(Vec::from_iter(class.map(|class| class.as_object().owned())), key)
    }

    "decodeObjectOfClasses:forKey:" =>
    fn of_classes(&self, classes: Option<&NSSet>, key: Any) -> Result<Option<Owned>> {
        self.decode_one_of(members_or_none(classes)?, key)
    }
} }

impl NSCoder {
    /// Only a secure coder holds the object to the classes.
    fn decode_one_of(&self, classes: Vec<Owned>, key: Any) -> Result<Option<Owned>> {
        let Some(decoded) = self.decode_for(key)? else { return Ok(None) };
        let mut lineage = core::iter::successors(Some(decoded.class()), |class| class.superclass());
        let is_listed = |class: Class| classes.iter().any(|listed| **listed == *class.as_object());
        if !self.is_secure()? || lineage.any(is_listed) {
            return Ok(Some(decoded));
        }
        let (key, class) = (describe(key)?, decoded.class());
        Err(raise!(
            NSInvalidUnarchiveOperationException,
            "value for key '{key}' was of unexpected class '{class}'"
        ))
    }
}
