//! C++ values as exceptions. Each flies inside an object, so that the rest sees only objects.

use core::cell::Cell;
use core::ptr::NonNull;

use super::type_info::TypeInfo;
use crate::class::class_object::Class;
use crate::class::id::{Id, Obj};
use crate::class::metadata::{EmittedClass, Imp};
use crate::class::text::Text;
use crate::message::call::call;
use crate::message::thrown::Thrown;
use crate::object::alloc::{self, Request};
use crate::object::dealloc;
use crate::platform::context::Context;
use crate::platform::stop;
use crate::refcount::retain::{release, retain};

unsafe extern "C" {
    static bare_objc_cxx_exception: EmittedClass;
}

fn class() -> Class {
    // SAFETY: the class is in the image, which is loaded before any code runs.
    unsafe { Class::from_emitted(&bare_objc_cxx_exception) }
}

/// The object's words. The thrown value follows them.
#[repr(C, align(16))]
pub struct Carrier {
    isa: Cell<usize>,
    /// These two are unset until the value has been constructed and thrown.
    pub type_info: Cell<Option<&'static TypeInfo>>,
    destructor: Cell<Option<Imp>>,
    /// What the `catch` that matched last is to get: the value, or one of its bases.
    pub caught_as: Cell<usize>,
    /// For a throw from a `std::exception_ptr`, the carrier that has the value, and is owned by this
    /// one. Several threads may throw that value at once, and each needs its own `caught_as`.
    original: Cell<Id>,
    /// `std::make_exception_ptr` has made it, and has yet to take over its one count.
    is_unclaimed: Cell<bool>,
}

impl Carrier {
    #[inline(always)]
    pub fn of(object: &Id) -> Option<&Self> {
        let object = object.as_object().filter(|object| object.class() == class())?;
        // SAFETY: only `allocate` makes instances of the class.
        Some(unsafe { object.block().cast().as_ref() })
    }

    fn value(&self) -> usize {
        let original = self.original.get();
        core::ptr::from_ref(Self::of(&original).unwrap_or(self)) as usize + size_of::<Self>()
    }

    /// What the value's `what` returns, if it is a `std::exception`.
    pub fn what(&self) -> Option<Text<'_>> {
        let is_exception = |base: &TypeInfo| base.name.bytes() == b"St9exception";
        // SAFETY: the value has the type that it was thrown with. A `std::exception`'s vtable has
        // two destructors and then `what`, whose C string lasts as long as the value.
        unsafe {
            let exception = self.type_info.get()?.find_base(self.value(), is_exception)?;
            let [_, _, what] = **(exception as *const *const [Imp; 3]);
            core::mem::transmute::<usize, Option<Text<'_>>>(call(what, [exception]).ok()?)
        }
    }

    pub fn matches(&self, clause: &TypeInfo) -> bool {
        // SAFETY: the value has the type that it was thrown with.
        let found =
            self.type_info.get().and_then(|own| unsafe { own.convert(self.value(), clause) });
        found.inspect(|&address| self.caught_as.set(address)).is_some()
    }
}

/// Room for a value that is about to be thrown.
pub fn allocate(size: usize) -> Result<NonNull<u8>, Thrown> {
    let extra_bytes = size.saturating_add(size_of::<Carrier>());
    let id = alloc::create_instance(class().info(), &Request { extra_bytes, ..Request::CREATE })?;
    let Some(object) = id.as_object() else { stop!("out of memory: no room for a C++ exception") };
    // SAFETY: the extra bytes hold both the carrier and the value.
    Ok(unsafe { object.block().add(size_of::<Carrier>()) })
}

/// # Safety
/// `value` came from [`allocate`], and has not been thrown or abandoned.
unsafe fn object_round(value: NonNull<u8>) -> Obj {
    // SAFETY: `allocate` put the value just this far into an object that is still alive.
    unsafe { Obj::from_block(value.sub(size_of::<Carrier>())) }
}

