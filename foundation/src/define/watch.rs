//! Skipping a message between our own classes, for as long as the program leaves its method alone.
#![allow(unsafe_code)]

use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::Relaxed;

use super::*;

/// Whether each of the classes still answers the selector with the method in that list: no
/// category, swizzle or added method has taken its place.
macro_rules! unchanged {
    ($list:ident[$selector:literal] in $($class:ident),+) => {{
        use $crate::define::watch::{Watch, function_in};
        static WATCH: Watch = Watch::new();
        WATCH.holds(|| {
            let original = const { function_in($list, $selector) };
            $(Watch::answers_with($class::class(), sel!($selector), original))&&+
        })
    }};
}
pub(crate) use unchanged;

/// The runtime's class generation when it was last found to hold, and not to.
pub struct Watch {
    held: AtomicUsize,
    failed: AtomicUsize,
}

impl Watch {
    pub const fn new() -> Self {
        Self { held: AtomicUsize::new(usize::MAX), failed: AtomicUsize::new(usize::MAX) }
    }

    #[inline(always)]
    pub fn holds(&self, check: fn() -> bool) -> bool {
        self.held.load(Relaxed) == ffi::class_generation() || self.check_again(check)
    }

    #[cold]
    #[inline(never)]
    fn check_again(&self, check: fn() -> bool) -> bool {
        let generation = ffi::class_generation();
        let holds = self.failed.load(Relaxed) != generation && check();
        if holds { &self.held } else { &self.failed }.store(generation, Relaxed);
        holds
    }

    pub fn answers_with(class: Class, selector: Sel, function: *const ()) -> bool {
        unsafe extern "C" {
            fn class_getMethodImplementation();
        }
        // SAFETY: it takes a class and a selector, and returns an address.
        let found: Result<usize> =
            unsafe { ffi::catching(class_getMethodImplementation as *const (), (class, selector)) };
        found.is_ok_and(|found| found == function as usize)
    }
}

pub const fn function_in<T>(list: &[Method<T>], selector: &str) -> *const () {
    match list {
        [method, ..] if method.selector().to_bytes().eq_ignore_ascii_case(selector.as_bytes()) => {
            method.function()
        }
        [_, rest @ ..] => function_in(rest, selector),
        [] => panic!("the list has no such method"),
    }
}
