//! `objc_msgSend` and its family. They must leave every argument as it is, so they are assembly.

use core::arch::naked_asm;

use bare_objc_abi::isa::SHIFTCLS;

use crate::class::cache;
use crate::class::class_object;
use crate::class::method;
use crate::class::tagged;

/// Searches the cache of the class in x16 for the selector in x1, and jumps to what it finds.
/// It is the same search as the cache's own, which says why no lock is needed.
macro_rules! probe_and_jump {
    ($($before:literal,)* ; $($after:literal,)* ; $($operands:tt)*) => {
        naked_asm!(
            ".cfi_startproc",
            $($before,)*
            "2:",
            if_tracing_sends!("5f"),
            "   ldr x10, [x16, #{cache}]",
            "   and w12, w1, w10",
            "   add x11, x12, x10, lsr #{table_shift}",
            "   ldp x9, x17, [x11]",
            "   cmp x9, x1",
            "   b.ne 3f",
            "   br x17",
            "3: ldr x13, 9f",
            "   mul x13, x13, x1",
            "   orr x13, x13, #16 << 32",
            "4: cmp x9, #{unused}",
            "   b.eq 5f",
            "   add x12, x12, x13, lsr #32",
            "   and w12, w12, w10",
            "   add x11, x12, x10, lsr #{table_shift}",
            "   ldp x9, x17, [x11]",
            "   cmp x9, x1",
            "   b.ne 4b",
            "   br x17",
            "5: b bare_objc_cache_miss",
            $($after,)*
            ".cfi_endproc",
            ".balign 8",
            "9: .quad {multiplier}",
            multiplier = const bare_objc_abi::loaded::cache::STEP_MULTIPLIER,
            cache = const class_object::CACHE_OFFSET,
            table_shift = const cache::TABLE_SHIFT,
            unused = const cache::UNUSED,
            $($operands)*
        )
    };
}

/// Where to enter [`objc_msgSend`] with a receiver that is neither nil nor tagged.
pub const PAST_NIL_TEST: usize = 8;

/// Sends the selector in x1 to the receiver in x0.
#[unsafe(naked)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn objc_msgSend() {
    probe_and_jump!(
        "   cmp x0, #0",
        "   b.le 6f",
        "   ldr x16, [x0]",
        "   and x16, x16, #{class_mask}",
        ;
        "6: b.lt 7f",
        "   b {return_zeros}",
        "7: ubfx x10, x0, #{tag_shift}, #3",
        "   ubfx x11, x0, #{extended_shift}, #8",
        "   add x11, x11, #{first_extended}",
        "   cmp x10, #{extended}",
        "   csel x10, x11, x10, eq",
        "   adrp x11, {classes}",
        "   add x11, x11, :lo12:{classes}",
        "   ldr x16, [x11, x10, lsl #3]",
        "   cbnz x16, 2b",
        "   b 5b",
        ;
        class_mask = const SHIFTCLS.mask(),
        return_zeros = sym return_zeros,
        tag_shift = const tagged::TAG_SHIFT,
        extended_shift = const tagged::EXTENDED_TAG_SHIFT,
        first_extended = const tagged::FIRST_EXTENDED_TAG,
        extended = const tagged::EXTENDED,
        classes = sym tagged::CLASSES,
    )
}

/// x0 points at a receiver and the class to start the search from.
#[unsafe(naked)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn objc_msgSendSuper() {
    probe_and_jump!("ldp x0, x16, [x0]", ;;)
}

/// x0 points at a receiver and the class whose superclass starts the search.
#[unsafe(naked)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn objc_msgSendSuper2() {
    probe_and_jump!("ldp x0, x16, [x0]", "ldr x16, [x16, #{superclass}]", ;; superclass = const class_object::SUPERCLASS_OFFSET)
}

/// What a message to nil runs. x0 is zero already.
#[unsafe(naked)]
pub unsafe extern "C" fn return_zeros() {
    naked_asm!("mov x1, #0", "movi d0, #0", "movi d1, #0", "movi d2, #0", "movi d3, #0", "ret")
}

/// Calls the `Method` in x1, with its selector in that place.
#[unsafe(naked)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn method_invoke() {
    naked_asm!(
        "ldr x17, [x1, #{imp}]",
        "ldr x1, [x1, #{name}]",
        "br x17",
        imp = const method::IMP_OFFSET,
        name = const method::NAME_OFFSET,
    )
}
