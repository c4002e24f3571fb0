//! `NSValue`: the bytes of any C value, and its type.
#![allow(unsafe_code)]

use alloc::borrow::Cow;
use alloc::ffi::CString;
use alloc::format;

use bare_objc_abi::layout::Layout;
use bare_objc_abi::{encoding, placement};
use smallvec::SmallVec;

use super::data::describe_bytes;
use super::geometry::{Insets, Pair, Rect, Size, pair_text, range_text, rect_text};
use crate::algorithms::bytes;
use crate::algorithms::memo::{Memo, Shared};
use crate::algorithms::scalar::Scalar;
use crate::define::*;
use crate::text::concrete::string_of;

/// Enough for a rectangle.
const INLINE: usize = 32;
pub type Bytes = SmallVec<[u8; INLINE]>;

struct CType {
    encoding: Cow<'static, CStr>,
    size: usize,
    /// It is nothing but doubles, so -0 equals 0.
    is_geometry: bool,
}

/// The types that have methods of their own. None has padding, and any bits will do for each.
trait Named: Copy {
    const ENCODING: &'static CStr;
    const TYPE: &'static CType = &CType {
        encoding: Cow::Borrowed(Self::ENCODING),
        size: size_of::<Self>(),
        is_geometry: is_geometry(Self::ENCODING),
    };
}

macro_rules! named {
    ($($type:ty = $encoding:literal;)*) => {$(
        impl Named for $type {
            const ENCODING: &'static CStr = $encoding;
        }
    )*};
}

named! {
    *mut c_void = c"^v";
    NSRange = c"{_NSRange=QQ}";
    Pair = c"{CGPoint=dd}";
    Size = c"{CGSize=dd}";
    Rect = c"{CGRect={CGPoint=dd}{CGSize=dd}}";
    Insets = c"{NSEdgeInsets=dddd}";
}

const fn is_geometry(encoding: &CStr) -> bool {
    matches!(
        encoding.to_bytes(),
        b"{CGPoint=dd}"
            | b"{CGSize=dd}"
            | b"{CGRect={CGPoint=dd}{CGSize=dd}}"
            | b"{NSEdgeInsets=dddd}"
    )
}

#[derive(Clone)]
pub struct Contents {
    kind: Shared<CType>,
    bytes: Bytes,
}

impl Contents {
    #[inline(always)]
    fn of<T: Named>(value: T) -> Self {
        let mut bytes = [0; INLINE];
        // SAFETY: it has no padding.
        bytes[..size_of::<T>()]
            .copy_from_slice(unsafe { c_array((&raw const value).cast(), size_of::<T>()) });
        Self {
            kind: Shared::Kept(T::TYPE),
            bytes: SmallVec::from_buf_and_len(bytes, size_of::<T>()),
        }
    }

    /// Bytes that are the same for equal values.
    fn canonical(&self) -> Bytes {
        let mut bytes = Bytes::from_slice(&self.bytes);
        if self.kind.is_geometry {
            for member in bytes.as_chunks_mut().0 {
                *member = (f64::from_le_bytes(*member) + 0.0).to_le_bytes();
            }
        }
        bytes
    }

    fn has_type_of(&self, other: &Self) -> bool {
        core::ptr::eq(&*self.kind, &*other.kind) || self.kind.encoding == other.kind.encoding
    }

    #[inline(always)]
    fn sized(&self, size: usize) -> Result<&[u8]> {
        #[cold]
        fn refuse(kind: &CType, size: usize) -> Exception {
            invalid(format_args!("a value of type {:?} does not have {size} bytes", kind.encoding))
        }
        if self.bytes.len() == size { Ok(&self.bytes) } else { Err(refuse(&self.kind, size)) }
    }
}

class! {
    pub abstract struct NSValue: NSObject {
        protocols: [NS_COPYING],
        include: [CONSTRUCTORS, METHODS],
    }
}

class! {
    pub struct NSConcreteValue: NSValue {
        ivars: Contents = Contents::of(core::ptr::null_mut()),
    }
}

