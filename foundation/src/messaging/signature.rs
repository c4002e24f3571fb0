//! `NSMethodSignature`.
#![allow(unsafe_code)]

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;

use bare_objc_abi::encoding;
use bare_objc_abi::layout::Layout;
use bare_objc_abi::placement::Registers;
use bare_objc_abi::signature::{Signature, Slot};

use super::recall::{Answer, Recall};
use crate::algorithms::bytes;
use crate::algorithms::memo::{Memo, Shared};
use crate::define::*;
use crate::text::concrete::string_of;

class! {
    pub struct NSMethodSignature: NSObject {
        ivars: Shared<Signature> = parse(c"v").unwrap_or(Shared::Counted(Arc::default())),
        include: [METHODS],
    }
}

methods! { const METHODS for NSMethodSignature {
    "signatureWithObjCTypes:" => fn with_types(_class, types: &CStr) -> Result<Owned> {
        signature(types)
    }

    "numberOfArguments" => fn argument_count(&self) -> usize { self.ivars().slots.len() - 1 }

    "getArgumentTypeAtIndex:" => fn argument_type(&self, index: usize) -> Result<*const c_char> {
        let slot = argument(self.ivars(), index as isize)?;
        Ok(slot.encoding.as_ptr())
    }

    "methodReturnType" => fn result_type(&self) -> *const c_char {
        self.ivars().slots[0].encoding.as_ptr()
    }

    "methodReturnLength" => fn result_size(&self) -> usize { self.ivars().slots[0].size }

    "frameLength" => fn frame_size(&self) -> usize {
        size_of::<Registers>() + self.ivars().stack_size
    }

    "isOneway" => fn is_oneway(&self) -> bool {
        self.ivars().slots[0].encoding.as_bytes().starts_with(b"V")
    }

    "_typeString" => fn type_string(&self) -> Result<Owned> { string_of(spelling(self.ivars())) }
    "hash" => fn hash(&self) -> usize { bytes::hash(spelling(self.ivars()).as_bytes()) as usize }

    // Libraries look here for a Mac's line about structures. arm64 has no `_stret` to ask for.
    "debugDescription" => fn debug_description(&self) -> Result<Owned> {
        let (this, count) = (Identity(self), self.ivars().slots.len() - 1);
        let types = spelling(self.ivars());
        string_of(format!(
            "{this}\n    number of arguments = {count}\n    is special struct return? NO\n    \
             types = {types}"
        ))
    }

    "isEqual:" => fn is_equal(&self, other: Any) -> bool {
        other
            .and_then(Object::downcast::<NSMethodSignature>)
            .is_some_and(|other| **self.ivars() == **other.ivars())
    }
} }

functions! { unsafe extern "C" {
    fn NSGetSizeAndAlignment(
        types: *const c_char,
        size: *mut usize,
        alignment: *mut usize,
    ) -> Result<*const c_char> {
        // SAFETY: the header says that it is a C string.
        let types = unsafe { c_string(types) }.unwrap_or_default().to_bytes();
        let (whole, (first, rest)) = (types.escape_ascii(), encoding::split_type(types));
        let layout = Layout::of(first).ok_or_else(|| {
            raise!(
                NSInvalidArgumentException,
                "NSGetSizeAndAlignment(): unsupported type encoding '{whole}'"
            )
        })?;
        for (place, value) in [(size, layout.size), (alignment, layout.alignment)] {
            // SAFETY: each is null, or the address of an integer.
            if let Some(place) = unsafe { place.as_mut() } {
                *place = value;
            }
        }
        Ok(rest.as_ptr().cast())
    }
} }

/// The encoding, without its frame offsets.
fn spelling(signature: &Signature) -> String {
    signature.slots.iter().map(|slot| slot.encoding.to_string_lossy()).collect()
}

pub fn parse(types: &CStr) -> Result<Shared<Signature>> {
    static PARSED: Memo<Signature> = Memo::new();
    PARSED
        .get(types.to_bytes(), || Signature::parse(types.to_bytes()))
        .ok_or_else(|| invalid(format_args!("unsupported type encoding {types:?}")))
}

pub fn signature(types: &CStr) -> Result<Owned> {
    NSMethodSignature::with_ivars(parse(types)?).map(Strong::into_object)
}

fn argument(signature: &Signature, index: isize) -> Result<&Slot> {
    let arguments = &signature.slots[1..];
    let last = arguments.len() as isize - 1;
    arguments
        .get(index as usize)
        .ok_or_else(|| invalid(format_args!("index ({index}) out of bounds [0, {last}]")))
}

/// The types of a class's method, or else those that one of its protocols declares.
#[derive(Clone, Copy)]
#[repr(usize)]
enum Found {
    Nothing,
    /// With the place for the one object that stands for it.
    Parsed(&'static Signature, &'static constant::Shared),
    /// There was no room to keep what it parses to.
    Text(&'static CStr),
}

impl Answer for Found {
    const BLANK: Self = Self::Nothing;
}

#[inline(always)]
fn find(class: Class, selector: Sel) -> Result<Found> {
    static FOUND: Recall<Found> = Recall::new();
    static OBJECTS: Memo<constant::Shared> = Memo::new();
    FOUND.get(class, selector.name().as_ptr() as usize, move || {
        let types = class.method_encoding(selector)?.or_else(|| class.declared_encoding(selector));
        let Some(types) = types.filter(|types| !types.is_empty()) else {
            return Ok(Found::Nothing);
        };
        let place = OBJECTS.kept(types.to_bytes(), || Some(constant::Shared::new()));
        Ok(match (parse(types)?, place) {
            (Shared::Kept(signature), Some(place)) => Found::Parsed(signature, place),
            _ => Found::Text(types),
        })
    })
}

pub fn of_method(class: Class, selector: Sel) -> Result<Option<Shared<Signature>>> {
    match find(class, selector)? {
        Found::Nothing => Ok(None),
        Found::Parsed(signature, _) => Ok(Some(Shared::Kept(signature))),
        Found::Text(types) => parse(types).map(Some),
    }
}

/// What `methodSignatureForSelector:` gives for the class's instances.
#[inline]
pub fn for_selector(class: Class, selector: Option<Sel>) -> Result<Option<Owned>> {
    let Some(selector) = selector else { return Ok(None) };
    match find(class, selector)? {
        Found::Nothing => Ok(None),
        Found::Parsed(parsed, place) => {
            let make =
                || NSMethodSignature::with_ivars(Shared::Kept(parsed)).map(Strong::into_object);
            constant::shared(place, make).map(Some)
        }
        Found::Text(types) => signature(types).map(Some),
    }
}
