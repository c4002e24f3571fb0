//! One driver per device. Each is opened through a method of [`Board`](crate::Board).

mod bcm2836;
mod gic;
pub mod gpio;
pub mod interrupts;
pub mod mailbox;
mod pl011;
mod rp1;
pub mod screen;
pub mod uart;
mod watchdog;
