//! State that Foundation hangs on an object of any class, and that goes when the object does.
#![allow(unsafe_code)]

use core::marker::PhantomData;

use super::SpinLock;
use crate::define::*;

unsafe extern "C" {
    fn objc_getAssociatedObject();
    fn objc_setAssociatedObject();
}

const RETAIN_NONATOMIC: usize = 1;

/// For a `static`, whose address is the key.
pub struct Association<T>(#[allow(dead_code)] u8, PhantomData<fn() -> T>);

impl<T: ClassType> Association<T> {
    pub const fn new() -> Self {
        Self(0, PhantomData)
    }

    fn key(&'static self) -> usize {
        core::ptr::from_ref(self).addr()
    }

    #[inline]
    pub fn get(&'static self, object: &Object) -> Option<Strong<T>> {
        // SAFETY: the function takes an object and a key, and gives an object with no count.
        let found =
            unsafe { ffi::catching(objc_getAssociatedObject as *const (), (object, self.key())) };
        found.unwrap_or_else(|raised| raised.terminate())
    }

    /// The object's value, which is `new` unless it has one. A value is never replaced, so
    /// [`get`](Self::get) needs no lock.
    pub fn get_or_set(&'static self, object: &Object, new: Strong<T>) -> Result<Strong<T>> {
        static SETTING: SpinLock<()> = SpinLock::new(());
        SETTING.with(|()| match self.get(object) {
            Some(first) => Ok(first),
            None => self.set(object, &new).map(|()| new.clone()),
        })
    }

    fn set(&'static self, object: &Object, value: &T) -> Result<()> {
        let arguments = (object, self.key(), value, RETAIN_NONATOMIC);
        // SAFETY: the function takes an object, a key, a value and a policy.
        unsafe { ffi::catching(objc_setAssociatedObject as *const (), arguments) }
    }
}
