//! Making instances: the usual way, the way that can fail, and with extra bytes or from a zone.

use core::ffi::CStr;
use core::ptr::NonNull;

use bare_objc_abi::sizing;

use super::calling::outgoing::{self, Family};
use super::calling::value::Value;
use super::class::{Class, Sel};
use super::exception::{Exception, Result};
use super::object::{ClassType, Id};
use super::strong::Strong;
use crate::class::class_object::Shortcuts;
use crate::class::metadata::{Imp, Text};
use crate::class::selector;
use crate::class::traits::Traits;
use crate::message::initialize;
use crate::message::known::send_init;
use crate::object::alloc::{self, Fallback, Request};
use crate::object::fast::{try_alloc, try_alloc_init, try_create_known, try_create_with};
use crate::object::zone;
use crate::platform::stop;

const INIT: Sel = Sel(selector::Sel::INIT);

/// `[class alloc]`, with its count.
#[inline(always)]
pub fn allocate(class: Class) -> Result<Id> {
    #[inline(never)]
    fn slowly(class: Class) -> Result<Id> {
        let allocated = alloc::call_alloc(Some(class.0), Fallback::Alloc);
        allocated.map(|id| id.bits() as Id).map_err(Exception::own)
    }
    fast!(try_alloc(class.0)).map_or_else(|| slowly(class), |id| Ok(id.bits() as Id))
}

#[inline(always)]
pub fn new<T: ClassType>() -> Result<Strong<T>> {
    #[inline(never)]
    fn slowly(class: Class) -> Result<Id> {
        // SAFETY: `init` gets the new object's count.
        let initialized = fast!(try_alloc(class.0)).map(|id| unsafe { send_init(id) });
        initialized
            .unwrap_or_else(|| alloc::alloc_init(Some(class.0)))
            .map(|id| id.bits() as Id)
            .map_err(Exception::own)
    }
    let class = T::class();
    // SAFETY: either way there is a count. Only what `init` returns can be of another class.
    unsafe {
        if let Some(id) = fast!(try_alloc_init(class.0)) {
            return Ok(Strong::own(id.bits() as Id));
        }
        Ok(<Strong<T>>::take(slowly(class)?))
    }
}

pub fn try_new<T: ClassType>() -> Result<Option<Strong<T>>> {
    let Some(Instance { object, .. }) = Allocation::new().create::<T>()? else { return Ok(None) };
    // SAFETY: `init` takes no arguments, and returns an object.
    unsafe { outgoing::send::<(), Option<Strong<T>>>(object.lend(), INIT, Family::Init, ()) }
}

/// An instance of `T` whose own ivars are `ivars`. Nothing is sent to it. `None` if it cannot be made.
///
/// # Safety
/// `T`'s ivars are an `I`, and `place` finds them.
#[inline(always)]
pub unsafe fn with_ivars<T: ClassType, I>(
    ivars: I,
    extra_bytes: usize,
    place: fn(&T) -> *mut I,
) -> Result<Option<Strong<T>>> {
    // With nothing above it but the isa, there is no constructor to run.
    let end = T::IVARS_END.filter(|_| T::Super::IVARS_END == Some(size_of::<usize>()));
    // SAFETY: the end is known only for a class that was laid out in Rust, and has no raw isa.
    let quickly = end.and_then(|end| unsafe { try_create_known(T::class().0, end, extra_bytes) });
    let (id, is_constructed) = match quickly {
        Some(id) => (id.bits() as Id, false),
        None => create_for_ivars(T::class(), extra_bytes)?,
    };
    // SAFETY: it is nil or a new `T`, which nobody else has. Its ivars have a value only if they
    // were constructed.
    unsafe {
        let Some(object) = Strong::<T>::from_raw(id) else { return Ok(None) };
        if is_constructed {
            place(&object).drop_in_place();
        }
        place(&object).write(ivars);
        Ok(Some(object))
    }
}

/// Constructors are run only if a superclass has one. Says whether they were.
#[inline(never)]
fn create_for_ivars(class: Class, extra_bytes: usize) -> Result<(Id, bool)> {
    let info = class.0.info();
    if !class.0.allows(Shortcuts::all()) {
        initialize::ensure(info).map_err(Exception::own)?;
    }
    let runs_constructors =
        info.superclass().is_some_and(|above| above.traits().contains(Traits::CONSTRUCTOR));
    let request = Request { runs_constructors, extra_bytes, ..Request::CREATE };
    let id = match fast!(try_create_with(class.0, extra_bytes, runs_constructors)) {
        Some(id) => id,
        None => alloc::create_instance(info, &request).map_err(Exception::own)?,
    };
    Ok((id.bits() as Id, runs_constructors))
}

