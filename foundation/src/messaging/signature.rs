//! `NSMethodSignature`.
#![allow(unsafe_code)]

use alloc::sync::Arc;

use bare_objc_abi::encoding;
use bare_objc_abi::layout::Layout;
use bare_objc_abi::placement::Registers;
use bare_objc_abi::signature::{Signature, Slot};

use crate::algorithms::memo::Memo;
use crate::define::*;

class! {
    pub struct NSMethodSignature: NSObject {
        ivars: Arc<Signature> = Signature::parse(b"v").unwrap_or_default().into(),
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

    "hash" => fn hash(&self) -> usize { self.ivars().storage_size }

    "isEqual:" => fn is_equal(&self, other: Any) -> bool {
        other
            .and_then(Object::downcast::<NSMethodSignature>)
            .is_some_and(|other| self.ivars() == other.ivars())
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

pub fn parse(types: &CStr) -> Result<Arc<Signature>> {
    static PARSED: Memo<u8, Signature> = Memo::new();
    PARSED
        .get(types.to_bytes(), || Signature::parse(types.to_bytes()))
        .ok_or_else(|| invalid(format_args!("unsupported type encoding {types:?}")))
}

pub fn signature(types: &CStr) -> Result<Owned> {
    NSMethodSignature::with_ivars(parse(types)?).map(Strong::into_object)
}

pub fn argument(signature: &Signature, index: isize) -> Result<&Slot> {
    let arguments = &signature.slots[1..];
    let last = arguments.len() as isize - 1;
    arguments
        .get(index as usize)
        .ok_or_else(|| invalid(format_args!("index ({index}) out of bounds [0, {last}]")))
}

/// What `methodSignatureForSelector:` gives for the class's instances: a method's types, or else
/// those that one of its protocols declares.
pub fn for_selector(class: Class, selector: Option<Sel>) -> Result<Option<Owned>> {
    let Some(selector) = selector else { return Ok(None) };
    let types = class.method_encoding(selector)?.or_else(|| class.declared_encoding(selector));
    types.filter(|types| !types.is_empty()).map(signature).transpose()
}
