//! Reads a TMP105, or any LM75, through a driver from crates.io. Under QEMU 9 or later:
//!
//! ```sh
//! BARE_OBJC_OPTIONS='--board raspi4b --device tmp105,address=0x48,temperature=21500' \
//!     cargo run --example thermometer
//! ```
#![no_std]
#![no_main]

use bare_objc_kernel::board::{Error, I2c};
use bare_objc_kernel::{entry, println};
use lm75::{Address, Lm75};

entry!(main);

fn main() -> Result<(), lm75::Error<Error>> {
    let bus = I2c::new(100_000).map_err(lm75::Error::I2C)?;
    let mut sensor = Lm75::new(bus, Address::default());
    println!("{} °C", sensor.read_temperature()?);
    Ok(())
}
