//! Finding the method for a message, with the class's resolver as a second chance.

use super::call::send;
use super::initialize;
use super::thrown::Thrown;
use crate::class::class_object::Class;
use crate::class::info::Info;
use crate::class::lookup::{self, Resolver};
use crate::class::metadata::Imp;
use crate::class::selector::Sel;

/// What a send to an instance of `class` would run. It initialises the class, as a send would.
#[doc(alias = "lookUpImpOrForward")]
#[inline(never)]
pub fn for_send(class: Class, selector: Sel) -> Result<Option<Imp>, Thrown> {
    if let Some(answer) = class.cache().get(selector) {
        return Ok(answer.imp());
    }
    initialize::ensure(class.info())?;
    search(class.info(), selector)
}

#[inline(never)]
pub fn implementation(class: Class, selector: Sel) -> Result<Option<Imp>, Thrown> {
    class
        .cache()
        .get(selector)
        .map_or_else(|| search(class.info(), selector), |answer| Ok(answer.imp()))
}

fn search(info: Info, selector: Sel) -> Result<Option<Imp>, Thrown> {
    if let Some(imp) = lookup::implementation(info, selector, Resolver::NotYetAsked) {
        return Ok(Some(imp));
    }
    ask_resolvers(info, selector)?;
    inspect!(resolved(info, selector));
    Ok(lookup::implementation(info, selector, Resolver::Asked))
}

#[inline]
pub fn responds(class: Class, selector: Option<Sel>) -> Result<bool, Thrown> {
    let Some(selector) = selector else { return Ok(false) };
    match class.cache().responds(Some(selector)) {
        Some(responds) => Ok(responds),
        None => Ok(implementation(class, selector)?.is_some()),
    }
}

/// What a resolver answers is ignored: the caller looks again.
#[doc(alias = "resolveMethod_locked")]
#[cold]
fn ask_resolvers(info: Info, selector: Sel) -> Result<(), Thrown> {
    let ask = |receiver: Class, resolver: Sel| match lookup::method(
        receiver.metaclass().info(),
        resolver,
    ) {
        // SAFETY: a resolver takes a selector.
        Some(_) => unsafe { send(receiver.id(), resolver, [selector.address()]) }.map(drop),
        None => Ok(()),
    };
    if info.is_metaclass() {
        ask(info.non_metaclass().class, Sel::RESOLVE_CLASS_METHOD)?;
        if lookup::method(info, selector).is_some() {
            return Ok(());
        }
    }
    // A class is an instance too, of its metaclass, which inherits from the root class.
    ask(info.class, Sel::RESOLVE_INSTANCE_METHOD)
}
