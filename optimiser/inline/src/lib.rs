//! Names the runtime's and the heap's fast paths for the optimiser, which inlines them in programs.
//!
//! Nothing links this crate: the command has rustc emit it as LLVM IR. Each function must end up as
//! a leaf that uses no static. Each has the contract of the one that it calls, which the code that
//! the optimiser writes round it meets.
#![no_std]

use core::ptr::NonNull;

use bare_objc_kernel::heap;
use bare_objc_runtime::inlined::{self, Class, Object};

/// Exports a function for programs with one thread, and for the rest.
macro_rules! in_both_variants {
    ($(fn $name:ident($type:ty) $(-> $result:ty)?;)*) => {$(
        const _: () = {
            #[unsafe(export_name = concat!("inline.solo.", stringify!($name)))]
            unsafe extern "C" fn solo(subject: $type) $(-> $result)? {
                // SAFETY: the optimiser takes this one only for an image that can start no thread.
                unsafe { inlined::$name::<true>(subject) }
            }
            #[unsafe(export_name = concat!("inline.shared.", stringify!($name)))]
            unsafe extern "C" fn shared(subject: $type) $(-> $result)? {
                // SAFETY: the optimiser passes a live object, or a class that it has lengthened.
                unsafe { inlined::$name::<false>(subject) }
            }
        };
    )*};
}

in_both_variants! {
    fn class_of(Object) -> Class;
    fn number(Class) -> u16;
    fn unedited_number(Class) -> u16;
    fn counts_plainly(Object) -> bool;
    fn try_retain(Object) -> bool;
    fn try_release(Object) -> bool;
    fn try_begin_dealloc(Object) -> bool;
    fn needs_only_freeing(Object) -> bool;
    fn may_have_record(Object) -> bool;
    fn is_packed(Object) -> bool;
    fn is_surely_alive(Object) -> bool;
    fn forget_destructor(Object);
}

#[unsafe(export_name = "inline.take_block")]
extern "C" fn take_block(size: usize) -> Option<NonNull<u8>> {
    heap::allocate_listed(size)
}

#[unsafe(export_name = "inline.try_free")]
unsafe extern "C" fn try_free(block: NonNull<u8>) -> bool {
    // SAFETY: the optimiser passes an object that has ended, and has no entry in any table.
    unsafe { heap::put_cached(block) }
}

#[unsafe(export_name = "inline.try_free_sized")]
unsafe extern "C" fn try_free_sized(block: NonNull<u8>, size: usize) -> bool {
    // SAFETY: as above, and the survey found that each instance has the size of its class.
    unsafe { heap::put_cached_sized(block, size) }
}
