//! `NSNumber`: two booleans in the image, tagged pointers for what fits, and the heap for the rest.

use super::uncounted::{Singleton, uncounted};
use super::value::{self, NSValue};
use crate::plain::scalar::Scalar;
use crate::support::*;

/// Apple's tag for numbers. Below it come 56 bits of integer, and four that index [`LETTERS`].
const TAG: usize = 3;
const TAGGED: usize = (8 | TAG) << 60;
const LETTERS: [u8; 8] = *b"csiqfd\0\0";

static BOOLEANS: [Singleton; 2] = [const { Singleton::of::<__NSCFBoolean>() }; 2];

class! {
    pub unsafe struct NSNumber: NSValue {
        include: [TYPED, METHODS],
    }
}

class! {
    /// A tagged instance has no ivars.
    pub unsafe struct __NSCFNumber: NSNumber {
        ivars: Scalar = Scalar::from(0),
    }
    impl {
        "load" => fn load(class) {
            // SAFETY: `own_scalar` reads the ivars only of an instance that is not tagged.
            unsafe { ffi::register_tag(TAG as u16, class) }
        }
    }
}

class! {
    pub unsafe struct __NSCFBoolean: NSNumber {
        include: [UNCOUNTED],
    }
}

uncounted!(const UNCOUNTED for __NSCFBoolean);

/// For each C type: its class method, its initialiser, and its reader.
macro_rules! typed_methods {
    ($($type:ty: $factory:literal $init:literal $reader:literal $read:expr;)*) => {
        methods! { const TYPED for NSNumber {$(
            $factory => fn with(_class, value: $type) -> Result<Owned> { number(value) }
            $init => init init_with(&self, value: $type) -> Result<Owned> { number(value) }
            $reader => fn read(&self) -> Result<$type> { scalar(self).map($read) }
        )*} }
    };
}

typed_methods! {
    i8: "numberWithChar:" "initWithChar:" "charValue" |it| it.integer() as _;
    u8: "numberWithUnsignedChar:" "initWithUnsignedChar:"
        "unsignedCharValue" |it| it.integer() as _;
    i16: "numberWithShort:" "initWithShort:" "shortValue" |it| it.integer() as _;
    u16: "numberWithUnsignedShort:" "initWithUnsignedShort:"
        "unsignedShortValue" |it| it.integer() as _;
    i32: "numberWithInt:" "initWithInt:" "intValue" |it| it.integer() as _;
    u32: "numberWithUnsignedInt:" "initWithUnsignedInt:"
        "unsignedIntValue" |it| it.integer() as _;
    i64: "numberWithLong:" "initWithLong:" "longValue" |it| it.integer() as _;
    u64: "numberWithUnsignedLong:" "initWithUnsignedLong:"
        "unsignedLongValue" |it| it.integer() as _;
    i64: "numberWithLongLong:" "initWithLongLong:" "longLongValue" |it| it.integer() as _;
    u64: "numberWithUnsignedLongLong:" "initWithUnsignedLongLong:"
        "unsignedLongLongValue" |it| it.integer() as _;
    i64: "numberWithInteger:" "initWithInteger:" "integerValue" |it| it.integer() as _;
    u64: "numberWithUnsignedInteger:" "initWithUnsignedInteger:"
        "unsignedIntegerValue" |it| it.integer() as _;
    f32: "numberWithFloat:" "initWithFloat:" "floatValue" |it| it.double() as _;
    f64: "numberWithDouble:" "initWithDouble:" "doubleValue" Scalar::double;
    bool: "numberWithBool:" "initWithBool:" "boolValue" |it| it.double() != 0.0;
}

methods! { const METHODS for NSNumber {
    "init" => init plain(&self) -> Result<Option<Owned>> {
        // As on a Mac, a number with no value is nil.
        Ok((self.class() != NSNumber::class()).then(|| self.retain().into_object()))
    }

    "objCType" => fn objc_type(&self) -> Result<*const c_char> {
        let letter = own_scalar(self).ok_or_else(|| site(self, "objCType").is_abstract())?.letter();
        let mut names = [c"c", c"s", c"i", c"q", c"Q", c"f"].into_iter();
        Ok(names.find(|name| name.to_bytes() == [letter]).unwrap_or(c"d").as_ptr())
    }

    "getValue:" => fn get_value(&self, buffer: *mut c_void) -> Result<()> {
        let scalar = own_scalar(self).ok_or_else(|| site(self, "getValue:").is_abstract())?;
        let size = value::size_of_type(site(self, "getValue:"), &[scalar.letter()])?;
        // SAFETY: the sender made room for the type that `objCType` gives.
        unsafe { copy_out(&scalar.to_bits().to_le_bytes()[..size], buffer.cast()) };
        Ok(())
    }

    "compare:" => fn compare(&self, other: Any) -> Result<isize> {
        let other = site(self, "compare:").require(other, "the number")?;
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
        return Ok(BOOLEANS[usize::from(value)].as_object().retain());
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
    let boolean = || exactly::<__NSCFBoolean>(object).map(|_| object == BOOLEANS[1].as_object());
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
        .ok_or_else(|| site(object, "objCType").invalid("the type is not a number's"))
}

fn is_same_number(this: &Object, other: Any) -> Result<bool> {
    match other.filter(|other| other.is_kind_of(NSNumber::class())) {
        Some(other) => Ok(scalar(this)?.compare(scalar(other)?).is_eq()),
        None => Ok(false),
    }
}
