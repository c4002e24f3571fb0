//! Categories and protocols defined in Rust.

/// Adds methods and protocols to a class, which may be from another crate or language.
///
/// # Safety
/// Each method has the types of any that it replaces, that it overrides, or that overrides it, and
/// is sound for every instance. On a root class, classes receive its instance methods too.
///
/// ```
/// # use bare_objc_runtime::*; bare_objc_kernel::entry!(main); fn main() -> Result<()> {
/// methods! {
///     const GREETING for NSObject {
///         "luckyNumber" => fn lucky_number(&self) -> i32 { 7 }
///     }
/// }
/// category! { unsafe impl NSObject (Greeting) { include: [GREETING], } }
/// assert!(NSObject::class().responds_to(sel!("luckyNumber"))?);
/// # Ok(()) }
/// ```
#[macro_export]
macro_rules! category {
    (unsafe impl $class:ident ($name:ident) {
        $(protocols: [$($protocol:expr),* $(,)?],)?
        $(include: [$($list:expr),* $(,)?],)?
    }) => {
        const _: () = {
            use $crate::__private as __objc;

            const __METHODS: __objc::Methods<$class> = __objc::Methods(&[$($($list),*)?]);
            static __INSTANCE_SIDE: __objc::List<__objc::EmittedMethod, { __METHODS.count(false) }> = __METHODS.list(false);
            static __CLASS_SIDE: __objc::List<__objc::EmittedMethod, { __METHODS.count(true) }> = __METHODS.list(true);
            static __CATEGORY: __objc::EmittedCategory = __objc::EmittedCategory {
                name: __objc::Text::new($crate::__c_str!(stringify!($name))),
                // SAFETY: it is the address of a static.
                class: Some(unsafe { &*<$class as $crate::ClassType>::EMITTED }),
                instance_methods: __INSTANCE_SIDE.erased(),
                class_methods: __CLASS_SIDE.erased(),
                protocols: const { &__objc::ProtocolList::new([$($($protocol.emitted()),*)?]) }.erased(),
                instance_properties: __objc::ListRef::EMPTY,
                class_properties: __objc::ListRef::EMPTY,
            };
            #[used]
            #[unsafe(link_section = "objc_catlist")]
            static __ENTRY: &__objc::EmittedCategory = &__CATEGORY;
            #[used]
            #[unsafe(link_section = "objc_nlcatlist")]
            static __LOAD: [&__objc::EmittedCategory; __METHODS.has_load() as usize] = [&__CATEGORY; _];
        };
    };
}

/// Defines a [`Protocol`](crate::Protocol). Objective-C's `@protocol` of that name is the same one.
///
/// Its lines are `adopts`, `required`, `optional`, `required_class` and `optional_class`. Each is
/// optional, and they come in that order. A method is its selector and its encoding.
///
/// ```
/// # use bare_objc_runtime::*; bare_objc_kernel::entry!(main); fn main() -> Result<()> {
/// protocol! {
///     static SHAPE = "Shape" {
///         required: [c"area", c"d16@0:8";],
///     }
/// }
/// class! { struct Square: NSObject { protocols: [SHAPE], } }
/// assert!(Square::class().conforms_to(SHAPE));
/// # Ok(()) }
/// ```
#[doc(alias = "@protocol")]
#[macro_export]
macro_rules! protocol {
    ($(#[$attribute:meta])* $visibility:vis static $protocol:ident = $name:literal {
        $(adopts: [$($adopted:expr),* $(,)?],)?
        $(required: [$($required:tt)*],)?
        $(optional: [$($optional:tt)*],)?
        $(required_class: [$($required_class:tt)*],)?
        $(optional_class: [$($optional_class:tt)*],)?
        $(properties: $properties:expr,)?
    }) => {
        $(#[$attribute])*
        $visibility static $protocol: $crate::Protocol = {
            use $crate::__private as __objc;

            // clang emits a weak copy under this name wherever the protocol is used, and this one wins.
            #[unsafe(export_name = concat!("_OBJC_PROTOCOL_$_", $name))]
            static __PROTOCOL: __objc::EmittedProtocol = __objc::EmittedProtocol::new(
                __objc::Text::new($crate::__c_str!($name)),
                const { &__objc::ProtocolList::new([$($($adopted.emitted()),*)?]) }.erased(),
                [
                    $crate::protocol!(@list $($($required)*)?),
                    $crate::protocol!(@list $($($required_class)*)?),
                    $crate::protocol!(@list $($($optional)*)?),
                    $crate::protocol!(@list $($($optional_class)*)?),
                ],
                $crate::class!(@first $($properties,)? __objc::ListRef::EMPTY),
            );
            #[used]
            #[unsafe(link_section = "objc_protolist")]
            static __ENTRY: &__objc::EmittedProtocol = &__PROTOCOL;
            $crate::Protocol::from_emitted(&__PROTOCOL)
        };
    };
    (@list $($selector:expr, $types:expr;)*) => {
        const { &$crate::__private::List::new([$($crate::__private::EmittedMethod::declared($selector, $types)),*]) }.erased()
    };
}
