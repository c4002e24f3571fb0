//! `<bare/i2c.h>` and `<bare/spi.h>`

use core::ffi::{c_int, c_uint};
use core::slice;
use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Relaxed;

use bare_objc_kernel::board::{Error, I2c, Spi};
use embedded_hal::i2c::I2c as _;
use embedded_hal::spi::{MODE_0, MODE_1, MODE_2, MODE_3, SpiDevice};

use super::report;

static I2C_HERTZ: AtomicU32 = AtomicU32::new(100_000);

#[repr(C)]
struct Device {
    select: c_int,
    mode: c_uint,
    hertz: u32,
}

#[unsafe(no_mangle)]
extern "C" fn bare_i2c_set_hertz(hertz: u32) {
    I2C_HERTZ.store(hertz, Relaxed);
}

#[unsafe(no_mangle)]
unsafe extern "C" fn bare_i2c_transfer(
    address: u8,
    write: *const u8,
    write_length: usize,
    read: *mut u8,
    read_length: usize,
) -> c_int {
    report(I2c::new(I2C_HERTZ.load(Relaxed)).and_then(|mut bus| {
        // SAFETY: a buffer whose length is not 0 has that many bytes. C may pass one buffer for
        // both, so the bytes to write are copied before the other reference is made.
        let (write, read) = unsafe {
            let write =
                if write_length == 0 { &[] } else { slice::from_raw_parts(write, write_length) }
                    .to_vec();
            (
                write,
                if read_length == 0 {
                    &mut []
                } else {
                    slice::from_raw_parts_mut(read, read_length)
                },
            )
        };
        bus.write_read(address, &write, read).map(|()| 0)
    }))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn bare_spi_transfer(
    device: &Device,
    write: *const u8,
    read: *mut u8,
    length: usize,
) -> c_int {
    let transfer = || {
        let mode = [MODE_0, MODE_1, MODE_2, MODE_3].get(device.mode as usize).copied();
        let mode = mode.ok_or(Error::Invalid("no such mode"))?;
        let mut spi = Spi::new(device.select.try_into().ok(), mode, device.hertz)?;
        // SAFETY: each buffer that is not null has `length` bytes. Only one is ever borrowed, as
        // they may overlap.
        unsafe {
            match (write.is_null(), read.is_null()) {
                (true, true) => spi.write(&alloc::vec![0; length]),
                (false, true) => spi.write(slice::from_raw_parts(write, length)),
                (true, false) => spi.read(slice::from_raw_parts_mut(read, length)),
                (false, false) => {
                    read.copy_from(write, length);
                    spi.transfer_in_place(slice::from_raw_parts_mut(read, length))
                }
            }
        }
    };
    report(transfer().map(|()| 0))
}
