//! The exception vectors, which are also the only context switch.
//!
//! Threads run on `SP_EL0`. A trap from one saves its registers in its task, moves to the core's
//! handler task on `SP_EL1`, and resumes whichever task [`super::from_thread`] returns. A trap from
//! anywhere else is a crash, and is reported from a stack of its own.
#![allow(unsafe_code)]

use core::arch::{asm, global_asm};
use core::mem::offset_of;

use bare_objc_board::MAX_CORES;

use super::Trap;
use crate::arch::registers::Registers;
use crate::thread::task::Task;

const CRASH_STACK_SIZE: usize = 16 << 10;

#[repr(C, align(16))]
struct CrashStacks([[u8; CRASH_STACK_SIZE]; MAX_CORES]);

static mut CRASH_STACKS: CrashStacks = CrashStacks([[0; _]; _]);

const _: () = assert!(offset_of!(Task, registers) == 0);
const _: () = assert!(offset_of!(Registers, sp) == 31 * 8 && offset_of!(Registers, tls) == 36 * 8);

global_asm!(
    r#"
.macro from_thread trap
    .balign 128
    stp x0, x1, [sp, #-16]!
    mov x1, #\trap
    b .Lsave
.endm

.macro pairs operation
    \operation x2, x3, [x0, #16]
    \operation x4, x5, [x0, #32]
    \operation x6, x7, [x0, #48]
    \operation x8, x9, [x0, #64]
    \operation x10, x11, [x0, #80]
    \operation x12, x13, [x0, #96]
    \operation x14, x15, [x0, #112]
    \operation x16, x17, [x0, #128]
    \operation x18, x19, [x0, #144]
    \operation x20, x21, [x0, #160]
    \operation x22, x23, [x0, #176]
    \operation x24, x25, [x0, #192]
    \operation x26, x27, [x0, #208]
    \operation x28, x29, [x0, #224]
.endm

.macro vector_registers operation
    add x2, x0, #{vectors}
    \operation {{v0.2d-v3.2d}}, [x2], #64
    \operation {{v4.2d-v7.2d}}, [x2], #64
    \operation {{v8.2d-v11.2d}}, [x2], #64
    \operation {{v12.2d-v15.2d}}, [x2], #64
    \operation {{v16.2d-v19.2d}}, [x2], #64
    \operation {{v20.2d-v23.2d}}, [x2], #64
    \operation {{v24.2d-v27.2d}}, [x2], #64
    \operation {{v28.2d-v31.2d}}, [x2]
.endm

.section .text.vectors, "ax"
.balign 2048
.global bare_objc_vectors
bare_objc_vectors:
    from_thread {synchronous}
    from_thread {interrupt}
    from_thread {other}
    from_thread {other}
.rept 12
    .balign 128
    b .Lfrom_kernel
.endr

.Lsave:
    mrs x0, tpidr_el1
    sub x0, x0, #{local}
    pairs stp
    ldp x2, x3, [sp], #16
    stp x2, x3, [x0]
    mrs x2, sp_el0
    stp x30, x2, [x0, #{sp} - 8]
    mrs x2, elr_el1
    mrs x3, spsr_el1
    stp x2, x3, [x0, #{pc}]
    mrs x2, fpsr
    mrs x3, fpcr
    stp x2, x3, [x0, #{fpsr}]
    vector_registers st1
.Lhandle:                       // x0: the task that trapped. x1: why
    ldr x2, [sp]
    ldr x3, [x2, #{tls}]
    add x2, x2, #{local}
    msr tpidr_el1, x2
    msr tpidr_el0, x3
    msr fpcr, xzr
    mov x29, #0
    bl {from_thread}
    vector_registers ld1
    ldp x2, x3, [x0, #{fpsr}]
    msr fpsr, x2
    msr fpcr, x3
    ldp x2, x3, [x0, #{pc}]
    msr elr_el1, x2
    msr spsr_el1, x3
    ldp x30, x2, [x0, #{sp} - 8]
    msr sp_el0, x2
    ldr x2, [x0, #{tls}]
    msr tpidr_el0, x2
    add x2, x0, #{local}
    msr tpidr_el1, x2
    pairs ldp
    ldp x0, x1, [x0]
    eret

.global bare_objc_enter
bare_objc_enter:                // x0: this core's handler task, kept at the top of its stack
    ldr x1, [x0, #{sp}]
    mov sp, x1
    str x0, [sp, #-16]!
    mov x1, #{start}
    b .Lhandle

.Lfrom_kernel:
    mrs x0, elr_el1
    adr x1, .Lprobe
    cmp x0, x1
    b.eq .Lno_debugger
    mov x1, x30
    mov x2, sp
    mov x3, x29
    mrs x4, tpidrro_el0
    adrp x5, {crash_stacks} + {crash_stack_size}
    add x5, x5, :lo12:{crash_stacks} + {crash_stack_size}
    mov x6, #{crash_stack_size}
    madd x5, x4, x6, x5
    mov sp, x5
    bl {from_kernel}
.Lno_debugger:
    add x0, x0, #8
    msr elr_el1, x0
    mov x0, #0
    eret

.global bare_objc_has_debugger
bare_objc_has_debugger:
    mov x0, #0x13               // SYS_ERRNO, which does nothing
    mov x1, #0
.Lprobe:
    hlt #0xf000
    mov x0, #1
    ret
"#,
    local = const Task::LOCAL_OFFSET,
    sp = const offset_of!(Registers, sp),
    pc = const offset_of!(Registers, pc),
    fpsr = const offset_of!(Registers, fpsr),
    tls = const offset_of!(Registers, tls),
    vectors = const offset_of!(Registers, vectors),
    start = const Trap::Start as u32,
    synchronous = const Trap::Synchronous as u32,
    interrupt = const Trap::Interrupt as u32,
    other = const Trap::Other as u32,
    from_thread = sym super::from_thread,
    from_kernel = sym super::from_kernel,
    crash_stacks = sym CRASH_STACKS,
    crash_stack_size = const CRASH_STACK_SIZE,
);

unsafe extern "C" {
    /// Makes a core run threads from now on. `handlers` is its own handler task.
    #[link_name = "bare_objc_enter"]
    pub fn enter(handlers: *const u8) -> !;
}

/// Whether a debugger answers semihosting calls, which are otherwise undefined instructions.
///
/// # Safety
/// Boot calls it, on `SP_EL1`.
pub unsafe fn has_debugger() -> bool {
    let answer: usize;
    // SAFETY: the vectors step over this one `hlt` if it traps.
    unsafe { asm!("bl bare_objc_has_debugger", out("x0") answer, out("x1") _, out("lr") _) };
    answer != 0
}
