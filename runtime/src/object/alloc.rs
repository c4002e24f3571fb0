//! From `[Person alloc]` to a sized, zeroed block whose first word is an isa.
//!
//! Only the quick paths force these functions inline, so that a debugger can stop in each.

use core::ptr::NonNull;

use crate::class::class_object::{Class, Shortcuts};
use crate::class::id::{Id, Obj};
use crate::class::info::Info;
use crate::class::metadata::Imp;
use crate::class::selector::Sel;
use crate::class::traits::Traits;
use crate::message::call::{call, send_last};
use crate::object::dispose;
use crate::object::zone::Zone;
use crate::platform::hook::Hook;
use crate::platform::pace::{Pace, Thrown};
use crate::platform::{self, stop};
use crate::refcount::count;
use crate::refcount::side_table;
use bare_objc_abi::isa::Isa;
use bare_objc_abi::sizing;

/// Takes the class, and returns what the failed `+alloc` is to return.
// SAFETY: `Imp` is transparent over a non-null pointer.
pub static BAD_ALLOC_HANDLER: Hook<Imp> = unsafe { Hook::unset() };

/// The message that [`call_alloc`] sends to a class that overrides allocation.
#[derive(Clone, Copy, PartialEq)]
pub enum Fallback {
    Alloc,
    AllocWithZone,
}

/// How to create an instance.
#[derive(Clone, Copy)]
pub struct Request {
    pub extra_bytes: usize,
    pub zone: Option<&'static Zone>,
    pub runs_constructors: bool,
    pub calls_bad_alloc_handler: bool,
}

impl Request {
    /// What `+alloc` asks for.
    pub const ALLOC: Self =
        Self { extra_bytes: 0, zone: None, runs_constructors: true, calls_bad_alloc_handler: true };
    /// What `class_createInstance` asks for, with no extra bytes.
    pub const CREATE: Self = Self { calls_bad_alloc_handler: false, ..Self::ALLOC };
}

/// Where every spelling of `alloc` leads. A caller that skips objc4's nil check passes `Some`.
#[doc(alias = "callAlloc")]
#[cfg_attr(quick_paths, inline(always))]
pub fn call_alloc<P: Pace>(class: Option<Class>, fallback: Fallback) -> Result<Id, P::Stop> {
    let Some(class) = class else { return Ok(Id::NIL) };
    // Until its `+initialize` has finished, a class counts as overriding.
    let shortcuts = class.shortcuts();
    if shortcuts.contains(Shortcuts::ALLOC) {
        inspect!(allocating_directly(class));
        return root_alloc_with_zone::<P>(class);
    }
    // SAFETY: both return an object, and the zone may be null.
    unsafe {
        if fallback == Fallback::Alloc && !shortcuts.contains(Shortcuts::PLAIN_ALLOC) {
            inspect!(allocating_by_message(class, Sel::ALLOC));
            send_last::<P>(class.id(), Sel::ALLOC, None)
        } else {
            inspect!(allocating_by_message(class, Sel::ALLOC_WITH_ZONE));
            send_last::<P>(class.id(), Sel::ALLOC_WITH_ZONE, Some(0))
        }
    }
}

/// What `+[NSObject allocWithZone:]` does. As in objc4, it ignores its zone.
#[doc(alias = "_objc_rootAllocWithZone")]
#[cfg_attr(quick_paths, inline(always))]
pub fn root_alloc_with_zone<P: Pace>(class: Class) -> Result<Id, P::Stop> {
    create_instance::<P>(class, &Request::ALLOC)
}

/// `[[class alloc] init]`, without the sends that nothing overrides.
#[cfg_attr(quick_paths, inline(always))]
pub fn alloc_init<P: Pace>(class: Option<Class>) -> Result<Id, P::Stop> {
    let Some(class) = class else { return Ok(Id::NIL) };
    if class.allows(Shortcuts::ALLOC_INIT) {
        inspect!(allocating_without_init(class));
        return root_alloc_with_zone::<P>(class);
    }
    let id = P::midway(call_alloc::<P>(Some(class), Fallback::Alloc))?;
    if id.as_object().is_some_and(|object| object.class().allows(Shortcuts::INIT)) {
        return Ok(id);
    }
    // SAFETY: `init` takes no arguments, and returns an object.
    unsafe { send_last::<P>(id, Sel::INIT, None) }
}

/// The new object, or what failure gives.
#[doc(alias = "_class_createInstanceFromZone")]
#[cfg_attr(quick_paths, inline(always))]
pub fn create_instance<P: Pace>(class: Class, request: &Request) -> Result<Id, P::Stop> {
    let request = *request;
    P::apart(
        #[inline(always)]
        move || {
            // For most classes, the four steps come down to two answers that the class holds ready.
            if cfg!(quick_paths) && request.zone.is_none() {
                let size = quick_size(class, &request);
                // SAFETY: the size is 0, or one that the platform may be asked for.
                if let Some(block) = unsafe { platform::take_cached(size) } {
                    // SAFETY: the block is new, and has the size of an instance.
                    return Ok(unsafe { Obj::install(block, class.fresh_isa()) }.id());
                }
            }
            P::detour()?;
            Ok(create_instance_in_steps(class.info(), &request)?.0)
        },
    )
}

