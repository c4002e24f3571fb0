//! Stopping the program. The first core to get here has the last word, and the others halt.
#![allow(unsafe_code)]

use core::arch::asm;
use core::fmt::{Arguments, Write};
use core::panic::PanicInfo;
use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::{Relaxed, SeqCst};

use crate::arch::{cpu, layout};
use crate::console::link::{self, HEADER_SIZE, Kind};
use crate::console::{self, Writer};
use crate::{machine, mmu};

const MAX_FRAMES: usize = 64;
/// How much of the stack the host gets at a time.
const CHUNK_SIZE: usize = 1024;

/// The exit status of each way to fail. But for a panic's, they are a shell's for the same signal.
#[derive(Clone, Copy)]
pub(crate) enum Status {
    Panic = 101,
    Undefined = 132,
    Breakpoint = 133,
    Abort = 134,
    BadAccess = 139,
}

/// Where a fault happened.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub pc: usize,
    pub lr: usize,
    pub sp: usize,
    pub fp: usize,
}

/// One more than the index of the core that is stopping the program, or 0.
static STOPPER: AtomicUsize = AtomicUsize::new(0);

/// Reports `cause` and a backtrace, and stops the program as `abort` does.
#[cold]
pub fn fatal(cause: Arguments<'_>) -> ! {
    report(Status::Abort, cause, None)
}

/// Stops the program at once, with its output flushed.
pub fn stop(status: u8) -> ! {
    // SAFETY: this function never returns.
    unsafe { last_words() }.flush();
    link::stop(status)
}

/// Gives the other cores time to halt, which each does with its thread's registers saved.
#[cfg(feature = "inspect")]
pub(crate) fn halt_other_cores() {
    cpu::mask_interrupts();
    claim_last_word(cpu::index());
    if machine::online_cores().nth(1).is_some() {
        crate::arch::clock::delay(core::time::Duration::from_millis(50));
    }
}

pub(crate) fn is_stopping() -> bool {
    STOPPER.load(Relaxed) != 0
}

#[inline(never)]
pub(crate) fn report(status: Status, cause: Arguments<'_>, site: Option<Site>) -> ! {
    static ATTEMPTS: AtomicUsize = AtomicUsize::new(0);
    // SAFETY: this function never returns, and `last_words` halts the other cores.
    let mut out = unsafe {
        let out = last_words();
        console::screen::take_back();
        out
    };
    // Formatting the cause can itself fail, and come back here.
    match ATTEMPTS.fetch_add(1, Relaxed) {
        0 => _ = writeln!(out, "bare-objc: fatal: {cause}"),
        1 => _ = writeln!(out, "\nbare-objc: fatal: while reporting that: {cause}"),
        2 => stop(status as u8),
        _ => link::stop(status as u8),
    }
    if let Some(Site { pc, lr, sp, fp }) = site {
        let core = cpu::index();
        _ = writeln!(
            out,
            "bare-objc: registers: pc={pc:#x} lr={lr:#x} sp={sp:#x} fp={fp:#x} core={core}"
        );
    }
    let start = site.unwrap_or(here());
    if link::uses_packets() {
        out.flush();
        lend_stack(start);
    } else {
        _ = write!(out, "bare-objc: backtrace:");
        let fault = site.map(|site| site.pc);
        for address in fault.into_iter().chain(return_addresses(start.fp)).take(MAX_FRAMES) {
            _ = write!(out, " {address:#x}");
        }
        _ = writeln!(out);
    }
    stop(status as u8)
}

/// The host has the tables to walk the stack with. It asks for each part that it needs.
fn lend_stack(Site { pc, lr, sp, fp }: Site) {
    let mut packet = [0; HEADER_SIZE + CHUNK_SIZE];
    let registers = [pc, lr, sp, fp].map(usize::to_le_bytes);
    let report = &mut packet[..HEADER_SIZE + size_of_val(&registers)];
    report[HEADER_SIZE..].copy_from_slice(registers.as_flattened());
    let mut wanted = link::ask_for_address(Kind::Crash, report);
    while let Some(address) = wanted {
        let address = address / CHUNK_SIZE * CHUNK_SIZE;
        let length = if is_stack(address) { CHUNK_SIZE } else { 0 };
        for (offset, byte) in packet[HEADER_SIZE..][..length].iter_mut().enumerate() {
            // SAFETY: the chunk lies inside one page of mapped memory.
            *byte = unsafe { ((address + offset) as *const u8).read_volatile() };
        }
        wanted = link::ask_for_address(Kind::Memory, &mut packet[..HEADER_SIZE + length]);
    }
}

/// Whether `address` is mapped, and could be on a stack. Those of boot are in the image.
fn is_stack(address: usize) -> bool {
    (layout::STACKS.contains(&address) || layout::image().contains(&address))
        && mmu::physical_address(address as *const u8).is_some()
}

/// # Safety
/// The caller never returns.
unsafe fn last_words() -> Writer {
    cpu::mask_interrupts();
    let me = cpu::index();
    if ![0, me + 1].contains(&STOPPER.load(SeqCst)) {
        cpu::halt();
    }
    // The console comes first: a core that halted while it held it would keep the winner waiting.
    // SAFETY: our caller never returns to an outer hold.
    let writer = unsafe { console::seize() };
    claim_last_word(me);
    writer
}

fn claim_last_word(me: usize) {
    match STOPPER.compare_exchange(0, me + 1, SeqCst, SeqCst) {
        Ok(_) => machine::online_cores().filter(|&core| core != me).for_each(machine::wake),
        Err(stopper) if stopper != me + 1 => cpu::halt(),
        Err(_) => {}
    }
}

#[inline(always)]
fn here() -> Site {
    let (pc, lr, sp, fp);
    // SAFETY: it only reads registers.
    unsafe {
        asm!(
            "mov x9, x30", "adr x10, .", "mov x11, sp", "mov x12, x29",
            out("x9") lr, out("x10") pc, out("x11") sp, out("x12") fp,
            options(nomem, preserves_flags),
        )
    };
    Site { pc, lr, sp, fp }
}

/// Follows the chain of frame records, which may be damaged, for as long as it makes sense.
fn return_addresses(mut fp: usize) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let record = fp as *const [usize; 2];
        if !record.is_aligned() || !is_stack(fp) || !is_stack(fp + 8) {
            return None;
        }
        // SAFETY: both words are aligned, mapped memory.
        let [next, address] = unsafe { record.read_volatile() };
        fp = if next > fp { next } else { 0 };
        layout::code().contains(&address).then_some(address)
    })
}

#[panic_handler]
fn panic(info: &PanicInfo<'_>) -> ! {
    let message = info.message();
    match info.location() {
        // On stable Rust, a failed allocation reaches a `no_std` program only as this panic.
        Some(at) if at.file().ends_with("library/alloc/src/alloc.rs") => {
            fatal(format_args!("out of memory: {message}"))
        }
        Some(at) => report(Status::Panic, format_args!("panicked at {at}: {message}"), None),
        None => report(Status::Panic, format_args!("panicked: {message}"), None),
    }
}
