//! The serial loader: waits on the UART for a program, and enters it as the firmware would have.
//!
//! It leaves the MMU off, the other cores parked and the exception level as it found them. With
//! the MMU off an atomic instruction faults, so nothing here may use one.
#![no_std]
#![no_main]

use core::arch::{asm, global_asm};
use core::ops::Range;
use core::ptr::NonNull;
use core::slice;

use aarch64_cpu::registers::{CNTFRQ_EL0, CNTPCT_EL0, Readable};
use bare_objc_board::{BAUD, Board, Bus, Mmio, Ranges, Uart, device_tree_size};
use bare_objc_loader::{LONGEST_FRAME, RATE_PATIENCE_US, Receiver, Reply, Request, Verdict};

global_asm!(include_str!("start.s"), main = sym main);

const GREETING: &[u8] = b"bare-objc loader: waiting for `bare-objc run --serial`\r\n";

/// Well under the 53 µs in which the highest rate fills the smallest FIFO.
const PAUSE_US: u32 = 10;

/// The arm64 boot protocol's alignment for an image.
const IMAGE_ALIGNMENT: u64 = 2 << 20;

/// A Pi's firmware can answer only a program that lies in the first GiB.
const LOW_MEMORY: u64 = 1 << 30;

/// # Safety
/// `start.s` calls it once, with the MMU off, the firmware's tree and the loader's own bounds.
unsafe extern "C" fn main(tree: *const u8, loader_start: u64, loader_end: u64) -> ! {
    // SAFETY: the firmware passes a tree, and QEMU's raspi3b an address in RAM that holds none.
    let tree_size = device_tree_size(&unsafe { tree.cast::<[u8; 8]>().read() });
    let board = tree_size.map_or_else(Board::raspi3b, |size| {
        // SAFETY: the header says that the tree is this long, and nothing writes to it.
        Board::from_device_tree(unsafe { slice::from_raw_parts(tree, size) }).unwrap()
    });
    let bus = &mut Physical { ram: &board.memory };
    board.stop_watchdog(bus);
    let mut uart = board.open_uart(bus);
    uart.write(GREETING);

    let mut free = board.free;
    free.remove(loader_start..loader_end);
    free.remove(tree as u64..tree as u64 + tree_size.unwrap_or(0) as u64);
    free.remove(loader_end.next_multiple_of(LOW_MEMORY)..u64::MAX);
    let room = free.iter().max_by_key(|range| range.end - range.start).unwrap();
    // The middle of RAM is what a program is least likely to overwrite.
    let entry = room.start.next_multiple_of(IMAGE_ALIGNMENT);
    let middle = entry.midpoint(room.end);
    // SAFETY: the two halves are disjoint, and are RAM that nothing else uses.
    let receiver = unsafe { Receiver::new(ram(middle..room.end), ram(entry..middle)) };
    serve(&mut uart, receiver);
    uart.flush();

    // SAFETY: a whole arm64 Image is at `entry`, written past the data cache. The instruction cache
    // is emptied, and the registers are as the boot protocol has them.
    unsafe {
        asm!("dsb sy", "ic iallu", "dsb sy", "isb", "br {}", in(reg) entry,
            in("x0") tree, in("x1") 0, in("x2") 0, in("x3") 0, options(noreturn));
    }
}

/// # Safety
/// The range is RAM, and is the caller's alone.
unsafe fn ram(range: Range<u64>) -> &'static mut [u8] {
    // SAFETY: the RAM has no other user. With the MMU off, a physical address is a pointer.
    unsafe { slice::from_raw_parts_mut(range.start as *mut u8, (range.end - range.start) as usize) }
}

/// Answers requests until a program is to start.
fn serve(uart: &mut Uart<Mmio>, mut receiver: Receiver<'_>) {
    let mut buffer = [0; LONGEST_FRAME];
    let (mut baud, mut fall_back_at) = (BAUD, u64::MAX);
    loop {
        let frame = read_frame(uart, &mut buffer, fall_back_at);
        let Some((request, to)) = frame.and_then(Request::decode) else {
            if CNTPCT_EL0.get() < fall_back_at {
                uart.write(&Reply { to: 0, verdict: Verdict::Damaged }.encode());
            } else {
                (baud, fall_back_at) = (BAUD, u64::MAX);
                uart.set_baud(baud);
            }
            continue;
        };
        let verdict = match request {
            Request::Rate(new) if !uart.can_run_at(new) => Verdict::TooLarge,
            _ => receiver.serve(request),
        };
        uart.write(&Reply { to, verdict }.encode());
        match (request, verdict) {
            (_, Verdict::Starting(repeats)) => {
                for more in (0..repeats).rev() {
                    uart.write(&Reply { to, verdict: Verdict::Starting(more) }.encode());
                }
                return;
            }
            (Request::Rate(new), Verdict::Done) => {
                baud = new;
                uart.set_baud(baud);
            }
            _ => {}
        }
        fall_back_at = if baud == BAUD { u64::MAX } else { ticks_after(RATE_PATIENCE_US) };
    }
}

/// Waits for a frame. Gives `None` if it is too long, or the line is quiet after `deadline`.
fn read_frame<'a>(uart: &Uart<Mmio>, buffer: &'a mut [u8], deadline: u64) -> Option<&'a mut [u8]> {
    let mut length = 0;
    loop {
        match uart.try_read() {
            Some(0) if length == 0 => {}
            Some(0) => return Some(&mut buffer[..length]),
            Some(byte) => {
                *buffer.get_mut(length)? = byte;
                length += 1;
            }
            None if CNTPCT_EL0.get() >= deadline => return None,
            // An emulated UART gets no input while it is being read.
            None => delay_us(PAUSE_US),
        }
    }
}

struct Physical<'a> {
    ram: &'a Ranges,
}

impl Bus for Physical<'_> {
    type Block = Mmio;

    fn map(&mut self, physical: u64, size: usize) -> Mmio {
        assert!(!self.ram.overlaps(physical..physical.saturating_add(size as u64)));
        // SAFETY: it is not RAM. With the MMU off, it is Device memory at its physical place.
        unsafe { Mmio::new(NonNull::new(physical as *mut u8).unwrap(), size) }
    }

    fn delay_us(&mut self, microseconds: u32) {
        delay_us(microseconds);
    }
}

fn ticks_after(microseconds: u32) -> u64 {
    CNTPCT_EL0.get() + (CNTFRQ_EL0.get() * u64::from(microseconds)).div_ceil(1_000_000)
}

fn delay_us(microseconds: u32) {
    let end = ticks_after(microseconds);
    while CNTPCT_EL0.get() <= end {}
}

/// Only a board that we cannot describe gets here, and then there is no UART to say so on.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {
        aarch64_cpu::asm::wfe();
    }
}
