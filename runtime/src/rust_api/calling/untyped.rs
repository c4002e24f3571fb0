//! Selectors by name, and sends whose types the sender vouches for.

use super::outgoing::{Family, Receiver, send, send_super};
use super::value::{Arguments, Value};
use crate::rust_api::class::Sel;
use crate::rust_api::exception::Result;
use crate::rust_api::object::{ClassType, internal};

/// The selector with this name, which the loader looks up once.
///
/// ```
/// # use bare_objc_runtime::*; bare_objc_kernel::entry!(main); fn main() -> Result<()> {
/// assert_eq!(sel!("isEqual:").name(), c"isEqual:");
/// # Ok(()) }
/// ```
#[doc(alias = "@selector")]
#[macro_export]
macro_rules! sel {
    ($name:literal) => {{
        #[unsafe(link_section = "objc_selrefs")]
        static REFERENCE: $crate::__private::SelectorReference =
            $crate::__private::SelectorReference::new($crate::__c_str!($name));
        REFERENCE.get()
    }};
}

#[doc(hidden)]
#[macro_export]
macro_rules! __c_str {
    ($text:expr) => {
        const { $crate::__private::c_str(::core::concat!($text, "\0").as_bytes()) }
    };
}

/// Sends any message. The result is a [`Result`](crate::Result) of the type that is asked for.
///
/// A result that is an object is asked for as a [`Strong`](crate::Strong), whatever the selector's
/// family. The sender keeps its count of the receiver, even for `init`.
///
/// # Safety
/// The receiver's method takes these arguments and returns that type, and may be called now.
///
/// ```
/// # use bare_objc_runtime::*; bare_objc_kernel::entry!(main); fn main() -> Result<()> {
/// let object = NSObject::new()?;
/// // SAFETY: `isEqual:` takes an object and returns a `BOOL`.
/// let is_equal: bool = unsafe { send!(&object, "isEqual:", &object) }?;
/// # Ok(()) }
/// ```
#[doc(alias = "objc_msgSend")]
#[macro_export]
macro_rules! send {
    ($receiver:expr, $selector:literal $(, $argument:expr)* $(,)?) => {
        $crate::__private::send_inferred(
            $receiver,
            $crate::sel!($selector),
            const { $crate::__private::Family::of($selector) },
            ($($argument,)*),
        )
    };
}

/// [`send!`](crate::send), as `super` sends in a method of the class that is named first.
///
/// To send the method's own selector, `self.inherited(…)` is safe.
#[doc(alias = "objc_msgSendSuper")]
#[macro_export]
macro_rules! send_super {
    ($class:ty, $receiver:expr, $selector:literal $(, $argument:expr)* $(,)?) => {
        $crate::__private::send_super_inferred::<$class, _, _>(
            $receiver,
            $crate::sel!($selector),
            const { $crate::__private::Family::of($selector) },
            ($($argument,)*),
        )
    };
}

/// # Safety
/// As for `send`.
#[inline(always)]
pub unsafe fn send_inferred<A: Arguments, R: Value<Owned = R>>(
    receiver: impl Receiver,
    selector: Sel,
    family: Family,
    arguments: A,
) -> Result<R> {
    // SAFETY: the sender vouches for the types, and the selector's name gave the family.
    unsafe { send::<A, R>(receiver.receiver(), selector, family, arguments) }
}

/// # Safety
/// As for `send`.
#[inline(always)]
pub unsafe fn send_super_inferred<T: ClassType, A: Arguments, R: Value<Owned = R>>(
    receiver: impl Receiver,
    selector: Sel,
    family: Family,
    arguments: A,
) -> Result<R> {
    let receiver = receiver.receiver();
    // SAFETY: the sender keeps its receiver alive.
    let class = unsafe { internal(receiver) }.class();
    let is_class = class.is_some_and(|class| class.info().is_metaclass());
    // SAFETY: the sender vouches for the types, and the selector's name gave the family.
    unsafe { send_super::<T, A, R>(receiver, is_class, selector, family, arguments) }
}
