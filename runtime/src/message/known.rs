//! The messages that the runtime itself sends. Every class gives them `NSObject`'s types.

use super::call::send;
use super::thrown::Thrown;
use crate::class::class_object::Class;
use crate::class::id::{Id, Obj};
use crate::class::selector::Sel;

/// A zone is always sent as null.
const NO_ZONE: usize = 0;

/// # Safety
/// The method takes these arguments, may be called now, and returns an object.
#[inline(always)]
unsafe fn send_for_object<const COUNT: usize>(
    receiver: Id,
    selector: Sel,
    arguments: [usize; COUNT],
) -> Result<Id, Thrown> {
    // SAFETY: the method takes these arguments, and what it returns is an `id`.
    unsafe { send(receiver, selector, arguments).map(|returned| Id::from_bits(returned)) }
}

macro_rules! returning_objects {
    ($(fn $name:ident($receiver:ident: $type:ty) = $selector:ident $arguments:tt;)*) => {$(
        #[inline(always)]
        pub fn $name($receiver: $type) -> Result<Id, Thrown> {
            // SAFETY: these are the arguments that `NSObject` declares, and it takes no count.
            unsafe { send_for_object($receiver.into(), Sel::$selector, $arguments) }
        }
    )*};
}

returning_objects! {
    fn send_alloc(class: Class) = ALLOC [];
    fn send_alloc_with_zone(class: Class) = ALLOC_WITH_ZONE [NO_ZONE];
    fn send_new(class: Class) = NEW [];
    fn send_retain(id: Id) = RETAIN [];
    fn send_self(id: Id) = SELF [];
    fn send_class(id: Id) = CLASS [];
    fn send_description(id: Id) = DESCRIPTION [];
    fn send_copy(id: Id) = COPY [];
    fn send_copy_with_zone(id: Id) = COPY_WITH_ZONE [NO_ZONE];
    fn send_mutable_copy_with_zone(id: Id) = MUTABLE_COPY_WITH_ZONE [NO_ZONE];
}

/// # Safety
/// The caller gives up a count that it owns.
#[inline(always)]
pub unsafe fn send_init(id: Id) -> Result<Id, Thrown> {
    // SAFETY: `init` takes over that count, and no arguments.
    unsafe { send_for_object(id, Sel::INIT, []) }
}

/// # Safety
/// The caller gives up a count that it owns.
#[inline(always)]
pub unsafe fn send_autorelease(id: Id) -> Result<Id, Thrown> {
    // SAFETY: `autorelease` takes over that count, and no arguments.
    unsafe { send_for_object(id, Sel::AUTORELEASE, []) }
}

/// # Safety
/// The caller gives up a count that it owns.
#[inline(always)]
pub unsafe fn send_release(id: Id) -> Result<(), Thrown> {
    // SAFETY: `release` takes over that count, and no arguments.
    unsafe { send(id, Sel::RELEASE, []) }.map(drop)
}

/// Sends `dealloc`, or what a class has asked for in its place.
///
/// # Safety
/// The caller has made the object's last release.
#[inline(always)]
pub unsafe fn send_dealloc(object: Obj) -> Result<(), Thrown> {
    let initiates = object.class().has_custom_dealloc_initiation();
    let selector = if initiates { Sel::INITIATE_DEALLOC } else { Sel::DEALLOC };
    // SAFETY: neither takes arguments, and nobody else owns the object.
    unsafe { send(object.id(), selector, []) }.map(drop)
}
