//! What the kernel under the runtime calls: at start, round a thread or a handler, and at its end.
//! No frame of the kernel's can catch an exception, so one that gets here is uncaught.

use crate::exception::catch;
use crate::platform::context::Context;
use crate::refcount::autorelease;
use crate::refcount::retain::release;
use crate::root::image;
use crate::rust_api::exception::or_terminate;

/// Loads every class in the image and runs `+load`. Call it once, before C constructors and `main`.
///
/// # Safety
/// The platform is working, and no other thread has used the runtime.
#[doc(alias = "_objc_init")]
pub unsafe fn start() {
    // SAFETY: nothing has used the runtime, and no other thread is running.
    unsafe { image::load() };
    inspect!(image_loaded());
    // SAFETY: the image has just been loaded.
    or_terminate(with_pool(|| unsafe { image::run_load_methods() }));
}

/// Runs `body` inside an autorelease pool, as a thread's body or an interrupt handler must be.
pub fn with_pool<R>(body: impl FnOnce() -> R) -> R {
    // SAFETY: safe code cannot hold a reference that only a pool keeps alive past that pool.
    or_terminate(unsafe { autorelease::in_pool(body) })
}

/// Drains what the current context still holds. Call it as a thread's last act.
///
/// # Safety
/// The thread is done with all that its pools and its `@catch` blocks keep alive.
pub unsafe fn finish_context() {
    while catch::current().is_some() {
        // SAFETY: the count was the exception's, and the thread is done with it.
        or_terminate(unsafe { release(catch::end()) });
    }
    // SAFETY: the thread is done with all that its pools keep alive.
    or_terminate(unsafe { autorelease::drain_all() });
    Context::current().caught.take();
}
