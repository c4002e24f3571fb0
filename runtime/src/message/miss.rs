//! Where a send goes when the cache has no method for it.

use super::entry::Outcome;
use super::forward::{CallFrame, FORWARD, intercept};
use super::resolve;
use super::send::return_zeros;
use crate::class::class_object::{self, Class};
use crate::class::metadata::Imp;
use crate::platform::stop;

#[doc(alias = "_objc_msgSend_uncached")]
extern "C" fn find_in_class(frame: &mut CallFrame, class: Option<Class>) -> Outcome<Imp> {
    let selector = frame.selector();
    let Some(class) = class else {
        stop!("{selector} was sent to {:p}, which has no class to look in", frame.receiver());
    };
    inspect!(looking_up(frame.receiver(), class, selector));
    resolve::for_send(class, selector).map(|imp| imp.unwrap_or(FORWARD)).into()
}

extern "C" fn find_for_receiver(frame: &mut CallFrame) -> Outcome<Imp> {
    if frame.receiver().is_nil() {
        return Ok(Imp::new(return_zeros as *const ())).into();
    }
    find_in_class(frame, frame.receiver().class())
}

/// The class to search is in x16.
#[unsafe(naked)]
#[unsafe(no_mangle)]
unsafe extern "C" fn bare_objc_cache_miss() {
    intercept!(find_in_class, "br x17")
}

/// Leaves in x17 what `objc_msgSend` would jump to, and keeps every argument.
#[unsafe(naked)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn objc_msgLookup() {
    intercept!(find_for_receiver, "ret")
}

/// The same for `objc_msgSendSuper2`. It leaves the real receiver in x0.
#[unsafe(naked)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn objc_msgLookupSuper2() {
    intercept!("ldp x0, x16, [x0]", "ldr x16, [x16, #{superclass}]", find_in_class, "ret", superclass = const class_object::SUPERCLASS_OFFSET)
}
