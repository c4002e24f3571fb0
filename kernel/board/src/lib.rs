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
mod ranges;

pub use bus::{Bus, Mmio, Registers};
pub use description::{
    Board, Conduit, Core, GpioBlock, InterruptController, Line, MAX_CORES, Source, Start, UartBlock,
};
pub use discovery::{Error, device_tree_size};
pub use drivers::gpio::{Gpio, Mode, NoSuchPin};
pub use drivers::interrupts::{Interrupts, NoSuchLine};
pub use drivers::mailbox::{Dma, Firmware, Framebuffer, Message};
pub use drivers::screen::Screen;
pub use drivers::uart::Uart;
pub use ranges::Ranges;
