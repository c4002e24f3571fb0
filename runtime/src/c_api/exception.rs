//! `@throw` and `@catch`, and C++'s `throw` and `catch`.

use core::ffi::c_int;
use core::num::NonZeroUsize;
use core::ptr::NonNull;

use super::{aliases, export, export_throwing};
use crate::class::class_object::Class;
use crate::class::id::Id;
use crate::class::metadata::Imp;
use crate::class::text::Text;
use crate::exception::type_info::{self, TypeInfo};
use crate::exception::{catch, cxx};
use crate::message::thrown::Thrown;
use crate::platform::stop;
use crate::root::memory::objc_release;
use crate::root::ns_object;

#[unsafe(export_name = "OBJC_EHTYPE_id")]
static ANY_OBJECT: TypeInfo<Option<Class>> =
    TypeInfo { shape: &type_info::OBJECT[2], name: Text::new(c"id"), rest: None };

export_throwing!(
    fn objc_exception_throw(object: Id) {
        Err(catch::throw(object))
    }

    fn objc_exception_rethrow() {
        Err(catch::rethrow())
    }

    fn __cxa_allocate_exception(size: usize) -> NonNull<u8> {
        cxx::allocate(size)
    }

    fn __cxa_free_exception(value: NonNull<u8>) {
        // SAFETY: the compiler passes what it allocated, and will not throw it.
        unsafe { cxx::abandon(value) }
    }

    fn __cxa_throw(value: NonNull<u8>, type_info: &'static TypeInfo, destructor: Option<Imp>) {
        // SAFETY: the compiler passes what it allocated and constructed.
        Err(unsafe { cxx::throw(value, type_info, destructor) })
    }
);

extern "C" fn default_matcher(class: Class, object: Id) -> c_int {
    catch::is_instance(class, object).into()
}

/// Unwind tables name a personality routine, but our unwinder reads them itself.
extern "C" fn personality() -> ! {
    stop!("a personality routine was called, but only this runtime's unwinder may run here")
}

export!(
    fn objc_begin_catch(exception: NonZeroUsize) -> Id {
        // SAFETY: a landing pad passes on what the unwinder gave it.
        catch::begin(unsafe { Thrown::from_bits(exception) })
    }

    fn __cxa_begin_catch(exception: NonZeroUsize) -> usize {
        // SAFETY: a landing pad passes on what the unwinder gave it.
        catch::caught_value(catch::begin(unsafe { Thrown::from_bits(exception) }))
    }

    fn objc_end_catch() {
        // SAFETY: it is the last act, and the count was the exception's.
        unsafe { objc_release(catch::end()) }
    }

    fn __cxa_get_exception_ptr(exception: NonZeroUsize) -> usize {
        // SAFETY: a landing pad passes on what the unwinder gave it.
        catch::caught_value(unsafe { Thrown::from_bits(exception) }.object())
    }

    fn objc_terminate() -> ! {
        catch::current().map_or_else(
            || {
                catch::run_terminate_handler();
                stop!("objc_terminate was called with no exception")
            },
            |object| catch::uncaught(object),
        )
    }

    // Each setter returns what it replaces, which the program may call.
    fn objc_setExceptionPreprocessor(preprocessor: Option<Imp>) -> Imp {
        catch::PREPROCESSOR
            .replace(preprocessor)
            .unwrap_or(Imp::new(ns_object::itself as *const ()))
    }

    fn objc_setExceptionMatcher(matcher: Option<Imp>) -> Imp {
        catch::MATCHER.replace(matcher).unwrap_or(Imp::new(default_matcher as *const ()))
    }

    fn objc_setUncaughtExceptionHandler(handler: Option<Imp>) -> Imp {
        catch::UNCAUGHT_HANDLER.replace(handler).unwrap_or(Imp::new(ns_object::zero as *const ()))
    }
);

aliases! {
    __cxa_end_catch = objc_end_catch,
    __cxa_rethrow = objc_exception_rethrow,
    __cxa_call_unexpected = objc_terminate,
    _ZSt9terminatev = objc_terminate,
    __objc_personality_v0 = personality,
    __gcc_personality_v0 = personality,
    __gxx_personality_v0 = personality,
}
