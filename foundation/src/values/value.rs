//! `NSValue`, and the structures that it has names for.

use alloc::ffi::CString;
use alloc::format;
use alloc::string::String;
use core::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::data::describe_bytes;
use crate::plain::scalar::Scalar;
use bare_objc_abi::layout::Layout;
use bare_objc_abi::{encoding, placement};

use crate::plain::float;
use crate::support::raise::Site;
use crate::support::*;

/// A point and a size travel alike.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Pair(f64, f64);

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Rect(Pair, Pair);

plain_data! { unsafe Pair = "{CGPoint=dd}" }
plain_data! { unsafe Rect = "{CGRect={CGPoint=dd}{CGSize=dd}}" }

const RANGE: &CStr = c"{_NSRange=QQ}";
const POINT: &CStr = c"{CGPoint=dd}";
const SIZE: &CStr = c"{CGSize=dd}";
const RECT: &CStr = c"{CGRect={CGPoint=dd}{CGSize=dd}}";
const POINTER: &CStr = c"^v";

class! {
    pub unsafe struct NSValue: NSObject {
        protocols: [NS_COPYING],
        include: [CONSTRUCTORS, METHODS],
    }
}

class! {
    pub unsafe struct NSConcreteValue: NSValue {
        ivars: (CString, Vec<u8>) = Default::default(),
    }
}

constructors! { const CONSTRUCTORS for NSValue {
    "valueWithBytes:objCType:" / "initWithBytes:objCType:" =>
    fn with_bytes(this, bytes: *const c_void, encoding: *const c_char) -> Result<Owned> {
        // SAFETY: the header says that the encoding describes the bytes.
        unsafe { from_c(site(this, "initWithBytes:objCType:"), bytes, encoding) }
    }
} }

methods! { const METHODS for NSValue {
    "value:withObjCType:" =>
    fn with_type(class, bytes: *const c_void, encoding: *const c_char) -> Result<Owned> {
        // SAFETY: the header says that the encoding describes the bytes.
        unsafe { from_c(site(class.as_object(), "value:withObjCType:"), bytes, encoding) }
    }

    "valueWithPointer:" => fn with_pointer(_class, it: *const c_void) -> Result<Owned> {
        boxed(POINTER, &it)
    }

    "valueWithNonretainedObject:" => fn with_object(_class, it: Id) -> Result<Owned> {
        boxed(POINTER, &it)
    }

    "valueWithRange:" => fn with_range(_class, it: NSRange) -> Result<Owned> { boxed(RANGE, &it) }
    "valueWithPoint:" => fn with_point(_class, it: Pair) -> Result<Owned> { boxed(POINT, &it) }
    "valueWithSize:" => fn with_size(_class, it: Pair) -> Result<Owned> { boxed(SIZE, &it) }
    "valueWithRect:" => fn with_rect(_class, it: Rect) -> Result<Owned> { boxed(RECT, &it) }

    "pointerValue" => fn pointer(&self) -> Result<*mut c_void> {
        unboxed(site(self, "pointerValue"))
    }

    "nonretainedObjectValue" => fn object(&self) -> Result<Id> {
        unboxed(site(self, "nonretainedObjectValue"))
    }

    "rangeValue" => fn range(&self) -> Result<NSRange> { unboxed(site(self, "rangeValue")) }
    "pointValue" => fn point(&self) -> Result<Pair> { unboxed(site(self, "pointValue")) }
    "sizeValue" => fn size(&self) -> Result<Pair> { unboxed(site(self, "sizeValue")) }
    "rectValue" => fn rect(&self) -> Result<Rect> { unboxed(site(self, "rectValue")) }

    "objCType" => fn objc_type(&self) -> Result<*const c_char> {
        Ok(own(site(self, "objCType"))?.0.as_ptr())
    }

    "getValue:" => fn get(&self, buffer: *mut c_void) -> Result<()> {
        // SAFETY: the sender made room for the type that `objCType` gives.
        own(site(self, "getValue:")).map(|(_, bytes)| unsafe { copy_out(bytes, buffer.cast()) })
    }

    "getValue:size:" => fn get_sized(&self, buffer: *mut c_void, size: usize) -> Result<()> {
        // SAFETY: the sender made room for that many bytes.
        bytes_of(site(self, "getValue:size:"), size)
            .map(|bytes| unsafe { copy_out(&bytes, buffer.cast()) })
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

    "isEqualToValue:" => fn is_equal_to(&self, other: Any) -> Result<bool> {
        send::is_equal(self, other)
    }

    "copyWithZone:" => fn copy(&self, _zone: Zone) -> Owned { self.retain().into_object() }

    "description" => fn description(&self) -> Result<Owned> {
        let (site, (encoding, bytes)) = (site(self, "description"), contents(self)?);
        string_of(match encoding.as_c_str() {
            it if it == RANGE => format!("NSRange: {}", range_text(unboxed(site)?)),
            it if it == POINT => format!("NSPoint: {}", pair_text(unboxed(site)?)),
            it if it == SIZE => format!("NSSize: {}", pair_text(unboxed(site)?)),
            it if it == RECT => format!("NSRect: {}", rect_text(unboxed(site)?)),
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
unsafe fn from_c(site: Site, bytes: *const c_void, encoding: *const c_char) -> Result<Owned> {
    // SAFETY: the caller's promise.
    unsafe {
        let encoding = site
            .require(c_string(encoding).filter(|_| !bytes.is_null()), "the bytes and their type")?;
        value(encoding, c_array(bytes.cast(), size_of_type(site, encoding.to_bytes())?))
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

fn unboxed<T: Bytes>(site: Site) -> Result<T> {
    // SAFETY: there are enough bytes, and any will do.
    bytes_of(site, size_of::<T>())
        .map(|bytes| unsafe { bytes.as_ptr().cast::<T>().read_unaligned() })
}

fn own<'a>(site: Site<'a>) -> Result<&'a (CString, Vec<u8>)> {
    site.receiver
        .downcast::<NSConcreteValue>()
        .map(|value| value.ivars())
        .ok_or_else(|| site.is_abstract())
}

/// The receiver's bytes, of which there must be `size`.
pub fn bytes_of(site: Site, size: usize) -> Result<Vec<u8>> {
    let (encoding, bytes) = contents(site.receiver)?;
    if bytes.len() != size {
        return Err(
            site.invalid(format_args!("a value of type {encoding:?} does not have {size} bytes"))
        );
    }
    Ok(bytes)
}

/// The type and bytes of any value.
pub fn contents(value: &Object) -> Result<(CString, Vec<u8>)> {
    let site = site(value, "objCType");
    // SAFETY: `objCType` returns a C string, which is copied at once.
    let encoding: CString =
        site.require(unsafe { c_string(send::objc_type(value)?) }, "the type")?.into();
    let mut bytes = alloc::vec![0; size_of_type(site, encoding.to_bytes())?];
    send::get_value(value, bytes.as_mut_ptr().cast())?;
    Ok((encoding, bytes))
}

pub fn size_of_type(site: Site, encoding: &[u8]) -> Result<usize> {
    let layout = Layout::of(encoding);
    let problem =
        || site.invalid(format_args!("unsupported type encoding '{}'", encoding.escape_ascii()));
    layout.map(|layout| layout.size).ok_or_else(problem)
}

/// The number in these bytes, if their type is a number's.
pub fn as_scalar(encoding: &[u8], bytes: &[u8]) -> Option<Scalar> {
    Scalar::from_bits(*encoding::unqualified(encoding).first()?, placement::widen(bytes) as u64)
}
