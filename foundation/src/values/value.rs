//! `NSValue`, and the structures that it has names for.
#![allow(unsafe_code)]

use alloc::ffi::CString;
use alloc::format;
use alloc::string::String;
use core::hash::BuildHasher;

use bare_objc_abi::layout::Layout;
use bare_objc_abi::{encoding, placement};
use rustc_hash::FxBuildHasher;

use super::data::describe_bytes;
use crate::algorithms::float;
use crate::algorithms::scalar::Scalar;
use crate::define::*;
use crate::text::concrete::string_of;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Pair(f64, f64);

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Size(Pair);

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Rect(Pair, Pair);

plain_data! { unsafe Pair = "{CGPoint=dd}" }
plain_data! { unsafe Size = "{CGSize=dd}" }
plain_data! { unsafe Rect = "{CGRect={CGPoint=dd}{CGSize=dd}}" }

const RANGE: &CStr = c"{_NSRange=QQ}";
const POINT: &CStr = c"{CGPoint=dd}";
const SIZE: &CStr = c"{CGSize=dd}";
const RECT: &CStr = c"{CGRect={CGPoint=dd}{CGSize=dd}}";
const POINTER: &CStr = c"^v";

class! {
    pub abstract struct NSValue: NSObject {
        protocols: [NS_COPYING],
        include: [CONSTRUCTORS, METHODS],
    }
}

class! {
    pub struct NSConcreteValue: NSValue {
        ivars: (CString, Vec<u8>) = Default::default(),
    }
}

methods! { const CONSTRUCTORS for NSValue {
    "initWithBytes:objCType:" / "valueWithBytes:objCType:" =>
    init with_bytes(&self, bytes: *const c_void, encoding: *const c_char) -> Result<Owned> {
        // SAFETY: the header says that the encoding describes the bytes.
        unsafe { from_c(bytes, encoding) }
    }
} }

methods! { const METHODS for NSValue {
    "value:withObjCType:" =>
    fn with_type(class, bytes: *const c_void, encoding: *const c_char) -> Result<Owned> {
        // SAFETY: the header says that the encoding describes the bytes.
        unsafe { from_c(bytes, encoding) }
    }

    "valueWithPointer:" => fn with_pointer(_class, it: *const c_void) -> Result<Owned> {
        boxed(POINTER, &it)
    }

    "valueWithNonretainedObject:" => fn with_object(_class, it: Id) -> Result<Owned> {
        boxed(POINTER, &it)
    }

    "valueWithRange:" => fn with_range(_class, it: NSRange) -> Result<Owned> { boxed(RANGE, &it) }
    "valueWithPoint:" => fn with_point(_class, it: Pair) -> Result<Owned> { boxed(POINT, &it) }
    "valueWithSize:" => fn with_size(_class, it: Size) -> Result<Owned> { boxed(SIZE, &it.0) }
    "valueWithRect:" => fn with_rect(_class, it: Rect) -> Result<Owned> { boxed(RECT, &it) }

    "pointerValue" => fn pointer(&self) -> Result<*mut c_void> { unboxed(self) }

    "nonretainedObjectValue" => fn object(&self) -> Result<Id> { unboxed(self) }

    "rangeValue" => fn range(&self) -> Result<NSRange> { unboxed(self) }
    "pointValue" => fn point(&self) -> Result<Pair> { unboxed(self) }
    "sizeValue" => fn size(&self) -> Result<Size> { unboxed(self).map(Size) }
    "rectValue" => fn rect(&self) -> Result<Rect> { unboxed(self) }

    "objCType" => pub fn objc_type(&self) -> Result<*const c_char> { Ok(own(self)?.0.as_ptr()) }

    "getValue:" => pub unsafe fn get_value(&self, buffer: *mut c_void) -> Result<()> {
        // SAFETY: the sender made room for the type that `objCType` gives.
        own(self).map(|(_, bytes)| unsafe { copy_out(bytes, buffer.cast()) })
    }

    "getValue:size:" => fn get_sized(&self, buffer: *mut c_void, size: usize) -> Result<()> {
        // SAFETY: the sender made room for that many bytes.
        bytes_of(self, size).map(|bytes| unsafe { copy_out(&bytes, buffer.cast()) })
    }

    "hash" => fn hash(&self) -> Result<usize> {
        Ok(FxBuildHasher.hash_one(contents(self)?.1) as usize)
    }

    "isEqual:" => fn is_equal(&self, other: Any) -> Result<bool> {
        match other.filter(|other| other.is_kind_of(NSValue::class())) {
            Some(other) => Ok(contents(self)? == contents(other)?),
            None => Ok(false),
        }
    }

    "isEqualToValue:" => fn is_equal_to(&self, other: Any) -> Result<bool> { self.is_equal(other) }

    "copyWithZone:" => fn copy(&self, _zone: Zone) -> Owned { self.owned() }

    "description" => fn description(&self) -> Result<Owned> {
        let ((encoding, bytes)) = (contents(self)?);
        string_of(match encoding.as_c_str() {
            it if it == RANGE => format!("NSRange: {}", range_text(unboxed(self)?)),
            it if it == POINT => format!("NSPoint: {}", pair_text(unboxed(self)?)),
            it if it == SIZE => format!("NSSize: {}", pair_text(unboxed(self)?)),
            it if it == RECT => format!("NSRect: {}", rect_text(unboxed(self)?)),
            _ => describe_bytes(&bytes),
        })
    }
} }

