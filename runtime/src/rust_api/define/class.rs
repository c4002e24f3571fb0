//! The one macro that defines a class. `NSObject` and the block classes use it too.

/// Defines a class, and a Rust type of the same name for its instances.
///
/// ```
/// # use bare_objc_runtime::*; bare_objc_kernel::entry!(main); fn main() -> Result<()> {
/// use core::cell::Cell;
///
/// class! {
///     /// Counts upwards.
///     pub struct Counter: NSObject {
///         ivars: Cell<u64>,
///     }
///     impl {
///         "initWithStart:" => pub init starting_at(&self, start: u64) {
///             self.ivars().set(start);
///         }
///         "add:" => pub fn add(&self, step: u64) -> Result<u64> {
///             let sum = self.ivars().get().checked_add(step).ok_or_else(|| Exception::new(self))?;
///             self.ivars().set(sum);
///             Ok(sum)
///         }
///         "limit" => pub fn limit(_class) -> u64 { u64::MAX }
///     }
/// }
///
/// let counter = Counter::starting_at(40)?;
/// assert_eq!(counter.add(2)?, 42);
/// assert!(counter.add(Counter::limit()?).is_err());
/// # Ok(()) }
/// ```
///
/// # The class
/// Each line in the braces is optional, and they come in this order.
///
/// | Line | Meaning |
/// |---|---|
/// | `ivars: T,` | The instance's state, which starts as zeros. `T` is [`Zeroable`](crate::Zeroable) |
/// | `ivars: T = value,` | Any `T`. `alloc` evaluates `value`, as it would run a C++ constructor |
/// | `flags: …,` | [`ClassFlags`](crate::ClassFlags), such as `RAW_ISA` |
/// | `protocols: [P, …],` | The [`Protocol`](crate::Protocol)s that it adopts |
/// | `include: [LIST, …],` | More methods, from [`methods!`](crate::methods) |
///
/// So ivars are valid before `init`. They are dropped when the object dies, which takes the place
/// of `dealloc`. The type gets two `pub(crate)` functions: `ivars(&self) -> &T`, and
/// `with_ivars(T) -> Result<Strong<Self>>`, which makes an instance and sends it no `init`.
///
/// The type derefs to its superclass's. It stays on one thread unless `where Self: Sync` follows
/// the superclass. Then its ivars must be `Send` and `Sync`, and so must those of every superclass
/// and subclass.
///
/// # Methods
/// Each is `"selector" => fn name(receiver, arguments) -> result { body }`. The arguments are
/// [`Value`](crate::Value)s that fit five integer and eight float registers. The result is a value,
/// or a [`Result`](crate::Result) whose `Err` is raised.
///
/// | Written | Is | And gives Rust |
/// |---|---|---|
/// | `fn name(&self, …)` | An instance method | `object.name(…)`, which sends the message |
/// | `fn name(class, …)` | A class method. `class` is the [`Class`](crate::Class) that received it | `Type::name(…)` |
/// | `init name(&self, …)` | An initialiser. It returns `()`, or an object to replace `self` | `Type::name(…)`, which also allocates |
///
/// Each of those returns a `Result`, with any object in it as a [`Strong`](crate::Strong). In a
/// body, `self.inherited(…)` or `Self::inherited(class, …)` sends the same selector to `super`.
///
/// In a safe class, `inherited` reaches only a method that is known to be safe: one in a
/// superclass's own definition, or one of `NSObject`'s everyday ones, such as `init` and `hash`. For
/// any other, such as `valueForKey:`, which sends what it is told to, the program stops.
///
/// The program also stops, with a message, if a method is given nil or the wrong class where its type
/// does not allow that, or when a class is first used if an override's types differ from the
/// overridden method's.
///
/// # Safety
/// `unsafe struct` lifts the checks on a class. It may be a root class (`: Object`), take and
/// return raw pointers, override with other types, and override the methods that the runtime
/// trusts, such as `retain`, `alloc` and `class`. Its author vouches for all that, and that each
/// function made for it is safe to call. The `unsafe_code` lint does not see this use of the word.
///
/// `unsafe extern struct Name: Super;` declares a class that is written in Objective-C, and vouches
/// for its superclass, and that it may be allocated, sent `init` or not, and released. Both forms
/// also vouch for every safe subclass. One can override a method that has no raw pointer, pass
/// `inherited` any object for an `id`, return any object, and keep `self` past the call.
#[doc(alias("define_class", "extern_class", "@implementation", "@interface"))]
#[macro_export]
macro_rules! class {
    ($(#[$attribute:meta])* $visibility:vis struct $($rest:tt)*) => {
        $crate::class!(@unsafe define false [$(#[$attribute])* $visibility] $($rest)*);
    };
    ($(#[$attribute:meta])* $visibility:vis unsafe struct $($rest:tt)*) => {
        $crate::class!(@unsafe define true [$(#[$attribute])* $visibility] $($rest)*);
    };
    ($(#[$attribute:meta])* $visibility:vis unsafe extern struct $name:ident: $super:ty $(where Self: $sync:ident)?;) => {
        $crate::class!(@unsafe type true [$(#[$attribute])* $visibility] $name: $super, $($sync)?, None, {
            unsafe extern "C" {
                #[link_name = concat!("OBJC_CLASS_$_", stringify!($name))]
                static CLASS: $crate::__private::EmittedClass;
            }
            &raw const CLASS
        }, $name);
    };
    // An inner rule that takes its caller's word for something starts with `unsafe`.
    (
        @unsafe define $is_unsafe:literal $head:tt $name:ident: $super:ty $(where Self: $sync:ident)? {
            $(ivars: $ivars:ty $(= $initial:expr)?,)?
            $(flags: $flags:expr,)?
            $(protocols: [$($protocol:expr),* $(,)?],)?
            $(include: [$($list:expr),* $(,)?],)?
            $(properties: $properties:expr,)?
            $(symbol: $symbol:literal,)?
        }
        $(impl {$(
            $(#[$attribute:meta])*
            $selector:literal => $visibility:vis $keyword:ident $method:ident $parameters:tt $(-> $result:ty)? $body:block
        )*})?
    ) => {
        $crate::class!(@unsafe type $is_unsafe $head $name: $super, $($sync)?,
            $crate::__private::ivars_end::<$name, ($($ivars)?)>(
                $crate::class!(@first $($flags,)? $crate::ClassFlags::empty()),
                !stringify!($($($initial)?)?).is_empty(),
            ),
            $name::__EMITTED, ($($ivars)?));
        $crate::messages!(unsafe impl $name {$($(
            $(#[$attribute])* $selector => $visibility $keyword $method $parameters $(-> $result)?;
        )*)?});

        #[allow(dead_code, unused_parens, private_interfaces)]
        const _: () = {
            use $crate::__private as __objc;

            static __OFFSET: __objc::IvarsOffset<($($ivars)?)> = __objc::IvarsOffset::zero();

            impl $name {
                const __EMITTED: *const __objc::EmittedClass = &raw const __CLASS.0;

                // A function of its own, so that a `return` in the value cannot skip the write.
                #[inline(always)]
                fn __first_ivars() -> ($($ivars)?) {
                    $crate::class!(@first $($($initial,)?)? $crate::Zeroable::zeroed())
                }

                /// The ivars that this class adds to its superclass's.
                #[inline(always)]
                pub(crate) fn ivars(&self) -> &($($ivars)?) {
                    // SAFETY: they are valid from allocation until the object's last count has gone.
                    unsafe { &*__OFFSET.find(self) }
                }

                /// A new instance with these ivars. It is not sent `init`.
                #[inline(always)]
                pub(crate) fn with_ivars(ivars: ($($ivars)?)) -> $crate::Result<$crate::Strong<Self>> {
                    let made = Self::with_ivars_and_extra_bytes(ivars, 0)?;
                    Ok(made.unwrap_or_else(|| __objc::cannot_allocate(<Self as $crate::ClassType>::class())))
                }

                /// The same, with zeroed bytes after the ivars. `None` if there is no memory for it.
                #[inline(always)]
                pub(crate) fn with_ivars_and_extra_bytes(
                    ivars: ($($ivars)?),
                    extra_bytes: usize,
                ) -> $crate::Result<::core::option::Option<$crate::Strong<Self>>> {
                    // SAFETY: they are this class's ivars, and that is their place.
                    unsafe { __objc::with_ivars(ivars, extra_bytes, |object| __OFFSET.find(object)) }
                }
            }

            const __OWN: __objc::Methods<$name> = __objc::Methods(&[
                $crate::methods!(@list $name; $($($selector => $keyword $method $parameters $(-> $result)? $body)*)?),
                $($($list),*)?
            ]);
            const __CONSTRUCTOR: &[$crate::Method<$name>] = $crate::methods!(@list $name;
                ".cxx_construct" => fn construct(&self) -> &Self {
                    let ivars = Self::__first_ivars();
                    // SAFETY: the object is new, and nothing has read its ivars.
                    unsafe { __OFFSET.find(self).write(ivars) };
                    self
                }
            );
            const __DESTRUCTOR: &[$crate::Method<$name>] = $crate::methods!(@list $name;
                ".cxx_destruct" => fn destruct(&self) {
                    // SAFETY: the object's last count has gone, so nothing borrows its ivars.
                    unsafe { __OFFSET.find(self).drop_in_place() }
                }
            );
            const __METHODS: __objc::Methods<$name> = __objc::Methods(&[
                if stringify!($($($initial)?)?).is_empty() { &[] } else { __CONSTRUCTOR },
                if ::core::mem::needs_drop::<($($ivars)?)>() { __DESTRUCTOR } else { &[] },
                __OWN.0[0],
                $($($list),*)?
            ]);
            if !$is_unsafe {
                __OWN.assert_safe();
                assert!(stringify!($($symbol)?).is_empty(), "only an `unsafe struct` may name its symbol");
            }

            static __IVARS: __objc::List<__objc::Ivar, 1> = __OFFSET.describe::<$name>();
            static __INSTANCE_SIDE: __objc::List<__objc::EmittedMethod, { __METHODS.count(false) }> = __METHODS.list(false);
            static __CLASS_SIDE: __objc::List<__objc::EmittedMethod, { __METHODS.count(true) }> = __METHODS.list(true);
            const fn __describe(is_meta: bool) -> __objc::ClassDescription {
                __objc::Definition {
                    name: $crate::__c_str!(stringify!($name)),
                    is_unsafe: $is_unsafe,
                    flags: $crate::class!(@first $($flags,)? $crate::ClassFlags::empty()),
                    ivars: &__IVARS,
                    ivars_size: size_of::<($($ivars)?)>(),
                    properties: $crate::class!(@first $($properties,)? __objc::ListRef::EMPTY),
                    protocols: const { &__objc::ProtocolList::new([$($($protocol.emitted()),*)?]) }.erased(),
                    methods: if is_meta { __CLASS_SIDE.erased() } else { __INSTANCE_SIDE.erased() },
                }
                .describe::<$name>(is_meta)
            }
            static __DESCRIPTIONS: [__objc::ClassDescription; 2] = [__describe(false), __describe(true)];

            // The loader works out a metaclass's own isa and superclass from the class's.
            #[unsafe(export_name = concat!("OBJC_METACLASS_$_", stringify!($name)))]
            static __METACLASS: __objc::LongClass = __objc::LongClass::new(__objc::EmittedClass::new(&raw const __METACLASS.0, ::core::ptr::null(), &__DESCRIPTIONS[1]));
            #[unsafe(export_name = $crate::class!(@first $($symbol,)? concat!("OBJC_CLASS_$_", stringify!($name))))]
            static __CLASS: __objc::LongClass = __objc::LongClass::new(__objc::EmittedClass::new(&__METACLASS.0, __objc::superclass::<$name>(), &__DESCRIPTIONS[0]));
            #[used]
            #[unsafe(link_section = "objc_classlist")]
            static __ENTRY: &__objc::EmittedClass = &__CLASS.0;
            #[used]
            #[unsafe(link_section = "objc_nlclslist")]
            static __LOAD: [&__objc::EmittedClass; __METHODS.has_load() as usize] = [&__CLASS.0; _];
        };
    };
    (@unsafe type $is_unsafe:literal [$($head:tt)*] $name:ident: $super:ty, $($sync:ident)?, $end:expr, $emitted:expr, $ivars:ty) => {
        #[derive(PartialEq, Eq)]
        #[repr(transparent)]
        $($head)* struct $name($super);

        #[allow(unused_parens, unused_imports)]
        const _: () = {
            use $crate::__private::{CannotShare as _, Threads as __Threads};

            // SAFETY: the type has no bytes, and its class is a subclass of its field's.
            unsafe impl $crate::ClassType for $name {
                type Super = $super;
                const EMITTED: *const $crate::__private::EmittedClass = $emitted;
                const IVARS_END: Option<usize> = $end;
                const IS_SAFE: bool = !$is_unsafe;
                const IS_NEVER_TAGGED: bool = !$is_unsafe || <$super as $crate::ClassType>::IS_NEVER_TAGGED;
                const IVARS_ARE_SYNC: bool = <$super as $crate::ClassType>::IVARS_ARE_SYNC && __Threads::<$ivars>::CAN_SHARE;
            }
            $(
                // SAFETY: the assertion below holds for this class, and for each subclass.
                unsafe impl ::core::marker::$sync for $name {}
                // SAFETY: as above.
                unsafe impl ::core::marker::Send for $name {}
            )?
            assert!(
                !__Threads::<$name>::CAN_SHARE || <$name as $crate::ClassType>::IVARS_ARE_SYNC,
                concat!("threads can share a `", stringify!($name), "`, so all its ivars must be `Send` and `Sync`"),
            );

            impl ::core::ops::Deref for $name {
                type Target = $super;

                #[inline(always)]
                fn deref(&self) -> &$super {
                    &self.0
                }
            }

            impl ::core::fmt::Debug for $name {
                fn fmt(&self, formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    ::core::fmt::Debug::fmt(&self.0, formatter)
                }
            }
        };
    };
    (@first $value:expr $(, $default:expr)?) => { $value };
}
