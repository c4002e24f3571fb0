//! Owned references.

use core::marker::PhantomData;
use core::ops::Deref;
use core::ptr::NonNull;
use core::{fmt, mem};

use bytemuck::ZeroableInOption;

use super::exception::or_terminate;
use super::object::{ClassType, Id, Object, internal};
use crate::class::id;
use crate::object::fast::finish_release;
use crate::refcount::fast::{try_release, try_retain};
use crate::refcount::retain;

/// One count of an object. Cloning retains and dropping releases.
///
/// Neither can return an error, so an exception out of `retain` or `dealloc` stops the program.
///
/// ```
/// # use bare_objc_runtime::*; bare_objc_kernel::entry!(main); fn main() -> Result<()> {
/// let first: Strong<NSObject> = NSObject::new()?;
/// let second = first.clone();
/// assert_eq!((second.retain_count(), &first), (2, &second));
/// # Ok(()) }
/// ```
#[doc(alias("Retained", "objc_release", "objc_storeStrong"))]
#[repr(transparent)]
pub struct Strong<T: ClassType>(NonNull<T>, PhantomData<T>);

// SAFETY: counts are atomic, and any owner may be the last, as with `Arc`.
unsafe impl<T: ClassType + Send + Sync> Send for Strong<T> {}
// SAFETY: as for `Send`.
unsafe impl<T: ClassType + Send + Sync> Sync for Strong<T> {}
// SAFETY: it is transparent over a `NonNull`, so zero is `None`.
unsafe impl<T: ClassType> ZeroableInOption for Strong<T> {}

impl<T: ClassType> Unpin for Strong<T> {}

impl<T: ClassType> Strong<T> {
    /// # Safety
    /// `id` is a `T`, and the caller gives up a count of it.
    #[inline(always)]
    pub(super) unsafe fn own(id: Id) -> Self {
        // SAFETY: a `T` is not nil.
        Self(unsafe { NonNull::new_unchecked(id as *mut T) }, PhantomData)
    }

    /// Takes over a count, unless `id` is nil.
    ///
    /// # Safety
    /// `id` is nil or a kind of `T`, and the caller gives up a count of it.
    #[inline(always)]
    pub unsafe fn from_raw(id: Id) -> Option<Self> {
        NonNull::new(id as *mut T).map(|pointer| Self(pointer, PhantomData))
    }

    /// Gives the caller the count.
    #[inline(always)]
    pub fn into_raw(this: Self) -> Id {
        mem::ManuallyDrop::new(this).0.as_ptr() as Id
    }

    /// The same reference, as one to the superclass.
    #[inline(always)]
    pub fn upcast(self) -> Strong<T::Super> {
        // SAFETY: a `T` is a kind of its superclass.
        unsafe { Strong::own(Self::into_raw(self)) }
    }

    /// The same reference, as one to any object.
    #[inline(always)]
    pub fn into_object(self) -> Strong<Object> {
        // SAFETY: a `T` is an object.
        unsafe { Strong::own(Self::into_raw(self)) }
    }

    /// The same reference as one to a `U`, or itself if the object is not a kind of that class.
    #[inline]
    pub fn downcast<U: ClassType>(self) -> Result<Strong<U>, Self> {
        if self.object().downcast::<U>().is_none() {
            return Err(self);
        }
        // SAFETY: it is a `U`.
        Ok(unsafe { Strong::own(Self::into_raw(self)) })
    }

    #[inline(always)]
    pub(super) fn object(&self) -> &Object {
        // SAFETY: a `T` is an object, which the count keeps alive.
        unsafe { self.0.cast().as_ref() }
    }
}

impl<T: ClassType> Deref for Strong<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: the count keeps it alive.
        unsafe { self.0.as_ref() }
    }
}

impl<T: ClassType> Clone for Strong<T> {
    #[inline(always)]
    fn clone(&self) -> Self {
        T::retain(self)
    }
}

impl<T: ClassType> Drop for Strong<T> {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: the count is this value's.
        unsafe { release(self.0.as_ptr() as Id) }
    }
}

impl<T: ClassType, U: ClassType> PartialEq<Strong<U>> for Strong<T> {
    #[inline]
    fn eq(&self, other: &Strong<U>) -> bool {
        self.object() == other.object()
    }
}

impl<T: ClassType> Eq for Strong<T> {}

impl<T: ClassType> fmt::Debug for Strong<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.object().fmt(formatter)
    }
}

/// # Safety
/// `id` is nil or alive.
#[inline(always)]
pub unsafe fn retain(id: Id) {
    #[cold]
    #[inline(never)]
    fn retain_slowly(id: id::Id) {
        or_terminate(retain::retain(id));
    }

    // SAFETY: it is nil or alive.
    let id = unsafe { internal(id) };
    if !fast!(try_retain(id)) {
        retain_slowly(id);
    }
}

/// `objc_release`, for a caller that no exception can pass.
///
/// # Safety
/// The caller gives up a count that it owns, unless `id` is nil.
#[inline(never)]
pub unsafe fn release(id: Id) {
    #[inline(never)]
    unsafe fn release_slowly(id: id::Id) {
        // SAFETY: the count is the one that `release` was given.
        or_terminate(unsafe { finish_release(id) });
    }

    // SAFETY: the count keeps it alive until one of the two takes that.
    unsafe {
        if !fast!(try_release(internal(id))) {
            release_slowly(internal(id));
        }
    }
}
