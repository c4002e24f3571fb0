//! `@throw` and `@catch`, and C++'s `catch` of an Objective-C object.

use core::ffi::c_int;

use super::{aliases, export, export_quick, export_throwing};
use crate::base::platform::stop;
use crate::classes::ns_object;
use crate::data::abi::Imp;
use crate::data::object::Id;
use crate::data::pace::Thrown;
use crate::data::text::Text;
use crate::exception::catch;
use crate::exception::lsda::{OBJC_VTABLE, TypeInfo};
use crate::model::class::Class;

#[unsafe(export_name = "OBJC_EHTYPE_id")]
static ANY_OBJECT: TypeInfo =
    TypeInfo { vtable: &OBJC_VTABLE[2], name: Text::new(c"id"), class: None };

/// The type of each C++ class with virtual functions points into one of these. Nothing reads them.
macro_rules! cxx_type_vtables {
    ($($symbol:literal,)*) => {$(
        const _: () = {
            #[unsafe(export_name = $symbol)]
            static VTABLE: [usize; 3] = [0; 3];
        };
    )*};
}

cxx_type_vtables! {
    "_ZTVN10__cxxabiv117__class_type_infoE",
    "_ZTVN10__cxxabiv120__si_class_type_infoE",
    "_ZTVN10__cxxabiv121__vmi_class_type_infoE",
}

export_throwing!(
    fn objc_exception_throw(object: Id) {
        Err(catch::throw(object))
    }

    fn objc_exception_rethrow() {
        Err(catch::rethrow())
    }
);

export_quick!(
    fn objc_begin_catch<P>(exception: core::num::NonZeroUsize) -> Id {
        // SAFETY: a landing pad passes on what the unwinder gave it.
        catch::begin::<P>(&unsafe { Thrown::from_bits(exception) })
    }

    fn objc_end_catch<P>() {
        catch::end::<P>()
    }
);

extern "C" fn default_matcher(class: Class, object: Id) -> c_int {
    catch::is_instance(class, object).into()
}

/// Unwind tables name a personality routine, but our unwinder reads them itself.
extern "C" fn personality() -> ! {
    stop!("a personality routine was called, but only this runtime's unwinder may run here")
}

// Each setter returns what it replaces, which the program may call.
export!(
    fn objc_terminate() -> ! {
        catch::current().map_or_else(
            || stop!("objc_terminate was called with no exception"),
            |object| catch::uncaught(object),
        )
    }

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
    __cxa_begin_catch = objc_begin_catch,
    __cxa_end_catch = objc_end_catch,
    __cxa_rethrow = objc_exception_rethrow,
    __cxa_call_unexpected = objc_terminate,
    _ZSt9terminatev = objc_terminate,
    __objc_personality_v0 = personality,
    __gcc_personality_v0 = personality,
    __gxx_personality_v0 = personality,
}
