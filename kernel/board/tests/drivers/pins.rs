//! The UART, the pins and the watchdog.

use bare_objc_board::*;

use crate::fake::Event::{Delay, Write};
use crate::fake::{Event, Fake, Model};

const UART: u64 = 0x3f20_1000;
const GPIO: u64 = 0x3f20_0000;
const PCIE: u64 = 0x10_0012_0000;
const RP1: u64 = 0x1c_0000_0000;

fn board(gpio: GpioBlock) -> Board {
    Board { gpio: Some(gpio), ..Board::raspi3b() }
}

/// As the firmware leaves it: the mini UART on the header, the PL011 on Bluetooth.
fn pi_3_or_4() -> Fake {
    Fake::with(&[(GPIO + 4, 0b010_010 << 12 | 0b001), (GPIO + 0xc, 0b111_111 << 6 | 0b111)])
}

fn pi_5() -> Fake {
    Fake::with(&[(PCIE + 0x4068, 0x30), (PCIE + 0x4080, 0x1c), (PCIE + 0x4070, 0x3ff0_0000)])
}

fn writes_to(base: u64, events: &[Event]) -> Vec<(u64, u32)> {
    let inside = |event: &Event| match *event {
        Write(address, value) if address & !0xfff == base => Some((address - base, value)),
        _ => None,
    };
    events.iter().filter_map(inside).collect()
}

#[test]
fn the_pl011_is_stopped_then_set_to_115200_then_given_its_pins_then_started() {
    for gpio in [GpioBlock::Bcm2835(GPIO), GpioBlock::Bcm2711(GPIO)] {
        let mut bus = pi_3_or_4();
        board(gpio).open_uart(&mut bus);
        let events = bus.events();
        assert_eq!(
            writes_to(UART, &events),
            [
                (0x30, 0),
                (0x24, 26),
                (0x28, 3),
                (0x2c, 0x70),
                (0x44, 0x7ff),
                (0x38, 0),
                (0x30, 0x301)
            ]
        );
        assert_eq!(events.last(), Some(&Write(UART + 0x30, 0x301)));
        assert_eq!(bus.value(GPIO + 4), 0b100_100 << 12 | 0b001, "14 and 15 are ALT0");
        assert_eq!(bus.value(GPIO + 0xc), 0b111, "32 and 33 are inputs");
    }
}

#[test]
fn the_header_pins_are_pulled_up_in_each_chips_own_way() {
    let mut bus = pi_3_or_4();
    board(GpioBlock::Bcm2835(GPIO)).open_uart(&mut bus);
    let clocked =
        [Write(GPIO + 0x94, 2), Delay, Write(GPIO + 0x98, 1 << 15), Delay, Write(GPIO + 0x98, 0)];
    assert!(bus.events().windows(5).any(|events| events == clocked));

    let mut bus = Fake::with(&[(GPIO + 0xe4, 0xaaaa_aaaa)]);
    board(GpioBlock::Bcm2711(GPIO)).open_uart(&mut bus);
    assert_eq!(bus.value(GPIO + 0xe4), 0x5aaa_aaaa);
}

#[test]
fn a_pi_5_keeps_its_divisors_and_writes_to_both_connectors() {
    let mut bus = pi_5();
    bus.map(UART, 0x48).write(0x2c, 0x70);
    bus.map(RP1 + 0x3_0000, 0x48).write(0x2c, 0x60); // the FIFOs are off
    bus.events();
    board(GpioBlock::Rp1 { pcie: PCIE }).open_uart(&mut bus).write(b"A");
    let events = bus.events();
    let expected = [(0x30, 0), (0x2c, 0x70), (0x38, 0), (0x30, 0x301), (0, 65)];
    assert_eq!(writes_to(RP1 + 0x3_0000, &events), expected);
    assert_eq!(writes_to(UART, &events), expected[2..]);
}

#[test]
fn rp1_is_left_alone_while_its_link_is_down() {
    let mut bus = Fake::with(&[(PCIE + 0x4068, 0x10), (PCIE + 0x4080, 0x1c)]);
    let board = board(GpioBlock::Rp1 { pcie: PCIE });
    board.open_uart(&mut bus).write(b"A");
    assert!(board.open_gpio(&mut bus).is_none());
    let events = bus.events();
    assert_eq!(writes_to(UART, &events).len(), events.len());
}

#[test]
fn a_stuck_uart_is_given_up_on() {
    let mut bus = Fake::with(&[(UART + 0x18, 1 << 5 | 1 << 4)]);
    let uart = Board::raspi3b().open_uart(&mut bus);
    bus.events();
    uart.write(&[0; 1000]);
    assert_eq!(bus.events(), []);
    assert_eq!(uart.try_read(), None);
}

