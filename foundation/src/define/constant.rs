//! Objects in the image, which never die: string literals and singletons.
#![allow(unsafe_code)]

use core::sync::atomic::Ordering::{AcqRel, Acquire};
use core::sync::atomic::{AtomicPtr, AtomicU32};

use super::*;

bare_objc_runtime::class! { unsafe extern struct NSConstantString: NSObject; }

/// What clang emits for `@"text"`.
#[repr(C)]
pub struct Literal {
    isa: AtomicPtr<()>,
    utf8: AtomicPtr<u8>,
    byte_count: u32,
    /// Clang's padding, in a section that the link script makes writable. It starts as zero.
    pub spare: AtomicU32,
}

impl Literal {
    pub const fn new(text: &'static CStr) -> Self {
        Self {
            isa: AtomicPtr::new(ffi::class_address::<NSConstantString>().cast_mut()),
            utf8: AtomicPtr::new(text.as_ptr().cast_mut().cast()),
            byte_count: text.count_bytes() as u32,
            spare: AtomicU32::new(0),
        }
    }

    #[inline(always)]
    pub fn of(object: &Object) -> Option<&Self> {
        // SAFETY: the class makes no instances, so each is clang's or `new`'s, with this layout.
        exactly::<NSConstantString>(object).map(|_| unsafe { &*object.as_ptr().cast() })
    }

    #[inline(always)]
    pub fn as_object(&self) -> &Object {
        // SAFETY: it starts with an isa, and its class does not count references.
        unsafe { &*core::ptr::from_ref(self).cast() }
    }

    /// Its text. A zero follows.
    #[inline(always)]
    pub fn bytes(&self) -> &'static [u8] {
        // SAFETY: the compiler counted the bytes, which are in the image. Nothing writes the field.
        unsafe { core::slice::from_raw_parts(*self.utf8.as_ptr(), self.byte_count as usize) }
    }
}

/// `@"text"`, from a C string literal.
macro_rules! literal {
    ($text:literal) => {{
        static LITERAL: $crate::define::constant::Literal =
            $crate::define::constant::Literal::new($text);
        LITERAL.as_object()
    }};
}

/// Exports each as an `NSString *const`.
macro_rules! string_constants {
    ($($name:ident = $text:literal;)*) => {$(
        #[allow(unsafe_code, non_upper_case_globals)]
        #[unsafe(no_mangle)]
        pub static $name: &$crate::define::constant::Literal = {
            use $crate::define::constant::Literal;
            static LITERAL: Literal = Literal::new($text);
            &LITERAL
        };
    )*};
}

/// An object that is nothing but a raw isa. `object_setClass` may change that.
#[repr(transparent)]
pub struct Singleton(AtomicPtr<()>);

impl Singleton {
    /// # Safety
    /// `T` has no ivars, and includes the methods of [`uncounted!`].
    pub const unsafe fn of<T: ClassType>() -> Self {
        Self(AtomicPtr::new(ffi::class_address::<T>().cast_mut()))
    }

    #[inline(always)]
    pub fn as_object(&'static self) -> &'static Object {
        // SAFETY: it is the isa of a class that needs no more, and it is never freed.
        unsafe { &*core::ptr::from_ref(self).cast() }
    }
}

/// Defines the methods with which counting an object does nothing, for a class that has no ivars.
/// Each `static` that follows is one such object.
macro_rules! uncounted {
    (const $list:ident for $class:ident $(, $(#[$attribute:meta])* static $singleton:ident)*) => {
        #[allow(unsafe_code)]
        const $list: &[Method<$class>] = {
            use $crate::define::constant::{countless, itself, yes};
            // SAFETY: each function has the types that its encoding gives.
            unsafe {
                &[
                    Method::raw(c"retain", c"@16@0:8", itself as *const ()),
                    Method::raw(c"release", c"Vv16@0:8", itself as *const ()),
                    Method::raw(c"autorelease", c"@16@0:8", itself as *const ()),
                    Method::raw(c"retainCount", c"Q16@0:8", countless as *const ()),
                    Method::raw(c"_tryRetain", c"B16@0:8", yes as *const ()),
                ]
            }
        };
        $(
            const _: () = assert!(<$class as $crate::define::Declared>::IS_ABSTRACT);
            $(#[$attribute])*
            #[allow(unsafe_code)]
            pub static $singleton: $crate::define::constant::Singleton =
                // SAFETY: an abstract class has no ivars, and an unused list would be reported.
                unsafe { $crate::define::constant::Singleton::of::<$class>() };
        )*
    };
}

pub(crate) use literal;
pub(crate) use string_constants;
pub(crate) use uncounted;

/// A place for an object that is made when it is first asked for, and then kept for ever.
pub struct Shared(AtomicPtr<Object>);

impl Shared {
    pub const fn new() -> Self {
        Self(AtomicPtr::new(core::ptr::null_mut()))
    }
}

pub fn shared(
    Shared(kept): &'static Shared,
    make: impl FnOnce() -> Result<Owned>,
) -> Result<Owned> {
    if kept.load(Acquire).is_null() {
        let made = make()?;
        let address = made.as_ptr().cast_mut();
        if kept.compare_exchange(core::ptr::null_mut(), address, AcqRel, Acquire).is_ok() {
            Strong::into_raw(made);
        }
    }
    // SAFETY: only this function writes it, with an object whose count it never gives up.
    Ok(unsafe { &*kept.load(Acquire) }.retain())
}

pub extern "C" fn itself(receiver: Id) -> Id {
    receiver
}

pub extern "C" fn countless() -> usize {
    usize::MAX
}

pub extern "C" fn yes() -> bool {
    true
}