/// # Safety
/// As for [`object_round`]. The value has this type, and this destructor if it needs one.
unsafe fn describe(
    value: NonNull<u8>,
    type_info: &'static TypeInfo,
    destructor: Option<Imp>,
) -> Id {
    // SAFETY: the value is from `allocate`, and has not been thrown.
    let object = unsafe { object_round(value) }.id();
    if let Some(carrier) = Carrier::of(&object) {
        carrier.type_info.set(Some(type_info));
        carrier.destructor.set(destructor);
    }
    object
}

/// # Safety
/// As for [`describe`].
pub unsafe fn throw(
    value: NonNull<u8>,
    type_info: &'static TypeInfo,
    destructor: Option<Imp>,
) -> Thrown {
    // SAFETY: the value, its type and its destructor are as that requires.
    let object = unsafe { describe(value, type_info, destructor) };
    count_in_flight(object, 1);
    Thrown::new(object)
}

/// Readies a value that goes into a `std::exception_ptr` without being thrown.
///
/// # Safety
/// As for [`describe`].
pub unsafe fn hold(value: NonNull<u8>, type_info: &'static TypeInfo, destructor: Option<Imp>) {
    // SAFETY: the value, its type and its destructor are as that requires.
    let object = unsafe { describe(value, type_info, destructor) };
    Carrier::of(&object).inspect(|carrier| carrier.is_unclaimed.set(true));
}

/// Keeps `std::uncaught_exceptions` right, if this is a C++ exception.
#[inline(always)]
pub fn count_in_flight(object: Id, change: i32) {
    let count = &Context::current().cxx_in_flight;
    if (change > 0 || count.get() > 0) && Carrier::of(&object).is_some() {
        count.set(count.get() + change);
    }
}

/// What a `std::exception_ptr` holds: where the value is, or for an object, where one would be.
/// It owns a count of the object. Null holds nothing.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Held(usize);

impl Held {
    pub const NOTHING: Self = Self(0);

    pub fn new(object: Id) -> Result<Self, Thrown> {
        let place = Carrier::of(&object).map(Carrier::value);
        let held = Self(place.unwrap_or(object.bits().wrapping_add(size_of::<Carrier>())));
        held.retain().map(|()| held)
    }

    pub fn object(self) -> Option<Id> {
        // SAFETY: only `new` and the C++ library make one, from an object that it keeps alive.
        (self.0 != 0).then(|| unsafe { Id::from_bits(self.0.wrapping_sub(size_of::<Carrier>())) })
    }

    pub fn retain(self) -> Result<(), Thrown> {
        let Some(object) = self.object() else { return Ok(()) };
        match Carrier::of(&object).filter(|carrier| carrier.is_unclaimed.get()) {
            Some(carrier) => carrier.is_unclaimed.set(false),
            None => _ = retain(object)?,
        }
        Ok(())
    }

    pub fn throw(self) -> Result<(), Thrown> {
        let Some(object) = self.object() else { return Ok(()) };
        self.retain()?;
        let Some(type_info) = Carrier::of(&object).and_then(|it| it.type_info.get()) else {
            return Err(Thrown::new(object));
        };
        // SAFETY: the room is new, and its carrier takes the value from the original.
        let thrown = unsafe { throw(allocate(0)?, type_info, None) };
        Carrier::of(&thrown.object()).inspect(|carrier| carrier.original.set(object));
        Err(thrown)
    }
}

/// Frees the room of a value whose constructor threw.
///
/// # Safety
/// As for [`object_round`].
pub unsafe fn abandon(value: NonNull<u8>) -> Result<(), Thrown> {
    // SAFETY: the value is from `allocate`, and nothing else has seen the object.
    unsafe { dealloc::discard(object_round(value)) }
}

/// The `-dealloc` of a carrier.
///
/// # Safety
/// The object is not used again.
pub unsafe fn dealloc(object: Obj) -> Result<(), Thrown> {
    let id = object.id();
    let pending = Carrier::of(&id).and_then(|it| Some((it.destructor.get()?, it.value())));
    let original = Carrier::of(&id).map(|carrier| carrier.original.get());
    // SAFETY: a destructor takes its value, and the carrier owned a count of its original. Nothing
    // uses the object after that.
    unsafe {
        pending.map_or(Ok(0), |(destructor, value)| call(destructor, [value]))?;
        original.map_or(Ok(()), |original| release(original))?;
        dealloc::discard(object)
    }
}
