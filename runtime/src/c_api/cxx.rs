//! What the C++ library needs of the runtime besides `throw` and `catch`.

use core::ffi::c_int;
use core::ptr::NonNull;

use super::{aliases, export, export_throwing};
use crate::class::metadata::Imp;
use crate::exception::catch;
use crate::exception::cxx::{self, Carrier, Held};
use crate::exception::type_info::TypeInfo;
use crate::platform::context::Context;
use crate::refcount::retain::release;

unsafe extern "C" {
    fn objc_terminate() -> !;
}

export_throwing!(
    fn __cxa_current_primary_exception() -> Held {
        catch::current().map_or(Ok(Held::NOTHING), Held::new)
    }

    fn __cxa_increment_exception_refcount(exception: Held) {
        exception.retain()
    }

    fn __cxa_decrement_exception_refcount(exception: Held) {
        // SAFETY: a `std::exception_ptr` gives up the count that it owned.
        exception.object().map_or(Ok(()), |object| unsafe { release(object) })
    }

    fn __cxa_rethrow_primary_exception(exception: Held) {
        exception.throw()
    }
);

export!(
    fn __dynamic_cast(address: usize, from: &TypeInfo, to: &TypeInfo, offset: isize) -> usize {
        // SAFETY: the compiler passes a value of that type, and has dealt with null itself.
        unsafe { from.cast(address, to, offset) }.unwrap_or(0)
    }

    fn __cxa_init_primary_exception(
        value: NonNull<u8>,
        type_info: &'static TypeInfo,
        destructor: Option<Imp>,
    ) -> NonNull<u8> {
        // SAFETY: the library passes what it allocated, and constructs or frees it next.
        unsafe { cxx::hold(value, type_info, destructor) };
        value
    }

    fn __cxa_uncaught_exceptions() -> c_int {
        Context::current().cxx_in_flight.get()
    }

    fn __cxa_current_exception_type() -> Option<&'static TypeInfo> {
        Carrier::of(&catch::current()?)?.type_info.get()
    }

    fn bare_objc_set_terminate(handler: Option<Imp>) -> Imp {
        catch::TERMINATE_HANDLER.replace(handler).unwrap_or(Imp::new(objc_terminate as *const ()))
    }

    fn bare_objc_get_terminate() -> Imp {
        catch::TERMINATE_HANDLER.get().unwrap_or(Imp::new(objc_terminate as *const ()))
    }
);

aliases! {
    _ZSt13set_terminatePFvvE = bare_objc_set_terminate,
    _ZSt13get_terminatev = bare_objc_get_terminate,
}
