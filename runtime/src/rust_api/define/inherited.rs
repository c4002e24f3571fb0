//! Which methods safe code may reach through `inherited`.
//!
//! A class's own methods are vouched for by its declaration. Those of a root class and of a category
//! are in every class below, whose declarations cannot know of them, so only a listed few will do.

use core::ffi::CStr;
use core::sync::atomic::AtomicBool;
use core::sync::atomic::Ordering::Relaxed;

use crate::class::{class_lock, lookup};
use crate::platform::stop;
use crate::rust_api::class::{Class, Sel};

/// Each does no more with its receiver and its arguments than safe Rust could.
#[rustfmt::skip]
const HARMLESS: &[&CStr] = &[
    c"init", c"initialize", c"load", c"hash", c"isEqual:", c"isEqualTo:", c"isProxy", c"className",
    c"description", c"debugDescription", c"respondsToSelector:", c"instancesRespondToSelector:",
    c"isSubclassOfClass:", c"resolveInstanceMethod:", c"resolveClassMethod:",
    c"doesNotRecognizeSelector:", c"methodSignatureForSelector:", c"copyWithZone:",
    c"mutableCopyWithZone:", c"accessInstanceVariablesDirectly", c"valueForUndefinedKey:",
    c"setValue:forUndefinedKey:", c"setNilValueForKey:",
];

/// Whether one method's `inherited` has been found safe.
pub struct Inheritance(AtomicBool);

impl Inheritance {
    /// For a `static`.
    pub const fn unchecked() -> Self {
        Self(AtomicBool::new(false))
    }

    /// Stops the program unless the method that `class` overrides is known to be safe.
    #[inline(always)]
    pub fn check(&self, class: Class, is_class_method: bool, selector: Sel) {
        if !self.0.load(Relaxed) {
            self.check_once(if is_class_method { class.metaclass() } else { class }, selector);
        }
    }

    #[cold]
    fn check_once(&self, class: Class, selector: Sel) {
        let inherited = class.superclass().and_then(|it| lookup::method(it.0.info(), selector.0));
        // With no method there, the message is refused or forwarded, as any unknown one is.
        let is_vouched_for = inherited.is_none_or(|method| {
            let owner = method.owner.info();
            let own_methods = owner.members(&class_lock::lock()).methods.base().as_ptr_range();
            owner.non_metaclass().superclass().is_some() && own_methods.contains(&(method as _))
        });
        if !is_vouched_for && !HARMLESS.contains(&selector.name()) {
            stop!(
                "{class} inherits {selector}, which is not known to be safe: \
                 only an `unsafe struct` may call it"
            );
        }
        self.0.store(true, Relaxed);
    }
}
