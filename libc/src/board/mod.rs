//! `<bare/board.h>`, `<bare/console.h>` and the headers of the devices.

mod buses;
mod screen;

use core::ffi::{c_int, c_uint, c_void};
use core::time::Duration;

use bare_objc_kernel::board::{self, Error, Mode, Pin};
use bare_objc_kernel::io;

use crate::errno::{EBUSY, EINVAL, EIO, ENODEV, ENXIO, ETIMEDOUT, or_minus_one};

const NO_KEY: c_int = -1;
const END_OF_INPUT: c_int = -2;

/// In the order of `bare_gpio_mode`.
const MODES: [Mode; 4] = [Mode::Input, Mode::InputPullUp, Mode::InputPullDown, Mode::Output];

// Not at boot, as the kernel's own tests need to find the cores still parked.
#[used]
#[unsafe(link_section = ".init_array")]
static CONSTRUCTOR: extern "C" fn() = {
    extern "C" fn construct() {
        bare_objc_kernel::thread::quieten_parked_cores();
    }
    construct
};

/// The value, or -1 with `errno` set.
fn report(outcome: Result<c_int, Error>) -> c_int {
    or_minus_one(outcome.map_err(|error| match error {
        Error::NoSuchPin(_) | Error::Absent(_) => ENODEV,
        Error::PinInUse(..) | Error::Busy(_) => EBUSY,
        Error::NoAnswer => ENXIO,
        Error::Stuck => ETIMEDOUT,
        Error::Failed => EIO,
        Error::Invalid(_) => EINVAL,
    }))
}

#[unsafe(no_mangle)]
extern "C" fn bare_gpio_set_mode(pin: c_uint, mode: c_uint) -> c_int {
    let mode = MODES.get(mode as usize).ok_or(Error::Invalid("no such mode"));
    report(mode.and_then(|&mode| Pin::new(pin, mode)).map(|_| 0))
}

#[unsafe(no_mangle)]
extern "C" fn bare_gpio_write(pin: c_uint, high: bool) -> c_int {
    report(Pin::as_it_is(pin).map(|pin| pin.write(high)).map(|()| 0))
}

#[unsafe(no_mangle)]
extern "C" fn bare_gpio_read(pin: c_uint) -> c_int {
    report(Pin::as_it_is(pin).map(|pin| pin.read().into()))
}

#[unsafe(no_mangle)]
extern "C" fn bare_console_set_raw(is_raw: bool) {
    io::set_raw(is_raw);
}

#[unsafe(no_mangle)]
extern "C" fn bare_console_poll() -> c_int {
    let mut key = [0];
    io::try_read(&mut key)
        .map_or(NO_KEY, |count| if count == 0 { END_OF_INPUT } else { key[0].into() })
}

#[unsafe(no_mangle)]
extern "C" fn bare_delay_us(microseconds: u64) {
    board::delay(Duration::from_micros(microseconds));
}

#[unsafe(no_mangle)]
extern "C" fn bare_map_device(physical: u64, size: usize) -> *mut c_void {
    board::map_device(physical, size).map_or(core::ptr::null_mut(), |start| start.as_ptr().cast())
}

#[unsafe(no_mangle)]
extern "C" fn bare_cpu_hertz() -> u32 {
    board::cpu_hertz().unwrap_or(0)
}

#[unsafe(no_mangle)]
extern "C" fn bare_reboot() -> ! {
    unsafe extern "C" {
        fn fflush(stream: *mut c_void) -> c_int;
    }
    // A handler could not wait for a stream's lock.
    if bare_objc_kernel::thread::current().is_some() {
        // SAFETY: null stands for every stream.
        unsafe { fflush(core::ptr::null_mut()) };
    }
    board::reboot()
}
