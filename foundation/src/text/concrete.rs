//! The three private kinds of string, and the one view through which all strings are read.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::sync::Arc;
use core::hash::Hasher;
use core::ops::Deref;
use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::{AcqRel, Acquire};

use rustc_hash::FxHasher;

use super::mutable::NSMutableString;
use super::string::NSString;
use crate::plain::utf16;
use crate::support::*;
use crate::values::uncounted::uncounted;

/// Apple's tag for short strings. Below it come four bits of length, and seven bytes of ASCII.
const TAG: usize = 2;
const TAGGED: usize = (8 | TAG) << 60;
const SHORT: usize = 7;

pub enum Text {
    Fixed(Vec<u16>),
    /// Shared with each view of it, so that a change made meanwhile goes to a copy.
    Mutable(Storage<Arc<Vec<u16>>>),
}

class! {
    /// As on a Mac, this one class serves whether or not the string may change.
    pub unsafe struct __NSCFString: NSMutableString {
        ivars: Text = Text::Fixed(Vec::new()),
    }
}

class! {
    pub unsafe struct NSTaggedPointerString: NSString {}
    impl {
        "load" => fn load(class) {
            // SAFETY: neither it nor a class above it has ivars.
            unsafe { ffi::register_tag(TAG as u16, class) }
        }
        "retainCount" => fn count_of_owners(&self) -> usize { usize::MAX }
    }
}

class! {
    pub unsafe struct __NSCFConstantString: NSString {
        include: [UNCOUNTED],
        symbol: "OBJC_CLASS_$_NSConstantString",
    }
}

uncounted!(const UNCOUNTED for __NSCFConstantString);

/// What clang emits for `@"text"`.
#[repr(C)]
pub struct Literal {
    isa: *const (),
    utf8: *const u8,
    byte_count: u32,
    /// Clang's padding, in a section that the link script makes writable. Once the text has been
    /// decoded, this is the address of a [`Decoded`] over 16. That fits, as the heap is below 2^36.
    decoded: AtomicU32,
}

#[repr(align(16))]
struct Decoded(Vec<u16>);

// SAFETY: all but the atomic is constant.
unsafe impl Sync for Literal {}

impl Literal {
    pub const fn new(text: &'static CStr) -> Self {
        let isa = ffi::class_address::<__NSCFConstantString>();
        let (utf8, byte_count) = (text.as_ptr().cast(), text.count_bytes() as u32);
        Self { isa, utf8, byte_count, decoded: AtomicU32::new(0) }
    }

    #[inline]
    pub fn of(object: &Object) -> Option<&Self> {
        // SAFETY: every instance of that class has this layout.
        exactly::<__NSCFConstantString>(object).map(|_| unsafe { &*object.as_ptr().cast() })
    }

    pub fn as_object(&self) -> &Object {
        // SAFETY: it starts with an isa, and is never freed.
        unsafe { &*core::ptr::from_ref(self).cast() }
    }

    pub fn c_string(&self) -> *const c_char {
        self.utf8.cast()
    }

    #[inline]
    pub fn units(&self) -> &[u16] {
        let packed = match self.decoded.load(Acquire) {
            0 => self.decode(),
            packed => packed,
        };
        // SAFETY: `decode` made it from a box that is never freed.
        unsafe { &(*((packed as usize * align_of::<Decoded>()) as *const Decoded)).0 }
    }

    #[cold]
    fn decode(&self) -> u32 {
        // SAFETY: the compiler counted the bytes.
        let bytes = unsafe { c_array(self.utf8, self.byte_count as usize) };
        let decoded =
            Box::into_raw(Box::new(Decoded(utf16::from_str(&String::from_utf8_lossy(bytes)))));
        let packed = (decoded as usize / align_of::<Decoded>()) as u32;
        let Err(winner) = self.decoded.compare_exchange(0, packed, AcqRel, Acquire) else {
            return packed;
        };
        // SAFETY: another thread was first, so nothing else has seen this box.
        drop(unsafe { Box::from_raw(decoded) });
        winner
    }
}

/// `@"text"`, from a C string literal.
macro_rules! literal {
    ($text:literal) => {{
        static LITERAL: $crate::text::concrete::Literal =
            $crate::text::concrete::Literal::new($text);
        LITERAL.as_object()
    }};
}

