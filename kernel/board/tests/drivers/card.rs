//! The card, behind a controller that demands the clock, power and pauses that QEMU's does not.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use bare_objc_board::*;

use crate::fake::{Fake, Model};

const EMMC: u64 = 0x3f30_0000;
const BASE_HERTZ: u32 = 250_000_000;

#[derive(Clone, Copy, Default, PartialEq)]
enum Kind {
    #[default]
    HighCapacity,
    Old,
    Missing,
    NeverReady,
    Worn,
}

#[derive(Default)]
struct Slot {
    kind: Kind,
    registers: HashMap<usize, u32>,
    is_settling: bool,
    events: u32,
    commands: Vec<u32>,
    words: HashMap<u64, u32>,
    /// The next word of the transfer, and its end.
    transfer: std::ops::Range<u64>,
}

impl Slot {
    fn register(&self, offset: usize) -> u32 {
        self.registers.get(&offset).copied().unwrap_or(0)
    }

    fn obey(&mut self, command: u32) {
        let (index, clock, argument) = (command >> 24, self.register(0x2c), self.register(8));
        let hertz = BASE_HERTZ / (2 * (clock >> 8 & 0xff | (clock >> 6 & 3) << 8));
        let is_identified = self.commands.contains(&3);
        assert!(clock & 5 == 5 && self.register(0x28) & 0xf00 == 0xf00);
        assert!(hertz <= if is_identified { 25_000_000 } else { 400_000 });
        assert_eq!(
            command >> 16 & 3,
            match index {
                0 => 0,
                2 | 9 => 1,
                7 | 12 => 3,
                _ => 2,
            }
        );
        assert!(index != 41 || command & 3 << 19 == 0, "that response has no CRC or index");
        self.commands.push(index);
        let is_old = self.kind == Kind::Old;
        if self.kind == Kind::Missing && index != 0 || is_old && index == 8 {
            return self.events |= 1 << 16 | 1 << 15;
        }
        let response: u128 = match index {
            8 => argument.into(),
            41 if self.kind == Kind::NeverReady || self.commands.len() < 6 => 0,
            41 => (1 << 31 | argument & 1 << 30).into(),
            3 => 0x1234_0500,
            9 if is_old => (9 << 80 | 4095 << 62 | 7 << 47) >> 8,
            9 => (1 << 126 | 0xffff << 48) >> 8,
            13 if self.kind == Kind::Worn => 1 << 19,
            17 | 18 | 24 | 25 => {
                assert_eq!((self.register(0x28) & 2, command >> 4 & 1), (2, u32::from(index < 24)));
                assert_eq!(command & 0x26, if matches!(index, 18 | 25) { 0x26 } else { 0 });
                let start = u64::from(argument) * if is_old { 1 } else { 512 } / 4;
                self.transfer = start..start + 128 * u64::from(self.register(4) >> 16);
                self.events |= 3 << 4;
                0x900
            }
            _ => 0x900,
        };
        self.registers
            .extend((0..4).map(|word| (0x10 + 4 * word, (response >> (32 * word)) as u32)));
        self.events |= 1;
    }

    fn next_word(&mut self) -> u64 {
        let word = self.transfer.next().expect("no transfer is under way");
        if word % 128 == 127 {
            self.events |= if self.transfer.is_empty() { 2 } else { 3 << 4 };
        }
        word
    }
}

impl Model for Slot {
    fn read(&mut self, offset: usize) -> u32 {
        match offset {
            0x20 => {
                let word = self.next_word();
                self.words.get(&word).copied().unwrap_or(0)
            }
            0x2c => self.register(0x2c) & 0xff_ffff | (self.register(0x2c) & 1) << 1,
            0x30 => self.events & self.register(0x34),
            _ => self.register(offset),
        }
    }

    fn write(&mut self, offset: usize, value: u32) {
        assert!(!std::mem::replace(&mut self.is_settling, offset != 0x20), "a write may be lost");
        match offset {
            0x0c => self.obey(value),
            0x20 => {
                let word = self.next_word();
                self.words.insert(word, value);
            }
            0x30 => self.events &= !value,
            _ => _ = self.registers.insert(offset, value),
        }
    }

    fn tick(&mut self) {
        self.is_settling = false;
    }
}

fn insert(kind: Kind) -> (Result<Card<Fake>, DeviceError>, Fake, Rc<RefCell<Slot>>) {
    let (mut bus, slot) = Fake::default().modelling(EMMC, Slot { kind, ..Slot::default() });
    let [None, Some((block, Clock::Emmc))] = Board::raspi3b().card_slots(&mut bus) else {
        panic!()
    };
    (Card::open(&mut bus, block, BASE_HERTZ), bus, slot)
}

#[test]
fn both_kinds_of_card_are_sized_and_keep_what_is_written() {
    for (kind, gibibytes) in [(Kind::HighCapacity, 32), (Kind::Old, 1)] {
        let (card, mut bus, slot) = insert(kind);
        let card = card.unwrap();
        assert_eq!(card.sectors(), gibibytes << 21);
        assert_eq!(slot.borrow().commands, [0, 8, 55, 41, 55, 41, 2, 3, 9, 7, 16, 55, 6]);
        let (last, mut back) = (card.sectors() - 1, [[0; 512]; 3]);
        let sectors = [1, 2, 3].map(|seed: usize| std::array::from_fn(|at| (at * seed) as u8));
        card.write(&mut bus, last - 2, &sectors[..2]).unwrap();
        card.write(&mut bus, last, &sectors[2..]).unwrap();
        card.read(&mut bus, last - 2, &mut back).unwrap();
        assert!(back == sectors && slot.borrow().words[&(128 * last)] == 0x0906_0300);
        assert!(matches!(card.write(&mut bus, last, &sectors), Err(DeviceError::Invalid(_))));
    }
}

#[test]
fn a_missing_slow_or_worn_card_is_an_error() {
    assert_eq!(insert(Kind::Missing).0.err(), Some(DeviceError::NoAnswer));
    assert_eq!(insert(Kind::NeverReady).0.err(), Some(DeviceError::Stuck));
    let (card, mut bus, _) = insert(Kind::Worn);
    assert_eq!(card.unwrap().write(&mut bus, 0, &[[0; 512]]), Err(DeviceError::Failed));
}

#[test]
fn a_pi_3s_controller_is_taken_from_the_radio_and_given_the_card() {
    const GPIO: u64 = 0x3f20_0000;
    let mut bus = Fake::with(&[
        (GPIO + 0xc, 0o77_7777_0000),
        (GPIO + 0x10, 0o44 << 24),
        (GPIO + 0x14, 0o4444),
    ]);
    let gpio = Board::raspi3b().open_gpio(&mut bus).unwrap();
    Board::raspi3b().wire_card(&mut bus, gpio);
    assert_eq!([0xc, 0x10, 0x14].map(|offset| bus.value(GPIO + offset)), [0, 0o77 << 24, 0o7777]);
}
