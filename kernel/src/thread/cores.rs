//! The other cores, which stay parked until the program starts its second thread.
#![allow(unsafe_code)]

use core::sync::atomic::Ordering::{Relaxed, Release};
use core::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};

use bare_objc_board::MAX_CORES;

use super::task::Task;
use crate::arch::cpu;
use crate::console::link;
use crate::machine;

const HANDLER_STACK_SIZE: usize = 256 << 10;

/// What a core looks for once its MMU is on. The boot code relies on this order.
#[repr(C)]
pub struct Launch {
    mpidr: AtomicU64,
    index: AtomicUsize,
    handlers: AtomicUsize,
}

pub static LAUNCHES: [Launch; MAX_CORES] = [const {
    Launch {
        mpidr: AtomicU64::new(u64::MAX),
        index: AtomicUsize::new(0),
        handlers: AtomicUsize::new(0),
    }
}; _];

/// The physical address at which the other cores start.
static ENTRY: AtomicU64 = AtomicU64::new(0);

/// # Safety
/// `entry` is the physical address of the boot code for other cores.
pub unsafe fn set_entry(entry: u64) {
    ENTRY.store(entry, Relaxed);
}

/// The task in which a core runs its traps and interrupt handlers.
pub fn create_handlers() -> Option<&'static Task> {
    let task = Task::create(HANDLER_STACK_SIZE, None)?;
    // SAFETY: it allocates only while it runs a handler, and is unparked for that.
    unsafe { task.local.cache.park() };
    Some(task)
}

/// Starts the other cores early where they would keep a host busy: QEMU's spin on their spin table,
/// while a board's sleep there.
pub fn quieten_parked_cores() {
    if link::has_debugger() && machine::board().psci.is_none() {
        start_once();
    }
}

/// Starts the other cores, unless that has been done. A core with no room for its stack stays off.
pub fn start_once() {
    static STARTED: AtomicBool = AtomicBool::new(false);
    if STARTED.swap(true, Relaxed) {
        return;
    }
    let boot_core = cpu::index(); // nothing else is running yet
    for (index, core) in machine::board().cores.iter().enumerate() {
        let Some(handlers) = (index != boot_core).then(create_handlers).flatten() else { continue };
        LAUNCHES[index].index.store(index, Relaxed);
        LAUNCHES[index].handlers.store((&raw const *handlers).expose_provenance(), Relaxed);
        LAUNCHES[index].mpidr.store(core.mpidr, Release);
        // SAFETY: boot stored the address of its entry point for other cores.
        unsafe { machine::start_core(core, ENTRY.load(Relaxed)) };
    }
}
