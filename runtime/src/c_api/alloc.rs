//! Making, copying and disposing of objects.

use core::ptr::{self, NonNull};

use super::{export, export_quick, export_throwing};
use crate::class::class_object::Class;
use crate::class::id::Id;
use crate::class::info::Info;
use crate::class::metadata::Imp;
use crate::class::selector::Sel;
use crate::class::traits::Traits;
use crate::message::call::send_last;
use crate::object::alloc::{self, Fallback, Request};
use crate::object::dispose;
use crate::object::reshape;
use crate::object::zone::{Zone, malloc_default_zone};
use crate::platform::pace::Full;

export_quick!(
    fn objc_alloc<P>(class: Option<Class>) -> Id {
        alloc::call_alloc::<P>(class, Fallback::Alloc)
    }

    fn objc_allocWithZone<P>(class: Option<Class>) -> Id {
        alloc::call_alloc::<P>(class, Fallback::AllocWithZone)
    }

    fn objc_alloc_init<P>(class: Option<Class>) -> Id {
        alloc::alloc_init::<P>(class)
    }

    fn class_createInstance<P>(class: Option<Class>, extra_bytes: usize) -> Id {
        class.map_or(Ok(Id::NIL), |class| {
            alloc::create_instance::<P>(class, &Request { extra_bytes, ..Request::CREATE })
        })
    }
);

export_throwing!(
    fn objc_opt_new(class: Option<Class>) -> Id {
        let is_plain = |info: Info| {
            info.is_initialized() && !info.metaclass().traits().contains(Traits::OWN_NEW)
        };
        match class.filter(|class| !class.info_if_realized().is_some_and(is_plain)) {
            // SAFETY: `new` takes no arguments, and returns an object.
            Some(class) => unsafe { send_last::<Full>(class.id(), Sel::NEW, None) },
            None => alloc::alloc_init::<Full>(class),
        }
    }

    fn class_createInstanceFromZone(
        class: Option<Class>,
        extra_bytes: usize,
        zone: Option<&'static Zone>,
    ) -> Id {
        class.map_or(Ok(Id::NIL), |class| {
            alloc::create_instance::<Full>(class, &Request { extra_bytes, zone, ..Request::CREATE })
        })
    }

    fn class_createInstances(
        class: Option<Class>,
        extra_bytes: usize,
        results: *mut Id,
        count: u32,
    ) -> u32 {
        let Some(class) = class else { return Ok(0) };
        let mut made = 0;
        for _ in 0..count {
            let id =
                alloc::create_instance::<Full>(class, &Request { extra_bytes, ..Request::CREATE })?;
            // SAFETY: the array has room for `count`.
            unsafe { results.add(made as usize).write(id) };
            made += u32::from(!id.is_nil());
        }
        Ok(made)
    }

    fn objc_constructInstance(class: Option<Class>, block: Option<NonNull<u8>>) -> Id {
        let Some((info, block)) = class.map(Class::info).zip(block) else { return Ok(Id::NIL) };
        // SAFETY: the program gives zeroed, aligned room for an instance.
        let object = unsafe { alloc::write_isa(block, info, None) };
        Ok(if alloc::construct(object, info)? { object.id() } else { Id::NIL })
    }

    fn objc_destructInstance(id: Id) -> Id {
        // SAFETY: the program is done with the object.
        id.as_object().map_or(Ok(()), |object| unsafe { dispose::destruct(object) }).map(|()| id)
    }

    fn object_dispose(id: Id) -> Id {
        // SAFETY: the program is done with the object.
        id.as_object()
            .map_or(Ok(()), |object| unsafe { dispose::dispose::<Full>(object) })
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
            object.block().as_ptr().wrapping_add(object.class().info().instance_size())
        })
    }

    fn _objc_setBadAllocHandler(handler: Option<Imp>) {
        alloc::BAD_ALLOC_HANDLER.replace(handler);
    }
);
