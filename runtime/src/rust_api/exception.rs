//! Exceptions, as values.

use core::num::NonZeroUsize;
use core::{fmt, mem};

use super::object::{ClassType, Id, Object};
use super::strong;
use crate::exception::catch;
use crate::message::thrown::Thrown;

/// The result of anything that can run Objective-C code.
pub type Result<T, E = Exception> = core::result::Result<T, E>;

/// A thrown object. Returning it from a method raises it in the sender, and dropping it catches it.
///
/// ```
/// # use bare_objc_runtime::*; bare_objc_kernel::entry!(main); fn main() -> Result<()> {
/// let reason = NSObject::new()?;
/// let exception = Exception::new(&reason);
/// assert_eq!(exception.object(), Some(&**reason));
/// # Ok(()) }
/// ```
#[doc(alias("@throw", "@catch"))]
#[must_use]
#[repr(transparent)]
pub struct Exception(Thrown, core::marker::PhantomData<Object>);

impl Exception {
    /// An exception that throws `object`.
    #[doc(alias = "objc_exception_throw")]
    pub fn new(object: &Object) -> Self {
        Self::own(catch::throw(object.id()))
    }

    /// What was thrown, which Objective-C allows to be nil.
    pub fn object(&self) -> Option<&Object> {
        // SAFETY: the exception holds a count of it.
        unsafe { Object::from_ptr(self.0.object().bits() as Id) }
    }

    /// The exception that a [catch mark](crate::ffi::CATCH_MARK) left in its register.
    ///
    /// # Safety
    /// `bits` are from that register, and are used once.
    #[inline(always)]
    pub unsafe fn from_register(bits: NonZeroUsize) -> Self {
        // SAFETY: the unwinder left the exception, and its count, to that register alone.
        Self::own(unsafe { Thrown::from_bits(bits) })
    }

    /// Stops the program as an exception that nothing catches does, uncaught handler and all.
    pub fn terminate(self) -> ! {
        catch::uncaught(self.0.object())
    }

    #[inline(always)]
    pub(super) fn own(thrown: Thrown) -> Self {
        Self(thrown, core::marker::PhantomData)
    }

    pub(super) fn into_thrown(self) -> Thrown {
        Thrown::new(mem::ManuallyDrop::new(self).0.object())
    }
}

impl Drop for Exception {
    fn drop(&mut self) {
        // SAFETY: the count is the exception's.
        unsafe { strong::release(self.0.object().bits() as Id) }
    }
}

impl fmt::Debug for Exception {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.object() {
            Some(object) => write!(formatter, "{object:?} was thrown"),
            None => formatter.write_str("nil was thrown"),
        }
    }
}

impl fmt::Display for Exception {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, formatter)
    }
}

impl core::error::Error for Exception {}

/// For a caller that has no way to return an exception.
#[inline(always)]
pub fn or_terminate<R>(result: Result<R, Thrown>) -> R {
    result.unwrap_or_else(|thrown| catch::uncaught(thrown.object()))
}
