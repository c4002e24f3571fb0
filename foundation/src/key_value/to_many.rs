//! The array or set that stands for a property which has only `countOf<Key>` and its kin. It holds
//! nothing, and asks its owner each time.
#![allow(unsafe_code)]

use super::accessors::{At, Indexed, Unordered};
use crate::algorithms::ranges::Ranges;
use crate::collections::array::{NSArray, at};
use crate::collections::index_set::index_set;
use crate::collections::set::NSSet;
use crate::define::*;

class! {
    struct NSKeyValueArray: NSArray {
        ivars: Option<(Owned, Indexed)> = None,
        include: [ARRAY],
    }
}

methods! { const ARRAY for NSKeyValueArray {
    "count" => fn count(&self) -> Result<usize> {
        let (owner, methods) = attached(self.ivars())?;
        // SAFETY: a method of that name has these types, by the convention that names it.
        unsafe { ffi::send(owner, methods.count, ()) }
    }

    "objectAtIndex:" => fn at(&self, index: usize) -> Result<Option<Owned>> {
        let (owner, methods) = attached(self.ivars())?;
        let selector = match methods.at {
            // SAFETY: `objectIn<Key>AtIndex:` takes an index, and gives an object.
            At::Index(selector) => return unsafe { ffi::send(owner, selector, (index,)) },
            At::Indexes(selector) => selector,
        };
        let one = NSRange { location: index, length: 1 }.within(NOT_FOUND)?;
        let indexes = index_set(Ranges::from(one))?;
        // SAFETY: `<key>AtIndexes:` takes an index set, and gives an array.
        let found: Option<Owned> = unsafe { ffi::send(owner, selector, (&*indexes,)) }?;
        found.map(|found| at(&found, 0)).transpose()
    }
} }

class! {
    struct NSKeyValueSet: NSSet {
        ivars: Option<(Owned, Unordered)> = None,
        include: [SET],
    }
}

methods! { const SET for NSKeyValueSet {
    "count" => fn count(&self) -> Result<usize> {
        let (owner, methods) = attached(self.ivars())?;
        // SAFETY: a method of that name has these types, by the convention that names it.
        unsafe { ffi::send(owner, methods.count, ()) }
    }

    "member:" => fn member(&self, object: Any) -> Result<Id> {
        let (owner, methods) = attached(self.ivars())?;
        // SAFETY: `memberOf<Key>:` takes an object, and gives one.
        unsafe { ffi::send(owner, methods.member, (object,)) }
    }

    "objectEnumerator" => fn enumerator(&self) -> Result<Option<Owned>> {
        let (owner, methods) = attached(self.ivars())?;
        // SAFETY: `enumeratorOf<Key>` gives an object.
        unsafe { ffi::send(owner, methods.enumerator, ()) }
    }
} }

fn attached<T>(ivars: &Option<(Owned, T)>) -> Result<(&Object, &T)> {
    ivars.as_ref().map(|(owner, methods)| (&**owner, methods)).ok_or_else(is_abstract)
}

/// # Safety
/// These are the owner's methods.
#[cold]
pub unsafe fn array_of(owner: &Object, methods: Indexed) -> Result<Owned> {
    NSKeyValueArray::with_ivars(Some((owner.owned(), methods))).map(Strong::into_object)
}

/// # Safety
/// These are the owner's methods.
#[cold]
pub unsafe fn set_of(owner: &Object, methods: Unordered) -> Result<Owned> {
    NSKeyValueSet::with_ivars(Some((owner.owned(), methods))).map(Strong::into_object)
}
