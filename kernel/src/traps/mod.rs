//! What a core does when it is not running a thread: serve the trap, then choose the next thread.
#![allow(unsafe_code)]

#[deny(unsafe_code)]
mod fault;
mod semihosting;
pub mod vectors;

use core::ptr::NonNull;

use aarch64_cpu::asm::barrier;
use aarch64_cpu::registers::ESR_EL1;
use tock_registers::interfaces::Readable;

use crate::arch::cpu;
use crate::crash::{self, Site};
use crate::thread::scheduler::{self, Reason};
use crate::thread::task::Task;
use crate::thread::{self, Request};
use crate::{heap, interrupts, machine};

#[repr(usize)]
enum Trap {
    /// The core has just started.
    Start,
    Synchronous,
    Interrupt,
    Other,
}

/// Returns the task to resume.
///
/// # Safety
/// The vectors call it, with `task`'s registers saved.
unsafe extern "C" fn from_thread(task: NonNull<Task>, trap: Trap) -> *const Task {
    use ESR_EL1::EC::Value as Class;
    // SAFETY: until the scheduler gets the task, this core alone has it.
    let (stopped, registers) = unsafe { (task.as_ref(), &mut *task.as_ref().registers.get()) };
    debug_assert!(registers.sp.is_multiple_of(16), "a board would fault on this stack pointer");
    let mut reason = match (trap, ESR_EL1.read_as_enum(ESR_EL1::EC)) {
        (Trap::Start, _) => {
            machine::bring_online(cpu::index());
            Reason::Idle
        }
        (Trap::Interrupt, _) => {
            // The thread may resume elsewhere, where its own `dsb` would not wait for the cache or
            // TLB maintenance that it began on this core.
            barrier::dsb(barrier::SY);
            // SAFETY: this is a trap, and every thread's cache is resumed below before it runs.
            unsafe {
                heap::interrupt(&stopped.local.cache);
                serve_interrupts();
            }
            Reason::Interrupted(stopped)
        }
        (Trap::Synchronous, Some(Class::SVC64)) => {
            // SAFETY: `svc` is how a thread passes a request, which lasts until the thread resumes.
            match unsafe { *(registers.x[0] as *const Request<'_>) } {
                Request::Schedule(reason) => reason,
                Request::Exit(result) => {
                    // SAFETY: this is the handlers' stack, and a running task is in no queue.
                    unsafe { thread::bury(task, result) };
                    Reason::Exit
                }
            }
        }
        // SAFETY: the thread has just trapped on an undefined instruction.
        (Trap::Synchronous, Some(Class::Unknown)) if unsafe { semihosting::serve(registers) } => {
            return stopped;
        }
        _ => {
            let [.., fp, lr] = registers.x;
            fault::stop(Some(stopped), Site { pc: registers.pc, lr, sp: registers.sp, fp })
        }
    };
    loop {
        halt_if_stopping();
        // SAFETY: this is a trap, and a task in `reason` is the one whose registers it saved.
        if let Some(next) = unsafe { scheduler::choose(reason) } {
            next.local.cache.resume();
            return next;
        }
        aarch64_cpu::asm::wfi(); // a pending interrupt ends this, though it is masked
        // SAFETY: this is a trap.
        unsafe { serve_interrupts() };
        reason = Reason::Idle;
    }
}

/// # Safety
/// A trap calls it.
unsafe fn serve_interrupts() {
    halt_if_stopping();
    // SAFETY: the vectors move to the core's handler task before a trap runs any Rust.
    unsafe { interrupts::serve() };
}

fn halt_if_stopping() {
    if crash::is_stopping() {
        // Left pending, the wake-up would keep the core from ever sleeping.
        machine::interrupts().handle(cpu::index(), |_| {});
        cpu::halt();
    }
}

extern "C" fn from_kernel(pc: usize, lr: usize, sp: usize, fp: usize) -> ! {
    fault::stop((!cpu::local().is_null()).then(Task::current), Site { pc, lr, sp, fp })
}
