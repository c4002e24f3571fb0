//! `NSNumber`: two booleans in the image, tagged pointers for what fits, and the heap for the rest.
#![allow(unsafe_code)]

use super::value::{self, NSValue};
use crate::algorithms::scalar::Scalar;
use crate::define::*;
use crate::text::concrete::string;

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
        include: [OWN_NUMBERS, OWN_READERS],
    }
}

methods! { pub const OWN_NUMBERS for __NSCFNumber {
    "load" => fn load(class) {
        // SAFETY: `own_scalar` reads the ivars only of an instance that is not tagged.
        unsafe { ffi::register_tag(TAG as u16, class) }
    }

    "compare:" => fn compare(&self, other: &NSNumber) -> Result<isize> {
        match (small_integer(self), small_integer(other)) {
            (Some(own), Some(other)) => Ok(own.cmp(&other) as isize),
            _ => compare(self, other),
        }
    }
} }

impl __NSCFNumber {
    #[inline(always)]
    fn value(&self) -> Scalar {
        let bits = self.as_ptr() as usize;
        if is_tagged(bits) { untag(bits) } else { *self.ivars() }
    }
}

class! {
    pub abstract struct __NSCFBoolean: NSNumber {
        include: [UNCOUNTED],
    }
}

uncounted!(const UNCOUNTED for __NSCFBoolean, static NO, static YES);

/// For each C type: its class method, its initialiser, and its reader.
macro_rules! typed_methods {
    ($(
        $type:ty: $factory:literal $init:literal $reader:literal
        $($sender:ident)+: $read:expr;
    )*) => {
        methods! { const TYPED for NSNumber {$(
            $factory => fn with(_class, value: $type) -> Id { pooled(value.into()) }
            $init => init init_with(&self, value: $type) -> Result<Owned> { number(value) }
            $reader => $($sender)+ (&self) -> Result<$type> { scalar(self).map($read) }
        )*} }

        methods! { const OWN_READERS for __NSCFNumber {$(
            $reader => fn read(&self) -> $type {
                let read: fn(Scalar) -> $type = $read;
                small_integer(self).map_or_else(|| read(self.value()), |it| read(it.into()))
            }
        )*} }
    };
}

typed_methods! {
    i8: "numberWithChar:" "initWithChar:"
        "charValue" fn read: |it| it.integer() as _;
    u8: "numberWithUnsignedChar:" "initWithUnsignedChar:"
        "unsignedCharValue" fn read: |it| it.integer() as _;
    i16: "numberWithShort:" "initWithShort:"
        "shortValue" fn read: |it| it.integer() as _;
    u16: "numberWithUnsignedShort:" "initWithUnsignedShort:"
        "unsignedShortValue" fn read: |it| it.integer() as _;
    i32: "numberWithInt:" "initWithInt:"
        "intValue" fn read: Scalar::int;
    u32: "numberWithUnsignedInt:" "initWithUnsignedInt:"
        "unsignedIntValue" fn read: |it| it.integer() as _;
    i64: "numberWithLong:" "initWithLong:"
        "longValue" fn read: Scalar::signed;
    u64: "numberWithUnsignedLong:" "initWithUnsignedLong:"
        "unsignedLongValue" fn read: |it| it.integer() as _;
    i64: "numberWithLongLong:" "initWithLongLong:"
        "longLongValue" pub fn long_long_value: Scalar::signed;
    u64: "numberWithUnsignedLongLong:" "initWithUnsignedLongLong:"
        "unsignedLongLongValue" fn read: |it| it.integer() as _;
    i64: "numberWithInteger:" "initWithInteger:"
        "integerValue" fn read: Scalar::signed;
    u64: "numberWithUnsignedInteger:" "initWithUnsignedInteger:"
        "unsignedIntegerValue" fn read: |it| it.integer() as _;
    f32: "numberWithFloat:" "initWithFloat:"
        "floatValue" fn read: |it| it.double() as _;
    f64: "numberWithDouble:" "initWithDouble:"
        "doubleValue" pub fn double_value: Scalar::double;
    bool: "numberWithBool:" "initWithBool:"
        "boolValue" pub fn bool_value: |it| it.double() != 0.0;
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

    "compare:" => fn compare(&self, other: &NSNumber) -> Result<isize> { compare(self, other) }

    "hash" => fn hash(&self) -> Result<usize> { scalar(self).map(Scalar::hash) }
    "isEqual:" => fn is_equal(&self, other: Any) -> Result<bool> { is_same_number(self, other) }

    "isEqualToNumber:" => fn is_equal_to(&self, other: Any) -> Result<bool> {
        is_same_number(self, other)
    }

    "description" => fn description(&self) -> Result<Owned> { describe(self) }
    "stringValue" => fn string_value(&self) -> Result<Owned> { describe(self) }
} }

#[inline(always)]
pub fn number(value: impl Into<Scalar>) -> Result<Owned> {
    let scalar = value.into();
    // SAFETY: a tagged pointer, or a boolean, needs no count.
    let uncounted = unsafe { Owned::from_raw(uncounted(scalar)) };
    uncounted.map_or_else(|| on_heap(scalar), Ok)
}

/// As [`number`], for a sender that takes no count. Most numbers then need no frame to return.
#[inline(always)]
fn pooled(scalar: Scalar) -> Id {
    #[inline(never)]
    fn slowly(scalar: Scalar) -> Id {
        ffi::autorelease(on_heap(scalar).unwrap_or_else(|raised| raised.terminate()))
    }
    Some(uncounted(scalar)).filter(|id| !id.is_null()).unwrap_or_else(|| slowly(scalar))
}

#[inline]
fn on_heap(scalar: Scalar) -> Result<Owned> {
    __NSCFNumber::with_ivars(scalar).map(Strong::into_object)
}

/// The number, unless it needs the heap.
#[inline(always)]
fn uncounted(scalar: Scalar) -> Id {
    if let Scalar::Bool(value) = scalar {
        return if value { &YES } else { &NO }.as_object().as_ptr();
    }
    let kind = LETTERS.iter().position(|&letter| letter == scalar.letter());
    let tagged = kind.map(|kind| TAGGED | (scalar.signed() as usize) << 8 >> 4 | kind);
    tagged.filter(|&bits| untag(bits).to_bits() == scalar.to_bits()).map_or(NIL, |bits| bits as Id)
}

#[inline(always)]
fn is_tagged(bits: usize) -> bool {
    bits >> 60 == TAGGED >> 60
}

/// The value of a tagged number that was made from an integer.
#[inline(always)]
pub fn small_integer(object: &Object) -> Option<i64> {
    let bits = object.as_ptr() as usize;
    (is_tagged(bits) && bits & 4 == 0).then_some((bits << 4) as i64 >> 8)
}

#[inline(never)]
fn compare(this: &Object, other: &Object) -> Result<isize> {
    Ok(scalar(this)?.compare(scalar(other)?) as isize)
}

fn describe(this: &Object) -> Result<Owned> {
    scalar(this)?.describe(string)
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
    if is_tagged(bits) {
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
    let Some(other) = other else { return Ok(false) };
    Ok((own_scalar(other).is_some() || other.passes_for::<NSNumber>()?)
        && compare(this, other)? == 0)
}
