//! The trait that a host implements, and the functions through which the runtime calls it.

use core::fmt::Arguments;
use core::ptr::NonNull;
use core::sync::atomic::AtomicU32;

use super::context::Context;

/// The largest size that [`Platform::take_cached`] is asked for.
pub const MAX_CACHED_SIZE: usize = 4096;

/// The size and alignment of the pages that [`Platform::map_trampolines`] deals in.
pub const PAGE_SIZE: usize = 4096;

/// The services under the runtime. The host also supplies Rust's global allocator.
///
/// # Safety
/// Each function does what its documentation says. Every block, from these functions or from the
/// global allocator, lies below 2^36, and so do the image and every context.
pub unsafe trait Platform {
    /// A zeroed, 16-aligned block of at least `size` bytes, which C's `free` also accepts.
    /// Any `size` may be asked for, however large.
    fn allocate(size: usize) -> Option<NonNull<u8>>;

    /// Like [`allocate`](Self::allocate), aligned to a power of two above 16. Only a class with
    /// such an ivar needs it.
    fn allocate_aligned(_size: usize, alignment: usize) -> Option<NonNull<u8>> {
        Self::fatal(format_args!("this platform cannot align an object to {alignment}"))
    }

    /// Frees a block from any of the functions here that give one.
    ///
    /// # Safety
    /// The block is live and is not used again.
    unsafe fn free(block: NonNull<u8>);

    /// What C's `malloc_size` says of a pointer: its block's size, or 0 if that is not known.
    fn block_size(_block: NonNull<u8>) -> usize {
        0
    }

    /// Like [`allocate`](Self::allocate), but only if a block is at hand with no call and no lock.
    ///
    /// `size` is a multiple of 16, at most [`MAX_CACHED_SIZE`]. A size of 0 must give `None`.
    /// The first 8 bytes need not be zeroed, as the runtime writes an isa there.
    ///
    /// # Safety
    /// `size` is as described.
    unsafe fn take_cached(_size: usize) -> Option<NonNull<u8>> {
        None
    }

    /// Like [`take_cached`](Self::take_cached), but none of the block need be zeroed.
    ///
    /// # Safety
    /// As for [`take_cached`](Self::take_cached), and `size` is not 0.
    unsafe fn take_cached_uninit(size: usize) -> Option<NonNull<u8>> {
        // SAFETY: both ask the same of `size`.
        unsafe { Self::take_cached(size) }
    }

    /// Like [`free`](Self::free), but only if that takes no call and no lock. Says whether it did.
    ///
    /// # Safety
    /// As for [`free`](Self::free).
    unsafe fn put_cached(_block: NonNull<u8>) -> bool {
        false
    }

    /// The context of the running thread, or of this core's interrupt handlers while one runs.
    /// It stays at one address until [`finish_context`](crate::finish_context) has run on it.
    fn context() -> NonNull<Context>;

    /// Masks this core's interrupts, and so preemption. Returns the state to restore.
    fn mask_interrupts() -> usize;

    /// Undoes the matching [`mask_interrupts`](Self::mask_interrupts).
    ///
    /// # Safety
    /// `state` came from that call, and masks are undone innermost first.
    unsafe fn restore_interrupts(state: usize);

    /// Blocks the thread while `word` holds `expected`. It may also return for no reason.
    /// Called from an interrupt handler, it is a fatal error.
    fn wait(word: &AtomicU32, expected: u32);

    /// Wakes every thread waiting on `word`. Interrupts may be masked, and then it must not block.
    fn wake_all(word: &AtomicU32);

    /// Lets another thread run on this core, even if interrupts are masked. In an interrupt handler
    /// it does nothing, and so it may on a host with one thread.
    fn yield_now() {}

    /// Maps two new pages for good, and returns the first: zeroed read-write data, then another
    /// read-only, executable view of the page at `code`. Only blocks used as methods need it.
    fn map_trampolines(_code: NonNull<u8>) -> Option<NonNull<u8>> {
        None
    }

    /// Writes one line to the program's standard error.
    fn report(message: Arguments<'_>);

    /// Reports `message` and stops the program with a failing status.
    fn fatal(message: Arguments<'_>) -> !;
}

/// Hands `$then!` the signature of each platform function, so that the list is written once.
#[doc(hidden)]
#[macro_export]
macro_rules! __with_platform_functions {
    ($then:path, $($prefix:tt)*) => {
        $then! { $($prefix)*
            safe fn allocate(size: usize) -> Option<::core::ptr::NonNull<u8>>;
            safe fn allocate_aligned(size: usize, alignment: usize) -> Option<::core::ptr::NonNull<u8>>;
            unsafe fn free(block: ::core::ptr::NonNull<u8>) -> ();
            safe fn block_size(block: ::core::ptr::NonNull<u8>) -> usize;
            unsafe fn take_cached(size: usize) -> Option<::core::ptr::NonNull<u8>>;
            unsafe fn take_cached_uninit(size: usize) -> Option<::core::ptr::NonNull<u8>>;
            unsafe fn put_cached(block: ::core::ptr::NonNull<u8>) -> bool;
            safe fn context() -> ::core::ptr::NonNull<$crate::Context>;
            safe fn mask_interrupts() -> usize;
            unsafe fn restore_interrupts(state: usize) -> ();
            safe fn wait(word: &::core::sync::atomic::AtomicU32, expected: u32) -> ();
            safe fn wake_all(word: &::core::sync::atomic::AtomicU32) -> ();
            safe fn yield_now() -> ();
            safe fn map_trampolines(code: ::core::ptr::NonNull<u8>) -> Option<::core::ptr::NonNull<u8>>;
            safe fn report(message: ::core::fmt::Arguments<'_>) -> ();
            safe fn fatal(message: ::core::fmt::Arguments<'_>) -> !;
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __define_platform_functions {
    ($platform:ty; $($safety:ident fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {$(
        #[unsafe(export_name = concat!("bare_objc_platform_", stringify!($name)))]
        #[allow(unused_unsafe, unused_attributes)]
        #[inline(always)]
        unsafe fn $name($($argument: $type),*) -> $result {
            // SAFETY: the runtime is the only caller, and keeps the trait's contract.
            unsafe { <$platform as $crate::platform::Platform>::$name($($argument),*) }
        }
    )*};
}

/// Makes a type that implements [`Platform`] the one the runtime uses. Once in a program.
#[macro_export]
macro_rules! set_platform {
    ($platform:ty) => {
        const _: () = {
    $crate::__with_platform_functions!($crate::__define_platform_functions, $platform;);
        };
    };
}

macro_rules! declare_platform_functions {
    ($($safety:ident fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {
        // SAFETY: `set_platform!` defines each symbol from this same list of signatures.
        unsafe extern "Rust" {$(
            #[link_name = concat!("bare_objc_platform_", stringify!($name))]
            pub(crate) $safety fn $name($($argument: $type),*) -> $result;
        )*}
    };
}

__with_platform_functions!(declare_platform_functions,);

/// Stops the program with a message, formatted as by `format!`.
#[collapse_debuginfo(yes)]
macro_rules! stop {
    ($($message:tt)*) => {
        $crate::platform::fatal(format_args!($($message)*))
    };
}
pub(crate) use stop;
