// The arm64 Image header, then just enough set-up for Rust. x0 is the device tree throughout.
.section .text.start, "ax"
.global _start
_start:
    b       1f
    .long   0
    .quad   0                       // text_offset
    .quad   __end - _start          // image_size
    .quad   0b1010                  // little-endian, 4 KiB pages, any place in memory
    .quad   0, 0, 0
    .ascii  "ARM\x64"
    .long   0

    // Allow the SIMD registers. Turn on the instruction cache, which needs no MMU, and alignment
    // checks, which make QEMU as strict as a board is with the MMU off.
1:  ic      iallu
    dsb     sy
    mov     x2, #(1 << 12 | 1 << 1)
    mrs     x1, CurrentEL
    cmp     x1, #(2 << 2)
    b.ne    2f
    mov     x1, #0x33ff
    msr     cptr_el2, x1
    mrs     x1, sctlr_el2
    orr     x1, x1, x2
    msr     sctlr_el2, x1
    b       3f
2:  mov     x1, #(3 << 20)
    msr     cpacr_el1, x1
    mrs     x1, sctlr_el1
    orr     x1, x1, x2
    msr     sctlr_el1, x1
3:  isb

    // Every relocation is R_AARCH64_RELATIVE: an offset, a type and an addend.
    adr     x1, _start
    adr     x3, __relocations_start
    adr     x4, __relocations_end
4:  cmp     x3, x4
    b.hs    5f
    ldr     x5, [x3], #16
    ldr     x6, [x3], #8
    add     x6, x6, x1
    str     x6, [x1, x5]
    b       4b

5:  adr     x2, __end
    mov     sp, x2
    b       {main}