#[test]
fn broadcom_pins_are_driven_and_read_in_both_banks() {
    let mut bus = Fake::with(&[(GPIO + 0x10, 0o7777), (GPIO + 0x38, 1 << 10)]);
    let gpio = board(GpioBlock::Bcm2711(GPIO)).open_gpio(&mut bus).unwrap();
    gpio.set_mode(&mut bus, 42, Mode::Output).unwrap();
    assert_eq!(bus.value(GPIO + 0x10), 0o7177);
    bus.events();
    gpio.write(42, true).unwrap();
    gpio.write(17, false).unwrap();
    assert_eq!(gpio.write(58, true), Err(NoSuchPin(58)));
    assert_eq!(bus.events(), [Write(GPIO + 0x20, 1 << 10), Write(GPIO + 0x28, 1 << 17)]);
    assert_eq!([gpio.read(42), gpio.read(10)], [Ok(true), Ok(false)]);
}

#[test]
fn rp1_pins_get_their_direction_pad_and_function() {
    let mut bus = pi_5();
    let gpio = board(GpioBlock::Rp1 { pcie: PCIE }).open_gpio(&mut bus).unwrap();
    gpio.set_mode(&mut bus, 17, Mode::Output).unwrap();
    gpio.write(17, true).unwrap();
    gpio.set_mode(&mut bus, 0, Mode::InputPullUp).unwrap();
    assert_eq!(gpio.read(28), Err(NoSuchPin(28)));
    let expected = [
        (0xe_2004, 1 << 17),
        (0xf_0048, 0x40),
        (0xd_008c, 5),
        (0xe_2000, 1 << 17),
        (0xe_3004, 1),
        (0xf_0004, 0x48),
        (0xd_0004, 5),
    ];
    assert_eq!(bus.events(), expected.map(|(offset, value)| Write(RP1 + offset, value)));
}

#[test]
fn a_reset_sets_the_countdown_first_and_always_gives_the_password() {
    let mut bus = Fake::with(&[(0x3f10_001c, 0x112)]);
    Board::raspi3b().start_reset(&mut bus);
    assert_eq!(bus.events(), [Write(0x3f10_0024, 0x5a00_000a), Write(0x3f10_001c, 0x5a00_0122)]);
}

#[test]
fn a_running_watchdog_is_stopped() {
    let mut bus = Fake::with(&[(0x3f10_001c, 0x122)]);
    Board::raspi3b().stop_watchdog(&mut bus);
    assert_eq!(bus.events(), [Write(0x3f10_001c, 0x5a00_0102)]);
}

#[test]
fn a_pcie_bridge_in_reset_is_not_read() {
    struct Hangs;
    impl Model for Hangs {
        fn read(&mut self, _: usize) -> u32 {
            panic!("the bus hangs")
        }
        fn write(&mut self, _: usize, _: u32) {}
    }
    const RESETS: u64 = 0x10_0150_4318;
    let mut board = board(GpioBlock::Rp1 { pcie: PCIE });
    board.peripherals.bridge_reset = Some((RESETS, 44));
    assert!(board.open_gpio(&mut pi_5()).is_some());
    let (mut bus, _) = Fake::with(&[(RESETS + 0x20, 1 << 12)]).modelling(PCIE + 0x4000, Hangs);
    board.open_uart(&mut bus);
    assert!(board.open_gpio(&mut bus).is_none());
}

#[test]
fn edges_are_enabled_pin_by_pin_and_cleared_as_they_are_taken() {
    let mut bus = Fake::default();
    let gpio = Board::raspi3b().open_gpio(&mut bus).unwrap();
    let enabled = |bus: &Fake| [0x4c, 0x58].map(|offset| bus.value(GPIO + offset));
    let others = [0x64, 0x70, 0x7c, 0x88].map(|offset| GPIO + offset);
    others.into_iter().for_each(|register| bus.set(register, 1 << 9));
    assert!(gpio.watch(4, Some(Edge::Falling)) && gpio.watch(27, Some(Edge::Both)));
    assert_eq!(others.map(|register| bus.value(register)), [0; 4], "nothing else interrupts");
    assert_eq!(enabled(&bus), [1 << 27, 1 << 27 | 1 << 4]);
    assert_eq!(bus.events().last(), Some(&Write(GPIO + 0x40, 1 << 27)), "an old edge is forgotten");
    bus.set(GPIO + 0x40, 1 << 27 | 1 << 4);
    assert!(gpio.take_edges().eq([4, 27]));
    assert_eq!(bus.events(), [Write(GPIO + 0x40, 1 << 27 | 1 << 4)]);
    assert!(gpio.watch(27, None) && !gpio.watch(28, Some(Edge::Both)));
    assert_eq!(enabled(&bus), [0, 1 << 4]);
    let rp1 = board(GpioBlock::Rp1 { pcie: PCIE }).open_gpio(&mut pi_5()).unwrap();
    assert!(!rp1.watch(4, Some(Edge::Both)));
}
