//! From the firmware to Rust, on every core: down to EL1, then the MMU and caches on.
//!
//! This code runs at whatever address the image was loaded at, with memory uncached, so it uses no
//! stack, atomic or unaligned access. The boot tables map its one page to itself, and the image to
//! its link address. They are, in order: a root, two levels for that page, and the image's.
#![allow(unsafe_code)]

use core::arch::global_asm;

use crate::arch::layout::{ADDRESS_BITS, IMAGE_START, PAGE_SIZE};
use crate::command_line::EMBEDDED_OFFSET;
use crate::mmu::{self, Kind, MEMORY_TYPES, TABLE_OR_PAGE};
use crate::thread::cores::{LAUNCHES, Launch};

const STACK_SIZE: usize = 128 << 10;

#[repr(C, align(16))]
struct Stack([u8; STACK_SIZE]);

static mut STACK: Stack = Stack([0; _]);

/// `SCTLR_EL1` with everything off: just the bits that must be 1.
const CONTROL_OFF: u64 = 0x30d0_0800;
/// The MMU, both caches, stack alignment checks, and "writable is never executable".
const CONTROL_ON: u64 = CONTROL_OFF | 1 | 1 << 2 | 1 << 3 | 1 << 12 | 1 << 19;
/// `TCR_EL1`: 4 KiB pages, tables that are cached and inner shareable, and no upper half.
const TRANSLATION: u64 = {
    let size = 64 - ADDRESS_BITS as u64;
    size | 1 << 8 | 1 << 10 | 3 << 12 | size << 16 | 1 << 23 | 2 << 30
};

