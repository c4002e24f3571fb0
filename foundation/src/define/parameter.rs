//! The types that a method's arguments may have, and what its sender gets back.
#![allow(unsafe_code)]

use bare_objc_runtime::{Arguments, Protocol, Value};

use super::*;

/// The type of an argument, as a method's body sees it.
///
/// | In the header | Here |
/// |---|---|
/// | A number, `BOOL` or a structure | The same, and [`plain_data!`] adds a structure |
/// | `id`, `NSString *`, a block, `SEL` | `&Object`, `&NSString`, `&Block<…>`, `Sel` |
/// | `const char *` | `&CStr` |
/// | A pointer to one result, such as `NSRange *` | `&mut NSRange` |
/// | Any of those three rows, if it may be nil | An `Option` of it |
/// | Any other pointer | A raw pointer, or [`Function`] |
pub trait Parameter: Sized {
    /// What C passes.
    type Passed: Value + Copy;
    /// The same type, borrowing for no longer than the call.
    type Lent<'a>;

    /// Whether `accept` can fail.
    const MAY_REFUSE: bool = false;
    /// Whether only the sender can know that it is valid.
    const IS_RAW: bool = false;

    /// # Safety
    /// `passed` is what the header declares, and what it points to lasts while it is borrowed.
    unsafe fn accept<'a>(passed: &'a Self::Passed, name: &str) -> Result<Self::Lent<'a>>;

    fn pass(self) -> Self::Passed;
}

/// What a sender gets from a method whose body returns this. An override may always return nil.
pub trait Reply {
    type Received;
}

impl<R: Reply> Reply for Result<R> {
    type Received = R::Received;
}

impl<T: ClassType> Reply for Strong<T> {
    type Received = Option<Owned>;
}

impl<T: ClassType> Reply for Option<Strong<T>> {
    type Received = Option<Owned>;
}

impl<T: ClassType> Reply for &T {
    type Received = Option<Owned>;
}

impl<T: ClassType> Reply for Option<&T> {
    type Received = Option<Owned>;
}

/// Makes types that C passes as they are into parameters.
macro_rules! as_passed {
    ($is_raw:literal: $([$($generics:tt)*] $type:ty),*) => {$(
        #[allow(unsafe_code)]
        impl<$($generics)*> $crate::define::parameter::Parameter for $type
        where
            Self: bare_objc_runtime::Value,
        {
            type Passed = Self;
            type Lent<'a> = Self;
            const IS_RAW: bool = $is_raw;

            #[inline(always)]
            unsafe fn accept(passed: &Self, _: &str) -> $crate::define::Result<Self> {
                Ok(*passed)
            }

            #[inline(always)]
            fn pass(self) -> Self {
                self
            }
        }

        impl<$($generics)*> $crate::define::parameter::Reply for $type {
            type Received = Self;
        }
    )*};
}

/// The runtime's [`plain_data!`](bare_objc_runtime::plain_data), for a parameter.
macro_rules! plain_data {
    (unsafe $type:ty = $encoding:literal) => {
        bare_objc_runtime::plain_data!(unsafe $type = $encoding);
        $crate::define::parameter::as_passed!(false: [] $type);
    };
}

pub(crate) use as_passed;
pub(crate) use plain_data;

as_passed!(false: [] (), [] bool, [] f32, [] f64, [] Zone);
as_passed!(false: [] i8, [] i16, [] i32, [] i64, [] isize, [] u8, [] u16, [] u32, [] u64, [] usize);
as_passed!(false: [] Option<Sel>, [] Option<Class>, [] Option<Protocol>);
as_passed!(true: [T] *const T, [T] *mut T);

impl Reply for Class {
    type Received = Option<Class>;
}

/// The address of a C function, which [`ffi::catching`] calls.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Function(pub *const ());

bare_objc_runtime::plain_data!(unsafe Function = "^?");
as_passed!(true: [] Function);

/// A block, as clang encodes one among a method's arguments: without its signature.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct BlockPointer(Id);

bare_objc_runtime::plain_data!(unsafe BlockPointer = "@?");

