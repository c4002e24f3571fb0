//! Autorelease pools.

use alloc::vec::Vec;
use core::cell::RefCell;

use super::exception::or_terminate;
use super::object::{ClassType, Object, internal};
use super::strong::Strong;
use crate::platform::context::Context;
use crate::refcount::autorelease;

/// An autorelease pool that is open. What it keeps alive cannot be borrowed for longer than it is.
pub struct Pool {
    /// How many pools the thread had pushed, this one included.
    serial: usize,
    /// What it was given once another pool had been pushed, which may be drained sooner.
    kept: RefCell<Vec<Strong<Object>>>,
}

impl Pool {
    /// Gives the pool a count, and borrows the object for as long as the pool lasts.
    #[doc(alias = "objc_autorelease")]
    #[inline]
    pub fn autorelease<T: ClassType>(&self, object: Strong<T>) -> &T {
        let id = object.object().as_ptr();
        if Context::current().pools_pushed.get() == self.serial {
            // SAFETY: the count is the one that `object` held.
            or_terminate(unsafe { autorelease::autorelease(internal(Strong::into_raw(object))) });
        } else {
            self.kept.borrow_mut().push(object.into_object());
        }
        // SAFETY: this pool holds the count, and the result borrows from it.
        unsafe { &*id.cast() }
    }
}

/// Runs `body` inside a new pool, then releases all that was autoreleased meanwhile.
///
/// Rust gets objects back as [`Strong`]s, so it needs a pool only round Objective-C code that
/// autoreleases. An exception out of a `dealloc` stops the program.
///
/// ```
/// # use bare_objc_runtime::*; bare_objc_kernel::entry!(main); fn main() -> Result<()> {
/// let object = NSObject::new()?;
/// autoreleasepool(|pool| assert_eq!(pool.autorelease(object.clone()).retain_count(), 2));
/// assert_eq!(object.retain_count(), 1);
/// # Ok(()) }
/// ```
#[doc(alias("@autoreleasepool", "objc_autoreleasePoolPush", "objc_autoreleasePoolPop"))]
#[inline]
pub fn autoreleasepool<R>(body: impl FnOnce(&Pool) -> R) -> R {
    let run =
        || body(&Pool { serial: Context::current().pools_pushed.get(), kept: RefCell::default() });
    // SAFETY: what the pool lends cannot outlive the `Pool`, which ends first.
    or_terminate(unsafe { autorelease::in_pool(run) })
}
