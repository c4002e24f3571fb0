//! General-purpose pins, and what each is in use for.

use bare_objc_board::{CONSOLE_PINS, Edge, Gpio, Mmio, Mode};
use embedded_hal::digital;

use super::Error;
use crate::machine::{self, DeviceBus};
use crate::sync::SpinLock;

const PROGRAM: &str = "the program";
/// More than any board has.
const MAX_PINS: usize = 64;

/// Its lock is also the turn at the registers that pins share.
struct Pins {
    /// Opened on first use.
    gpio: Option<Gpio<Mmio>>,
    users: [Option<&'static str>; MAX_PINS],
}

static PINS: SpinLock<Pins> = SpinLock::new(Pins { gpio: None, users: [None; _] });

impl Pins {
    fn gpio(&mut self) -> Option<Gpio<Mmio>> {
        self.gpio = self.gpio.or_else(|| machine::board().open_gpio(&mut DeviceBus));
        self.gpio
    }
}

/// Gives `pins` to `user` for good, if no other has any and `set_up` succeeds.
pub(super) fn claim<T>(
    pins: impl IntoIterator<Item = u32> + Clone,
    user: &'static str,
    set_up: impl FnOnce(Gpio<Mmio>) -> Result<T, Error>,
) -> Result<T, Error> {
    PINS.with(|all| {
        let gpio = all.gpio().ok_or(Error::Absent(user))?;
        for pin in pins.clone() {
            gpio.check(pin)?;
            let current =
                CONSOLE_PINS.contains(&pin).then_some("the console").or(all.users[pin as usize]);
            if let Some(other) = current.filter(|&current| current != user) {
                return Err(Error::PinInUse(pin, other));
            }
        }
        set_up(gpio)
            .inspect(|_| pins.into_iter().for_each(|pin| all.users[pin as usize] = Some(user)))
    })
}

/// The watched pins that have seen an edge since the last call.
pub fn take_edges() -> impl Iterator<Item = u32> {
    PINS.with(|pins| pins.gpio.map(|gpio| gpio.take_edges())).into_iter().flatten()
}

/// A general-purpose pin of a Raspberry Pi.
#[derive(Clone, Copy, Debug)]
pub struct Pin {
    gpio: Gpio<Mmio>,
    number: u32,
}

impl Pin {
    /// Sets up the pin with this GPIO number, unless the console, a bus or the card has it.
    pub fn new(number: u32, mode: Mode) -> Result<Self, Error> {
        Self::as_it_is(number)?.claim(|gpio| gpio.set_mode(&mut DeviceBus, number, mode))
    }

    /// Like [`new`](Self::new), for an output that has this level from the start.
    pub fn output(number: u32, high: bool) -> Result<Self, Error> {
        Self::as_it_is(number)?.claim(|gpio| {
            gpio.write(number, high)?;
            gpio.set_mode(&mut DeviceBus, number, Mode::Output)
        })
    }

    /// The pin with this GPIO number, in whatever mode it has.
    pub fn as_it_is(number: u32) -> Result<Self, Error> {
        let gpio = PINS.with(Pins::gpio).ok_or(Error::NoSuchPin(number))?;
        gpio.check(number)?;
        Ok(Self { gpio, number })
    }

    /// Its GPIO number.
    pub fn number(&self) -> u32 {
        self.number
    }

    /// Sets the level that the pin drives as an output.
    pub fn write(&self, high: bool) {
        _ = self.gpio.write(self.number, high); // the number has been checked
    }

    /// Whether the pin is high.
    pub fn read(&self) -> bool {
        self.gpio.read(self.number) == Ok(true)
    }

    /// Makes these edges interrupt, or none. Says whether the pin can.
    pub(crate) fn watch(&self, edge: Option<Edge>) -> bool {
        PINS.with(|_| self.gpio.watch(self.number, edge))
    }

    fn claim<E: Into<Error>>(
        self,
        set_up: impl FnOnce(Gpio<Mmio>) -> Result<(), E>,
    ) -> Result<Self, Error> {
        claim([self.number], PROGRAM, |gpio| set_up(gpio).map(|()| self).map_err(E::into))
    }
}

impl digital::ErrorType for Pin {
    type Error = core::convert::Infallible;
}

impl digital::InputPin for Pin {
    fn is_high(&mut self) -> Result<bool, Self::Error> {
        Ok(self.read())
    }

    fn is_low(&mut self) -> Result<bool, Self::Error> {
        Ok(!self.read())
    }
}

impl digital::OutputPin for Pin {
    fn set_low(&mut self) -> Result<(), Self::Error> {
        self.write(false);
        Ok(())
    }

    fn set_high(&mut self) -> Result<(), Self::Error> {
        self.write(true);
        Ok(())
    }
}

impl digital::StatefulOutputPin for Pin {
    fn is_set_high(&mut self) -> Result<bool, Self::Error> {
        Ok(self.read())
    }

    fn is_set_low(&mut self) -> Result<bool, Self::Error> {
        Ok(!self.read())
    }
}