methods! { const CONSTRUCTORS for NSValue {
    "initWithBytes:objCType:" =>
    init with_bytes(&self, bytes: *const c_void, encoding: &CStr) -> Result<Owned> {
        // SAFETY: the header says that the encoding describes the bytes.
        unsafe { from_c(bytes, encoding) }
    }

    "valueWithBytes:objCType:" =>
    fn with_bytes(_class, bytes: *const c_void, encoding: &CStr) -> Result<Owned> {
        // SAFETY: the header says that the encoding describes the bytes.
        unsafe { from_c(bytes, encoding) }
    }

    "value:withObjCType:" =>
    fn with_type(_class, bytes: *const c_void, encoding: &CStr) -> Result<Owned> {
        // SAFETY: the header says that the encoding describes the bytes.
        unsafe { from_c(bytes, encoding) }
    }

    "valueWithPointer:" => fn with_pointer(_class, it: *const c_void) -> Result<Owned> {
        boxed(it.cast_mut())
    }

    "valueWithNonretainedObject:" => fn with_object(_class, it: Id) -> Result<Owned> {
        boxed(it as *mut c_void)
    }

    "valueWithRange:" => fn with_range(_class, it: NSRange) -> Result<Owned> { boxed(it) }
    "valueWithPoint:" => fn with_point(_class, it: Pair) -> Result<Owned> { boxed(it) }
    "valueWithSize:" => fn with_size(_class, it: Size) -> Result<Owned> { boxed(it) }
    "valueWithRect:" => fn with_rect(_class, it: Rect) -> Result<Owned> { boxed(it) }
    "valueWithEdgeInsets:" => fn with_insets(_class, it: Insets) -> Result<Owned> { boxed(it) }
} }

methods! { const METHODS for NSValue {
    "pointerValue" => fn pointer(&self) -> Result<*mut c_void> { unboxed(self) }

    "nonretainedObjectValue" => fn object(&self) -> Result<Id> {
        unboxed(self).map(|address: *mut c_void| address as Id)
    }

    "rangeValue" => fn range(&self) -> Result<NSRange> { unboxed(self) }
    "pointValue" => fn point(&self) -> Result<Pair> { unboxed(self) }
    "sizeValue" => fn size(&self) -> Result<Size> { unboxed(self) }
    "rectValue" => fn rect(&self) -> Result<Rect> { unboxed(self) }
    "edgeInsetsValue" => fn insets(&self) -> Result<Insets> { unboxed(self) }

    "objCType" => pub fn objc_type(&self) -> Result<*const c_char> {
        Ok(own(self)?.kind.encoding.as_ptr())
    }

    "getValue:" => pub unsafe fn get_value(&self, buffer: *mut c_void) -> Result<()> {
        // SAFETY: the sender made room for the type that `objCType` gives.
        own(self).map(|own| unsafe { copy_out(&own.bytes, buffer.cast()) })
    }

    "getValue:size:" => fn get_sized(&self, buffer: *mut c_void, size: usize) -> Result<()> {
        // SAFETY: the sender made room for that many bytes.
        look(self, |own| own.sized(size).map(|bytes| unsafe { copy_out(bytes, buffer.cast()) }))
    }

    "hash" => fn hash(&self) -> Result<usize> {
        // It may equal a number.
        look(self, |own| {
            let scalar = as_scalar(own.kind.encoding.to_bytes(), &own.bytes);
            Ok(scalar.map_or_else(|| bytes::hash(&own.canonical()) as usize, Scalar::hash))
        })
    }

    "isEqual:" => fn is_equal(&self, other: Any) -> Result<bool> {
        let is_value = |other: &&Object| {
            exactly::<NSConcreteValue>(other).is_some() || other.is_kind_of(NSValue::class())
        };
        let Some(other) = other.filter(is_value) else { return Ok(false) };
        look(self, |own| {
            look(other, |other| {
                Ok(own.has_type_of(other)
                    && (own.bytes == other.bytes || own.canonical() == other.canonical()))
            })
        })
    }

    "isEqualToValue:" => fn is_equal_to(&self, other: Any) -> Result<bool> { self.is_equal(other) }
    "copyWithZone:" => fn copy(&self, _zone: Zone) -> Owned { self.owned() }

    "description" => fn description(&self) -> Result<Owned> {
        let (encoding, bytes) = contents(self)?;
        string_of(match encoding.as_c_str() {
            it if it == NSRange::ENCODING => format!("NSRange: {}", range_text(unboxed(self)?)),
            it if it == Pair::ENCODING => format!("NSPoint: {}", pair_text(unboxed(self)?)),
            it if it == Size::ENCODING => format!("NSSize: {}", pair_text(unboxed(self)?)),
            it if it == Rect::ENCODING => format!("NSRect: {}", rect_text(unboxed(self)?)),
            _ => describe_bytes(&bytes),
        })
    }
} }

