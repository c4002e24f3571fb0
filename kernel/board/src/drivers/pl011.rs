//! Arm's PL011 UART.

use tock_registers::register_bitfields;

use crate::bus::Registers;

pub const SIZE: usize = 0x48;

const DATA: usize = 0x00;
const FLAGS: usize = 0x18;
const INTEGER_DIVISOR: usize = 0x24;
const FRACTIONAL_DIVISOR: usize = 0x28;
const LINE_CONTROL: usize = 0x2c;
const CONTROL: usize = 0x30;
const INTERRUPT_MASK: usize = 0x38;
const INTERRUPT_CLEAR: usize = 0x44;

register_bitfields![u32,
    Data [FRAMING_ERROR 8, PARITY_ERROR 9, BREAK 10],
    Flags [BUSY 3, RECEIVE_EMPTY 4, TRANSMIT_FULL 5],
    LineControl [FIFOS OFFSET(4) NUMBITS(1) [], WORD OFFSET(5) NUMBITS(2) [EightBits = 3]],
    Control [ENABLE 0, TRANSMIT 8, RECEIVE 9],
    Interrupt [
        RECEIVE OFFSET(4) NUMBITS(1) [],
        RECEIVE_TIMEOUT OFFSET(6) NUMBITS(1) [],
        ALL OFFSET(0) NUMBITS(11) []
    ],
];

/// What was not a well-formed byte.
pub struct Noise;

#[derive(Clone, Copy, Debug)]
pub struct Pl011<R>(pub R);

impl<R: Registers> Pl011<R> {
    /// Stops the UART, and sets it to 8N1 at `baud`.
    pub fn configure(&self, clock_hz: u32, baud: u32) {
        self.set_divisor((4 * clock_hz + baud / 2) / baud);
    }

    /// The clock divided by 16 times the baud rate, in sixty-fourths.
    pub fn divisor(&self) -> u32 {
        (self.0.read(INTEGER_DIVISOR) & 0xffff) << 6 | self.0.read(FRACTIONAL_DIVISOR) & 63
    }

    /// Stops the UART, and sets it to 8N1 with this [`divisor`](Self::divisor).
    pub fn set_divisor(&self, sixty_fourths: u32) {
        self.stop();
        self.0.write(INTEGER_DIVISOR, sixty_fourths >> 6);
        self.0.write(FRACTIONAL_DIVISOR, sixty_fourths & 63);
        // This write is what latches the divisors.
        self.0.write(LINE_CONTROL, (LineControl::WORD::EightBits + LineControl::FIFOS::SET).value);
        self.0.write(INTERRUPT_CLEAR, Interrupt::ALL::SET.value);
    }

    /// Starts the UART at the rate that it has, with FIFOs, no flow control and no interrupts.
    pub fn enable(&self) {
        if !LineControl::FIFOS.is_set(self.0.read(LINE_CONTROL)) {
            self.stop();
            self.0.modify(LINE_CONTROL, 0, LineControl::FIFOS::SET.value);
        }
        self.set_receive_interrupt(false);
        let on = Control::ENABLE::SET + Control::TRANSMIT::SET + Control::RECEIVE::SET;
        self.0.write(CONTROL, on.value);
    }

    /// Says whether there was room for the byte in good time.
    pub fn write(&self, byte: u8) -> bool {
        let has_room = self.0.wait_until_clear(FLAGS, Flags::TRANSMIT_FULL::SET.value);
        if has_room {
            self.0.write(DATA, byte.into());
        }
        has_room
    }

    pub fn try_read(&self) -> Option<Result<u8, Noise>> {
        let data = (!Flags::RECEIVE_EMPTY.is_set(self.0.read(FLAGS))).then(|| self.0.read(DATA))?;
        let errors = Data::FRAMING_ERROR::SET + Data::PARITY_ERROR::SET + Data::BREAK::SET;
        Some(if data & errors.value == 0 { Ok(data as u8) } else { Err(Noise) })
    }

    pub fn flush(&self) {
        self.0.wait_until_clear(FLAGS, Flags::BUSY::SET.value);
    }

    fn stop(&self) {
        self.flush();
        self.0.write(CONTROL, 0);
    }

    pub fn set_receive_interrupt(&self, on: bool) {
        // The timeout announces bytes too few to reach the FIFO's trigger level.
        let receive = Interrupt::RECEIVE::SET + Interrupt::RECEIVE_TIMEOUT::SET;
        self.0.write(INTERRUPT_MASK, if on { receive.value } else { 0 });
    }
}
