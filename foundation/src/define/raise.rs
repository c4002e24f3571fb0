//! Raising Apple's exceptions, in Apple's words.
//!
//! `NSException` and `NSString` are defined on top of this module, so it sends them messages.
#![allow(unsafe_code)]

use alloc::format;
use alloc::string::{String, ToString};
use core::fmt::{self, Display};

use super::constant::Literal;
use super::*;

string_constants! {
    NSGenericException = c"NSGenericException";
    NSRangeException = c"NSRangeException";
    NSInvalidArgumentException = c"NSInvalidArgumentException";
    NSInternalInconsistencyException = c"NSInternalInconsistencyException";
    NSMallocException = c"NSMallocException";
}

bare_objc_runtime::class! { unsafe extern struct NSException: NSObject; }
bare_objc_runtime::class! { unsafe extern struct NSString: NSObject; }

class! {
    /// An exception on its way out of the method that was called amiss, which [`locate`] names.
    struct __NSComplaint: NSException {
        ivars: Option<(&'static Literal, String)> = None,
    }
}

/// An exception with the name in this constant, and a reason formatted as by `format!`.
macro_rules! raise {
    ($name:ident, $($reason:tt)*) => {
        $crate::define::exception($name, format_args!($($reason)*), None)
    };
}
pub(crate) use raise;

#[cold]
#[inline(never)]
pub fn exception(name: &Literal, reason: fmt::Arguments, user_info: Any) -> Exception {
    let allocated = NSException::class().as_object().alloc();
    throw(allocated, name, &reason.to_string(), user_info).unwrap_or_else(|failure| failure)
}

/// A problem with the call of the method that returns it. Its reason will name that method.
#[cold]
#[inline(never)]
pub fn complaint(name: &'static Literal, problem: fmt::Arguments) -> Exception {
    let allocated = __NSComplaint::with_ivars(Some((name, problem.to_string())));
    let allocated = allocated.map(|made| Some(made.into_object()));
    throw(allocated, name, &format!("*** {problem}"), None).unwrap_or_else(|failure| failure)
}

fn throw(
    allocated: Result<Option<Owned>>,
    name: &Literal,
    reason: &str,
    user_info: Any,
) -> Result<Exception> {
    const UTF8: usize = 4;
    let (allocated, string) = (allocated?, NSString::class().as_object().alloc()?);
    let (bytes, count) = (reason.as_ptr().cast::<c_void>(), reason.len());
    // SAFETY: the headers declare both initialisers with these types, and `count` counts the bytes.
    let made: Owned = unsafe {
        let reason: Option<Owned> =
            send!(string.as_deref(), "initWithBytes:length:encoding:", bytes, count, UTF8)?;
        let (name, reason) = (name.as_object(), reason.as_deref());
        send!(allocated.as_deref(), "initWithName:reason:userInfo:", name, reason, user_info)?
    };
    let thrown = Exception::new(&made);
    // As on a Mac, the pool keeps it, so code without ARC may use it after its `@catch`.
    ffi::autorelease(made);
    Ok(thrown)
}

/// Turns a complaint into an exception that names the method. Any other passes through.
#[cold]
#[inline(never)]
pub(super) fn locate(raised: Exception, receiver: &Object, selector: &str) -> Exception {
    match raised.object().and_then(exactly::<__NSComplaint>).and_then(|it| it.ivars().as_ref()) {
        Some((name, problem)) => raise!(name, "*** {}: {problem}", MethodName(receiver, selector)),
        None => raised,
    }
}

#[cold]
pub fn invalid(problem: impl Display) -> Exception {
    complaint(NSInvalidArgumentException, format_args!("{problem}"))
}

#[cold]
pub fn is_abstract() -> Exception {
    invalid("method only defined for abstract class; the subclass must define it")
}

/// `what` names the argument.
#[inline(always)]
pub fn require<T>(argument: Option<T>, what: &str) -> Result<T> {
    #[cold]
    #[inline(never)]
    fn is_nil(what: &str) -> Exception {
        invalid(format_args!("{what} cannot be nil"))
    }
    argument.ok_or_else(|| is_nil(what))
}

#[cold]
pub fn out_of_range(what: fmt::Arguments, count: usize) -> Exception {
    let bounds = match count.checked_sub(1) {
        Some(last) => format!(" [0 .. {last}]"),
        None => "; the length is 0".into(),
    };
    complaint(NSRangeException, format_args!("{what} beyond bounds{bounds}"))
}

#[cold]
#[inline(never)]
pub fn bad_index(index: usize, length: usize) -> Exception {
    out_of_range(format_args!("index {index}"), length)
}

/// [`bad_index`], in an array's words.
#[cold]
#[inline(never)]
pub fn no_element(index: usize, count: usize) -> Exception {
    match count {
        0 => {
            complaint(NSRangeException, format_args!("index {index} beyond bounds for empty array"))
        }
        _ => bad_index(index, count),
    }
}

#[cold]
pub fn too_large(length: usize) -> Exception {
    complaint(NSMallocException, format_args!("there is no memory for a length of {length}"))
}

/// An empty vector with room for as many values as the program asked for.
#[inline]
pub fn reserve<T>(count: usize) -> Result<Vec<T>> {
    let mut values = Vec::new();
    values.try_reserve_exact(count).map_err(|_| too_large(count))?;
    Ok(values)
}

#[cold]
pub fn mutated(collection: &Object) -> Exception {
    let collection = Identity(collection);
    raise!(NSGenericException, "*** Collection {collection} was mutated while being enumerated.")
}

#[cold]
pub fn too_deep(collection: &Object) -> Exception {
    let collection = Identity(collection);
    raise!(NSGenericException, "*** Collection {collection} contains itself, or nests too deeply.")
}

/// Comes before a collection recurses into its elements, one of which may lead back to it.
#[inline]
pub fn check_depth(collection: &Object) -> Result<()> {
    /// Enough to make the exception, and to find its handler.
    const RESERVE: usize = 12 << 10;
    if HOST.stack_left() < RESERVE { Err(too_deep(collection)) } else { Ok(()) }
}

/// A receiver and a selector. Prints as `-[Class selector]`.
pub struct MethodName<'a>(pub &'a Object, pub &'a str);

impl Display for MethodName<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let class = self.0.class();
        write!(formatter, "{}[{class} {}]", if class.is_metaclass() { '+' } else { '-' }, self.1)
    }
}

/// Prints as `<Class: 0x…>`.
pub struct Identity<'a>(pub &'a Object);

impl Display for Identity<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "<{}: {:p}>", self.0.class(), self.0.as_ptr())
    }
}
