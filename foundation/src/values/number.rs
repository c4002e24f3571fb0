//! `NSNumber`: two booleans in the image, tagged pointers for what fits, and the heap for the rest.
#![allow(unsafe_code)]

use super::value::{self, NSValue};
use crate::algorithms::scalar::Scalar;
use crate::define::*;
use crate::text::concrete::string_of;

/// Apple's tag for numbers. Below it come 56 bits of integer, and four that index [`LETTERS`].
const TAG: usize = 3;
const TAGGED: usize = (8 | TAG) << 60;
const LETTERS: [u8; 8] = *b"csiqfd\0\0";

class! {
    pub abstract struct NSNumber: NSValue {
        include: [TYPED, METHODS],
    }
}

class! {
    /// A tagged instance has no ivars.
    pub struct __NSCFNumber: NSNumber {
        ivars: Scalar = Scalar::from(0),
        include: [LOADING],
    }
}

methods! { const LOADING for __NSCFNumber {
    "load" => fn load(class) {
        // SAFETY: `own_scalar` reads the ivars only of an instance that is not tagged.
        unsafe { ffi::register_tag(TAG as u16, class) }
    }
} }

class! {
    pub abstract struct __NSCFBoolean: NSNumber {
        include: [UNCOUNTED],
    }
}

uncounted!(const UNCOUNTED for __NSCFBoolean, static NO, static YES);

/// For each C type: its class method, its initialiser, and its reader.
macro_rules! typed_methods {
    ($($type:ty: $factory:literal $init:literal $reader:literal $($sender:ident)+: $read:expr;)*) => {
        methods! { const TYPED for NSNumber {$(
            $factory => fn with(_class, value: $type) -> Result<Owned> { number(value) }
            $init => init init_with(&self, value: $type) -> Result<Owned> { number(value) }
            $reader => $($sender)+ (&self) -> Result<$type> { scalar(self).map($read) }
        )*} }
    };
}

typed_methods! {
    i8: "numberWithChar:" "initWithChar:" "charValue" fn read: |it| it.integer() as _;
    u8: "numberWithUnsignedChar:" "initWithUnsignedChar:"
        "unsignedCharValue" fn read: |it| it.integer() as _;
    i16: "numberWithShort:" "initWithShort:" "shortValue" fn read: |it| it.integer() as _;
    u16: "numberWithUnsignedShort:" "initWithUnsignedShort:"
        "unsignedShortValue" fn read: |it| it.integer() as _;
    i32: "numberWithInt:" "initWithInt:" "intValue" fn read: |it| it.integer() as _;
    u32: "numberWithUnsignedInt:" "initWithUnsignedInt:"
        "unsignedIntValue" fn read: |it| it.integer() as _;
    i64: "numberWithLong:" "initWithLong:" "longValue" fn read: |it| it.integer() as _;
    u64: "numberWithUnsignedLong:" "initWithUnsignedLong:"
        "unsignedLongValue" fn read: |it| it.integer() as _;
    i64: "numberWithLongLong:" "initWithLongLong:" "longLongValue"
        pub fn long_long_value: |it| it.integer() as _;
    u64: "numberWithUnsignedLongLong:" "initWithUnsignedLongLong:"
        "unsignedLongLongValue" fn read: |it| it.integer() as _;
    i64: "numberWithInteger:" "initWithInteger:" "integerValue" fn read: |it| it.integer() as _;
    u64: "numberWithUnsignedInteger:" "initWithUnsignedInteger:"
        "unsignedIntegerValue" fn read: |it| it.integer() as _;
    f32: "numberWithFloat:" "initWithFloat:" "floatValue" fn read: |it| it.double() as _;
    f64: "numberWithDouble:" "initWithDouble:" "doubleValue"
        pub fn double_value: Scalar::double;
    bool: "numberWithBool:" "initWithBool:" "boolValue"
        pub fn bool_value: |it| it.double() != 0.0;
}

