//! `NSAutoreleasePool`. Its own pool owns it, so draining an outer pool frees it too.
#![allow(unsafe_code)]

use core::cell::Cell;

use crate::define::*;

unsafe extern "C" {
    fn _objc_rootRelease();
}

class! {
    pub struct NSAutoreleasePool: NSObject {
        ivars: Cell<Option<usize>> = Cell::new(None),
        include: [METHODS],
    }
}

/// `oneway void`.
#[derive(Clone, Copy)]
pub struct Oneway;

plain_data! { unsafe Oneway = "Vv" }

/// The one count of a pool object, which `-release` does not touch.
pub struct Count(Id);

impl Drop for Count {
    fn drop(&mut self) {
        // SAFETY: the count is this value's. A failure has no caller to go to.
        unsafe { ffi::catching(_objc_rootRelease as *const (), (self.0,)) }
            .unwrap_or_else(|thrown| thrown.terminate())
    }
}

class! {
    pub struct __NSPoolOwner: NSObject {
        ivars: Count = Count(NIL),
    }
}

methods! { const METHODS for NSAutoreleasePool {
    "init" => init open(&self) -> Result<()> {
        self.ivars().set(Some(ffi::push_pool()));
        ffi::autorelease(__NSPoolOwner::with_ivars(Count(self.as_ptr()))?);
        Ok(())
    }

    "release" => fn release(&self) -> Result<Oneway> { self.close().map(|()| Oneway) }
    "drain" => fn drain(&self) -> Result<()> { self.close() }

    "retain" => fn refuse_retain(&self) -> Result<Id> {
        Err(invalid("Cannot retain an autorelease pool"))
    }

    "autorelease" => fn refuse_autorelease(&self) -> Result<Id> {
        Err(invalid("Cannot autorelease an autorelease pool"))
    }

    "addObject:" => fn add(&self, object: Id) { add(object) }
    "addObject:" => fn add_to_current(_class, object: Id) { add(object) }
} }

impl NSAutoreleasePool {
    fn close(&self) -> Result<()> {
        match self.ivars().take() {
            // SAFETY: the program is done with what the pool holds, and with this object.
            Some(token) => unsafe { ffi::pop_pool(token) }?,
            None => drop(Count(self.as_ptr())),
        }
        Ok(())
    }
}

fn add(object: Id) {
    // SAFETY: the sender gives up a count.
    unsafe { Owned::from_raw(object) }.map(ffi::autorelease);
}
