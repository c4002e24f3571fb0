//! Weak references.

use alloc::boxed::Box;
use core::fmt;
use core::marker::{PhantomData, PhantomPinned};
use core::pin::Pin;

use bytemuck::ZeroableInOption;

use super::exception::or_terminate;
use super::object::{ClassType, Id, internal};
use super::strong::Strong;
use crate::refcount::fast_weak::{try_destroy_weak, try_init_weak, try_load_weak, try_store_weak};
use crate::refcount::weak::{self, IfRefused};
use crate::refcount::weak_slot::WeakSlot;

/// A `__weak` variable, which takes no allocation and so must be pinned. [`Weak`] can move.
///
/// ```
/// # use bare_objc_runtime::*; bare_objc_kernel::entry!(main); fn main() -> Result<()> {
/// let object = NSObject::new()?;
/// let weak = core::pin::pin!(WeakCell::new());
/// weak.as_ref().store(Some(&*object));
/// assert_eq!(weak.load(), Some(object));
/// # Ok(()) }
/// ```
#[doc(alias = "__weak")]
pub struct WeakCell<T: ClassType> {
    slot: WeakSlot,
    /// Threads may share it only if they may share a `Strong<T>`.
    marker: PhantomData<(Strong<T>, PhantomPinned)>,
}

impl<T: ClassType> WeakCell<T> {
    /// A variable that holds nil.
    #[inline]
    pub fn new() -> Self {
        Self { slot: WeakSlot::default(), marker: PhantomData }
    }

    /// Points it at `object`. It holds nil if that is deallocating, or refuses weak references.
    #[doc(alias = "objc_storeWeak")]
    #[inline]
    pub fn store(self: Pin<&Self>, object: Option<&T>) {
        // SAFETY: the cell is pinned until its drop destroys the slot, and the object is borrowed.
        unsafe { store(&self.slot, address(object)) }
    }

    /// As [`store`](Self::store), and quicker, as nobody else can be using the variable.
    #[doc(alias = "objc_initWeak")]
    #[inline(always)]
    pub fn init(self: Pin<&mut Self>, object: Option<&T>) {
        let (slot, id) = (&self.slot, address(object));
        // SAFETY: the cell is pinned until its drop destroys the slot, and the object is borrowed.
        unsafe {
            if !slot.is_nil() || fast!(try_init_weak(slot, internal(id))).is_none() {
                store(slot, id);
            }
        }
    }

    /// The object, unless its last count has gone.
    #[doc(alias("objc_loadWeak", "objc_loadWeakRetained", "upgrade"))]
    #[inline(always)]
    pub fn load(&self) -> Option<Strong<T>> {
        #[inline(never)]
        fn load(slot: &WeakSlot) -> Id {
            #[cold]
            #[inline(never)]
            fn slowly(slot: &WeakSlot) -> Id {
                or_terminate(weak::load(slot)).bits() as Id
            }
            fast!(try_load_weak(slot)).map_or_else(|| slowly(slot), |id| id.bits() as Id)
        }
        // SAFETY: only a `T` is ever stored, and the load took a count.
        unsafe { Strong::from_raw(load(&self.slot)) }
    }
}

#[inline(always)]
fn address<T>(object: Option<&T>) -> Id {
    object.map_or(core::ptr::null(), |object| core::ptr::from_ref(object).cast())
}

/// # Safety
/// The slot stays where it is until it is destroyed, and `id` is nil or alive.
#[inline(never)]
unsafe fn store(slot: &WeakSlot, id: Id) {
    // SAFETY: the slot stays in place, and the object outlasts this call.
    unsafe {
        if fast!(try_store_weak(slot, internal(id))).is_none() {
            or_terminate(weak::store(slot, internal(id), IfRefused::StoreNil));
        }
    }
}

impl<T: ClassType> Default for WeakCell<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: ClassType> Drop for WeakCell<T> {
    #[inline(always)]
    fn drop(&mut self) {
        #[inline(never)]
        unsafe fn destroy(slot: &WeakSlot) {
            // SAFETY: its one caller is the drop of the slot's cell.
            unsafe { fast!(try_destroy_weak(slot)).unwrap_or_else(|| slot.destroy()) }
        }
        // SAFETY: nothing reads the cell after its drop.
        unsafe { destroy(&self.slot) }
    }
}

/// A reference that does not keep its object alive.
///
/// ```
/// # use bare_objc_runtime::*; bare_objc_kernel::entry!(main); fn main() -> Result<()> {
/// let object = NSObject::new()?;
/// let weak = Weak::new(&*object);
/// assert_eq!(weak.load().as_ref(), Some(&object));
/// drop(object);
/// assert_eq!(weak.load(), None);
/// # Ok(()) }
/// ```
#[repr(transparent)]
pub struct Weak<T: ClassType>(Pin<Box<WeakCell<T>>>);

// SAFETY: it is transparent over a `Box`, so zero is `None`.
unsafe impl<T: ClassType> ZeroableInOption for Weak<T> {}

impl<T: ClassType> Weak<T> {
    /// A reference to `object`. It is empty if that is deallocating, or refuses weak references.
    #[inline]
    pub fn new(object: &T) -> Self {
        let mut weak = Self::default();
        WeakCell::init(weak.0.as_mut(), Some(object));
        weak
    }

    /// Points it at another object, or at none.
    #[inline]
    pub fn store(&self, object: Option<&T>) {
        self.0.as_ref().store(object);
    }

    /// The object, unless its last count has gone.
    #[doc(alias = "upgrade")]
    #[inline]
    pub fn load(&self) -> Option<Strong<T>> {
        self.0.load()
    }
}

impl<T: ClassType> Default for Weak<T> {
    #[inline]
    fn default() -> Self {
        Self(Box::pin(WeakCell::new()))
    }
}

impl<T: ClassType> Clone for Weak<T> {
    #[doc(alias = "objc_copyWeak")]
    fn clone(&self) -> Self {
        let copy = Self::default();
        // SAFETY: the box keeps the slot in place until its drop destroys it.
        unsafe { copy.0.slot.initialize_from(&self.0.slot) };
        copy
    }
}

impl<T: ClassType> fmt::Debug for Weak<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Weak").field(&self.load()).finish()
    }
}
