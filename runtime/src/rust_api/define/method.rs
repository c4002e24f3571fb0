//! Methods defined in Rust, and the functions that send them.

use core::ffi::CStr;
use core::marker::PhantomData;

use crate::class::metadata::{EmittedMethod, Imp, List};
use crate::rust_api::calling::encoding::Encoding;
use crate::rust_api::calling::incoming::{INTEGERS, Return};
use crate::rust_api::calling::outgoing::Family;
use crate::rust_api::calling::registers::assert_fit;
use crate::rust_api::calling::value::{Arguments, Value};

/// A method of the class `T`, for the `include` of a [`class!`](crate::class) or a
/// [`category!`](crate::category). [`methods!`](crate::methods) makes a list of them.
pub struct Method<T> {
    selector: &'static CStr,
    types: &'static CStr,
    imp: Imp,
    is_class_method: bool,
    /// Whether no raw pointer goes in or out, or whoever made it vouches for it.
    is_checked: bool,
    class: PhantomData<fn(T)>,
}

impl<T> Method<T> {
    /// An instance method that is any C function.
    ///
    /// # Safety
    /// `types` is the function's encoding and agrees with any method that it overrides, and the
    /// function keeps the ownership rules of the selector's family.
    pub const unsafe fn raw(
        selector: &'static CStr,
        types: &'static CStr,
        function: *const (),
    ) -> Self {
        let imp = Imp::new(function);
        Self { selector, types, imp, is_class_method: false, is_checked: true, class: PhantomData }
    }

    /// A class method that is any C function.
    ///
    /// # Safety
    /// As for [`raw`](Self::raw).
    pub const unsafe fn raw_class(
        selector: &'static CStr,
        types: &'static CStr,
        function: *const (),
    ) -> Self {
        // SAFETY: this function asks of its caller all that `raw` does.
        Self { is_class_method: true, ..unsafe { Self::raw(selector, types, function) } }
    }

    /// Its name.
    pub const fn selector(&self) -> &'static CStr {
        self.selector
    }

    /// The C function that runs it.
    pub const fn function(&self) -> *const () {
        self.imp.as_ptr()
    }

    /// The same method, run by another C function.
    ///
    /// # Safety
    /// The function takes and returns what the method's own does, with the same counts.
    pub const unsafe fn run_by(self, function: *const ()) -> Self {
        Self { imp: Imp::new(function), ..self }
    }

    /// # Safety
    /// `types` is `encoding`'s string, which describes `imp`.
    #[doc(hidden)]
    pub const unsafe fn typed(
        selector: &'static CStr,
        types: &'static [u8],
        encoding: &Encoding,
        imp: Imp,
        is_class_method: bool,
    ) -> Self {
        let (types, is_checked) = (c_str(types), !encoding.is_unchecked);
        Self { selector, types, imp, is_class_method, is_checked, class: PhantomData }
    }
}

