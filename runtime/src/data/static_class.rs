//! The one macro that emits a class's static data: the same data, in the same sections, as clang.

/// Defines `static $class: EmittedClass`, its metaclass, and their entry in the image's class list.
///
/// The superclass is named as a string and found by the linker, so it may be written in either
/// language. Each method is `selector, encoding => function`.
#[doc(hidden)]
#[macro_export]
macro_rules! static_class {
    (
        $(#[$attribute:meta])*
        $visibility:vis static $class:ident = $name:literal $(: $superclass:literal)? $(as $symbol:literal)? {
            $(flags: $flags:expr,)?
            $(size: $size:expr,)?
            $(ivars: $ivars:expr,)?
            $(properties: $properties:expr,)?
            $(protocols: [$($protocol:expr),*],)?
            $(instance_methods: [$($selector:expr, $types:expr => $function:expr;)*],)?
            $(class_methods: [$($class_selector:expr, $class_types:expr => $class_function:expr;)*],)?
        }
    ) => {
        $(#[$attribute])*
        #[unsafe(export_name = $crate::static_class!(@first $(($symbol))? (concat!("OBJC_CLASS_$_", $name))))]
        $visibility static $class: $crate::abi::EmittedClass = {
            use core::sync::atomic::AtomicPtr;
            use $crate::abi::*;

            $(unsafe extern "C" {
                #[link_name = concat!("OBJC_CLASS_$_", $superclass)]
                static SUPERCLASS: EmittedClass;
            })?
            const PARENT: *const EmittedClass =
                $crate::static_class!(@first $(({ let _ = $superclass; &raw const SUPERCLASS }))? (core::ptr::null()));
            const NAME: &core::ffi::CStr = match core::ffi::CStr::from_bytes_with_nul(concat!($name, "\0").as_bytes()) {
                Ok(name) => name,
                Err(_) => panic!("a class's name cannot hold a NUL"),
            };
            const FLAGS: ClassFlags = $crate::static_class!(@first $(($flags))? (ClassFlags::empty()));
            const PROTOCOLS: ProtocolListRef = const { ProtocolList::new([$($($protocol),*)?]) }.erased();

            static DESCRIPTION: ClassDescription = ClassDescription {
                flags: FLAGS,
                // Ivars start at 0, and the loader slides them past the superclass's.
                instance_start: 0,
                instance_size: $crate::static_class!(@first $(($size))? (0)),
                strong_layout_or_class: AtomicPtr::new(core::ptr::null_mut()),
                name: Text::new(NAME),
                methods: List::new([$($(EmittedMethod::new($selector, $types, $function as *const ())),*)?]).erased(),
                protocols: PROTOCOLS,
                ivars: $crate::static_class!(@first $(($ivars))? (ListRef::EMPTY)),
                weak_layout: None,
                properties: $crate::static_class!(@first $(($properties))? (ListRef::EMPTY)),
            };
            static META_DESCRIPTION: ClassDescription = ClassDescription {
                flags: FLAGS.union(ClassFlags::META),
                instance_start: size_of::<EmittedClass>() as u32,
                instance_size: size_of::<EmittedClass>() as u32,
                strong_layout_or_class: AtomicPtr::new(core::ptr::null_mut()),
                name: Text::new(NAME),
                methods: List::new([$($(EmittedMethod::new($class_selector, $class_types, $class_function as *const ())),*)?]).erased(),
                protocols: PROTOCOLS,
                ivars: ListRef::EMPTY,
                weak_layout: None,
                properties: ListRef::EMPTY,
            };

            // The loader works out a metaclass's own isa and superclass from the class's.
            #[unsafe(export_name = concat!("OBJC_METACLASS_$_", $name))]
            static METACLASS: EmittedClass = EmittedClass::new(&METACLASS, core::ptr::null(), &META_DESCRIPTION);

            #[used]
            #[unsafe(link_section = "objc_classlist")]
            static ENTRY: &EmittedClass = &$class;

            EmittedClass::new(&METACLASS, PARENT, &DESCRIPTION)
        };
    };
    (@first ($value:expr) $($default:tt)?) => { $value };
}
