//! The board that the kernel found itself on: its description, UART, interrupt controller and cores.
#![allow(unsafe_code)]

use core::ops::Range;
use core::ptr::NonNull;
use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::SeqCst;
use core::time::Duration;

use aarch64_cpu::asm::barrier;
use bare_objc_board::{Board, Bus, Conduit, Core, Error, Interrupts, Mmio, Ranges, Start, Uart};
use smccc::{Hvc, Smc, psci};

use crate::arch::layout::PAGE_SIZE;
use crate::arch::{cache, clock, cpu};
use crate::firmware;
use crate::mmu::{self, Kind};
use crate::sync::SetOnce;

static BOARD: SetOnce<Board> = SetOnce::new();
static RAM: SetOnce<Ranges> = SetOnce::new();
static UART: SetOnce<Uart<Mmio>> = SetOnce::new();
static INTERRUPTS: SetOnce<Interrupts> = SetOnce::new();
/// One bit for each core that can be woken.
static ONLINE: AtomicUsize = AtomicUsize::new(0);

/// Maps `size` bytes of a device's registers for good. Gives `None` if they overlap RAM, which
/// must not be mapped in two ways, or if there is no room left to map them.
pub fn map_device(physical: u64, size: usize) -> Option<NonNull<u8>> {
    let pages = physical & !(PAGE_SIZE as u64 - 1)..physical.checked_add(size.max(1) as u64)?;
    if RAM.get()?.overlaps(pages) {
        return None;
    }
    // SAFETY: it is not RAM, and a core never touches Device memory unasked.
    unsafe { mmu::map_physical(physical, size, Kind::Device) }
}

/// How drivers map their registers.
pub(crate) struct DeviceBus;

impl Bus for DeviceBus {
    type Block = Mmio;

    fn map(&mut self, physical: u64, size: usize) -> Mmio {
        let base = map_device(physical, size).expect("a device cannot be mapped");
        // SAFETY: those bytes are now Device memory for good, and are not RAM.
        unsafe { Mmio::new(base, size) }
    }

    fn delay_us(&mut self, microseconds: u32) {
        clock::delay(Duration::from_micros(microseconds.into()));
    }

    fn uninterrupted(&mut self, work: impl FnOnce()) {
        cpu::masked(work);
    }
}

/// Reads the device tree and opens the devices.
///
/// # Safety
/// Boot calls it once, with the address that the firmware gave and the image's physical range.
pub(crate) unsafe fn init(tree: u64, image: Range<u64>) -> Result<&'static Board, Error> {
    // SAFETY: the firmware's address is in RAM, even when no tree is there, and nothing writes it.
    let view = |size: usize| unsafe {
        let start = mmu::map_physical(tree, size, Kind::Constants)?;
        Some(core::slice::from_raw_parts(start.as_ptr(), size))
    };
    let size = view(8).and_then(<[u8]>::first_chunk).and_then(bare_objc_board::device_tree_size);
    let mut board =
        size.and_then(view).map_or_else(|| Ok(Board::raspi3b()), Board::from_device_tree)?;
    board.free.remove(image);
    // SAFETY: this function runs once.
    unsafe {
        RAM.set(board.memory.clone());
        board.stop_watchdog(&mut DeviceBus);
        UART.set(board.open_uart(&mut DeviceBus));
        firmware::init(&mut board, &mut DeviceBus);
        INTERRUPTS.set(board.open_interrupts(&mut DeviceBus));
        Ok(BOARD.set(board))
    }
}

/// What the board has.
pub fn board() -> &'static Board {
    BOARD.get().expect("boot has read the device tree")
}

/// The console's UART, once boot has found it.
pub fn uart() -> Option<&'static Uart<Mmio>> {
    UART.get()
}

pub(crate) fn interrupts() -> &'static Interrupts {
    INTERRUPTS.get().expect("boot has opened the interrupt controller")
}

/// Lets the timer, and other cores, interrupt the calling core, which is `core`.
pub(crate) fn bring_online(core: usize) {
    interrupts().init_core(core);
    ONLINE.fetch_or(1 << core, SeqCst);
}

/// The cores that are running.
pub(crate) fn online_cores() -> impl Iterator<Item = usize> {
    let online = ONLINE.load(SeqCst);
    (0..bare_objc_board::MAX_CORES).filter(move |core| online >> core & 1 != 0)
}

/// Interrupts a core that is online, once it can see everything stored so far.
pub(crate) fn wake(core: usize) {
    barrier::dsb(barrier::ISHST);
    interrupts().wake(core);
}

/// Resets the board, once the UART has drained.
pub(crate) fn reset() -> ! {
    uart().inspect(|uart| uart.flush());
    match (board().watchdog, board().psci) {
        (None, Some(Conduit::Hvc)) => _ = psci::system_reset::<Hvc>(),
        (None, Some(Conduit::Smc)) => _ = psci::system_reset::<Smc>(),
        _ => board().start_reset(&mut DeviceBus),
    }
    cpu::halt()
}

/// Releases a parked core. One that the firmware will not start is simply never online.
///
/// # Safety
/// `entry` is the physical address of code that a core can run with its MMU off.
pub unsafe fn start_core(core: &Core, entry: u64) {
    barrier::dsb(barrier::ISH);
    match (core.start, board().psci) {
        (Start::Psci, Some(Conduit::Hvc)) => _ = psci::cpu_on::<Hvc>(core.mpidr, entry, 0),
        (Start::Psci, Some(Conduit::Smc)) => _ = psci::cpu_on::<Smc>(core.mpidr, entry, 0),
        (Start::SpinTable(slot), _) => {
            // SAFETY: the slot is an aligned word of RAM that only the parked core reads.
            let Some(slot) = (unsafe { mmu::map_physical(slot, 8, Kind::Data) }) else { return };
            // SAFETY: the slot is aligned, and was just mapped for writing.
            unsafe { cache::store_and_signal(slot.cast(), entry) };
        }
        _ => {}
    }
}
