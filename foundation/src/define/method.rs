//! Defining methods, and the functions that send them.

use super::raise::locate;
use super::*;

/// A list of methods, for the `include` of a class or for a category.
///
/// ```ignore
/// methods! { const METHODS for NSDate {
///     "initWithTimeIntervalSinceNow:" / "dateWithTimeIntervalSinceNow:" =>
///     init since_now(&self, seconds: f64) { self.ivars().set(now() + seconds) }
///
///     "timeIntervalSinceReferenceDate" => pub fn seconds(&self) -> f64 { self.ivars().get() }
///     "distantPast" => fn past(_class) -> Result<Owned> { date(DISTANT_PAST) }
/// } }
/// ```
///
/// | Written | Is |
/// |---|---|
/// | `fn name(&self, …)`, `fn name(class, …)` | An instance method, and a class method |
/// | `init name(&self, …)` | An initialiser. It returns `()`, or an object to replace `self` |
/// | `"init…" / "factory…"` | Also a class method that allocates, and sends the initialiser |
/// | `pub fn`, `pub init` | Also gives Rust `object.name(…)`, which sends the message |
/// | `pub unsafe fn` | The same, for a method that takes a raw pointer |
/// | `variadic fn` | Its last argument, a [`Format`] or [`Objects`], takes all that follow |
///
/// Each argument is a [`Parameter`](super::parameter::Parameter): `&T` raises for nil, and
/// `Option<&T>` does not. An error from [`invalid`] or its kin gets the method's name as it leaves.
///
/// With `for NSObject as Name`, the senders are a trait `Name` of every object.
macro_rules! methods {
    ($visibility:vis const $list:ident for $class:ident $(as $senders:ident)? {$(
        $selector:literal $(/ $factory:literal)? =>
        $($word:ident)+ ($($parameters:tt)*) $(-> $result:ty)? $body:block
    )*}) => {
        $crate::define::method::list!($visibility const $list for $class $(as $senders)? {$(
            $selector [$($factory)?] [$($word)+] ($($parameters)*) ($($result)?) $body
        )*});
    };
}

/// Takes the methods apart again, now that each part is one token tree.
macro_rules! list {
    ($visibility:vis const $list:ident for $class:ident $(as $senders:ident)? {$(
        $selector:literal [$($factory:literal)?] $words:tt $parameters:tt $result:tt $body:block
    )*}) => {
        $visibility const $list: &[bare_objc_runtime::Method<$class>] = &[$(
            $($crate::define::method::factory!($class, $factory, $selector, $parameters),)?
            $crate::define::method::definition!($class, $selector, $words $parameters $result $body),
        )*];
        $crate::define::method::senders!($class $(as $senders)?: $($selector $words $parameters $result)*);
    };
}

macro_rules! definition {
    ($class:ident, $selector:literal, [pub $($word:ident)+] $($rest:tt)*) => {
        $crate::define::method::definition!($class, $selector, [$($word)+] $($rest)*)
    };
    ($class:ident, $selector:literal, [unsafe $($word:ident)+] $($rest:tt)*) => {
        $crate::define::method::definition!($class, $selector, [$($word)+] $($rest)*)
    };
    ($class:ident, $selector:literal, [variadic $keyword:ident $name:ident] $($rest:tt)*) => {
        $crate::define::variadic::variadic!($class, $selector, $keyword $($rest)*)
    };
    (
        $class:ident, $selector:literal, [$keyword:ident $name:ident]
        ($(&$this:ident)? $($receiver:ident)? $(, $argument:ident: $type:ty)* $(,)?)
        $result:tt $body:block
    ) => {
        bare_objc_runtime::method!($class, $selector => $keyword (
            $(&$this)? $($receiver)?
            $(, $argument: <$type as $crate::define::parameter::Parameter>::Passed)*
        ) -> $result {
            #[allow(unused_imports)]
            use $crate::define::method::{CannotRaise as _, Outcome};
            #[allow(unused_imports)]
            use $crate::define::parameter::Parameter;

            const {
                assert!(
                    <Outcome<$result>>::CAN_RAISE || !(false $(|| <$type>::MAY_REFUSE)*),
                    concat!("`", $selector, "` may refuse an argument, so it must return a `Result`"),
                )
            };
            Outcome::of(#[inline(always)] || -> $result {
                $(
                    #[allow(unsafe_code)]
                    // SAFETY: the header declares this argument, and its sender keeps it alive.
                    let $argument = match unsafe { <$type>::accept(&$argument, stringify!($argument)) } {
                        Ok(accepted) => accepted,
                        Err(refusal) => return <Outcome<$result>>::raising(refusal),
                    };
                )*
                $body
            })
            .leaving($(|| &**$this)? $(|| $receiver.as_object())?, $selector)
        })
    };
}