methods! { const METHODS for NSNumber {
    "init" => init plain(&self) -> Result<Option<Owned>> {
        // As on a Mac, a number with no value is nil.
        Ok((self.class() != NSNumber::class()).then(|| self.owned()))
    }

    "objCType" => fn objc_type(&self) -> Result<*const c_char> {
        let letter = own_scalar(self).ok_or_else(is_abstract)?.letter();
        let mut names = [c"c", c"s", c"i", c"q", c"Q", c"f"].into_iter();
        Ok(names.find(|name| name.to_bytes() == [letter]).unwrap_or(c"d").as_ptr())
    }

    "getValue:" => fn get_value(&self, buffer: *mut c_void) -> Result<()> {
        let scalar = own_scalar(self).ok_or_else(is_abstract)?;
        let size = value::size_of_type(&[scalar.letter()])?;
        // SAFETY: the sender made room for the type that `objCType` gives.
        unsafe { copy_out(&scalar.to_bits().to_le_bytes()[..size], buffer.cast()) };
        Ok(())
    }

    "compare:" => fn compare(&self, other: &NSNumber) -> Result<isize> {
        Ok(scalar(self)?.compare(scalar(other)?) as isize)
    }

    "hash" => fn hash(&self) -> Result<usize> { scalar(self).map(Scalar::hash) }
    "isEqual:" => fn is_equal(&self, other: Any) -> Result<bool> { is_same_number(self, other) }

    "isEqualToNumber:" => fn is_equal_to(&self, other: Any) -> Result<bool> {
        is_same_number(self, other)
    }

    "description" => fn description(&self) -> Result<Owned> { string_of(scalar(self)?.describe()) }
    "stringValue" => fn string_value(&self) -> Result<Owned> { string_of(scalar(self)?.describe()) }
} }

#[inline]
pub fn number(value: impl Into<Scalar>) -> Result<Owned> {
    let scalar = value.into();
    if let Scalar::Bool(value) = scalar {
        return Ok(if value { &YES } else { &NO }.as_object().retain());
    }
    let kind = LETTERS.iter().position(|&letter| letter == scalar.letter());
    let tagged = kind.map(|kind| TAGGED | (scalar.integer() as usize) << 8 >> 4 | kind);
    match tagged.filter(|&bits| untag(bits).to_bits() == scalar.to_bits()) {
        // SAFETY: `+load` has registered the tag.
        Some(bits) => Ok(unsafe { Strong::from_raw(bits as Id) }.expect("not nil")),
        None => __NSCFNumber::with_ivars(scalar).map(Strong::into_object),
    }
}

#[inline(always)]
fn untag(bits: usize) -> Scalar {
    let integer = (bits << 4) as i64 >> 8;
    match bits & 7 {
        kind @ ..4 => Scalar::Signed(integer, LETTERS[kind]),
        4 => Scalar::Float(integer as f32),
        _ => Scalar::Double(integer as f64),
    }
}

/// The value of one of our own numbers. It sends no message.
#[inline(always)]
pub fn own_scalar(object: &Object) -> Option<Scalar> {
    let bits = object.as_ptr() as usize;
    if bits >> 60 == TAGGED >> 60 {
        return Some(untag(bits));
    }
    let boolean = || exactly::<__NSCFBoolean>(object).map(|_| object == YES.as_object());
    exactly::<__NSCFNumber>(object).map(|it| *it.ivars()).or_else(|| boolean().map(Scalar::Bool))
}

/// The value of any number.
#[inline(always)]
pub fn scalar(object: &Object) -> Result<Scalar> {
    own_scalar(object).map_or_else(|| ask_for_scalar(object), Ok)
}

#[cold]
fn ask_for_scalar(object: &Object) -> Result<Scalar> {
    // The program may have moved one of ours to a subclass of its own.
    if let Some(moved) = object.downcast::<__NSCFNumber>() {
        return Ok(*moved.ivars());
    }
    let (encoding, bytes) = value::contents(object)?;
    value::as_scalar(encoding.to_bytes(), &bytes)
        .ok_or_else(|| invalid("the type is not a number's"))
}

fn is_same_number(this: &Object, other: Any) -> Result<bool> {
    match other.filter(|other| other.is_kind_of(NSNumber::class())) {
        Some(other) => Ok(scalar(this)?.compare(scalar(other)?).is_eq()),
        None => Ok(false),
    }
}
