//! How a collection hashes, compares, keeps and lets go of its items, which may not be objects.
#![allow(unsafe_code)]

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;

use bare_objc_runtime::Weak;

use crate::define::parameter::as_passed;
use crate::define::*;
use crate::text::formatting::describe;

/// A word that the program has given to a collection, and that suits that collection's functions.
/// It is used only during the call that brought it, or while a [`Held`] or [`Loaded`] has it.
#[derive(Clone, Copy, PartialEq)]
#[repr(transparent)]
pub struct Item(Id);

/// An [`Item`] that a header declares as `void *`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Pointer(pub Item);

bare_objc_runtime::plain_data! { unsafe Item = "@", unsafe Pointer = "^v" }
as_passed!(true: [] Item, [] Pointer);

impl Item {
    pub const NULL: Self = Self(NIL);

    /// # Safety
    /// The functions of the collection that gets it accept it, for as long as it is used.
    pub unsafe fn new(word: Id) -> Self {
        Self(word)
    }

    pub fn id(self) -> Id {
        self.0
    }
}

pub const NO_FUNCTION: Function = Function(core::ptr::null());

/// Where a function is null, an item is only its address.
#[derive(Clone, Copy)]
pub struct Functions {
    pub hash: Function,
    pub is_equal: Function,
    pub size: Function,
    pub description: Function,
    pub acquire: Function,
    pub relinquish: Function,
    pub is_weak: bool,
    pub copies: bool,
    pub has_objects: bool,
    /// Core Foundation's `acquire` and `relinquish` take an allocator, and then the item.
    pub takes_allocator: bool,
}

// SAFETY: its pointers are the addresses of functions, and it never changes once it is shared.
unsafe impl Send for Functions {}
// SAFETY: as for `Send`.
unsafe impl Sync for Functions {}

impl Functions {
    pub const OPAQUE: Self = Self {
        hash: NO_FUNCTION,
        is_equal: NO_FUNCTION,
        size: NO_FUNCTION,
        description: NO_FUNCTION,
        acquire: NO_FUNCTION,
        relinquish: NO_FUNCTION,
        is_weak: false,
        copies: false,
        has_objects: false,
        takes_allocator: false,
    };

    #[inline]
    pub fn hash(&self, item: Item) -> Result<usize> {
        if self.hash.0.is_null() {
            return Ok(item.0 as usize);
        }
        // SAFETY: a hash function takes an item, and perhaps the function that measures one.
        unsafe { ffi::catching(self.hash.0, (item, self.size)) }
    }

    #[inline]
    pub fn equal(&self, left: Item, right: Item) -> Result<bool> {
        if left == right || self.is_equal.0.is_null() {
            return Ok(left == right);
        }
        // SAFETY: it takes two items, and perhaps the function that measures one. `BOOL` and
        // `Boolean` are both one byte.
        let answer: u8 = unsafe { ffi::catching(self.is_equal.0, (left, right, self.size)) }?;
        Ok(answer != 0)
    }

    pub fn describe(&self, item: Item) -> Result<String> {
        if self.description.0.is_null() {
            return Ok(format!("{:p}", item.0));
        }
        // SAFETY: it takes an item, and returns a string that the caller does not own.
        let text: Option<Owned> = unsafe { ffi::catching(self.description.0, (item,)) }?;
        describe(text.as_deref())
    }

    /// The item as an object, for an array or a dictionary.
    pub fn object(&self, item: Item) -> Result<Option<Owned>> {
        if !self.has_objects {
            return Err(invalid("the collection's items are not objects"));
        }
        // SAFETY: with these functions, an item is nil or a live object.
        Ok(unsafe { keep(item.0) })
    }

    #[inline]
    pub fn hold(self: &Arc<Self>, item: Item) -> Result<Held> {
        if self.is_weak {
            // SAFETY: only an object can be held weakly, so the program has passed one, or nil.
            let object = unsafe { Object::from_ptr(item.0) };
            return Ok(Held::Weak(object.map_or_else(Weak::default, Weak::new)));
        }
        let acquire = self.acquire.0;
        let acquired = match self.takes_allocator {
            _ if acquire.is_null() || item == Item::NULL => item,
            // SAFETY: these are the arguments of Core Foundation's `retain` callbacks.
            true => unsafe { ffi::catching(acquire, (NIL, item)) }?,
            // SAFETY: these are the arguments of an `acquireFunction`.
            false => unsafe { ffi::catching(acquire, (item, self.size, self.copies)) }?,
        };
        Ok(Held::Acquired(acquired, (!self.relinquish.0.is_null()).then(|| self.clone())))
    }
}

/// An item in a collection. Dropping it may run the program's code.
pub enum Held {
    Weak(Weak<Object>),
    /// With the functions that relinquish it, if it needs that.
    Acquired(Item, Option<Arc<Functions>>),
}

impl Held {
    pub const NULL: Self = Self::Acquired(Item::NULL, None);

    /// `None` if a weak reference has lost its object.
    #[inline]
    pub fn load(&self) -> Option<Loaded> {
        match self {
            Self::Weak(weak) => {
                weak.load().map(|it| Loaded { item: Item(it.as_ptr()), owner: Some(it) })
            }
            Self::Acquired(item, _) => Some(Loaded { item: *item, owner: None }),
        }
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        let Self::Acquired(item, Some(functions)) = self else { return };
        let relinquish = functions.relinquish.0;
        let outcome: Result<()> = match functions.takes_allocator {
            _ if *item == Item::NULL => Ok(()),
            // SAFETY: these are the arguments of Core Foundation's `release` callbacks.
            true => unsafe { ffi::catching(relinquish, (NIL, *item)) },
            // SAFETY: these are the arguments of a `relinquishFunction`.
            false => unsafe { ffi::catching(relinquish, (*item, functions.size)) },
        };
        if outcome.is_err() {
            ffi::fatal(format_args!("an exception was thrown as a collection let go of an item"));
        }
    }
}

/// An item that has been read. It is good until its collection next changes.
pub struct Loaded {
    pub item: Item,
    /// Keeps a weakly held object alive.
    owner: Option<Owned>,
}

/// The item as a method returns it: a weakly held object is kept by the pool.
#[inline]
pub fn lend(loaded: Option<Loaded>) -> Item {
    loaded.map_or(Item::NULL, |loaded| {
        loaded.owner.map_or(loaded.item, |it| Item(ffi::autorelease(it)))
    })
}
