//! Putting a name to a fault.

use core::fmt::Arguments;
use core::ops::Range;

use aarch64_cpu::registers::{ESR_EL1, FAR_EL1};
use tock_registers::interfaces::Readable;

use crate::arch::layout;
use crate::crash::{Site, Status, report};
use crate::thread::ThreadId;
use crate::thread::stack::GUARD_SIZE;
use crate::thread::task::Task;

/// An access below this is taken for an offset from a null pointer.
const NULL_REACH: usize = 1 << 20;

const IS_WRITE: u64 = 1 << 6;
const FAULT_STATUS: u64 = 0x3f;

/// Reports the exception that `task` has just taken at `site`. Boot has no task.
pub fn stop(task: Option<&Task>, site: Site) -> ! {
    use ESR_EL1::EC::Value as Class;
    let (syndrome, address) = (ESR_EL1.extract(), FAR_EL1.get() as usize);
    let (pc, sp, lr) = (site.pc, site.sp, site.lr);
    let stop = |status, cause: Arguments<'_>| -> ! { report(status, cause, Some(site)) };
    match syndrome.read_as_enum(ESR_EL1::EC) {
        Some(Class::DataAbortCurrentEL) => {
            if let Some(task) = task.filter(|task| overflows(task.stack.addresses(), sp, address)) {
                let size = task.stack.addresses().len() >> 10;
                let owner = match task.thread {
                    Some(ThreadId::MAIN) => format_args!("the main thread"),
                    Some(id) => format_args!("thread {}", id.0.get()),
                    None => format_args!("an interrupt handler"),
                };
                stop(
                    Status::BadAccess,
                    format_args!("stack overflow: {owner} used up its {size} KiB"),
                )
            }
            let access = if syndrome.get() & IS_WRITE != 0 { "write to" } else { "read of" };
            let cause = match syndrome.get() & FAULT_STATUS {
                _ if address < NULL_REACH => "null dereference",
                0..=7 => "unmapped memory",
                12..=15 if layout::code().contains(&address) => "code is not writable",
                12..=15 => "read-only memory",
                0x21 => "misaligned access",
                _ => "bus error",
            };
            stop(Status::BadAccess, format_args!("{cause}: {access} {address:#x}"))
        }
        Some(Class::InstrAbortCurrentEL | Class::PCAlignmentFault) => {
            let cause = match crate::mmu::physical_address(pc as *const u8) {
                _ if pc < NULL_REACH => "null dereference",
                None => "unmapped memory",
                Some(_) if layout::code().contains(&pc) => "misaligned code",
                Some(_) => "data is not executable",
            };
            stop(Status::BadAccess, format_args!("{cause}: jump to {pc:#x}, from before {lr:#x}"))
        }
        Some(Class::SPAlignmentFault) => {
            stop(Status::BadAccess, format_args!("misaligned stack pointer {sp:#x}"))
        }
        Some(Class::Unknown) => {
            stop(Status::Undefined, format_args!("undefined instruction at {pc:#x}"))
        }
        Some(Class::Brk64) => stop(
            Status::Breakpoint,
            format_args!("trap instruction at {pc:#x}, as from __builtin_trap"),
        ),
        Some(Class::SError) => stop(Status::BadAccess, format_args!("bus error, reported late")),
        _ => stop(
            Status::Undefined,
            format_args!("unexpected exception, ESR_EL1 = {:#x}", syndrome.get()),
        ),
    }
}

/// Whether an access to `address` ran off the bottom of `stack`, by a little or by a huge frame.
fn overflows(stack: Range<usize>, sp: usize, address: usize) -> bool {
    (stack.start - GUARD_SIZE..stack.start).contains(&address)
        || (sp..stack.start).contains(&address)
}
