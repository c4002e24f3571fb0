//! One driver per device. Each is opened through a method of [`Board`](crate::Board).

mod bcm2836;
pub mod card;
mod gic;
pub mod gpio;
pub mod i2c;
pub mod interrupts;
pub mod mailbox;
mod pl011;
pub mod random;
mod rp1;
pub mod sdhci;
pub mod spi;
pub mod uart;
mod watchdog;
