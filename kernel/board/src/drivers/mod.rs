//! One driver per device. Each is opened through a method of [`Board`](crate::Board).

mod bcm2836;
mod gic;
pub mod gpio;
pub mod interrupts;
mod pl011;
mod rp1;
pub mod uart;
