//! The C ABI. Each function converts and delegates, and its header documents it.
//!
//! Every one trusts its arguments to be what that header declares, as `dispatch::entry` says.

mod alloc;
mod arc;
mod block;
mod class;
mod convert;
mod exception;
mod ivar;
mod method;
mod property;
mod protocol;
mod selector;
mod tables;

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
    ($($(#[$attribute:meta])* fn $name:ident $arguments:tt $(-> $result:ty)? $body:block)*) => {
        $crate::message::entry::throwing! {$($(#[$attribute])* #[unsafe(no_mangle)] pub fn $name $arguments $(-> $result)? $body)*}
    };
}

/// Exports such functions that also have a fast path.
macro_rules! export_quick {
    ($($(#[$attribute:meta])* fn $name:ident<$pace:ident> $arguments:tt $(-> $result:ty)? $body:block)*) => {
        $crate::message::entry::quick! {$($(#[$attribute])* #[unsafe(no_mangle)] pub fn $name<$pace> $arguments $(-> $result)? $body)*}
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

use {aliases, export, export_quick, export_throwing};
