//! Defining classes and categories, and telling what class an object has.
#![allow(unsafe_code)]

use super::*;

/// Defines a class, with the lines of the runtime's [`class!`](bare_objc_runtime::class).
///
/// An `abstract struct` has no ivars, and is known only by the messages that it answers. An
/// argument of its type takes any object, so a proxy will do, and the wrong object raises when it
/// is sent something. An argument of any other class's type raises unless the object is one.
macro_rules! class {
    ($(#[$attribute:meta])* $visibility:vis abstract struct $name:ident: $super:ty {
        $(protocols: $protocols:tt,)?
        $(include: $lists:tt,)?
    }) => {
        bare_objc_runtime::class! {
            $(#[$attribute])*
            $visibility unsafe struct $name: $super { $(protocols: $protocols,)? $(include: $lists,)? }
        }
        const _: () = assert!(<$super as $crate::define::Declared>::IS_ABSTRACT);
        #[allow(unsafe_code)]
        // SAFETY: this rule takes no ivars, and the assertion says that no superclass has any.
        unsafe impl $crate::define::Declared for $name {
            const IS_ABSTRACT: bool = true;
        }
    };
    ($(#[$attribute:meta])* $visibility:vis struct $name:ident: $super:ty $(where Self: $sync:ident)? {
        $($lines:tt)*
    }) => {
        bare_objc_runtime::class! {
            $(#[$attribute])* $visibility unsafe struct $name: $super $(where Self: $sync)? { $($lines)* }
        }
        #[allow(unsafe_code)]
        // SAFETY: it does not claim to be abstract.
        unsafe impl $crate::define::Declared for $name {
            const IS_ABSTRACT: bool = false;
        }
    };
}

/// Adds lists of methods to a class of an earlier folder, or to `NSObject`.
macro_rules! category {
    ($class:ident ($name:ident): $($list:expr),+) => {
        bare_objc_runtime::category! { unsafe impl $class ($name) { include: [$($list),+], } }
    };
}

pub(crate) use category;
pub(crate) use class;

/// A class that a method may name as the type of an argument.
///
/// # Safety
/// If it is abstract, neither it nor a superclass has ivars.
pub unsafe trait Declared: ClassType {
    const IS_ABSTRACT: bool;

    /// The same reference, as one to any object.
    #[inline(always)]
    fn as_id(&self) -> &Object {
        // SAFETY: an instance of any class is an object.
        unsafe { &*core::ptr::from_ref(self).cast() }
    }
}

// SAFETY: it has no ivars.
unsafe impl Declared for Object {
    const IS_ABSTRACT: bool = true;
}

// SAFETY: its one ivar is the isa, which every object has.
unsafe impl Declared for NSObject {
    const IS_ABSTRACT: bool = true;
}

pub trait Treat {
    /// Objective-C's cast: lets any object be sent an abstract class's messages.
    fn treat_as<T: Declared>(&self) -> &T;

    /// Takes a count of it, as an `id`.
    fn owned(&self) -> Owned;

    /// Whether it is a kind of `T`, or a proxy that says that it is.
    fn passes_for<T: Declared>(&self) -> Result<bool>;
}

impl Treat for Object {
    #[inline(always)]
    fn treat_as<T: Declared>(&self) -> &T {
        const { assert!(T::IS_ABSTRACT, "use `downcast` for a class that has ivars") };
        // SAFETY: a class's type has no bytes, and this one gives no ivars to read.
        unsafe { &*self.as_ptr().cast() }
    }

    #[inline(always)]
    fn owned(&self) -> Owned {
        self.retain()
    }

    fn passes_for<T: Declared>(&self) -> Result<bool> {
        if self.is_kind_of(NSObject::class()) {
            return Ok(self.is_kind_of(T::class()));
        }
        self.claims_kind_of(T::class())
    }
}

/// The object as a `T`, if it is on the heap or in the image, and its class is exactly `T`.
#[inline(always)]
pub fn exactly<T: ClassType>(object: &Object) -> Option<&T> {
    let is_it = object.as_ptr() as isize > 0 && object.class() == T::class();
    // SAFETY: its isa names that class, and the result borrows from it.
    is_it.then(|| unsafe { &*object.as_ptr().cast() })
}
