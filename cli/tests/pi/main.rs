//! What goes on a card, under QEMU as on a board: no semihosting, and rubbish in RAM.

mod board;
mod devices;
mod files;
mod flashed;
mod instructions;
mod serial;
