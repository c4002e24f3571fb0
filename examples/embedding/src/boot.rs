//! From QEMU's first instruction, at EL1, to the program's `kernel_main`.
#![no_std]

use core::panic::PanicInfo;

use semihosting::{eprintln, process};

#[link(name = "link.ld", kind = "static", modifiers = "-bundle,+verbatim")]
unsafe extern "C" {
    static mut __heap_start: u8;
}

/// Where the RAM after the image starts.
pub const FREE_RAM: *mut u8 = &raw mut __heap_start;

core::arch::global_asm!(
    r#"
    .section .text.start, "ax"
    .global _start
_start:
    b 1f                        // Linux's image header: load 512 KiB into RAM, and the image's size
    .balign 8
    .quad 0x80000, __heap_start - _start, 0, 0, 0, 0
    .ascii "ARM\x64\0\0\0\0"

1:  mov x0, #(3 << 20)          // floating point on
    msr cpacr_el1, x0

    // Atomics need cacheable memory, and that needs the MMU. One block maps 1 GiB of RAM to itself.
    mov x0, #0xff               // attribute 0: write-back
    msr mair_el1, x0
    ldr x0, =0x803520           // 4 GiB of addresses, 4 KiB pages, cached walks, no upper half
    msr tcr_el1, x0
    ldr x0, =table
    msr ttbr0_el1, x0
    tlbi vmalle1
    dsb ish
    isb
    mrs x0, sctlr_el1
    mov x1, #0x1005             // the MMU and both caches
    orr x0, x0, x1
    msr sctlr_el1, x0
    isb

    ldr x0, =__bss_start
    ldr x1, =__bss_end
2:  stp xzr, xzr, [x0], #16
    cmp x0, x1
    b.lo 2b
    ldr x0, =__stack_top
    mov sp, x0
    b kernel_main

    .data
    .balign 64
table:
    .quad 0, 0x40000701, 0, 0
    "#
);

#[panic_handler]
fn panic(info: &PanicInfo<'_>) -> ! {
    eprintln!("{info}");
    process::exit(101)
}
