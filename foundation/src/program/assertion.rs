//! `NSAssertionHandler`, which `NSAssert` expands to.

use super::exception::{NSException, raise_formatted};
use super::log::log;
use crate::define::*;
use crate::text::formatting::describe;

class! {
    pub struct NSAssertionHandler: NSObject {
        include: [METHODS],
    }
}

methods! { const METHODS for NSAssertionHandler {
    "currentHandler" => fn current(_class) -> Result<Strong<NSAssertionHandler>> {
        NSAssertionHandler::new()
    }

    "handleFailureInMethod:object:file:lineNumber:description:" =>
    variadic fn in_method(
        &self,
        selector: Sel,
        object: Any,
        file: Any,
        line: isize,
        reason: Option<Format>,
    ) -> Result<()> {
        let selector = selector.name().to_string_lossy();
        fail(MethodName(object.unwrap_or(self), &selector), file, line, reason)
    }

    "handleFailureInFunction:file:lineNumber:description:" =>
    variadic fn in_function(
        &self,
        function: Any,
        file: Any,
        line: isize,
        reason: Option<Format>,
    ) -> Result<()> {
        fail(describe(function)?, file, line, reason)
    }
} }

fn fail(
    place: impl core::fmt::Display,
    file: Any,
    line: isize,
    reason: Option<Format>,
) -> Result<()> {
    log(format_args!("*** Assertion failure in {place}, {}:{line}", describe(file)?));
    let name = NSInternalInconsistencyException.as_object();
    raise_formatted(NSException::class(), Some(name), reason)
}