#[inline]
fn c_type(encoding: &CStr) -> Result<Shared<CType>> {
    static MEASURED: Memo<CType> = Memo::new();
    let text = encoding.to_bytes();
    let measure = || {
        let (size, is_geometry) = (Layout::of(text)?.size, is_geometry(encoding));
        Some(CType { encoding: Cow::Owned(encoding.into()), size, is_geometry })
    };
    MEASURED.get(text, measure).ok_or_else(|| unsupported(text))
}

#[inline(always)]
fn holding(contents: Contents) -> Result<Owned> {
    NSConcreteValue::with_ivars(contents).map(Strong::into_object)
}

#[inline(always)]
fn boxed(value: impl Named) -> Result<Owned> {
    holding(Contents::of(value))
}

pub fn value(encoding: &CStr, bytes: &[u8]) -> Result<Owned> {
    holding(Contents { kind: c_type(encoding)?, bytes: SmallVec::from_slice(bytes) })
}

/// # Safety
/// `bytes` is null, or the address of what `encoding` describes.
unsafe fn from_c(bytes: *const c_void, encoding: &CStr) -> Result<Owned> {
    let (start, kind) =
        (require(Some(bytes).filter(|it| !it.is_null()), "the bytes")?, c_type(encoding)?);
    // SAFETY: it is not null, and the encoding gives the bytes' size.
    let bytes = SmallVec::from_slice(unsafe { c_array(start.cast(), kind.size) });
    holding(Contents { kind, bytes })
}

#[inline(always)]
fn unboxed<T: Named>(value: &Object) -> Result<T> {
    look(value, |own| {
        // SAFETY: there are enough bytes, and any will do.
        own.sized(size_of::<T>())
            .map(|bytes| unsafe { bytes.as_ptr().cast::<T>().read_unaligned() })
    })
}

fn own(value: &Object) -> Result<&Contents> {
    value.downcast::<NSConcreteValue>().map(|value| value.ivars()).ok_or_else(is_abstract)
}

/// Shows what any value holds.
#[inline(always)]
fn look<R>(value: &Object, at: impl FnOnce(&Contents) -> Result<R>) -> Result<R> {
    #[cold]
    fn ask(value: &Object) -> Result<Contents> {
        let (encoding, bytes) = contents(value)?;
        Ok(Contents { kind: c_type(&encoding)?, bytes: bytes.into() })
    }
    match exactly::<NSConcreteValue>(value) {
        Some(own) => at(own.ivars()),
        None => at(&ask(value)?),
    }
}

/// Its bytes, of which there must be `size`.
pub fn bytes_of(value: &Object, size: usize) -> Result<Bytes> {
    look(value, |own| own.sized(size).map(SmallVec::from_slice))
}

/// The type and bytes of any value, as its two primitives give them.
pub fn contents(value: &Object) -> Result<(CString, Vec<u8>)> {
    // SAFETY: `objCType` returns a C string, which is copied at once.
    let encoding: CString =
        require(unsafe { c_string(value.treat_as::<NSValue>().objc_type()?) }, "the type")?.into();
    let mut bytes = alloc::vec![0; size_of_type(encoding.to_bytes())?];
    // SAFETY: the buffer has the size of the type that `objCType` gave.
    unsafe { value.treat_as::<NSValue>().get_value(bytes.as_mut_ptr().cast()) }?;
    Ok((encoding, bytes))
}

pub fn size_of_type(encoding: &[u8]) -> Result<usize> {
    Layout::of(encoding).map(|layout| layout.size).ok_or_else(|| unsupported(encoding))
}

#[cold]
fn unsupported(encoding: &[u8]) -> Exception {
    invalid(format_args!("unsupported type encoding '{}'", encoding.escape_ascii()))
}

/// The number in these bytes, if their type is a number's.
pub fn as_scalar(encoding: &[u8], bytes: &[u8]) -> Option<Scalar> {
    let letter = *encoding::unqualified(encoding).first().filter(|_| bytes.len() <= 8)?;
    Scalar::from_bits(letter, placement::widen(bytes) as u64)
}
