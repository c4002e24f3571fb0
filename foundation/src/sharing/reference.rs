//! The program's objects, blocks and selectors, as they are kept for another thread.
#![allow(unsafe_code)]

use core::ops::Deref;

use bare_objc_runtime::{HeapBlock, Weak};

use crate::define::*;

/// An object or a block that the program has given to a class which, by its header, may use it on
/// any thread.
#[derive(Clone)]
pub struct Shared<T>(pub T);

pub type SharedObject = Shared<Owned>;
pub type SharedBlock<A = ()> = Shared<HeapBlock<A>>;

macro_rules! shareable {
    ($([$($generics:tt)*] $type:ty),*) => {$(
        // SAFETY: counts and weak references are atomic. What else the object does on another
        // thread, the program has asked for, and must keep apart from its own use of it.
        unsafe impl<$($generics)*> Send for Shared<$type> {}
        // SAFETY: as for `Send`.
        unsafe impl<$($generics)*> Sync for Shared<$type> {}
    )*};
}

shareable!([] Owned, [] Weak<Object>, [A] HeapBlock<A>);

impl<T> Deref for Shared<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.0
    }
}

pub fn share(object: &Object) -> SharedObject {
    Shared(object.retain())
}

pub fn share_weakly(object: &Object) -> Shared<Weak<Object>> {
    Shared(Weak::new(object))
}

/// An immutable copy of a string, as a `copy` property keeps.
pub fn share_copy<T: Declared>(object: Option<&T>) -> Result<Option<SharedObject>> {
    Ok(copy_of(object)?.map(Shared))
}

pub fn unshare(object: &Option<SharedObject>) -> Option<Owned> {
    object.as_ref().map(|object| object.0.clone())
}

/// An object that is kept alive. A string literal never dies, and counting one takes two messages.
pub enum Held {
    Literal(&'static Object),
    Counted(Owned),
}

impl Held {
    #[inline(always)]
    pub fn new(object: &Object) -> Self {
        match constant::Literal::of(object) {
            // SAFETY: a literal is in the image, or has been leaked, and is never freed.
            Some(_) => Self::Literal(unsafe { &*object.as_ptr() }),
            None => Self::Counted(object.retain()),
        }
    }
}

impl Deref for Held {
    type Target = Object;

    #[inline(always)]
    fn deref(&self) -> &Object {
        match self {
            Self::Literal(object) => object,
            Self::Counted(object) => object,
        }
    }
}

/// What an object is known by when it may already be dying.
#[inline(always)]
pub fn address(object: Any) -> usize {
    id_of(object) as usize
}

/// A `SEL` argument that, by its header, names a method which takes one object or none.
#[derive(Clone, Copy, PartialEq)]
#[repr(transparent)]
pub struct Action(Option<Sel>);

plain_data!(unsafe Action = ":");

impl Action {
    pub fn required(self) -> Result<Self> {
        require(self.0, "the selector").map(|_| self)
    }

    /// Sends it, and ignores any result.
    #[inline]
    pub fn send(self, target: &Object, argument: Any) -> Result<()> {
        let selector = require(self.0, "the selector")?;
        // SAFETY: only an argument from the program is ever an `Action`, and its header says this.
        unsafe { ffi::send(target, selector, (argument,)) }
    }
}
