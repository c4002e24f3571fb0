//! `NSException`, and what is printed when nothing catches one.

use alloc::format;
use core::cell::OnceCell;
use core::fmt;
use core::sync::atomic::AtomicPtr;
use core::sync::atomic::Ordering::{Acquire, Release};

use super::log::log;
use crate::support::raise::mutated;
use crate::support::*;
use crate::text::concrete::string_constants;
use crate::text::formatting::{describe, format_with};

string_constants! {
    NSGenericException = c"NSGenericException";
    NSRangeException = c"NSRangeException";
    NSInvalidArgumentException = c"NSInvalidArgumentException";
    NSInternalInconsistencyException = c"NSInternalInconsistencyException";
    NSMallocException = c"NSMallocException";
}

static UNCAUGHT_HANDLER: AtomicPtr<c_void> = AtomicPtr::new(core::ptr::null_mut());

pub struct Details {
    name: Option<Owned>,
    reason: Option<Owned>,
    user_info: Option<Owned>,
}

class! {
    pub unsafe struct NSException: NSObject {
        ivars: OnceCell<Details> = OnceCell::new(),
        protocols: [NS_COPYING],
        include: [CONSTRUCTORS, VARIADIC, METHODS],
    }
}

constructors! { const CONSTRUCTORS for NSException {
    "exceptionWithName:reason:userInfo:" / "initWithName:reason:userInfo:" =>
    fn with_name(this, name: Any, reason: Any, user_info: Any) -> Result<()> {
        let details = Details {
            name: send::copy_of(name)?,
            reason: send::copy_of(reason)?,
            user_info: send::copy_of(user_info)?,
        };
        this.ivars().set(details).map_err(|_| {
            site(this, "initWithName:reason:userInfo:").invalid("it is initialised already")
        })
    }
} }

const VARIADIC: &[Method<NSException>] =
    &[variadic!(raw_class c"raise:format:", c"v32@0:8@16@24" => "raiseWithList:")];

methods! { const METHODS for NSException {
    "name" => fn name(&self) -> Id { self.detail(|details| &details.name) }
    "reason" => fn reason(&self) -> Id { self.detail(|details| &details.reason) }
    "userInfo" => fn user_info(&self) -> Id { self.detail(|details| &details.user_info) }
    "copyWithZone:" => fn copy(&self, _zone: Zone) -> Owned { self.retain().into_object() }
    "raise" => fn raise(&self) -> Result<()> { Err(Exception::new(self)) }

    "description" => fn description(&self) -> Result<Option<Owned>> {
        send::reason(self)?.map_or_else(|| send::name(self), |reason| Ok(Some(reason)))
    }

    "raiseWithList:" => fn raise_with_list(class, list: VaList) -> Result<()> {
        let mut list = list;
        raise_formatted(class, list.object(), list.object(), list)
    }

    "raise:format:arguments:" =>
    fn raise_with(class, name: Any, template: Any, list: VaList) -> Result<()> {
        raise_formatted(class, name, template, list)
    }
} }

impl NSException {
    fn detail(&self, choose: fn(&Details) -> &Option<Owned>) -> Id {
        id_of(self.ivars().get().and_then(|details| choose(details).as_deref()))
    }
}

functions! { unsafe extern "C" {
    fn NSGetUncaughtExceptionHandler() -> *mut c_void { UNCAUGHT_HANDLER.load(Acquire) }

    fn NSSetUncaughtExceptionHandler(handler: *mut c_void) {
        UNCAUGHT_HANDLER.store(handler, Release)
    }

    pub fn bare_objc_report_mutation(collection: &Object) -> Result<()> { Err(mutated(collection)) }
} }

/// `class` is `NSException`, or a subclass.
pub fn raise_formatted(class: Class, name: Any, template: Any, arguments: VaList) -> Result<()> {
    let reason = template.map(|template| string(format_with(template, arguments)?)).transpose()?;
    // SAFETY: the header declares it so.
    let made: Option<Owned> = unsafe {
        send!(class, "exceptionWithName:reason:userInfo:", name, reason.as_deref(), NIL)
    }?;
    let Some(made) = made else { return Ok(()) };
    // Code without ARC may use it after its `@catch`.
    ffi::autorelease(made.clone());
    send::raise(&made)
}

/// As on a Mac, the pool keeps the exception, so code without ARC may use it after its `@catch`.
pub fn exception(name: &Object, reason: &str, user_info: Option<Owned>) -> Result<Exception> {
    let details =
        Details { name: Some(name.retain()), reason: Some(string_of(reason)?), user_info };
    let made = NSException::with_ivars(details.into())?;
    let thrown = Exception::new(&made);
    ffi::autorelease(made);
    Ok(thrown)
}

#[cold]
#[inline(never)]
pub fn with_reason(name: &Object, reason: fmt::Arguments) -> Exception {
    exception(name, &format!("{reason}"), None).unwrap_or_else(|failure| failure)
}

/// The runtime calls this, and then stops the program.
pub unsafe extern "C" fn report_uncaught(thrown: Id) {
    let report = |exception: &NSException| -> Result<()> {
        let handler = UNCAUGHT_HANDLER.load(Acquire);
        if !handler.is_null() {
            // SAFETY: the header declares it so. Whatever it throws, the first failure is reported.
            let _: Result<()> = unsafe { ffi::catching(handler.cast(), (exception,)) };
        }
        let (name, reason) = (
            describe(send::name(exception)?.as_deref())?,
            describe(send::reason(exception)?.as_deref())?,
        );
        log(format_args!(
            "*** Terminating app due to uncaught exception '{name}', reason: '{reason}'"
        ));
        Ok(())
    };
    // SAFETY: the exception keeps its object alive.
    if let Some(exception) = unsafe { Object::from_ptr(thrown) }.and_then(Object::downcast) {
        // If even that fails, the runtime still names the exception's class.
        drop(report(exception));
    }
}