/// `bytes` end in their only NUL.
pub const fn c_str(bytes: &'static [u8]) -> &'static CStr {
    match CStr::from_bytes_with_nul(bytes) {
        Ok(text) => text,
        Err(_) => panic!("a name cannot hold a NUL"),
    }
}

const fn equal(one: &CStr, other: &CStr) -> bool {
    let (mut one, mut other) = (one.to_bytes(), other.to_bytes());
    while let ([left, rest @ ..], [right, more @ ..]) = (one, other)
        && *left == *right
    {
        (one, other) = (rest, more);
    }
    one.is_empty() && other.is_empty()
}

/// The encoding of a method, once its declaration has been checked against its selector.
pub const fn signature<Kind, A: Arguments, R: Return<Kind>>(selector: &str) -> Encoding {
    assert_fit::<A>(INTEGERS - 2);
    let (mut rest, mut colons) = (selector.as_bytes(), 0);
    while let [byte, after @ ..] = rest {
        (rest, colons) = (after, colons + (*byte == b':') as usize);
    }
    if colons != A::ENCODINGS.len() {
        refuse(selector, "` must have one argument for each colon");
    }
    if matches!(Family::of(selector), Family::Init) != R::CONSUMES_RECEIVER {
        refuse(
            selector,
            "`: a method of the init family, and no other, is written `init` for `fn`",
        );
    }
    Encoding::method(&R::Value::ENCODING, A::ENCODINGS)
}

const fn refuse(selector: &str, reason: &str) -> ! {
    panic!("{}", Encoding::new::<()>("the method `").then(selector).then(reason).as_str())
}

/// The methods that the runtime trusts with counts or classes, that send what they are told to, or
/// whose encoding says "any object" for a protocol.
#[rustfmt::skip]
const TRUSTED: &[&CStr] = &[
    c"alloc", c"allocWithZone:", c"new", c"dealloc", c".cxx_construct", c".cxx_destruct",
    c"retain", c"release", c"autorelease", c"retainCount", c"_tryRetain", c"_isDeallocating",
    c"allowsWeakReference", c"retainWeakReference", c"_objc_initiateDealloc",
    c"class", c"superclass", c"self", c"isKindOfClass:", c"isMemberOfClass:",
    c"conformsToProtocol:", c"zone", c"copy", c"mutableCopy",
    c"performSelector:", c"performSelector:withObject:", c"performSelector:withObject:withObject:",
    c"forwardingTargetForSelector:", c"forwardInvocation:",
];

/// Several lists of a class's methods, of both kinds.
pub struct Methods<T: 'static>(pub &'static [&'static [Method<T>]]);

/// Runs a block for each of the methods. Iterators are not `const`.
macro_rules! each {
    ($method:ident in $methods:expr, $body:block) => {
        let mut lists = $methods.0;
        while let [list, later @ ..] = lists {
            let mut rest = *list;
            while let [$method, after @ ..] = rest {
                $body
                rest = after;
            }
            lists = later;
        }
    };
}

impl<T> Methods<T> {
    /// How many are class methods, or how many are not.
    pub const fn count(&self, class_side: bool) -> usize {
        let mut count = 0;
        each!(method in self, { count += (method.is_class_method == class_side) as usize });
        count
    }

    /// Those methods, as clang would list them.
    pub const fn list<const COUNT: usize>(&self, class_side: bool) -> List<EmittedMethod, COUNT> {
        let (mut entries, mut next) = ([const { EmittedMethod::declared(c"", c"") }; COUNT], 0);
        each!(method in self, {
            if method.is_class_method == class_side {
                entries[next] = EmittedMethod::new(method.selector, method.types, method.imp.as_ptr());
                next += 1;
            }
        });
        List::new(entries)
    }

    /// Whether one of them is `+load`.
    pub const fn has_load(&self) -> bool {
        each!(method in self, {
            if method.is_class_method && equal(method.selector, c"load") {
                return true;
            }
        });
        false
    }

    /// Refuses to compile what only an `unsafe struct` may have.
    pub const fn assert_safe(&self) {
        each!(method in self, {
            let (mut trusted, mut is_safe) = (TRUSTED, method.is_checked);
            while let [name, rest @ ..] = trusted {
                (trusted, is_safe) = (rest, is_safe && !equal(method.selector, name));
            }
            if let (false, Ok(selector)) = (is_safe, method.selector.to_str()) {
                refuse(selector, "` needs an `unsafe struct`: it has a raw pointer, or the runtime trusts it");
            }
        });
    }
}

/// A list of methods to `include` in a class or a category, written as in [`class!`](crate::class).
/// It makes no functions to send them: [`messages!`](crate::messages) does that.
///
/// ```
/// # use bare_objc_runtime::*; bare_objc_kernel::entry!(main); fn main() -> Result<()> {
/// methods! {
///     const ANSWERS for Oracle {
///         "answer" => fn answer(&self) -> i32 { 42 }
///     }
/// }
/// class! { struct Oracle: NSObject { include: [ANSWERS], } }
/// assert!(Oracle::class().responds_to(sel!("answer"))?);
/// # Ok(()) }
/// ```
#[macro_export]
macro_rules! methods {
    ($(#[$attribute:meta])* $visibility:vis const $list:ident for $class:ty { $($methods:tt)* }) => {
        $(#[$attribute])*
        $visibility const $list: &[$crate::Method<$class>] = $crate::methods!(@list $class; $($methods)*);
    };
    (@list $class:ty; $(
        $(#[$attribute:meta])*
        $selector:literal => $visibility:vis $keyword:ident $name:ident $parameters:tt $(-> $result:ty)? $body:block
    )*) => {
        &[$($crate::methods!(@unsafe receiver $class, $selector, $crate::methods!(@kind $keyword), $parameters, ($($result)?), $body)),*]
    };
    (@kind fn) => { $crate::__private::Plain };
    (@kind init) => { $crate::__private::Init<Self> };
    (@unsafe receiver $class:ty, $selector:literal, $kind:ty, (&$this:ident $($rest:tt)*), $result:ty, $body:block) => {
        $crate::methods!(@unsafe method $class, $selector, $kind, false, ($this: &Self $($rest)*), $result, $body)
    };
    (@unsafe receiver $class:ty, $selector:literal, $kind:ty, ($this:ident $($rest:tt)*), $result:ty, $body:block) => {
        $crate::methods!(@unsafe method $class, $selector, $kind, true, ($this: $crate::Class $($rest)*), $result, $body)
    };
    (
        @unsafe method $class:ty, $selector:literal, $kind:ty, $is_class:literal,
        ($this:ident: $receiver:ty $(, $argument:ident: $type:ty)* $(,)?), $result:ty, $body:block
    ) => {{
        #[allow(unused_parens, dead_code)]
        trait __Method: $crate::ClassType {
            const __ENCODING: $crate::Encoding = $crate::__private::signature::<$kind, ($($type,)*), $result>($selector);
            const __IMP: $crate::__private::Imp = $crate::__private::entry::<
                $kind, { $crate::__private::Family::of($selector).returns_count() }, _, _,
            // SAFETY: a sender passes a receiver of this class, the selector, and what the encoding says.
            >(#[inline(always)] |mut registers| unsafe {
                let receiver = ::core::mem::transmute_copy(&registers.next::<$crate::ffi::Id>());
                registers.next::<$crate::Sel>();
                $(let $argument = registers.next::<$type>();)*
                Self::__body(receiver, $(<$type as $crate::Value>::borrow(&$argument)),*)
            });

            fn __body($this: $receiver $(, $argument: $type)*) -> $result;

            #[inline(always)]
            fn inherited($this: $receiver $(, $argument: $type)*) -> $crate::Received<$result, $kind> {
                if Self::IS_SAFE {
                    static CHECKED: $crate::__private::Inheritance = $crate::__private::Inheritance::unchecked();
                    CHECKED.check(Self::class(), $is_class, $crate::sel!($selector));
                }
                // SAFETY: an override has the encoding of the method that it overrides, which is
                // known to be safe unless an `unsafe struct` vouches for it.
                unsafe {
                    $crate::__private::send_super::<Self, _, <$result as $crate::Return<$kind>>::Value>(
                        $crate::Receiver::receiver($this), $is_class, $crate::sel!($selector),
                        const { $crate::__private::Family::of($selector) }, ($($argument,)*),
                    )
                }
            }
        }
        #[allow(unused_parens)]
        impl __Method for $class {
            #[inline(always)]
            fn __body($this: $receiver $(, $argument: $type)*) -> $result $body
        }
        const __ENCODING: &$crate::Encoding = &<$class as __Method>::__ENCODING;
        const __TYPES: [u8; __ENCODING.as_str().len() + 1] = __ENCODING.terminated();
        // SAFETY: the encoding and the function come from one declaration.
        unsafe { $crate::Method::typed($crate::__c_str!($selector), &__TYPES, __ENCODING, <$class as __Method>::__IMP, $is_class) }
    }};
}

/// One [`Method`](crate::Method) of a class, written as in [`class!`](crate::class).
///
/// ```
/// # use bare_objc_runtime::*; bare_objc_kernel::entry!(main); fn main() -> Result<()> {
/// const ANSWER: Method<Oracle> = method!(Oracle, "answer" => fn(&self) -> i32 { 42 });
/// class! { struct Oracle: NSObject { include: [&[ANSWER]], } }
/// assert!(Oracle::class().responds_to(sel!("answer"))?);
/// # Ok(()) }
/// ```
#[macro_export]
macro_rules! method {
    ($class:ty, $selector:literal => $keyword:ident $parameters:tt $(-> $result:ty)? $body:block) => {
        $crate::methods!(@unsafe receiver $class, $selector, $crate::methods!(@kind $keyword), $parameters, ($($result)?), $body)
    };
}

/// Declares methods that a class has, and makes a safe function to send each.
///
/// They are written as in [`class!`](crate::class), with no bodies.
///
/// # Safety
/// Every instance has each method, with these types, and may be sent it at any time with any such
/// arguments. That includes before `init`, unless Rust never creates or subclasses the class.
///
/// ```
/// # use bare_objc_runtime::*; bare_objc_kernel::entry!(main); fn main() -> Result<()> {
/// class! { struct Plain: NSObject {} }
/// messages! {
///     unsafe impl Plain {
///         "isProxy" => fn is_proxy(&self) -> bool;
///     }
/// }
/// assert!(!Plain::new()?.is_proxy()?);
/// # Ok(()) }
/// ```
#[doc(alias = "extern_methods")]
#[macro_export]
macro_rules! messages {
    (unsafe impl $class:ty {$(
        $(#[$attribute:meta])*
        $selector:literal => $visibility:vis $keyword:ident $name:ident $parameters:tt $(-> $result:ty)?;
    )*}) => {
        #[allow(dead_code, unused_parens, clippy::all)]
        impl $class {$(
            $crate::messages!(@unsafe send [$(#[$attribute])* #[inline(always)] $visibility] $selector $keyword $name $parameters ($($result)?));
        )*}
    };
    (@unsafe send [$($head:tt)*] $selector:literal init $name:ident (&$this:ident $(, $argument:ident: $type:ty)* $(,)?) $result:ty) => {
        $($head)* fn $name($($argument: $type),*) -> $crate::Received<$result, $crate::__private::Init<Self>> {
            const { $crate::__private::signature::<$crate::__private::Init<Self>, ($($type,)*), $result>($selector) };
            // SAFETY: the declaration vouches for the method.
            unsafe {
                $crate::__private::send_to_new::<_, <$result as $crate::Return<$crate::__private::Init<Self>>>::Value>(
                    <Self as $crate::ClassType>::class(), $crate::sel!($selector), ($($argument,)*),
                )
            }
        }
    };
    (@unsafe send $head:tt $selector:literal fn $name:ident (&$this:ident $($rest:tt)*) $result:ty) => {
        $crate::messages!(@unsafe plain $head $selector $name [&$this,] $this, ($($rest)*) $result);
    };
    (@unsafe send $head:tt $selector:literal fn $name:ident ($this:ident $($rest:tt)*) $result:ty) => {
        $crate::messages!(@unsafe plain $head $selector $name [] <Self as $crate::ClassType>::class(), ($($rest)*) $result);
    };
    (@unsafe plain [$($head:tt)*] $selector:literal $name:ident [$($this:tt)*] $receiver:expr, ($(, $argument:ident: $type:ty)* $(,)?) $result:ty) => {
        $($head)* fn $name($($this)* $($argument: $type),*) -> $crate::Received<$result> {
            const { $crate::__private::signature::<$crate::__private::Plain, ($($type,)*), $result>($selector) };
            // SAFETY: the declaration vouches for the method.
            unsafe {
                $crate::__private::send_declared::<Self, _, <$result as $crate::Return>::Value>(
                    $crate::Receiver::receiver($receiver), $crate::sel!($selector),
                    const { $crate::__private::Family::of($selector) }, ($($argument,)*),
                )
            }
        }
    };
}
