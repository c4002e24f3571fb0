//! Finding the card that the board started from.

use bare_objc_board::{Card, Clock, GpioBlock, Mmio, PI_3_CARD_PINS};

use super::{Error, pins};
use crate::firmware;
use crate::machine::{self, DeviceBus};
use crate::sync::SpinLock;

const NAME: &str = "the card";

type Slots = [Option<(Mmio, Clock)>; 2];

/// Wakes the card. It may be tried again, as the card may have been put in since.
pub fn open() -> Result<Card<Mmio>, Error> {
    static SLOTS: SpinLock<Option<Slots>> = SpinLock::new(None);
    let board = machine::board();
    if let Some(GpioBlock::Bcm2835(_)) = board.gpio {
        pins::claim(PI_3_CARD_PINS, NAME, |gpio| {
            board.wire_card(&mut DeviceBus, gpio);
            Ok(())
        })?;
    }
    let slots = SLOTS.with(|slots| *slots.get_or_insert_with(|| board.card_slots(&mut DeviceBus)));
    let open = |(slot, clock)| {
        firmware::power_card();
        Card::open(&mut DeviceBus, slot, firmware::highest_rate(clock))
    };
    let mut attempts = slots.into_iter().flatten().map(open);
    attempts
        .next()
        .ok_or(Error::Absent(NAME))?
        .or_else(|error| attempts.find_map(Result::ok).ok_or(error))
}
