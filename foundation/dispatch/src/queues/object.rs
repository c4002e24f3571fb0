//! What all of dispatch's objects have.

use alloc::boxed::Box;
use core::ffi::c_void;
use core::sync::atomic::AtomicPtr;
use core::sync::atomic::Ordering::{Acquire, Release};

use bare_objc_kernel::sync::SpinLock;
use bare_objc_runtime::{ClassType, NSObject, Result, Strong, class, protocol};

use super::work::Work;

protocol! { pub static OBJECT = "OS_dispatch_object" {} }

class! {
    /// The superclass of queues, groups, semaphores and sources.
    pub struct OS_dispatch_object: NSObject where Self: Sync {
        protocols: [OBJECT],
    }
}

/// Makes the work that finalises a context.
pub type Finalizer = Box<dyn FnOnce(*mut c_void) -> Work + Send>;

/// The pointer that a C program may keep in an object, and what is to be done with it at the end.
pub struct Context {
    pointer: AtomicPtr<c_void>,
    finalizer: SpinLock<Option<Finalizer>>,
}

impl Default for Context {
    fn default() -> Self {
        Self { pointer: AtomicPtr::default(), finalizer: SpinLock::new(None) }
    }
}

impl Context {
    pub fn get(&self) -> *mut c_void {
        self.pointer.load(Acquire)
    }

    pub fn set(&self, pointer: *mut c_void) {
        self.pointer.store(pointer, Release);
    }

    pub fn set_finalizer(&self, finalizer: Option<Finalizer>) {
        self.finalizer.with(|slot| core::mem::replace(slot, finalizer));
    }

    /// What a dying object leaves to be run. With no pointer there is nothing.
    pub fn take_last_work(&self) -> Option<Work> {
        let pointer = Some(self.get()).filter(|pointer| !pointer.is_null())?;
        Some(self.finalizer.with(Option::take)?(pointer))
    }
}

/// Only a `+initialize` that the program has added to these classes could throw.
pub fn created<T: ClassType>(object: Result<Strong<T>>) -> Strong<T> {
    object.unwrap_or_else(|exception| exception.terminate())
}
