//! From `[Person alloc]` to a sized, zeroed block whose first word is an isa.

use core::ptr::NonNull;

use bare_objc_abi::isa::Isa;
use bare_objc_abi::sizing;

use super::fast::{try_alloc, try_create};
use super::zone::Zone;
use super::{construct, dealloc};
use crate::class::class_object::Class;
use crate::class::id::{Id, Obj};
use crate::class::info::Info;
use crate::class::metadata::Imp;
use crate::message::call::call;
use crate::message::entry::throwing;
use crate::message::known::{send_alloc, send_alloc_with_zone, send_init};
use crate::message::thrown::Thrown;
use crate::platform::hook::Hook;
use crate::platform::{self, stop};

throwing!(
    /// What clang emits for `[cls alloc]`.
    #[unsafe(no_mangle)]
    pub fn objc_alloc(class: Option<Class>) -> Id {
        fast!(class.and_then(try_alloc));
        call_alloc(class, Fallback::Alloc)
    }

    /// `+[NSObject alloc]`.
    #[unsafe(no_mangle)]
    pub fn _objc_rootAlloc(class: Class) -> Id {
        fast!(try_alloc(class));
        call_alloc(Some(class), Fallback::AllocWithZone)
    }

    /// `+[NSObject allocWithZone:]`. As in objc4, it ignores its zone.
    #[unsafe(no_mangle)]
    pub fn _objc_rootAllocWithZone(class: Class) -> Id {
        fast!(try_create(class));
        root_alloc_with_zone(class)
    }
);

/// The message that [`call_alloc`] sends to a class that overrides allocation.
#[derive(Clone, Copy, PartialEq)]
pub enum Fallback {
    Alloc,
    AllocWithZone,
}

/// Where every spelling of `alloc` leads.
#[doc(alias = "callAlloc")]
#[inline]
pub fn call_alloc(class: Option<Class>, fallback: Fallback) -> Result<Id, Thrown> {
    let Some(class) = class else { return Ok(Id::NIL) };
    inspect!(calling_alloc(class, fallback));
    // Until its `+initialize` has finished, a class counts as overriding.
    if !class.has_custom_alloc() {
        return root_alloc_with_zone(class);
    }
    match fallback {
        Fallback::Alloc => send_alloc(class),
        Fallback::AllocWithZone => send_alloc_with_zone(class),
    }
}

pub fn root_alloc_with_zone(class: Class) -> Result<Id, Thrown> {
    create_instance(class.info(), &Request::ALLOC)
}

/// The new object, or what failure gives.
#[doc(alias = "_class_createInstanceFromZone")]
#[inline(never)]
pub fn create_instance(info: Info, request: &Request) -> Result<Id, Thrown> {
    inspect!(creating(info));

    // 1. The size.
    let Some(size) = sizing::allocation_size(info.instance_size(), request.extra_bytes) else {
        return fail(info, request, "its size overflows");
    };
    inspect!(sized(info, request, size));

    // 2. The memory.
    let Some(block) = allocate_zeroed(size, info.alignment(), request.zone)? else {
        return fail(info, request, "out of memory");
    };
    inspect!(allocated(info, request, block, size));

    // 3. The isa.
    // SAFETY: the block is new, aligned, and at least the size of an instance.
    let object = unsafe { write_isa(block, info, request.zone) };

    // 4. C++ ivars.
    if request.runs_constructors {
        // SAFETY: the object is new, so nothing has constructed its ivars.
        let constructed = unsafe { construct::construct(object, info) };
        if !matches!(constructed, Ok(true)) {
            // SAFETY: what was built has been destroyed, and nobody has the object yet.
            unsafe { dealloc::discard(object) }?;
            return constructed.and_then(|_| fail(info, request, "an ivar's constructor failed"));
        }
    }
    Ok(object.id())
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

fn allocate_zeroed(
    size: usize,
    alignment: usize,
    zone: Option<&Zone>,
) -> Result<Option<NonNull<u8>>, Thrown> {
    match zone {
        Some(zone) => zone.allocate_aligned(size, alignment),
        None if alignment > sizing::BLOCK_ALIGNMENT => {
            Ok(platform::allocate_aligned(size, alignment))
        }
        None => Ok(platform::allocate(size)),
    }
}

/// Makes an object of a zeroed block.
///
/// # Safety
/// The block is aligned, has room for an instance, and is not yet shared.
#[doc(alias("initInstanceIsa", "initIsa"))]
#[inline]
pub unsafe fn write_isa(block: NonNull<u8>, info: Info, zone: Option<&'static Zone>) -> Obj {
    let is_raw = zone.is_some() || info.needs_raw_isa();
    let isa = if is_raw { Isa(info.class.address() as u64) } else { info.class.fresh_isa() };
    // SAFETY: the isa names the class that the caller sized the block for.
    let object = unsafe { Obj::install(block, isa) };
    inspect!(isa_written(info, isa, zone));
    if let Some(zone) = zone {
        zone.adopt(object);
    }
    object
}

/// Takes the class, and returns what the failed `+alloc` is to return.
// SAFETY: `Imp` is transparent over a non-null pointer.
pub static BAD_ALLOC_HANDLER: Hook<Imp> = unsafe { Hook::unset() };

#[doc(alias = "_objc_callBadAllocHandler")]
#[cold]
fn fail(info: Info, request: &Request, cause: &str) -> Result<Id, Thrown> {
    inspect!(allocation_failed(info, cause));
    if !request.calls_bad_alloc_handler {
        return Ok(Id::NIL);
    }
    let Some(handler) = BAD_ALLOC_HANDLER.get() else {
        stop!("cannot allocate an instance of {}: {cause}", info.name);
    };
    // SAFETY: the handler takes a class, and returns an object.
    unsafe { call(handler, [info.class.address()]).map(|returned| Id::from_bits(returned)) }
}

/// `[[class alloc] init]`, without an `init` that nothing overrides.
#[inline]
pub fn alloc_init(class: Option<Class>) -> Result<Id, Thrown> {
    let id = call_alloc(class, Fallback::Alloc)?;
    if id.as_object().is_some_and(|object| !object.class().has_custom_init()) {
        return Ok(id);
    }
    // SAFETY: `init` gets the count that `alloc` gave.
    unsafe { send_init(id) }
}
