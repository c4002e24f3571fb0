//! I²C, against a controller that takes time over each byte and has one FIFO of 16.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use bare_objc_board::*;
use embedded_hal::i2c::Operation::{self, Read, Write};

use crate::fake::{Event, Fake, Model};

const BSC: u64 = 0x3f80_4000;
const GPIO: u64 = 0x3f20_0000;
const SENSOR: u8 = 0x48;

#[derive(Default)]
struct Controller {
    fifo: VecDeque<u8>,
    address: u32,
    length: u32,
    /// Whether it reads, and how many bytes are left.
    active: Option<(bool, u32)>,
    queued: Option<(bool, u32)>,
    flags: u32,
    is_frozen: bool,
    wire: Vec<String>,
}

impl Model for Controller {
    fn read(&mut self, offset: usize) -> u32 {
        if offset == 0x10 {
            assert!(!matches!(self.active, Some((false, _))), "that is a byte still to be sent");
            return self.fifo.pop_front().expect("the FIFO is empty").into();
        }
        let needs_reading = matches!(self.active, Some((true, _))) && self.fifo.len() >= 12;
        let bits = [
            (self.active.is_some(), 0),
            (needs_reading, 3),
            (self.fifo.len() < 16, 4),
            (!self.fifo.is_empty(), 5),
        ];
        bits.iter().fold(self.flags, |status, &(is_set, bit)| status | u32::from(is_set) << bit)
    }

    fn write(&mut self, offset: usize, value: u32) {
        match offset {
            0x00 if value & 0x8080 == 0x8080 => self.queued = Some((value & 1 != 0, self.length)),
            0x00 => (self.fifo, self.queued) = Default::default(),
            0x04 => self.flags &= !value,
            0x08 => self.length = value,
            0x0c => self.address = value,
            0x10 => self.fifo.push_back(value as u8),
            _ => {}
        }
        assert!(self.fifo.len() <= 16);
    }

    fn tick(&mut self) {
        match self.active {
            _ if self.is_frozen => {}
            None | Some((_, 0)) if self.queued.is_some() && self.flags & 1 << 8 == 0 => {
                self.active = self.queued.take();
                self.wire.push("start".into());
                if self.address != SENSOR.into() {
                    (self.active, self.flags) = (Some((false, 0)), 1 << 8);
                }
            }
            Some((_, 0)) => {
                (self.active, self.flags) = (None, self.flags | 1 << 1);
                self.wire.push("stop".into());
            }
            Some((true, left)) if self.fifo.len() < 16 => {
                self.fifo.push_back(left as u8);
                self.active = Some((true, left - 1));
            }
            Some((false, left)) if !self.fifo.is_empty() => {
                self.wire.push(self.fifo.pop_front().unwrap().to_string());
                self.active = Some((false, left - 1));
            }
            _ => {}
        }
    }
}

struct Rig(Fake, I2c<Fake>, Rc<RefCell<Controller>>);

impl Rig {
    fn new() -> Self {
        let (mut bus, model) = Fake::default().modelling(BSC, Controller::default());
        let gpio = Board::raspi3b().open_gpio(&mut bus).unwrap();
        let i2c = Board::raspi3b().open_i2c(&mut bus, gpio, 400_000_000).unwrap();
        Self(bus, i2c, model)
    }

    fn transfer(
        &mut self,
        address: u8,
        operations: &mut [Operation<'_>],
    ) -> Result<String, DeviceError> {
        let outcome = self.1.transfer(&mut self.0, 100_000, address, operations);
        let wire = std::mem::take(&mut self.2.borrow_mut().wire).join(" ");
        outcome.map(|()| wire)
    }
}

#[test]
fn writes_are_joined_and_a_read_follows_a_repeated_start() {
    let (mut rig, mut short, mut long) = (Rig::new(), [0; 2], [0; 38]);
    let wire =
        rig.transfer(SENSOR, &mut [Write(&[1]), Write(&[2, 3]), Read(&mut short), Read(&mut long)]);
    assert_eq!(wire.unwrap(), "start 1 2 3 start stop");
    assert!(short.into_iter().chain(long).eq((1..=40).rev()));
    assert_eq!(
        rig.transfer(SENSOR, &mut [Write(&[7; 40])]).unwrap(),
        format!("start {}stop", "7 ".repeat(40))
    );
    assert_eq!(rig.transfer(SENSOR, &mut [Write(&[])]).unwrap(), "start stop");
    assert_eq!(
        [0x14, 0x18, 0x1c].map(|offset| rig.0.value(BSC + offset)),
        [4000, 250 << 16 | 1000, 3500]
    );
    assert_eq!(rig.0.value(GPIO), 0b100_100 << 6, "2 and 3 are ALT0");
}

#[test]
fn an_absent_or_stuck_device_is_an_error_and_the_bus_works_after_it() {
    let mut rig = Rig::new();
    assert_eq!(rig.transfer(0x49, &mut [Write(&[1]), Read(&mut [0])]), Err(DeviceError::NoAnswer));
    rig.2.borrow_mut().is_frozen = true;
    assert_eq!(rig.transfer(SENSOR, &mut [Read(&mut [0])]), Err(DeviceError::Stuck));
    rig.2.borrow_mut().is_frozen = false;
    assert_eq!(rig.transfer(SENSOR, &mut [Write(&[9])]).unwrap(), "start 9 stop");
}

#[test]
fn what_the_controller_cannot_do_is_refused() {
    let mut rig = Rig::new();
    for outcome in [
        rig.transfer(0x90, &mut [Write(&[])]),
        rig.transfer(SENSOR, &mut [Read(&mut [0]), Write(&[1])]),
        rig.transfer(SENSOR, &mut [Write(&vec![0; 65_536])]),
    ] {
        assert!(matches!(outcome, Err(DeviceError::Invalid(_))));
    }
}

#[test]
fn a_data_line_held_low_gets_nine_clocks_and_is_then_reported() {
    let Rig(mut bus, i2c, _) = Rig::new();
    bus.set(GPIO + 0x34, 1 << 3);
    assert!(!i2c.is_idle());
    assert_eq!(i2c.free_lines(&mut bus), Err(DeviceError::Stuck));
    let drives_clock =
        |event: &&Event| matches!(event, Event::Write(GPIO, value) if value >> 9 == 1);
    assert_eq!(bus.events().iter().filter(drives_clock).count(), 9);
    bus.set(GPIO + 0x34, 0b11 << 2);
    assert_eq!((i2c.free_lines(&mut bus), bus.value(GPIO)), (Ok(()), 0b100_100 << 6));
}
