//! The macros that give a function its C name.

/// Exports functions that never reach the program's code.
macro_rules! export {
    ($($(#[$attribute:meta])* fn $name:ident($($argument:ident: $type:ty),* $(,)?) $(-> $result:ty)? $body:block)*) => {$(
        $(#[$attribute])*
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name($($argument: $type),*) $(-> $result)? $body
    )*};
}

/// Exports functions that may reach the program's code, and so give a `Result`.
macro_rules! export_throwing {
    ($($(#[$attribute:meta])* fn $name:ident $arguments:tt $(-> $result:ty)? { $($body:tt)* })*) => {
        $crate::message::entry::throwing! {$($(#[$attribute])* #[unsafe(no_mangle)] pub fn $name $arguments $(-> $result)? { $($body)* })*}
    };
}

/// Exports functions under further names.
macro_rules! aliases {
    ($($name:ident = $function:path,)*) => {$(
        #[unsafe(naked)]
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name() {
            core::arch::naked_asm!("b {}", sym $function)
        }
    )*};
}

pub(super) use {aliases, export, export_throwing};