impl<T: Declared> Parameter for Option<&T> {
    type Passed = Id;
    type Lent<'a> = Option<&'a T>;
    const MAY_REFUSE: bool = !T::IS_ABSTRACT;

    #[inline(always)]
    unsafe fn accept<'a>(passed: &'a Id, name: &str) -> Result<Option<&'a T>> {
        // SAFETY: the header declares an object, which the caller keeps alive for `'a`.
        let Some(object) = (unsafe { Object::from_ptr(*passed) }) else { return Ok(None) };
        if T::IS_ABSTRACT {
            // SAFETY: as above, and an abstract class's type gives no ivars to read.
            return Ok(Some(unsafe { &*passed.cast() }));
        }
        object.downcast().map(Some).ok_or_else(|| wrong_class(name, T::class(), object))
    }

    #[inline(always)]
    fn pass(self) -> Id {
        self.map_or(NIL, |object| core::ptr::from_ref(object).cast())
    }
}

#[cold]
fn wrong_class(name: &str, wanted: Class, found: &Object) -> Exception {
    invalid(format_args!("{name} must be an {wanted}, and is {}", Identity(found)))
}

impl<A: Arguments + 'static, R: Value + 'static> Parameter for Option<&Block<A, R>> {
    type Passed = BlockPointer;
    type Lent<'a> = Option<&'a Block<A, R>>;

    #[inline(always)]
    unsafe fn accept<'a>(passed: &'a BlockPointer, _: &str) -> Result<Self::Lent<'a>> {
        // SAFETY: the header declares a block of this type, which the caller keeps alive for `'a`.
        Ok(unsafe { passed.0.cast::<Block<A, R>>().as_ref() })
    }

    #[inline(always)]
    fn pass(self) -> BlockPointer {
        BlockPointer(self.map_or(NIL, |block| core::ptr::from_ref(block).cast()))
    }
}

impl Parameter for Option<&CStr> {
    type Passed = *const c_char;
    type Lent<'a> = Option<&'a CStr>;

    #[inline(always)]
    unsafe fn accept<'a>(passed: &'a *const c_char, _: &str) -> Result<Option<&'a CStr>> {
        // SAFETY: the header declares a C string, which the caller keeps as it is for `'a`.
        Ok(unsafe { c_string(*passed) })
    }

    fn pass(self) -> *const c_char {
        self.map_or(core::ptr::null(), CStr::as_ptr)
    }
}

impl<T: Value + 'static> Parameter for Option<&mut T> {
    type Passed = *mut T;
    type Lent<'a> = Option<&'a mut T>;

    #[inline(always)]
    unsafe fn accept<'a>(passed: &'a *mut T, _: &str) -> Result<Option<&'a mut T>> {
        // SAFETY: the header declares the address of one `T`, which is the method's to write.
        Ok(unsafe { passed.as_mut() })
    }

    fn pass(self) -> *mut T {
        self.map_or(core::ptr::null_mut(), core::ptr::from_mut)
    }
}

/// Makes each type a parameter that is its own `Option`, but for refusing nil.
macro_rules! required {
    ($([$($generics:tt)*] $type:ty, lent as $lent:ty;)*) => {$(
        impl<$($generics)*> Parameter for $type {
            type Passed = <Option<$type> as Parameter>::Passed;
            type Lent<'a> = $lent;
            const MAY_REFUSE: bool = true;

            #[inline(always)]
            #[allow(clippy::needless_lifetimes)]
            unsafe fn accept<'a>(passed: &'a Self::Passed, name: &str) -> Result<$lent> {
                // SAFETY: the two types are passed alike, and ask the same of `passed`.
                require(unsafe { <Option<$type>>::accept(passed, name) }?, name)
            }

            #[inline(always)]
            fn pass(self) -> Self::Passed {
                Some(self).pass()
            }
        }
    )*};
}

required! {
    ['p, T: Declared] &'p T, lent as &'a T;
    ['p, A: Arguments + 'static, R: Value + 'static] &'p Block<A, R>, lent as &'a Block<A, R>;
    ['p] &'p CStr, lent as &'a CStr;
    ['p, T: Value + 'static] &'p mut T, lent as &'a mut T;
    [] Sel, lent as Sel;
    [] Class, lent as Class;
}
