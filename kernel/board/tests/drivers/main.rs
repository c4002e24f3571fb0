//! Runs the drivers against fakes that demand what a board does and QEMU does not.

mod fake;
mod firmware;
mod interrupts;
mod pins;
mod screen;
