//! Borrowed objects, and the trait that ties a Rust type to a class.

use core::cell::UnsafeCell;
use core::marker::{PhantomData, PhantomPinned};
use core::sync::atomic::Ordering::Relaxed;
use core::{fmt, ptr};

use bare_objc_abi::isa::Isa;

use super::allocation;
use super::calling::encoding::Encoding;
use super::calling::value::Value;
use super::class::{Class, Sel};
use super::exception::Result;
use super::strong::{self, Strong};
use crate::class::class_object as model;
use crate::class::id;
use crate::class::metadata::EmittedClass;
use crate::object::fast_monitor::{try_enter, try_exit};
use crate::object::monitor::{self, IfHeld};
use crate::platform::stop;
use crate::refcount::count;

/// C's `id`: a pointer that holds no count, and may be nil or tagged.
pub type Id = *const Object;

/// The runtime's own form of an `id`.
///
/// # Safety
/// It is nil, tagged, or an object that stays alive while the result is used.
#[inline(always)]
pub unsafe fn internal(id: Id) -> id::Id {
    // SAFETY: that is what the runtime's `Id` requires.
    unsafe { id::Id::from_bits(id as usize) }
}

/// Any object. It exists only behind a reference or a [`Strong`], and every class type derefs to it.
///
/// `==` compares identity. An object stays on its thread, unless its class type is `Sync`.
#[doc(alias = "id")]
#[repr(C)]
pub struct Object {
    // No bytes, as a tagged pointer has none to refer to.
    contents: UnsafeCell<[u8; 0]>,
    marker: PhantomData<(*const (), PhantomPinned)>,
}

impl Object {
    /// Its address, or its bits if it is a tagged pointer.
    #[inline(always)]
    pub fn as_ptr(&self) -> Id {
        self
    }

    #[inline(always)]
    pub(super) fn id(&self) -> id::Id {
        // SAFETY: the borrow keeps it alive, and this API uses the result only meanwhile.
        unsafe { internal(self) }
    }

    /// The class that its isa names, whatever `-class` would say.
    #[doc(alias = "object_getClass")]
    #[inline]
    pub fn class(&self) -> Class {
        Class(self.id().class().unwrap_or_else(|| stop!("the tag of {:p} has no class", self.id())))
    }

    /// Whether its class is `class` or a subclass of it.
    #[doc(alias = "isKindOfClass")]
    #[inline]
    pub fn is_kind_of(&self, class: Class) -> bool {
        self.id().class().is_some_and(|own| own.is_subclass_of(Some(class.0)))
    }

    /// Whether it has a method for `selector`. The class's resolver is asked, and may throw.
    #[doc(alias = "respondsToSelector")]
    #[inline]
    pub fn responds_to(&self, selector: Sel) -> Result<bool> {
        self.class().responds_to(selector)
    }

    /// The object as a `T`, if it is a kind of that class.
    #[inline]
    pub fn downcast<T: ClassType>(&self) -> Option<&T> {
        // SAFETY: it is a `T`, and the result borrows from `self`.
        is_a::<T>(self.id()).then(|| unsafe { &*self.as_ptr().cast() })
    }

    /// A snapshot of its first word, unless it is a tagged pointer.
    pub fn isa(&self) -> Option<Isa> {
        self.id().as_object().map(|object| object.isa().load(Relaxed))
    }

    /// How many counts the runtime holds for it: `u64::MAX` for a tagged pointer.
    #[doc(alias = "retainCount")]
    pub fn retain_count(&self) -> u64 {
        self.id().as_object().map_or(u64::MAX, count::count)
    }

    /// Runs `body` while this thread holds the object's recursive lock.
    #[doc(alias("@synchronized", "objc_sync_enter"))]
    pub fn synchronized<R>(&self, body: impl FnOnce() -> R) -> R {
        _ = try_enter(self.id()) || monitor::enter(self.id(), IfHeld::Wait);
        let result = body();
        _ = try_exit(self.id()) || monitor::exit(self.id());
        result
    }
}

impl PartialEq for Object {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self, other)
    }
}

impl Eq for Object {}

impl fmt::Debug for Object {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "<{}: {:p}>", self.class(), self.id())
    }
}

