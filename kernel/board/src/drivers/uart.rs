//! The serial console: which PL011s it uses on each board, and the pins they need.

use super::gpio::Mode;
use super::pl011::{self, Pl011};
use super::rp1;
use crate::bus::{Bus, Registers};
use crate::description::{Board, GpioBlock};

const BAUD: u32 = 115_200;

/// The PL011's clock on the Pi 3 and 4. The card's `config.txt` pins it to this default.
const PI_CLOCK_HZ: u32 = 48_000_000;

const HEADER_PINS: [u32; 2] = [14, 15];
const BLUETOOTH_PINS: [u32; 2] = [32, 33];

/// The serial console. On a Pi 5 it is both the debug connector and the header pins.
#[derive(Clone, Copy, Debug)]
pub struct Uart<R> {
    main: Pl011<R>,
    header: Option<Pl011<R>>,
}

impl Board {
    /// Readies the console. On a Raspberry Pi it runs at 115200 baud, 8N1.
    pub fn open_uart<B: Bus>(&self, bus: &mut B) -> Uart<B::Block> {
        let main = Pl011(bus.map(self.uart.base, pl011::SIZE));
        let mut header = None;
        match self.gpio {
            Some(GpioBlock::Bcm2835(_) | GpioBlock::Bcm2711(_)) => {
                main.configure(PI_CLOCK_HZ, BAUD);
                self.take_uart_from_bluetooth(bus);
            }
            // The Pi 5's UART clocks are disputed, so the firmware's divisors stay.
            Some(GpioBlock::Rp1 { pcie }) => {
                header = rp1::locate(bus, pcie)
                    .map(|chip| Pl011(bus.map(chip + rp1::UART0, pl011::SIZE)));
            }
            None => {}
        }
        let uart = Uart { main, header };
        uart.ports().for_each(Pl011::enable);
        uart
    }

    fn take_uart_from_bluetooth(&self, bus: &mut impl Bus) {
        let Some(gpio) = self.open_gpio(bus) else { return };
        BLUETOOTH_PINS.into_iter().for_each(|pin| gpio.configure(bus, pin, Mode::Input));
        for pin in HEADER_PINS {
            // A line that nothing drives must idle high, or it reads as noise.
            gpio.configure(bus, pin, Mode::InputPullUp);
            gpio.select_uart(pin);
        }
    }
}

impl<R: Registers> Uart<R> {
    /// Sends the bytes as they are. If a UART stops taking them, the rest are dropped.
    pub fn write(&self, bytes: &[u8]) {
        for &byte in bytes {
            if !self.ports().all(|port| port.write(byte)) {
                return;
            }
        }
    }

    /// The next byte received, if one is waiting.
    pub fn try_read(&self) -> Option<u8> {
        self.ports().find_map(Pl011::try_read)
    }

    /// Waits until what was written has left the wire.
    pub fn flush(&self) {
        self.ports().for_each(Pl011::flush);
    }

    /// Sets whether waiting input raises [`UartBlock::line`](crate::UartBlock::line).
    pub fn set_receive_interrupt(&self, on: bool) {
        self.main.set_receive_interrupt(on);
    }

    fn ports(&self) -> impl Iterator<Item = &Pl011<R>> {
        [&self.main].into_iter().chain(&self.header)
    }
}
