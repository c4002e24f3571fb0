//! `NSException`, and what is printed when nothing catches one.
#![allow(unsafe_code)]

use alloc::boxed::Box;
use core::cell::OnceCell;
use core::sync::atomic::AtomicPtr;
use core::sync::atomic::Ordering::{Acquire, Release};

use once_cell::race::OnceBox;

use super::call_stack::{call_stack_symbols, return_addresses};
use super::log::log;
use crate::collections::dictionary::NSDictionary;
use crate::collections::equality::{equal_or_nil, hash};
use crate::define::*;
use crate::text::concrete::string;
use crate::text::formatting::{describe, formatted};
use crate::text::string::NSString;

string_constants! {
    NSObjectInaccessibleException = c"NSObjectInaccessibleException";
    NSObjectNotAvailableException = c"NSObjectNotAvailableException";
    NSDestinationInvalidException = c"NSDestinationInvalidException";
    NSInconsistentArchiveException = c"NSArchiverArchiveInconsistency";
}

static UNCAUGHT_HANDLER: AtomicPtr<c_void> = AtomicPtr::new(core::ptr::null_mut());

pub struct Details {
    name: Option<Owned>,
    reason: Option<Owned>,
    user_info: Option<Owned>,
    /// Where it was first thrown.
    call_stack: OnceBox<Vec<usize>>,
}

class! {
    pub struct NSException: NSObject {
        ivars: OnceCell<Details> = OnceCell::new(),
        protocols: [NS_COPYING],
        include: [CONSTRUCTORS, METHODS],
    }
}

methods! { const CONSTRUCTORS for NSException {
    "initWithName:reason:userInfo:" / "exceptionWithName:reason:userInfo:" =>
    init with_name(
        &self,
        name: Any,
        reason: Option<&NSString>,
        user_info: Option<&NSDictionary>,
    ) -> Result<()> {
        let details = Details {
            name: copy_of(name)?,
            reason: copy_of(reason)?,
            user_info: copy_of(user_info)?,
            call_stack: OnceBox::new(),
        };
        self.ivars().set(details).map_err(|_| invalid("it is initialised already"))
    }
} }

methods! { const METHODS for NSException {
    "name" => pub fn name(&self) -> Any<'_> { self.detail(|details| &details.name) }
    "reason" => pub fn reason(&self) -> Any<'_> { self.detail(|details| &details.reason) }
    "userInfo" => pub fn user_info(&self) -> Any<'_> { self.detail(|details| &details.user_info) }
    "copyWithZone:" => fn copy(&self, _zone: Zone) -> Owned { self.owned() }
    "raise" => pub fn raise(&self) -> Result<()> { Err(Exception::new(self)) }

    "callStackReturnAddresses" => fn addresses(&self) -> Result<Option<Owned>> {
        self.call_stack().map(return_addresses).transpose()
    }

    "callStackSymbols" => fn symbols(&self) -> Result<Option<Owned>> {
        self.call_stack().map(call_stack_symbols).transpose()
    }

    "hash" => fn hash(&self) -> Result<usize> {
        let part = |part: Option<Owned>| part.as_deref().map_or(Ok(0), hash);
        Ok(part(self.name()?)?.rotate_left(1) ^ part(self.reason()?)?)
    }

    "isEqual:" => fn is_equal(&self, other: Any) -> Result<bool> {
        let Some(other) = other.and_then(Object::downcast::<Self>) else { return Ok(false) };
        for part in [Self::name, Self::reason, Self::user_info] {
            if !equal_or_nil(part(self)?.as_deref(), part(other)?.as_deref())? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    "description" => fn description(&self) -> Result<Option<Owned>> {
        self.reason()?.map_or_else(|| self.name(), |reason| Ok(Some(reason)))
    }

    "raise:format:" =>
    variadic fn raise_with(class, name: Any, reason: Option<Format>) -> Result<()> {
        raise_formatted(class, name, reason)
    }

    "raise:format:arguments:" =>
    fn raise_with(class, name: Any, template: Option<&NSString>, list: VaList) -> Result<()> {
        // SAFETY: the header says that the list is what the format describes.
        raise_formatted(class, name, template.map(|it| unsafe { Format::new(it, list) }))
    }
} }

impl NSException {
    fn detail(&self, choose: fn(&Details) -> &Option<Owned>) -> Any<'_> {
        self.ivars().get().and_then(|details| choose(details).as_deref())
    }

    fn call_stack(&self) -> Option<&[usize]> {
        Some(self.ivars().get()?.call_stack.get()?)
    }
}

/// The runtime calls this with each object that is about to be thrown.
///
/// # Safety
/// `thrown` is nil or alive.
pub unsafe extern "C" fn note_throw(thrown: Id) -> Id {
    // SAFETY: whoever throws it keeps it alive.
    let exception = unsafe { Object::from_ptr(thrown) }.and_then(Object::downcast::<NSException>);
    if let Some(details) = exception.and_then(|exception| exception.ivars().get()) {
        details.call_stack.get_or_init(|| Box::new(ffi::call_stack()));
    }
    thrown
}

functions! { unsafe extern "C" {
    fn NSGetUncaughtExceptionHandler() -> *mut c_void { UNCAUGHT_HANDLER.load(Acquire) }

    fn NSSetUncaughtExceptionHandler(handler: *mut c_void) {
        UNCAUGHT_HANDLER.store(handler, Release)
    }

    pub fn bare_objc_report_mutation(collection: &Object) -> Result<()> { Err(mutated(collection)) }
} }

/// `class` is `NSException`, or a subclass.
pub fn raise_formatted(class: Class, name: Any, reason: Option<Format>) -> Result<()> {
    let reason = reason.map(|reason| string(formatted(reason)?.text())).transpose()?;
    // SAFETY: the header declares it so.
    let made: Option<Strong<NSException>> = unsafe {
        send!(class, "exceptionWithName:reason:userInfo:", name, reason.as_deref(), NIL)
    }?;
    let Some(made) = made else { return Ok(()) };
    // Code without ARC may use it after its `@catch`.
    ffi::autorelease(made.clone());
    made.raise()
}

/// The runtime calls this, and then stops the program.
///
/// # Safety
/// `thrown` is nil or alive.
pub unsafe extern "C" fn report_uncaught(thrown: Id) {
    let report = |exception: &NSException| -> Result<()> {
        let handler = UNCAUGHT_HANDLER.load(Acquire);
        if !handler.is_null() {
            // SAFETY: the header declares it so. Whatever it throws, the first failure is reported.
            let _: Result<()> = unsafe { ffi::catching(handler.cast(), (exception,)) };
        }
        let (name, reason) =
            (describe(exception.name()?.as_deref())?, describe(exception.reason()?.as_deref())?);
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
