//! Starts `--trace` and `--check` as the command line says, and tells the search for leaks where
//! the program's variables are.
#![allow(unsafe_code)]

use alloc::string::String;
use alloc::vec::Vec;
use core::arch::asm;
use core::mem::offset_of;
use core::ops::Range;
use core::ptr;
use core::sync::atomic::AtomicBool;
use core::sync::atomic::Ordering::Relaxed;

use bare_objc_runtime::inspect::{self, ledger};

use crate::arch::layout::{self, linker_symbol};
use crate::arch::registers::Registers;
use crate::heap::{self, Local};
use crate::thread::task::Task;
use crate::{command_line, crash};

/// The most memory that freed blocks are kept in.
const MAX_QUARANTINE: usize = 128 << 20;

static MAIN_HAS_RETURNED: AtomicBool = AtomicBool::new(false);

pub fn start() {
    let classes = command_line::variables().find_map(|it| it.strip_prefix(b"BARE_TRACE_CLASSES="));
    let classes: Vec<u8> = command_line::decode(classes.unwrap_or_default()).collect();
    let topics = command_line::setting("BARE_TRACE").unwrap_or(0);
    inspect::trace(topics as u16, String::from_utf8_lossy(&classes).into());
    if command_line::setting("BARE_CHECK") == Some(1) {
        ledger::start(MAX_QUARANTINE.min(heap::capacity() / 8));
    }
}

/// What is left on the main thread's stack is no longer the program's.
pub fn main_returned() {
    MAIN_HAS_RETURNED.store(true, Relaxed);
}

#[inline(never)]
pub fn finish() {
    inspect::finish_trace();
    if !ledger::is_watching() {
        return;
    }
    // A caller's variable may be in a register that no frame has saved yet.
    let mut registers = [0usize; 10];
    // SAFETY: it writes those ten words.
    unsafe {
        asm!(
            "stp x19, x20, [x0]",
            "stp x21, x22, [x0, #16]",
            "stp x23, x24, [x0, #32]",
            "stp x25, x26, [x0, #48]",
            "stp x27, x28, [x0, #64]",
            in("x0") &raw mut registers,
        )
    };
    crash::halt_other_cores();
    let statics = layout::constants().end..linker_symbol!(__boot_tables);
    let in_use = (!MAIN_HAS_RETURNED.load(Relaxed)).then_some(registers.as_ptr().addr());
    let offset = Task::LOCAL_OFFSET + offset_of!(Local, cache);
    // SAFETY: each cache lies inside a task. The other cores have halted, so no task ends, and the
    // roots are the image's data and every task's.
    unsafe {
        let tasks =
            (0..).map_while(heap::nth_cache).map(|cache| &*((cache - offset) as *const Task));
        inspect::report_leaks(&mut tasks.flat_map(|task| variables(task, in_use)).chain([statics]));
    }
}

/// A task's stack, and the rest of it. `own_stack` is where the running task's variables start.
///
/// # Safety
/// No other core is running the task.
unsafe fn variables(task: &Task, own_stack: Option<usize>) -> [Range<usize>; 2] {
    let (start, top) = (ptr::from_ref(task).addr(), task.stack.addresses().end);
    let end = task.pages.addr().get() + task.pages.len();
    if ptr::eq(task, Task::current()) {
        // Its saved registers are stale.
        return [own_stack.unwrap_or(top)..top, start + size_of::<Registers>()..end];
    }
    // SAFETY: neither this core nor another is running the task, so nothing writes its registers.
    [unsafe { (*task.registers.get()).sp }..top, start..end]
}