/// Stops the program, for a caller that has no way to say that there is no instance.
#[cold]
pub fn cannot_allocate(class: Class) -> ! {
    stop!("cannot allocate an instance of {class}: out of memory, or a constructor failed")
}

/// How to create an instance, when `alloc` will not do.
///
/// ```
/// # use bare_objc_runtime::*; bare_objc_kernel::entry!(main); fn main() -> Result<()> {
/// let made = Allocation::new().extra_bytes(20).create::<NSObject>()?;
/// assert_eq!(made.expect("there is memory").size, 32);
/// assert!(Allocation::new().extra_bytes(usize::MAX).create::<NSObject>()?.is_none());
/// # Ok(()) }
/// ```
#[doc(alias("class_createInstance", "class_createInstanceFromZone"))]
#[derive(Clone, Copy)]
#[must_use]
pub struct Allocation(Request);

/// A new object, and how much memory it took.
#[derive(Debug)]
pub struct Instance<T: ClassType> {
    /// Its ivars are constructed, and it has not been sent `init`.
    pub object: Strong<T>,
    /// The size that the heap or the zone was asked for.
    pub size: usize,
}

impl Allocation {
    /// From the heap, with no extra bytes.
    pub const fn new() -> Self {
        Self(Request::CREATE)
    }

    /// With this many zeroed bytes after the ivars.
    pub const fn extra_bytes(self, extra_bytes: usize) -> Self {
        Self(Request { extra_bytes, ..self.0 })
    }

    /// From a zone. The object then has a raw isa, and its count is in the side table.
    pub const fn zone<A>(self, zone: &'static Zone<A>) -> Self {
        Self(Request { zone: Some(&zone.table), ..self.0 })
    }

    /// The instance, or `None` if its size overflows, there is no memory, or a constructor fails.
    /// No message is sent, not even `+initialize`.
    pub fn create<T: ClassType>(self) -> Result<Option<Instance<T>>> {
        let (class, request) = (T::class().0, &self.0);
        let cached = request
            .zone
            .is_none()
            .then(|| fast!(try_create_with(class, request.extra_bytes, true)));
        let id = match cached.flatten() {
            Some(id) => id,
            None => alloc::create_instance(class.info(), request).map_err(Exception::own)?,
        };
        let size =
            sizing::allocation_size(class.info().instance_size(), request.extra_bytes).unwrap_or(0);
        // SAFETY: it is nil, or a new `T` with one count.
        Ok(unsafe { Strong::from_raw(id.bits() as Id) }.map(|object| Instance { object, size }))
    }
}

impl Default for Allocation {
    fn default() -> Self {
        Self::new()
    }
}

/// The memory behind a [`Zone`].
///
/// # Safety
/// Each block is as [`allocate`](Self::allocate) says, and is nobody else's until it is freed.
pub unsafe trait ZoneAllocator: Sync {
    /// A zeroed, 16-aligned block of at least `size` bytes.
    fn allocate(&self, size: usize) -> Option<NonNull<u8>>;

    /// Takes a block back.
    ///
    /// # Safety
    /// It is from [`allocate`](Self::allocate), and is not used again.
    unsafe fn free(&self, block: NonNull<u8>);

    /// The size of a block, or 0 if it is not this allocator's.
    fn size(&self, block: NonNull<u8>) -> usize;
}

/// An allocator, in the form that C knows as a `malloc_zone_t`. [`Allocation::zone`] uses one.
#[doc(alias = "malloc_zone_t")]
#[repr(C)]
pub struct Zone<A> {
    table: zone::Zone,
    allocator: A,
}

impl<A: ZoneAllocator> Zone<A> {
    /// A zone for a `static`.
    pub const fn new(name: &'static CStr, allocator: A) -> Self {
        let table = zone::Zone {
            reserved: [0; _],
            size: Some(Imp::new(Self::size as *const ())),
            malloc: None,
            calloc: Some(Imp::new(Self::calloc as *const ())),
            valloc: None,
            free: Some(Imp::new(Self::free as *const ())),
            realloc: None,
            destroy: None,
            name: Some(Text::new(name)),
        };
        Self { table, allocator }
    }

    /// The allocator that it was made with.
    pub const fn allocator(&self) -> &A {
        &self.allocator
    }

    extern "C" fn size(&self, block: Option<NonNull<u8>>) -> usize {
        block.map_or(0, |block| self.allocator.size(block))
    }

    extern "C" fn calloc(&self, count: usize, size: usize) -> Option<NonNull<u8>> {
        self.allocator.allocate(count.checked_mul(size)?)
    }

    unsafe extern "C" fn free(&self, block: NonNull<u8>) {
        // SAFETY: the runtime frees each of the zone's blocks once.
        unsafe { self.allocator.free(block) }
    }
}
