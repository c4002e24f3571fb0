//! Runs the drivers against fakes that demand what a board does and QEMU does not.

mod card;
mod fake;
mod firmware;
mod i2c;
mod interrupts;
mod line;
mod pins;
mod random;
mod screen;
mod spi;
mod uart;