global_asm!(
    r#"
.section .boot.header, "ax"
.global _start
_start:                         // the arm64 Image header
    b .Lboot_core
    .long 0
    .quad 0, __image_size       // where in a 2 MiB block to load it, and how much room it needs
    .quad 0b1010                // little-endian, 4 KiB pages, anywhere in memory
    .quad 0, 0, 0
    .ascii "ARM\x64"
    .long 0
    .space {page} - {line_offset}

.macro map_up_to symbol, attributes     // x2: the next entry. x3: the next page
    adrp x4, \symbol
    ldr x5, =\attributes
    b 2f
1:  orr x6, x3, x5
    str x6, [x2], #8
    add x3, x3, #{page}
2:  cmp x3, x4
    b.lo 1b
.endm

.macro link table, index, child         // both tables by their number
    add x1, x20, #\table * {page}
    add x2, x20, #\child * {page}
    orr x2, x2, #{valid}
    str x2, [x1, \index, lsl #3]
.endm

.section .boot.text, "ax"
.Lboot_core:
    mov x19, x0                 // the device tree
    bl .Lenter_el1
    adrp x20, __boot_tables
    adrp x21, __image_end
    adrp x22, _start
    bl .Linvalidate_tables      // a dirty line left by the firmware could land on them
    mov x0, x20
1:  stp xzr, xzr, [x0], #16
    cmp x0, x21
    b.lo 1b

    adrp x3, .Lboot_core
    ubfx x0, x3, #30, #6
    link 0, x0, 1
    ubfx x0, x3, #21, #9
    link 1, x0, 2
    ubfx x0, x3, #12, #9
    ldr x1, ={code}
    orr x1, x1, x3
    add x2, x20, #2 * {page}
    str x1, [x2, x0, lsl #3]

    mov x0, #{image} >> 30
    link 0, x0, 3
    add x1, x20, #3 * {page}
    add x2, x20, #4 * {page}
1:  orr x3, x2, #{valid}
    str x3, [x1], #8
    add x2, x2, #{page}
    cmp x2, x21
    b.lo 1b
    add x2, x20, #4 * {page}
    mov x3, x22
    map_up_to __rodata_start, {code}
    map_up_to __rodata_end, {constants}
    map_up_to __boot_tables, {data}
    dmb sy
    bl .Linvalidate_tables      // and a line fetched meanwhile would hide them
    bl .Lenable_mmu
    ldr x0, =.Lboot_core_mapped
    br x0

.global bare_objc_other_core
bare_objc_other_core:
    bl .Lenter_el1
    adrp x20, __boot_tables
    bl .Lenable_mmu
    ldr x0, =.Lother_core_mapped
    br x0

.Lenter_el1:
    msr daifset, #0xf
    ldr x0, ={control_off}
    msr sctlr_el1, x0
    mrs x0, CurrentEL
    cmp x0, #2 << 2
    b.eq 1f
    msr spsel, #1
    isb
    ret
1:  mov x0, #1 << 31            // EL1 is AArch64, and nothing traps to EL2
    msr hcr_el2, x0
    mov x0, #3
    msr cnthctl_el2, x0
    msr cntvoff_el2, xzr
    mov x0, #0x33ff
    msr cptr_el2, x0
    msr hstr_el2, xzr
    mrs x0, id_aa64dfr0_el1     // EL1 gets every performance counter, if there are any
    sbfx x1, x0, #8, #4
    mov x0, #0
    cmp x1, #1
    b.lt 2f
    mrs x0, pmcr_el0
    ubfx x0, x0, #11, #5
2:  msr mdcr_el2, x0
    mrs x0, midr_el1
    msr vpidr_el2, x0
    mrs x0, mpidr_el1
    msr vmpidr_el2, x0
    msr vttbr_el2, xzr
    mov x0, #0x3c5              // EL1 on its own stack pointer, with everything masked
    msr spsr_el2, x0
    msr elr_el2, x30
    eret

.Linvalidate_tables:
    mrs x0, ctr_el0
    ubfx x0, x0, #16, #4
    mov x1, #4
    lsl x1, x1, x0
    mov x0, x20
1:  dc ivac, x0
    add x0, x0, x1
    cmp x0, x21
    b.lo 1b
    dsb sy
    ret

.Lenable_mmu:
    mov x0, #3 << 20            // floating point
    msr cpacr_el1, x0
    msr mdscr_el1, xzr
    msr cntv_ctl_el0, xzr
    msr tpidr_el1, xzr
    msr tpidrro_el0, xzr
    ldr x0, =bare_objc_vectors
    msr vbar_el1, x0
    ldr x0, ={memory_types}
    msr mair_el1, x0
    ldr x0, ={translation}
    mrs x1, id_aa64mmfr0_el1    // as many physical address bits as the core has
    bfi x0, x1, #32, #3
    msr tcr_el1, x0
    msr ttbr0_el1, x20
    isb
    tlbi vmalle1
    ic iallu
    dsb nsh
    isb
    ldr x0, ={control_on}
    msr sctlr_el1, x0
    isb
    msr fpcr, xzr
    ret
.ltorg

.section .text.boot_mapped, "ax"
.Lboot_core_mapped:
    adrp x0, __bss_start
    adrp x1, __boot_tables
    movi v0.2d, #0
1:  .rept 8
    stp q0, q0, [x0], #32
    .endr
    cmp x0, x1
    b.lo 1b
    ldr x0, ={stack} + {stack_size}
    mov sp, x0
    mov x29, #0
    mov x0, x19
    mov x1, x22
    add x2, x20, #3 * {page}
    bl {boot}

.Lother_core_mapped:
    ldr x0, ={root}
    ldr x0, [x0]
    msr ttbr0_el1, x0
    isb
    tlbi vmalle1
    dsb nsh
    isb
    mrs x1, mpidr_el1
    ldr x0, =0xff00ffffff
    and x1, x1, x0
    ldr x2, ={launches} - {launch_size}
1:  add x2, x2, #{launch_size}  // only a core that has an entry is started
    ldar x0, [x2]
    cmp x0, x1
    b.ne 1b
    ldp x1, x0, [x2, #8]
    msr tpidrro_el0, x1
    b bare_objc_enter
.ltorg
"#,
    page = const PAGE_SIZE,
    line_offset = const EMBEDDED_OFFSET,
    image = const IMAGE_START,
    valid = const TABLE_OR_PAGE,
    code = const Kind::Code.attributes() | TABLE_OR_PAGE,
    constants = const Kind::Constants.attributes() | TABLE_OR_PAGE,
    data = const Kind::Data.attributes() | TABLE_OR_PAGE,
    memory_types = const MEMORY_TYPES,
    translation = const TRANSLATION,
    control_off = const CONTROL_OFF,
    control_on = const CONTROL_ON,
    stack = sym STACK,
    stack_size = const STACK_SIZE,
    root = sym mmu::ROOT_ADDRESS,
    launches = sym LAUNCHES,
    launch_size = const size_of::<Launch>(),
    boot = sym super::boot,
);