macro_rules! factory {
    ($class:ident, $factory:literal, $init:literal, (&$this:ident $(, $argument:ident: $type:ty)* $(,)?)) => {
        bare_objc_runtime::method!($class, $factory => fn (
            class $(, $argument: <$type as $crate::define::parameter::Parameter>::Passed)*
        ) -> $crate::define::Result<Option<$crate::define::Owned>> {
            let allocated = $crate::define::Messages::alloc(class.as_object())?;
            #[allow(unsafe_code)]
            // SAFETY: the initialiser is defined with these very arguments.
            unsafe { bare_objc_runtime::send!(allocated.as_deref(), $init $(, $argument)*) }
        })
    };
}

macro_rules! senders {
    ($class:ident as $senders:ident: $($selector:literal $words:tt $parameters:tt $result:tt)*) => {
        pub trait $senders: $crate::define::ClassType {
            $($crate::define::method::sender!([] $selector $words $parameters $result);)*
        }
        impl $senders for $crate::define::Object {}
    };
    (NSObject: $($rest:tt)*) => {};
    ($class:ident: $($selector:literal $words:tt $parameters:tt $result:tt)*) => {
        impl $class {
            $($crate::define::method::sender!([pub] $selector $words $parameters $result);)*
        }
    };
}

macro_rules! sender {
    ([$($head:tt)*] $selector:literal [pub unsafe $keyword:ident $name:ident] $($rest:tt)*) => {
        $crate::define::method::sender!(@define true [$($head)* unsafe] $selector $name $($rest)*);
    };
    ([$($head:tt)*] $selector:literal [pub $keyword:ident $name:ident] $($rest:tt)*) => {
        $crate::define::method::sender!(@define false [$($head)*] $selector $name $($rest)*);
    };
    (
        @define $is_unsafe:literal [$($head:tt)*] $selector:literal $name:ident
        ($(&$this:ident)? $($class:ident)? $(, $argument:ident: $type:ty)* $(,)?) ($($result:ty)?)
    ) => {
        // Inlined, a send would make its caller save registers even on paths that skip it.
        #[inline(never)]
        #[allow(unsafe_code, unused_parens, clippy::wrong_self_convention)]
        $($head)* fn $name($(&$this)? $($class: $crate::define::Class)? $(, $argument: $type)*)
            -> $crate::define::Result<<($($result)?) as $crate::define::parameter::Reply>::Received>
        {
            #[allow(unused_imports)]
            use $crate::define::parameter::Parameter;
            const {
                assert!(
                    $is_unsafe || !(false $(|| <$type>::IS_RAW)*),
                    concat!("`", $selector, "` takes a raw pointer, so it must be `pub unsafe`"),
                )
            };
            let receiver = $(core::ptr::from_ref($this).cast::<$crate::define::Object>())? $($class)?;
            // SAFETY: the types are the definition's own, which an override must share. Any raw
            // pointer among them makes this function `unsafe`.
            unsafe { bare_objc_runtime::send!(receiver, $selector $(, Parameter::pass($argument))*) }
        }
    };
    ($head:tt $($private:tt)*) => {};
}

pub(crate) use definition;
pub(crate) use factory;
pub(crate) use list;
pub(crate) use methods;
pub(crate) use sender;
pub(crate) use senders;

/// What a method's body gave. For a `Result`, the inherent items hide those of [`CannotRaise`].
pub struct Outcome<R>(R);

impl<R> Outcome<R> {
    #[inline(always)]
    pub fn of(body: impl FnOnce() -> R) -> Self {
        Self(body())
    }
}

impl<T> Outcome<Result<T>> {
    pub const CAN_RAISE: bool = true;

    #[inline(always)]
    pub fn raising(refusal: Exception) -> Result<T> {
        Err(refusal)
    }

    #[inline(always)]
    pub fn leaving<'a>(self, receiver: impl FnOnce() -> &'a Object, selector: &str) -> Result<T> {
        self.0.map_err(|raised| locate(raised, receiver(), selector))
    }
}

pub trait CannotRaise<R> {
    const CAN_RAISE: bool = false;

    fn raising(_refusal: Exception) -> R {
        unreachable!("a method that cannot raise takes no argument that can be refused")
    }

    fn leaving<'a>(self, receiver: impl FnOnce() -> &'a Object, selector: &str) -> R;
}

impl<R> CannotRaise<R> for Outcome<R> {
    #[inline(always)]
    fn leaving<'a>(self, _: impl FnOnce() -> &'a Object, _: &str) -> R {
        self.0
    }
}
