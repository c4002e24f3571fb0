//! What Foundation adds to `NSObject`, and the hooks that it gives the runtime.
#![allow(unsafe_code)]

use alloc::format;

use super::forwarding::{offer_invocation, unrecognized};
use super::signature::for_selector;
use crate::define::*;
use crate::program::exception::{bare_objc_report_mutation, note_throw, report_uncaught};
use crate::text::concrete::string_of;

category!(NSObject (Foundation): METHODS);

class! {
    /// A class's `+load` runs before any category's, and so in time for the program's own classes.
    pub struct __NSLoader: NSObject {
        include: [LOADING],
    }
}

methods! { const LOADING for __NSLoader {
    "load" => fn load(_class) {
        // SAFETY: the first three take any object, and the last writes the result.
        unsafe {
            ffi::set_throw_handler(note_throw);
            ffi::set_uncaught_handler(report_uncaught);
            ffi::set_mutation_handler(bare_objc_report_mutation);
            ffi::set_invocation_handler(offer_invocation);
        }
    }
} }

methods! { const METHODS for NSObject as Signatures {
    "description" => fn description(&self) -> Result<Owned> { describe_instance(self) }
    "description" => fn class_description(class) -> Result<Owned> { name_of(class) }

    "className" => fn class_name(&self) -> Result<Owned> {
        name_of(self.reported_class()?.unwrap_or(self.class()))
    }

    "isEqualTo:" => fn is_equal_to(&self, other: Any) -> Result<bool> { self.is_equal(other) }

    "methodSignatureForSelector:" =>
    pub fn method_signature_for(&self, selector: Option<Sel>) -> Result<Option<Owned>> {
        for_selector(self.class(), selector)
    }

    "methodSignatureForSelector:" =>
    fn class_signature(class, selector: Option<Sel>) -> Result<Option<Owned>> {
        for_selector(class.metaclass(), selector)
    }

    "instanceMethodSignatureForSelector:" =>
    fn instance_signature(class, selector: Option<Sel>) -> Result<Option<Owned>> {
        for_selector(class, selector)
    }

    "doesNotRecognizeSelector:" => fn refuse(&self, selector: Option<Sel>) -> Result<()> {
        Err(unrecognized(self, selector))
    }

    "doesNotRecognizeSelector:" => fn class_refuse(class, selector: Option<Sel>) -> Result<()> {
        Err(unrecognized(class.as_object(), selector))
    }
} }

pub fn describe_instance(object: &Object) -> Result<Owned> {
    string_of(format!(
        "<{}: {:p}>",
        object.reported_class()?.unwrap_or(object.class()),
        object.as_ptr()
    ))
}

pub fn name_of(class: Class) -> Result<Owned> {
    string_of(class.name().to_string_lossy())
}