/// Exports each as an `NSString *const`.
macro_rules! string_constants {
    ($($name:ident = $text:literal;)*) => {$(
        #[unsafe(no_mangle)]
        pub static $name: &$crate::text::concrete::Literal = {
            use $crate::text::concrete::Literal;
            static LITERAL: Literal = Literal::new($text);
            &LITERAL
        };
    )*};
}

pub(crate) use {literal, string_constants};

/// A string's units. They stay as they are, whatever then happens to a mutable string.
pub enum Chars<'a> {
    Borrowed(&'a [u16]),
    Short([u16; SHORT], u8),
    Shared(Arc<Vec<u16>>),
}

impl Deref for Chars<'_> {
    type Target = [u16];

    #[inline(always)]
    fn deref(&self) -> &[u16] {
        match self {
            Self::Borrowed(units) => units,
            Self::Short(units, length) => &units[..usize::from(*length)],
            Self::Shared(units) => units,
        }
    }
}

impl Chars<'_> {
    pub fn to_utf8(&self) -> String {
        utf16::to_string(self)
    }
}

/// The units of one of our own strings. It sends no message.
#[inline(always)]
pub fn own_chars(object: &Object) -> Option<Chars<'_>> {
    let bits = object.as_ptr() as usize;
    if bits >> 60 == TAGGED >> 60 {
        let units = core::array::from_fn(|index| u16::from((bits >> (8 * index)) as u8));
        return Some(Chars::Short(units, (bits >> 56) as u8 & 7));
    }
    if let Some(literal) = Literal::of(object) {
        return Some(Chars::Borrowed(literal.units()));
    }
    Some(match exactly::<__NSCFString>(object)?.ivars() {
        Text::Fixed(units) => Chars::Borrowed(units),
        Text::Mutable(units) => Chars::Shared(units.read(Arc::clone)),
    })
}

/// The units of any string.
#[inline(always)]
pub fn chars(object: &Object) -> Result<Chars<'_>> {
    own_chars(object).map_or_else(|| ask_for_chars(object), Ok)
}

#[cold]
fn ask_for_chars(object: &Object) -> Result<Chars<'_>> {
    let units = (0..send::length(object)?).map(|index| send::character_at(object, index));
    Ok(Chars::Shared(Arc::new(units.collect::<Result<_>>()?)))
}

/// Nil reads as the empty string.
pub fn chars_or_empty(object: Any<'_>) -> Result<Chars<'_>> {
    object.map_or(Ok(Chars::Borrowed(&[])), chars)
}

pub fn hash_units(units: &[u16]) -> usize {
    // Unit by unit: to hash bytes is to load words from any address, which is slow on this target.
    let mut hasher = FxHasher::with_seed(units.len());
    units.iter().for_each(|&unit| hasher.write_u16(unit));
    hasher.finish() as usize
}

/// A new immutable string. It takes over a vector, and copies a slice.
#[inline]
pub fn string(units: impl AsRef<[u16]> + Into<Vec<u16>>) -> Result<Owned> {
    match units.as_ref() {
        [] => Ok(literal!(c"").retain()),
        short if short.len() <= SHORT && short.iter().all(|&unit| unit < 0x80) => {
            let bytes = short.iter().rfold(0, |bytes, &unit| bytes << 8 | usize::from(unit));
            // SAFETY: `+load` has registered the tag.
            Ok(unsafe { Strong::from_raw((TAGGED | short.len() << 56 | bytes) as Id) }
                .expect("not nil"))
        }
        _ => __NSCFString::with_ivars(Text::Fixed(units.into())).map(Strong::into_object),
    }
}

pub fn string_of(text: impl AsRef<str>) -> Result<Owned> {
    string(utf16::from_str(text.as_ref()))
}

pub fn mutable_string(units: Vec<u16>) -> Result<Owned> {
    __NSCFString::with_ivars(Text::Mutable(Storage::new(Arc::new(units)))).map(Strong::into_object)
}

/// Whether this is one of our own strings, and can never change.
pub fn is_fixed(object: &Object) -> bool {
    matches!(own_chars(object), Some(Chars::Borrowed(_) | Chars::Short(..)))
}
