//! Selectors, classes and protocols by name, and Core Foundation's view of retain counts.
#![allow(unsafe_code)]

use alloc::ffi::CString;

use bare_objc_runtime::Protocol;

use crate::define::*;
use crate::text::concrete::{chars, string_of};

unsafe extern "C" {
    fn objc_getClass();
}

functions! { unsafe extern "C" {
    fn NSStringFromSelector(selector: Option<Sel>) -> Result<Option<Owned>> {
        to_string(selector.map(Sel::name))
    }

    fn NSStringFromClass(class: Option<Class>) -> Result<Option<Owned>> {
        to_string(class.map(Class::name))
    }

    fn NSStringFromProtocol(protocol: Option<Protocol>) -> Result<Option<Owned>> {
        to_string(protocol.map(Protocol::name))
    }

    fn NSSelectorFromString(name: Any) -> Result<Option<Sel>> {
        Ok(to_name(name)?.map(|name| Sel::register(&name)))
    }

    fn NSProtocolFromString(name: Any) -> Result<Option<Protocol>> {
        Ok(to_name(name)?.and_then(|name| Protocol::named(&name)))
    }

    fn NSClassFromString(name: Any) -> Result<Option<Class>> {
        // SAFETY: it takes a name. Unlike `Class::named`, it asks the program's hook.
        to_name(name)?.map_or(Ok(None), |name| unsafe {
            ffi::catching(objc_getClass as *const (), (name.as_ptr(),))
        })
    }

    fn CFGetRetainCount(object: &Object) -> Result<usize> {
        Ok(object.reported_retain_count()?.min(NOT_FOUND))
    }

    fn CFRetain(object: &Object) -> Id { Strong::into_raw(object.retain()) }

    fn CFRelease(object: Id) {
        // SAFETY: the caller gives up a count.
        drop(unsafe { Owned::from_raw(object) })
    }
} }

fn to_string(name: Option<&CStr>) -> Result<Option<Owned>> {
    name.map(|name| string_of(name.to_string_lossy())).transpose()
}

fn to_name(string: Any) -> Result<Option<CString>> {
    string.map_or(Ok(None), |string| Ok(CString::new(chars(string)?.to_utf8()).ok()))
}
