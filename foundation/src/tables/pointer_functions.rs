//! `NSPointerFunctions`, and the functions that its options stand for.
#![allow(unsafe_code)]

use alloc::format;
use core::cell::Cell;
use core::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::functions::{Functions, Item, NO_FUNCTION};
use crate::collections::equality::{equal_or_nil, hash};
use crate::define::*;
use crate::text::concrete::string_of;

pub const STRONG: usize = 0;
const OPAQUE_MEMORY: usize = 2;
const MALLOC: usize = 3;
pub const WEAK: usize = 5;
/// The garbage collector's. Without one, it holds a plain pointer.
const ZEROING_WEAK: usize = 1;

const OBJECT: usize = 0;
const OPAQUE: usize = 1 << 8;
const OBJECT_POINTER: usize = 2 << 8;
const C_STRING: usize = 3 << 8;
const STRUCT: usize = 4 << 8;
const INTEGER: usize = 5 << 8;

const COPY_IN: usize = 1 << 16;

class! {
    pub struct NSPointerFunctions: NSObject {
        ivars: Cell<Functions> = Cell::new(objects()),
        protocols: [NS_COPYING],
        include: [METHODS, PROPERTIES],
    }
}

methods! { const METHODS for NSPointerFunctions {
    "initWithOptions:" / "pointerFunctionsWithOptions:" =>
    init with_options(&self, options: usize) -> Result<()> {
        from_options(options).map(|functions| self.ivars().set(functions))
    }

    "copyWithZone:" => fn copy(&self, _zone: Zone) -> Result<Owned> { boxed(&self.ivars().get()) }
    "usesWeakReadAndWriteBarriers" => fn is_weak(&self) -> bool { self.ivars().get().is_weak }
} }

macro_rules! properties {
    ($($field:ident: $getter:literal $setter:literal;)*) => {
        methods! { const PROPERTIES for NSPointerFunctions {$(
            $getter => fn get(&self) -> Function { self.ivars().get().$field }

            $setter => fn set(&self, $field: Function) {
                self.ivars().update(|old| Functions { $field, ..old })
            }
        )*} }
    };
}

properties! {
    hash: "hashFunction" "setHashFunction:";
    is_equal: "isEqualFunction" "setIsEqualFunction:";
    size: "sizeFunction" "setSizeFunction:";
    description: "descriptionFunction" "setDescriptionFunction:";
    acquire: "acquireFunction" "setAcquireFunction:";
    relinquish: "relinquishFunction" "setRelinquishFunction:";
}

pub fn boxed(functions: &Functions) -> Result<Owned> {
    NSPointerFunctions::with_ivars(Cell::new(*functions)).map(Strong::into_object)
}

/// The functions of an ordinary collection.
pub fn objects() -> Functions {
    Functions {
        hash: Function(_NSHashObject as _),
        is_equal: Function(_NSObjectsAreEqual as _),
        description: Function(_NSDescribeObject as _),
        acquire: Function(_NSAcquireObject as _),
        relinquish: Function(_NSRelinquishObject as _),
        has_objects: true,
        ..Functions::OPAQUE
    }
}

pub fn from_options(options: usize) -> Result<Functions> {
    let unknown = || invalid(format_args!("the options {options:#x} do not go together"));
    let bytes = Functions {
        hash: Function(_NSHashBytes as _),
        is_equal: Function(_NSBytesAreEqual as _),
        ..Functions::OPAQUE
    };
    let mut functions = match options & 0xff00 {
        OBJECT => objects(),
        OBJECT_POINTER => Functions { hash: NO_FUNCTION, is_equal: NO_FUNCTION, ..objects() },
        OPAQUE => Functions::OPAQUE,
        INTEGER => {
            Functions { description: Function(_NSDescribeInteger as _), ..Functions::OPAQUE }
        }
        STRUCT => bytes,
        C_STRING => Functions {
            size: Function(_NSMeasureCString as _),
            description: Function(_NSDescribeCString as _),
            ..bytes
        },
        _ => return Err(unknown()),
    };
    functions.copies = options & COPY_IN != 0;
    (functions.acquire, functions.relinquish) = match options & 0xff {
        STRONG => (functions.acquire, functions.relinquish),
        OPAQUE_MEMORY | WEAK | ZEROING_WEAK => (NO_FUNCTION, NO_FUNCTION),
        MALLOC if !functions.has_objects => {
            (Function(_NSAcquireBytes as _), Function(_NSRelinquishBytes as _))
        }
        _ => return Err(unknown()),
    };
    functions.is_weak = options & 0xff == WEAK;
    functions.has_objects |= functions.is_weak;
    Ok(functions)
}

