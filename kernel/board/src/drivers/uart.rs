//! The serial console: which PL011s it uses on each board, and the pins they need.

use core::sync::atomic::AtomicBool;
use core::sync::atomic::Ordering::Relaxed;

use super::gpio::{Function, Mode};
use super::pl011::{self, Pl011};
use super::rp1;
use crate::bus::{Bus, Registers};
use crate::description::{Board, GpioBlock};

/// The console's rate.
pub const BAUD: u32 = 115_200;

/// More bytes than any PL011's FIFO holds.
const FIFO_BOUND: usize = 33;

/// The PL011's clock on the Pi 3 and 4. The card's `config.txt` pins it to this default.
const PI_CLOCK_HZ: u32 = 48_000_000;

/// Transmit and receive, on the header.
pub const CONSOLE_PINS: [u32; 2] = [14, 15];
const BLUETOOTH_PINS: [u32; 2] = [32, 33];

/// The serial console. On a Pi 5 it is both the debug connector and the header pins.
///
/// An unplugged debug connector floats, and reads as noise. So it is not heard once the header has
/// been, and gives keys only from when Enter is pressed there.
#[derive(Debug)]
pub struct Uart<R> {
    main: Pl011<R>,
    header: Option<Pl011<R>>,
    // Only loaded and stored, which the loader can do with its MMU off.
    header_has_spoken: AtomicBool,
    main_has_a_typist: AtomicBool,
    /// The divisor for [`BAUD`], while another rate is in use.
    usual_divisor: Option<u32>,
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
                header = rp1::locate(self, bus, pcie)
                    .map(|chip| Pl011(bus.map(chip + rp1::UART0, pl011::SIZE)));
                self.open_gpio(bus).inspect(|gpio| gpio.pull_up_rp1_pad(CONSOLE_PINS[1]));
            }
            None => {}
        }
        let uart = Uart {
            main,
            header,
            header_has_spoken: false.into(),
            main_has_a_typist: false.into(),
            usual_divisor: None,
        };
        uart.ports().for_each(Pl011::enable);
        uart
    }

    fn take_uart_from_bluetooth(&self, bus: &mut impl Bus) {
        let Some(gpio) = self.open_gpio(bus) else { return };
        BLUETOOTH_PINS.into_iter().for_each(|pin| gpio.configure(bus, pin, Mode::Input));
        for pin in CONSOLE_PINS {
            // A line that nothing drives must idle high, or it reads as noise.
            gpio.configure(bus, pin, Mode::InputPullUp);
            gpio.select(pin, Function::Alternate0);
        }
    }
}

impl<R: Registers> Uart<R> {
    /// Sends the bytes as they are. If a UART stops taking them, the rest are dropped.
    pub fn write(&self, bytes: &[u8]) {
        self.write_while(bytes, || {});
    }

    /// Like [`write`](Self::write), and calls `between` after each byte.
    pub fn write_while(&self, bytes: &[u8], mut between: impl FnMut()) {
        for &byte in bytes {
            if !self.ports().all(|port| port.write(byte)) {
                return;
            }
            between();
        }
    }

    /// The next well-formed byte, if one is waiting. It is for frames, which have checksums.
    pub fn try_read(&self) -> Option<u8> {
        self.read_either(|byte| byte)
    }

    /// The next key, if one is waiting.
    pub fn try_read_key(&self) -> Option<u8> {
        self.read_either(|byte| {
            if self.header.is_none() || self.main_has_a_typist.load(Relaxed) && byte.is_some() {
                return byte;
            }
            self.main_has_a_typist.store(byte == Some(b'\r'), Relaxed);
            None
        })
    }

    /// `vet` sees each byte of the main port, or `None` for noise.
    fn read_either(&self, mut vet: impl FnMut(Option<u8>) -> Option<u8>) -> Option<u8> {
        let waiting =
            |port| (0..FIFO_BOUND).map_while(move |_| Pl011::try_read(port)).map(Result::ok);
        let from_header = self.header.iter().flat_map(waiting).flatten().next();
        if from_header.is_some() {
            self.header_has_spoken.store(true, Relaxed);
        }
        let is_heard = !self.header_has_spoken.load(Relaxed);
        from_header.or_else(|| waiting(&self.main).find_map(|byte| vet(byte).filter(|_| is_heard)))
    }

    /// Whether the port in use can come within 2% of this rate.
    pub fn can_run_at(&self, baud: u32) -> bool {
        self.divisor_for(baud).is_some()
    }

    /// Moves the port in use to this rate, if it can, once what was written has left.
    pub fn set_baud(&mut self, baud: u32) {
        let Some(divisor) = self.divisor_for(baud) else { return };
        self.usual_divisor = (baud != BAUD).then(|| self.usual_divisor());
        self.port_in_use().set_divisor(divisor);
        self.port_in_use().enable();
    }

    /// It is scaled from the divisor for [`BAUD`], so the UART's clock need not be known.
    fn divisor_for(&self, baud: u32) -> Option<u32> {
        let (clock, baud) = (u64::from(self.usual_divisor()) * u64::from(BAUD), u64::from(baud));
        let divisor = (clock + baud / 2).checked_div(baud)?;
        let is_close = (divisor * baud).abs_diff(clock) <= clock / 50;
        (is_close && (64..1 << 22).contains(&divisor)).then_some(divisor as u32)
    }

    fn usual_divisor(&self) -> u32 {
        self.usual_divisor.unwrap_or_else(|| self.port_in_use().divisor())
    }

    fn port_in_use(&self) -> &Pl011<R> {
        self.header.as_ref().filter(|_| self.header_has_spoken.load(Relaxed)).unwrap_or(&self.main)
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
