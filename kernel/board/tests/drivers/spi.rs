//! SPI, against a controller whose device answers each byte with its complement.

use std::collections::VecDeque;

use bare_objc_board::*;
use embedded_hal::spi::Operation::{Read, Transfer, TransferInPlace, Write};
use embedded_hal::spi::{MODE_0, MODE_3};

use crate::fake::{Fake, Model};

const SPI: u64 = 0x3f20_4000;

#[derive(Default)]
struct Controller {
    control: u32,
    outgoing: VecDeque<u8>,
    incoming: VecDeque<u8>,
    wire: Vec<u8>,
    is_frozen: bool,
}

impl Model for Controller {
    fn read(&mut self, offset: usize) -> u32 {
        match offset {
            0x04 => self.incoming.pop_front().expect("the FIFO is empty").into(),
            _ => self.control | u32::from(!self.incoming.is_empty()) << 17,
        }
    }

    fn write(&mut self, offset: usize, value: u32) {
        match offset {
            0x00 => self.control = value,
            0x04 => {
                assert!(
                    self.control & 1 << 7 != 0 && self.outgoing.len() + self.incoming.len() < 64
                );
                self.outgoing.push_back(value as u8);
            }
            _ => {}
        }
    }

    fn tick(&mut self) {
        if let Some(byte) = self.outgoing.pop_front().filter(|_| !self.is_frozen) {
            self.wire.push(byte);
            self.incoming.push_back(!byte);
        }
    }
}

#[test]
fn every_operation_happens_under_one_select_and_a_stuck_one_ends() {
    let (mut bus, model) = Fake::default().modelling(SPI, Controller::default());
    let gpio = Board::raspi3b().open_gpio(&mut bus).unwrap();
    let spi = Board::raspi3b().open_spi(&mut bus, gpio, 400_000_000).unwrap();
    assert_eq!([0, 4].map(|offset| bus.value(0x3f20_0000 + offset)), [0b100 << 27, 0b100_100]);

    let (mut read, mut longer, mut both, mut selects) = ([0; 1], [0; 2], [5; 200], Vec::new());
    let select =
        |is_on| selects.push((is_on, model.borrow().control & 0xf, model.borrow().wire.len()));
    let operations = &mut [
        Write(&[1, 2]),
        Read(&mut read),
        Transfer(&mut longer, &[3]),
        TransferInPlace(&mut both),
    ];
    assert_eq!(spi.transfer(&mut bus, (MODE_3, 3_000_000), select, operations), Ok(()));
    assert_eq!(model.borrow().wire[..6], [1, 2, 0, 3, 0, 5]);
    assert_eq!((read, longer, both), ([!0], [!3, !0], [!5; 200]));
    assert_eq!(selects, [(true, 0xf, 0), (false, 0xf, 205)]);
    assert_eq!(model.borrow().control, 1 << 16 | 0x3f, "it ends by writing DONE");
    assert_eq!(bus.value(SPI + 8), 134, "the divider is even, and errs on the slow side");

    model.borrow_mut().is_frozen = true;
    let mut is_selected = false;
    let outcome = spi.transfer(
        &mut bus,
        (MODE_0, 1_000_000),
        |is_on| is_selected = is_on,
        &mut [Write(&[1])],
    );
    assert_eq!((outcome, is_selected), (Err(DeviceError::Stuck), false));
    assert!(matches!(
        spi.transfer(&mut bus, (MODE_0, 0), |_| {}, &mut []),
        Err(DeviceError::Invalid(_))
    ));
}
