//! What the console hears, and its other rates.

use std::collections::VecDeque;

use bare_objc_board::*;

use crate::fake::{Fake, Model};

const UART: u64 = 0x3f20_1000;
const PCIE: u64 = 0x10_0012_0000;
const HEADER: u64 = 0x1c_0003_0000;
const FRAMING_ERROR: u32 = 1 << 8;
const BREAK: u32 = 1 << 10;
const EMPTY: u32 = 1 << 4;

#[derive(Default)]
struct Receiver(VecDeque<u32>);

impl Model for Receiver {
    fn read(&mut self, offset: usize) -> u32 {
        match offset {
            0x00 => self.0.pop_front().expect("the FIFO is empty"),
            0x18 if self.0.is_empty() => EMPTY,
            _ => 0,
        }
    }

    fn write(&mut self, _: usize, _: u32) {}
}

#[test]
fn malformed_bytes_are_dropped() {
    let (mut bus, port) = Fake::default().modelling(UART, Receiver::default());
    let uart = Board::raspi3b().open_uart(&mut bus);
    port.borrow_mut().0.extend([FRAMING_ERROR | 0x55, 0x41, BREAK, 0x42]);
    assert!(std::iter::from_fn(|| uart.try_read_key()).eq(*b"AB"));
}

#[test]
fn a_floating_debug_connector_types_nothing_and_yields_to_the_header() {
    let pi_5 = Fake::with(&[(PCIE + 0x4068, 0x30), (PCIE + 0x4080, 0x1c), (HEADER + 0x18, EMPTY)]);
    let (mut bus, debug) = pi_5.modelling(UART, Receiver::default());
    let uart =
        Board { gpio: Some(GpioBlock::Rp1 { pcie: PCIE }), ..Board::raspi3b() }.open_uart(&mut bus);
    assert_eq!(bus.value(0x1c_000f_0040), 1 << 3, "the header's input is pulled up");
    debug.borrow_mut().0.extend([0xff, 0x41, BREAK, 0x0d, 0x42, FRAMING_ERROR, 0xfe]);
    assert!(std::iter::from_fn(|| uart.try_read_key()).eq(*b"B"));

    bus.set(HEADER + 0x18, 0);
    bus.set(HEADER, 0x43);
    assert_eq!(uart.try_read(), Some(b'C'));
    bus.set(HEADER + 0x18, EMPTY);
    debug.borrow_mut().0.extend([0x0d, 0x44]);
    assert_eq!(uart.try_read(), None);
}

#[test]
fn other_rates_are_scaled_from_the_usual_one() {
    let mut bus = Fake::default();
    let mut uart = Board::raspi3b().open_uart(&mut bus);
    assert!(![0, 3_200_000, u32::MAX].into_iter().any(|baud| uart.can_run_at(baud)));
    for (baud, divisors) in [(3_000_000, [1, 0]), (921_600, [3, 16]), (BAUD, [26, 3])] {
        uart.set_baud(baud);
        assert_eq!([0x24, 0x28].map(|offset| bus.value(UART + offset)), divisors);
        assert_eq!(bus.value(UART + 0x30), 0x301);
    }
}