functions! { unsafe extern "C" {
    fn NSStringFromRange(range: NSRange) -> Result<Owned> { string_of(range_text(range)) }
    fn NSStringFromPoint(point: Pair) -> Result<Owned> { string_of(pair_text(point)) }
    fn NSStringFromSize(size: Pair) -> Result<Owned> { string_of(pair_text(size)) }
    fn NSStringFromRect(rect: Rect) -> Result<Owned> { string_of(rect_text(rect)) }
} }

fn range_text(range: NSRange) -> String {
    format!("{{{}, {}}}", range.location, range.length)
}

fn pair_text(Pair(first, second): Pair) -> String {
    format!("{{{}, {}}}", float::signed_general(first, 17), float::signed_general(second, 17))
}

fn rect_text(Rect(origin, size): Rect) -> String {
    format!("{{{}, {}}}", pair_text(origin), pair_text(size))
}

pub fn value(encoding: &CStr, bytes: &[u8]) -> Result<Owned> {
    NSConcreteValue::with_ivars((encoding.into(), bytes.into())).map(Strong::into_object)
}

/// # Safety
/// `encoding` is null, or a C string that describes what is at `bytes`.
unsafe fn from_c(bytes: *const c_void, encoding: *const c_char) -> Result<Owned> {
    // SAFETY: neither pointer is null once it is read, and the encoding gives the bytes' size.
    unsafe {
        let encoding =
            require(c_string(encoding).filter(|_| !bytes.is_null()), "the bytes and their type")?;
        value(encoding, c_array(bytes.cast(), size_of_type(encoding.to_bytes())?))
    }
}

/// The types in this file that have no padding, and for which any bits will do.
trait Bytes: Copy {}
impl Bytes for NSRange {}
impl Bytes for Pair {}
impl Bytes for Rect {}
impl<T> Bytes for *const T {}
impl<T> Bytes for *mut T {}

fn boxed<T: Bytes>(encoding: &CStr, contents: &T) -> Result<Owned> {
    // SAFETY: it has no padding.
    value(encoding, unsafe { c_array(core::ptr::from_ref(contents).cast(), size_of::<T>()) })
}

fn unboxed<T: Bytes>(value: &Object) -> Result<T> {
    // SAFETY: there are enough bytes, and any will do.
    bytes_of(value, size_of::<T>())
        .map(|bytes| unsafe { bytes.as_ptr().cast::<T>().read_unaligned() })
}

fn own(value: &Object) -> Result<&(CString, Vec<u8>)> {
    value.downcast::<NSConcreteValue>().map(|value| value.ivars()).ok_or_else(is_abstract)
}

/// Its bytes, of which there must be `size`.
pub fn bytes_of(value: &Object, size: usize) -> Result<Vec<u8>> {
    let (encoding, bytes) = contents(value)?;
    if bytes.len() != size {
        return Err(invalid(format_args!(
            "a value of type {encoding:?} does not have {size} bytes"
        )));
    }
    Ok(bytes)
}

/// The type and bytes of any value.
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
    let layout = Layout::of(encoding);
    let problem =
        || invalid(format_args!("unsupported type encoding '{}'", encoding.escape_ascii()));
    layout.map(|layout| layout.size).ok_or_else(problem)
}

/// The number in these bytes, if their type is a number's.
pub fn as_scalar(encoding: &[u8], bytes: &[u8]) -> Option<Scalar> {
    Scalar::from_bits(*encoding::unqualified(encoding).first()?, placement::widen(bytes) as u64)
}
