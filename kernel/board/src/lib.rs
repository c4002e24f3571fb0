//! What the board has, read from its device tree, and drivers for those devices.
//!
//! Nothing here allocates, locks or holds a static, so the kernel can use it before it has a heap,
//! and the host can test it against fake registers.
#![no_std]
#![deny(unsafe_code)]
#![warn(missing_docs)]

mod bus;
mod description;
mod discovery;
mod drivers;
mod error;
mod ranges;
mod terminal;

pub use bus::{Bus, Mmio, Registers};
pub use description::{
    Board, Conduit, Core, GpioBlock, InterruptController, Line, MAX_CORES, Peripherals,
    RandomBlock, Source, Start, UartBlock,
};
pub use discovery::{Error, device_tree_size};
pub use drivers::card::{Card, PI_3_CARD_PINS};
pub use drivers::gpio::{Edge, Gpio, HEADER_PINS, Mode, NoSuchPin};
pub use drivers::i2c::{I2C_PINS, I2c};
pub use drivers::interrupts::{Interrupts, NoSuchLine};
pub use drivers::mailbox::{Clock, Dma, Firmware, Framebuffer, Message};
pub use drivers::random::Random;
pub use drivers::sdhci::SECTOR_SIZE;
pub use drivers::spi::{SPI_PINS, Spi};
pub use drivers::uart::{BAUD, CONSOLE_PINS, Uart};
pub use error::DeviceError;
pub use ranges::Ranges;
pub use terminal::canvas::{Canvas, FONT};
pub use terminal::line::{LONGEST_LINE, LineEditor};
pub use terminal::screen::Screen;