// The runtime's, which a program without the C library has too.
unsafe extern "C" {
    fn malloc_default_zone() -> *const c_void;
    fn malloc_zone_calloc(zone: *const c_void, count: usize, size: usize) -> *mut u8;
    fn malloc_zone_free(zone: *const c_void, block: Id);
}

/// # Safety
/// `size` is null or measures the item, whose bytes stay as they are while the result is used.
unsafe fn bytes_of<'a>(item: Item, size: Function) -> Result<&'a [u8]> {
    if size.0.is_null() {
        return Err(raise!(NSInvalidArgumentException, "*** A structure needs a sizeFunction."));
    }
    // SAFETY: the function takes the item, and counts the bytes at its address.
    unsafe { Ok(c_array(item.id().cast(), ffi::catching(size.0, (item,))?)) }
}

functions! { unsafe extern "C" {
    pub fn _NSHashObject(object: Any) -> Result<usize> {
        object.map_or(Ok(0), hash)
    }

    fn _NSObjectsAreEqual(left: Any, right: Any) -> Result<bool> {
        equal_or_nil(left, right)
    }

    fn _NSDescribeObject(object: &Object) -> Result<Option<Owned>> {
        object.description()
    }

    fn _NSDescribeInteger(number: isize) -> Result<Owned> {
        string_of(format!("{number}"))
    }

    fn _NSAcquireObject(object: &Object, _size: Function, copies: bool) -> Result<Id> {
        let owned = if copies { require(object.copy()?, "the copy")? } else { object.retain() };
        Ok(Strong::into_raw(owned))
    }

    fn _NSRelinquishObject(object: Id) {
        // SAFETY: the collection gives up the count that it acquired.
        drop(unsafe { Owned::from_raw(object) })
    }

    fn _NSMeasureCString(text: *const c_char) -> usize {
        // SAFETY: this personality's items are C strings.
        unsafe { c_string(text) }.map_or(0, |text| text.count_bytes() + 1)
    }

    fn _NSDescribeCString(text: *const c_char) -> Result<Owned> {
        // SAFETY: this personality's items are C strings.
        string_of(unsafe { c_string(text) }.unwrap_or_default().to_string_lossy())
    }

    fn _NSHashBytes(item: Item, size: Function) -> Result<usize> {
        // SAFETY: a collection passes its own size function with its item.
        Ok(FxBuildHasher.hash_one(unsafe { bytes_of(item, size) }?) as usize)
    }

    fn _NSBytesAreEqual(left: Item, right: Item, size: Function) -> Result<bool> {
        // SAFETY: a collection passes its own size function with its items.
        unsafe { Ok(bytes_of(left, size)? == bytes_of(right, size)?) }
    }

    fn _NSAcquireBytes(item: Item, size: Function, copies: bool) -> Result<Id> {
        if !copies {
            return Ok(item.id());
        }
        // SAFETY: a collection passes its own size function with its item.
        let bytes = unsafe { bytes_of(item, size) }?;
        // SAFETY: the zone is the runtime's own.
        let block = unsafe { malloc_zone_calloc(malloc_default_zone(), 1, bytes.len()) };
        if block.is_null() {
            return Err(too_large(bytes.len()));
        }
        // SAFETY: the block is of that size.
        unsafe { copy_out(bytes, block) };
        Ok(block.cast())
    }

    fn _NSRelinquishBytes(item: Item) {
        // SAFETY: with this kind of memory, an item is a heap block that the collection owns.
        unsafe { malloc_zone_free(malloc_default_zone(), item.id()) }
    }
} }