/// A type that stands for the instances of a class. [`class!`](crate::class) implements it.
///
/// # Safety
/// Implement it only through that macro.
pub unsafe trait ClassType: Sized + 'static {
    /// The superclass's type, which this one derefs to. A root class has [`Object`].
    type Super: ClassType;

    #[doc(hidden)]
    const EMITTED: *const EmittedClass;
    #[doc(hidden)]
    const IS_ANY: bool = false;
    /// The runtime gives no tag to a safe class or to its subclasses.
    #[doc(hidden)]
    const IS_NEVER_TAGGED: bool = false;
    /// Whether threads may share the ivars of this class and of its superclasses.
    #[doc(hidden)]
    const IVARS_ARE_SYNC: bool;
    /// Where its ivars end, if it and its superclasses are all written in Rust.
    #[doc(hidden)]
    const IVARS_END: Option<usize> = None;
    /// Whether it was defined without the word `unsafe`.
    #[doc(hidden)]
    const IS_SAFE: bool = false;

    /// The class. For [`Object`] it is `NSObject`.
    #[inline(always)]
    fn class() -> Class {
        // SAFETY: the class is in the image, which is loaded before the program runs.
        Class(unsafe { model::Class::from_emitted(&*Self::EMITTED) })
    }

    /// `[[Self alloc] init]`. With no memory for it, the program stops.
    #[doc(alias("objc_alloc_init", "alloc"))]
    #[inline(always)]
    fn new() -> Result<Strong<Self>> {
        allocation::new()
    }

    /// As [`new`](Self::new), but `None` if there is no memory or `init` returns nil.
    /// An overridden `+alloc` is not sent, as that has no way to fail.
    fn try_new() -> Result<Option<Strong<Self>>> {
        allocation::try_new()
    }

    /// Takes a count of the object.
    #[doc(alias = "objc_retain")]
    #[inline(always)]
    fn retain(&self) -> Strong<Self> {
        let id = ptr::from_ref(self).cast();
        // SAFETY: the borrow keeps the object alive, and the `Strong` gets the new count.
        unsafe {
            strong::retain(id);
            Strong::own(id)
        }
    }

    /// Borrows what a raw pointer points at, unless it is nil.
    ///
    /// # Safety
    /// It is a kind of this class, and stays alive for `'a`.
    #[inline(always)]
    unsafe fn from_ptr<'a>(id: Id) -> Option<&'a Self> {
        // SAFETY: it is null, or a `Self` that lasts for `'a`.
        unsafe { id.cast::<Self>().as_ref() }
    }
}

unsafe extern "C" {
    #[link_name = "OBJC_CLASS_$_NSObject"]
    static NS_OBJECT: EmittedClass;
}

// SAFETY: it has no bytes, and every instance of `NSObject` is an object.
unsafe impl ClassType for Object {
    type Super = Self;
    const EMITTED: *const EmittedClass = &raw const NS_OBJECT;
    const IS_ANY: bool = true;
    const IVARS_ARE_SYNC: bool = true;
}

#[inline(always)]
fn is_a<T: ClassType>(id: id::Id) -> bool {
    if T::IS_ANY {
        return !id.is_nil();
    }
    let class =
        if T::IS_NEVER_TAGGED { id.as_object().map(|object| object.class()) } else { id.class() };
    class.is_some_and(|class| class.is_subclass_of(Some(T::class().0)))
}

/// Stops the program unless an object that enters Rust is a `T`.
///
/// # Safety
/// `id` is nil, or an object that stays alive for `'a`.
#[inline(always)]
pub unsafe fn expect<'a, T: ClassType>(id: Id) -> &'a T {
    // SAFETY: it is nil or alive for `'a`, and is used as a `T` only once it is found to be one.
    unsafe {
        if !is_a::<T>(internal(id)) {
            mismatch(Object::from_ptr(id), (!T::IS_ANY).then(T::class));
        }
        &*id.cast()
    }
}

#[cold]
#[inline(never)]
fn mismatch(found: Option<&Object>, expected: Option<Class>) -> ! {
    let expected: &dyn fmt::Display = expected.as_ref().map_or(&"any class", |class| class);
    match found {
        Some(found) => stop!("Rust code expected an instance of {expected}, and got {found:?}"),
        None => stop!("Rust code expected an instance of {expected}, and got nil"),
    }
}

/// Implements [`Value`] for a form of reference to a `T`.
macro_rules! object_value {
    ($type:ty, lent as $lent:ty, $keeps_alive:literal, give: $give:expr, borrow: $borrow:expr) => {
        // SAFETY: the raw form is the object's address, and its class is checked on the way in.
        unsafe impl<T: ClassType> Value for $type {
            type Raw = Id;
            type Lent<'a> = $lent;
            type Owned = Strong<T>;
            const ENCODING: Encoding = Encoding::new::<Id>("@");
            const IS_COUNTED: bool = true;
            const KEEPS_ALIVE: bool = $keeps_alive;

            #[inline(always)]
            fn lend(&self) -> Id {
                ptr::from_ref::<T>(self).cast()
            }

            #[inline(always)]
            fn give(self) -> Id {
                Strong::into_raw($give(self))
            }

            #[inline(always)]
            unsafe fn borrow(raw: &Id) -> Self::Lent<'_> {
                // SAFETY: `raw` is nil, or stays alive for as long as it is borrowed.
                $borrow(unsafe { expect::<T>(*raw) })
            }

            #[inline(always)]
            unsafe fn take(raw: Id) -> Strong<T> {
                // SAFETY: `raw` comes with a count, and `expect` checks its class.
                unsafe { Strong::own(ptr::from_ref(expect::<T>(raw)).cast()) }
            }
        }
    };
}

object_value!(&T, lent as &'a T, false, give: T::retain, borrow: core::convert::identity);
object_value!(&Strong<T>, lent as &'a T, false, give: Strong::clone, borrow: core::convert::identity);
object_value!(Strong<T>, lent as Self, true, give: core::convert::identity, borrow: T::retain);
