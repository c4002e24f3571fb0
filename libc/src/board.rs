//! `<bare/board.h>`

use core::ffi::{c_int, c_uint, c_void};
use core::time::Duration;

use bare_objc_kernel::board::{self, Mode, Pin};

const NO_SUCH_PIN: c_int = -1;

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

#[unsafe(no_mangle)]
extern "C" fn bare_gpio_set_mode(pin: c_uint, mode: c_uint) -> c_int {
    let pin = MODES.get(mode as usize).and_then(|&mode| Pin::new(pin, mode).ok());
    pin.map_or(NO_SUCH_PIN, |_| 0)
}

#[unsafe(no_mangle)]
extern "C" fn bare_gpio_write(pin: c_uint, high: bool) -> c_int {
    Pin::as_it_is(pin).map(|pin| pin.write(high)).map_or(NO_SUCH_PIN, |()| 0)
}

#[unsafe(no_mangle)]
extern "C" fn bare_gpio_read(pin: c_uint) -> c_int {
    Pin::as_it_is(pin).map_or(NO_SUCH_PIN, |pin| pin.read().into())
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
    board::reboot()
}