/// The class object holds the usual answer, and its info works out any other.
#[cfg_attr(quick_paths, inline(always))]
fn quick_size(class: Class, request: &Request) -> usize {
    if request.extra_bytes == 0 && request.runs_constructors {
        return class.quick_size();
    }
    match class.info_if_realized() {
        Some(info) if info.is_initialized() => {
            info.quick_size(request.extra_bytes, request.runs_constructors)
        }
        _ => 0,
    }
}

/// Also returns the size that it allocated, which is 0 on failure.
#[inline(never)]
pub fn create_instance_in_steps(info: Info, request: &Request) -> Result<(Id, usize), Thrown> {
    inspect!(creating(info));
    let Some(size) = sizing::allocation_size(info.instance_size(), request.extra_bytes) else {
        return fail(info, request, "its size overflows");
    };
    inspect!(sized(info, request, size));
    let Some(block) = allocate_zeroed(size, request.zone)? else {
        return fail(info, request, "out of memory");
    };
    inspect!(allocated(info, request, block, size));
    // SAFETY: the block is new, and at least the size of an instance.
    let object = unsafe { write_isa(block, info, request.zone) };
    if request.runs_constructors {
        let constructed = construct(object, info);
        if !matches!(constructed, Ok(true)) {
            // SAFETY: what was built has been destroyed, and nobody has the object yet.
            unsafe { dispose::discard(object) }?;
            return constructed.and_then(|_| fail(info, request, "an ivar's constructor failed"));
        }
    }
    Ok((object.id(), size))
}

#[cfg_attr(quick_paths, inline(always))]
fn allocate_zeroed(size: usize, zone: Option<&Zone>) -> Result<Option<NonNull<u8>>, Thrown> {
    zone.map_or_else(|| Ok(platform::allocate(size)), |zone| zone.allocate(1, size))
}

/// Makes an object of a zeroed block.
///
/// # Safety
/// The block is aligned, has room for an instance, and is not yet shared.
#[cfg_attr(quick_paths, inline(always))]
pub unsafe fn write_isa(block: NonNull<u8>, info: Info, zone: Option<&'static Zone>) -> Obj {
    let is_raw = zone.is_some() || info.traits().contains(Traits::RAW_ISA);
    let isa = if is_raw { Isa(info.class.address() as u64) } else { info.class.fresh_isa() };
    // SAFETY: the caller's promise.
    let object = unsafe { Obj::install(block, isa) };
    inspect!(isa_written(info, isa, zone));
    if let Some(zone) = zone {
        // Disposal must find the zone, and the object has no header to keep it in.
        let stripe = &mut side_table::stripe(object.id()).lock();
        count::record_of(object, stripe).zone = Some(NonNull::from(zone).cast());
    }
    object
}

/// Runs each `.cxx_construct`, from the root class down. If one fails or throws, destroys what the
/// classes above it built. Returns whether all succeeded.
#[cfg_attr(quick_paths, inline(always))]
pub fn construct(object: Obj, info: Info) -> Result<bool, Thrown> {
    #[inline(never)]
    fn run_constructors(object: Obj, info: Info) -> Result<bool, Thrown> {
        if !info.superclass().map_or(Ok(true), |superclass| construct(object, superclass))? {
            return Ok(false);
        }
        let Some(constructor) = info.constructor() else { return Ok(true) };
        inspect!(constructing(object, info));
        // SAFETY: it takes no arguments, and returns the object or nil.
        let built =
            unsafe { call(constructor.imp(), [object.address(), Sel::CXX_CONSTRUCT.address()]) };
        if !matches!(built, Ok(1..)) {
            // SAFETY: the superclasses' ivars were constructed above, and the object is given up.
            unsafe { dispose::run_destructors(object, info.destructing_ancestor()) }?;
        }
        built.map(|returned| returned != 0)
    }

    if info.traits().contains(Traits::CONSTRUCTOR) {
        run_constructors(object, info)
    } else {
        Ok(true)
    }
}

#[cold]
fn fail(info: Info, request: &Request, cause: &str) -> Result<(Id, usize), Thrown> {
    inspect!(allocation_failed(info, cause));
    if !request.calls_bad_alloc_handler {
        return Ok((Id::NIL, 0));
    }
    let Some(handler) = BAD_ALLOC_HANDLER.get() else {
        stop!("cannot allocate an instance of {}: {cause}", info.name);
    };
    // SAFETY: the handler takes a class, and returns an object.
    unsafe { call(handler, [info.class.address()]).map(|returned| (Id::from_bits(returned), 0)) }
}
