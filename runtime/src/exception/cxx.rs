//! C++ values as exceptions. Each flies inside an object, so that the rest sees only objects.

use core::cell::Cell;
use core::ptr::NonNull;

use super::type_info::TypeInfo;
use crate::class::class_object::Class;
use crate::class::id::{Id, Obj};
use crate::class::metadata::{EmittedClass, Imp};
use crate::message::call::call;
use crate::message::thrown::Thrown;
use crate::object::alloc::{self, Request};
use crate::object::dealloc;
use crate::platform::stop;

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
}

impl Carrier {
    #[inline(always)]
    pub fn of(object: &Id) -> Option<&Self> {
        let object = object.as_object().filter(|object| object.class() == class())?;
        // SAFETY: only `allocate` makes instances of the class.
        Some(unsafe { object.block().cast().as_ref() })
    }

    fn value(&self) -> usize {
        core::ptr::from_ref(self) as usize + size_of::<Self>()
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
pub unsafe fn throw(
    value: NonNull<u8>,
    type_info: &'static TypeInfo,
    destructor: Option<Imp>,
) -> Thrown {
    // SAFETY: the value is from `allocate`, and is thrown only now.
    let object = unsafe { object_round(value) }.id();
    if let Some(carrier) = Carrier::of(&object) {
        carrier.type_info.set(Some(type_info));
        carrier.destructor.set(destructor);
    }
    Thrown::new(object)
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
    // SAFETY: a destructor takes its value. Nothing uses the object after that.
    unsafe {
        pending.map_or(Ok(0), |(destructor, value)| call(destructor, [value]))?;
        dealloc::discard(object)
    }
}
