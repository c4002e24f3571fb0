//! `NSAssertionHandler`, which `NSAssert` expands to.

use super::exception::{NSException, NSInternalInconsistencyException, raise_formatted};
use super::log::log;
use crate::support::*;
use crate::text::formatting::describe;

class! {
    pub unsafe struct NSAssertionHandler: NSObject {
        include: [VARIADIC, METHODS],
    }
}

const VARIADIC: &[Method<NSAssertionHandler>] = &[
    variadic!(
        raw c"handleFailureInMethod:object:file:lineNumber:description:",
        c"v56@0:8:16@24@32q40@48" => "handleMethodList:"
    ),
    variadic!(
        raw c"handleFailureInFunction:file:lineNumber:description:",
        c"v48@0:8@16@24q32@40" => "handleFunctionList:"
    ),
];

methods! { const METHODS for NSAssertionHandler {
    "currentHandler" => fn current(_class) -> Result<Strong<NSAssertionHandler>> {
        NSAssertionHandler::new()
    }

    "handleMethodList:" => fn in_method(&self, list: VaList) -> Result<()> {
        let mut list = list;
        // SAFETY: a selector is the address of its name.
        let selector = unsafe { c_string(list.word() as _) }.unwrap_or_default().to_string_lossy();
        let object = list.object();
        fail(site(object.unwrap_or(self), &selector), list)
    }

    "handleFunctionList:" => fn in_function(&self, list: VaList) -> Result<()> {
        let mut list = list;
        fail(describe(list.object())?, list)
    }
} }

/// The list holds the file, the line, the format, and then its arguments.
fn fail(place: impl core::fmt::Display, mut list: VaList) -> Result<()> {
    let (file, line) = (describe(list.object())?, list.word());
    log(format_args!("*** Assertion failure in {place}, {file}:{line}"));
    raise_formatted(
        NSException::class(),
        Some(NSInternalInconsistencyException.as_object()),
        list.object(),
        list,
    )
}
