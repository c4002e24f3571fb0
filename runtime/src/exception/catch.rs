//! An exception's life apart from its flight: thrown, matched, caught, thrown again, or uncaught.
//!
//! An exception is just its object and one count. A catch takes that count over, and a rethrow
//! takes a new one, so nothing is allocated and no two flights share anything.

use super::cxx::{self, Carrier};
use super::lsda::Catches;
use super::type_info::TypeInfo;
use crate::class::class_object::Class;
use crate::class::id::Id;
use crate::class::metadata::Imp;
use crate::message::call::call;
use crate::message::thrown::Thrown;
use crate::platform::context::Context;
use crate::platform::hook::Hook;
use crate::platform::stop;
use crate::refcount::fast::try_retain;
use crate::refcount::retain::retain;

/// Takes an object that is being thrown, and returns the one to throw in its place.
// SAFETY: `Imp` is transparent over a non-null pointer.
pub static PREPROCESSOR: Hook<Imp> = unsafe { Hook::unset() };
/// Takes a `@catch`'s class and the object, and returns an `int` that says whether it matches.
// SAFETY: as above.
pub static MATCHER: Hook<Imp> = unsafe { Hook::unset() };
/// Takes an object that nothing catches, before the program stops.
// SAFETY: as above.
pub static UNCAUGHT_HANDLER: Hook<Imp> = unsafe { Hook::unset() };
/// What `std::set_terminate` was given.
// SAFETY: as above.
pub static TERMINATE_HANDLER: Hook<Imp> = unsafe { Hook::unset() };

/// Starts an exception. It is raised when it reaches an entry point as an `Err`.
#[inline(always)]
pub fn throw(object: Id) -> Thrown {
    let replaced = match PREPROCESSOR.get() {
        // SAFETY: it takes an object and returns one.
        Some(preprocessor) => unsafe {
            call(preprocessor, [object.bits()]).map(|returned| Id::from_bits(returned))
        },
        None => Ok(object),
    };
    replaced.map_or_else(|thrown| thrown, keep_in_flight)
}

#[inline(always)]
fn keep_in_flight(object: Id) -> Thrown {
    if fast!(try_retain(object)) {
        return Thrown::new(object);
    }
    retain(object).map_or_else(|thrown| thrown, |_| Thrown::new(object))
}

/// Whether `@catch` with this class takes the object, unless the program has its own matcher.
#[inline(always)]
pub fn is_instance(class: Class, object: Id) -> bool {
    object.class().is_some_and(|own| own.is_subclass_of(Some(class)))
}

#[inline(always)]
pub fn takes(clause: &Catches, object: Id) -> bool {
    match *clause {
        Catches::Everything => true,
        Catches::Object(class) => {
            Carrier::of(&object).is_none() && class.is_none_or(|class| matches(class, object))
        }
        Catches::CxxValue(wanted) => {
            Carrier::of(&object).is_some_and(|carrier| carrier.matches(wanted))
        }
    }
}

/// What a C++ `catch` that has taken the exception binds its variable to.
pub fn caught_value(object: Id) -> usize {
    Carrier::of(&object).map_or(object.bits(), |carrier| carrier.caught_as.get())
}

#[inline(always)]
fn matches(class: Class, object: Id) -> bool {
    let Some(matcher) = MATCHER.get() else { return is_instance(class, object) };
    // SAFETY: it takes a class and an object.
    unsafe { call(matcher, [class.address(), object.bits()]) }
        .unwrap_or_else(|thrown| uncaught(thrown.object())) as u32
        != 0
}

/// Enters a `@catch`, and returns its object.
#[inline(always)]
pub fn begin(thrown: Thrown) -> Id {
    cxx::count_in_flight(thrown.object(), -1);
    with_caught(|caught| caught.push(thrown.object().bits()));
    thrown.object()
}

/// Leaves the innermost `@catch`, and returns its object with the count that the exception had.
#[inline(always)]
pub fn end() -> Id {
    // SAFETY: `begin` put an object there, which that count has kept alive.
    unsafe { Id::from_bits(with_caught(|caught| caught.pop()).unwrap_or(0)) }
}

/// The object of the innermost `@catch`.
pub fn current() -> Option<Id> {
    // SAFETY: as in `end`.
    with_caught(|caught| caught.last().map(|&bits| unsafe { Id::from_bits(bits) }))
}

pub fn rethrow() -> Thrown {
    let object = current().unwrap_or_else(|| {
        run_terminate_handler();
        stop!("@throw with no object was used outside any @catch")
    });
    cxx::count_in_flight(object, 1);
    keep_in_flight(object)
}

#[inline(always)]
fn with_caught<R>(change: impl FnOnce(&mut alloc::vec::Vec<usize>) -> R) -> R {
    // SAFETY: only this thread uses its context, and no `change` here comes back to it.
    change(unsafe { &mut *Context::current().caught.as_ptr() })
}

/// Each handler is taken as it is run, so that an exception out of it cannot come round to it again.
#[cold]
pub fn run_terminate_handler() {
    if let Some(handler) = TERMINATE_HANDLER.replace(None) {
        // SAFETY: it takes nothing. The program stops whatever it does.
        let _ = unsafe { call(handler, [0]) };
    }
}

#[cold]
#[inline(never)]
pub fn uncaught(object: Id) -> ! {
    // A handler may ask which exception it is.
    begin(Thrown::new(object));
    if let Some(carrier) = Carrier::of(&object)
        && let Some(TypeInfo { name, .. }) = carrier.type_info.get()
    {
        const CAUSE: &str = "terminating with an uncaught C++ exception, whose type is mangled as";
        run_terminate_handler();
        match carrier.what() {
            Some(what) => stop!("{CAUSE} {name}: {what}"),
            None => stop!("{CAUSE} {name}"),
        }
    }
    if let Some(handler) = UNCAUGHT_HANDLER.replace(None) {
        // SAFETY: it takes an object. The program stops whatever it does.
        let _ = unsafe { call(handler, [object.bits()]) };
    }
    run_terminate_handler();
    match object.class() {
        Some(class) => {
            stop!("terminating with an uncaught exception of class {}", class.info().name)
        }
        None => stop!("terminating with an uncaught exception: {object:p} was thrown"),
    }
}
