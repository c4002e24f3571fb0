//! Making, copying and disposing of objects. `objc_alloc` itself is in `object::alloc`.

use core::ptr::{self, NonNull};

use super::{export, export_throwing};
use crate::class::binding;
use crate::class::class_object::Class;
use crate::class::id::Id;
use crate::class::info::Info;
use crate::class::metadata::Imp;
use crate::class::traits::Traits;
use crate::message::known::send_new;
use crate::message::thrown::Thrown;
use crate::object::alloc::{self, Fallback, Request};
use crate::object::construct::construct;
use crate::object::dealloc;
use crate::object::fast::{try_alloc, try_create_with};
use crate::object::reshape;
use crate::object::zone::{Zone, malloc_default_zone};

fn create(class: Option<Class>, request: &Request) -> Result<Id, Thrown> {
    class.map_or(Ok(Id::NIL), |class| alloc::create_instance(class.info(), request))
}

export_throwing!(
    fn objc_allocWithZone(class: Option<Class>) -> Id {
        fast!(class.and_then(try_alloc));
        alloc::call_alloc(class, Fallback::AllocWithZone)
    }

    fn class_createInstance(class: Option<Class>, extra_bytes: usize) -> Id {
        fast!(class.and_then(|class| try_create_with(class, extra_bytes, true)));
        create(class, &Request { extra_bytes, ..Request::CREATE })
    }

    fn objc_opt_new(class: Option<Class>) -> Id {
        let is_plain = |info: Info| {
            info.is_initialized() && !info.metaclass().traits().contains(Traits::OWN_NEW)
        };
        match class.filter(|class| !class.info_if_realized().is_some_and(is_plain)) {
            Some(class) => send_new(class),
            None => alloc::alloc_init(class),
        }
    }

    fn class_createInstanceFromZone(
        class: Option<Class>,
        extra_bytes: usize,
        zone: Option<&'static Zone>,
    ) -> Id {
        create(class, &Request { extra_bytes, zone, ..Request::CREATE })
    }

    fn class_createInstances(
        class: Option<Class>,
        extra_bytes: usize,
        results: *mut Id,
        count: u32,
    ) -> u32 {
        if class.is_none() {
            return Ok(0);
        }
        let mut made = 0;
        for _ in 0..count {
            let id = create(class, &Request { extra_bytes, ..Request::CREATE })?;
            // SAFETY: the array has room for `count`.
            unsafe { results.add(made as usize).write(id) };
            made += u32::from(!id.is_nil());
        }
        Ok(made)
    }

    fn objc_constructInstance(class: Option<Class>, block: Option<NonNull<u8>>) -> Id {
        let Some((info, block)) = class.map(Class::info).zip(block) else { return Ok(Id::NIL) };
        // SAFETY: the program gives zeroed, aligned room for an instance.
        unsafe {
            let object = alloc::write_isa(block, info, None);
            Ok(if construct(object, info)? { object.id() } else { Id::NIL })
        }
    }

    fn objc_destructInstance(id: Id) -> Id {
        // SAFETY: the program is done with the object.
        id.as_object()
            .map_or(Ok(()), |object| unsafe { dealloc::destruct_instance(object) })
            .map(|()| id)
    }

    fn object_dispose(id: Id) -> Id {
        // SAFETY: the program is done with the object.
        id.as_object()
            .map_or(Ok(()), |object| unsafe { dealloc::root_dealloc(object) })
            .map(|()| Id::NIL)
    }

    fn object_copy(id: Id, extra_bytes: usize) -> Id {
        // SAFETY: the program says how many extra bytes the object has.
        id.as_object().map_or(Ok(id), |object| unsafe { reshape::copy(object, extra_bytes) })
    }

    fn malloc_zone_calloc(zone: Option<&Zone>, count: usize, size: usize) -> Option<NonNull<u8>> {
        zone.unwrap_or(malloc_default_zone()).allocate(count, size)
    }

    fn malloc_zone_free(zone: Option<&Zone>, block: Option<NonNull<u8>>) {
        // SAFETY: the program is done with a block of this zone.
        block.map_or(Ok(()), |block| unsafe { zone.unwrap_or(malloc_default_zone()).free(block) })
    }
);

export!(
    fn object_getIndexedIvars(id: Id) -> *mut u8 {
        id.as_object().map_or(ptr::null_mut(), |object| {
            let info = object.class().info();
            let numbers = if info.is_metaclass() { binding::room_for_numbers() } else { 0 };
            object.block().as_ptr().wrapping_add(info.instance_size() + numbers)
        })
    }

    fn _objc_setBadAllocHandler(handler: Option<Imp>) {
        alloc::BAD_ALLOC_HANDLER.replace(handler);
    }
);
