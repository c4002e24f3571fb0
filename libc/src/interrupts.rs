//! `bare/interrupts.h`.

use core::ffi::{c_uint, c_void};
use core::num::NonZeroU64;
use core::time::Duration;

use bare_objc_kernel::arch::cpu;
use bare_objc_kernel::board::{Edge, Pin};
use bare_objc_kernel::interrupts::{self, Error, HandlerId, Line};
use bare_objc_kernel::thread;

use crate::errno::{EAGAIN, EBUSY, EINVAL, ENODEV, ENOMEM, Errno};

type Function = unsafe extern "C" fn(*mut c_void);

unsafe extern "C" {
    fn _Block_copy(block: *const c_void) -> *mut c_void;
    fn _Block_release(block: *const c_void);
}

/// The start of a block.
#[repr(C)]
struct BlockHeader {
    _isa_and_flags: [usize; 2],
    invoke: Function,
}

/// A function and its argument. If `is_block`, the argument is a block that this owns.
struct Callback {
    function: Function,
    argument: *mut c_void,
    is_block: bool,
}

// SAFETY: whoever attaches a handler knows that it runs elsewhere.
unsafe impl Send for Callback {}

impl Callback {
    fn from_function(function: Option<Function>, argument: *mut c_void) -> Result<Self, Errno> {
        Ok(Self { function: function.ok_or(EINVAL)?, argument, is_block: false })
    }

    /// # Safety
    /// `block` is null, or a block that takes no arguments.
    unsafe fn from_block(block: *const c_void) -> Result<Self, Errno> {
        if block.is_null() {
            return Err(EINVAL);
        }
        // SAFETY: it is a block, as null was refused, and so its copy starts with a header.
        unsafe {
            let argument = _Block_copy(block);
            let function = argument.cast::<BlockHeader>().as_ref().ok_or(ENOMEM)?.invoke;
            Ok(Self { function, argument, is_block: true })
        }
    }

    fn call(&self) {
        // SAFETY: whoever attached it answers for the call.
        unsafe { (self.function)(self.argument) }
    }
}

impl Drop for Callback {
    fn drop(&mut self) {
        if self.is_block {
            // SAFETY: it is our own copy.
            unsafe { _Block_release(self.argument) };
        }
    }
}

enum Trigger {
    After(u64),
    Every(u64),
    Line(c_uint),
    Pin { pin: c_uint, edge: c_uint },
}

/// The handler's id, or 0 with `errno` set.
fn attach(trigger: Trigger, callback: Result<Callback, Errno>) -> u64 {
    let attached = callback.and_then(|callback| {
        let handler = move || callback.call();
        let result = match trigger {
            Trigger::After(delay) => interrupts::after(Duration::from_nanos(delay), handler),
            Trigger::Every(period) => interrupts::every(Duration::from_nanos(period), handler),
            Trigger::Line(line) => interrupts::on_line(Line(line), handler),
            Trigger::Pin { pin, edge } => {
                let edge =
                    [Edge::Rising, Edge::Falling, Edge::Both].get(edge as usize).ok_or(EINVAL)?;
                interrupts::on_edge(Pin::as_it_is(pin).map_err(|_| ENODEV)?, *edge, handler)
            }
        };
        result.map_err(|error| match error {
            Error::TooMany => EAGAIN,
            Error::ZeroPeriod | Error::NoSuchLine => EINVAL,
            Error::LineTaken => EBUSY,
            Error::NoEdges => ENODEV,
        })
    });
    attached.map_err(Errno::set).map_or(0, |id| id.0.get())
}

#[unsafe(no_mangle)]
unsafe extern "C" fn bare_timer_after(
    delay: u64,
    function: Option<Function>,
    argument: *mut c_void,
) -> u64 {
    attach(Trigger::After(delay), Callback::from_function(function, argument))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn bare_timer_every(
    period: u64,
    function: Option<Function>,
    argument: *mut c_void,
) -> u64 {
    attach(Trigger::Every(period), Callback::from_function(function, argument))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn bare_interrupt_attach(
    line: c_uint,
    function: Option<Function>,
    argument: *mut c_void,
) -> u64 {
    attach(Trigger::Line(line), Callback::from_function(function, argument))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn bare_timer_after_block(delay: u64, block: *const c_void) -> u64 {
    // SAFETY: the header gives the block's type.
    attach(Trigger::After(delay), unsafe { Callback::from_block(block) })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn bare_timer_every_block(period: u64, block: *const c_void) -> u64 {
    // SAFETY: the header gives the block's type.
    attach(Trigger::Every(period), unsafe { Callback::from_block(block) })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn bare_interrupt_attach_block(line: c_uint, block: *const c_void) -> u64 {
    // SAFETY: the header gives the block's type.
    attach(Trigger::Line(line), unsafe { Callback::from_block(block) })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn bare_gpio_on_edge(
    pin: c_uint,
    edge: c_uint,
    function: Option<Function>,
    argument: *mut c_void,
) -> u64 {
    attach(Trigger::Pin { pin, edge }, Callback::from_function(function, argument))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn bare_gpio_on_edge_block(
    pin: c_uint,
    edge: c_uint,
    block: *const c_void,
) -> u64 {
    // SAFETY: the header gives the block's type.
    attach(Trigger::Pin { pin, edge }, unsafe { Callback::from_block(block) })
}

#[unsafe(no_mangle)]
extern "C" fn bare_handler_detach(id: Option<NonZeroU64>) -> bool {
    id.map(HandlerId).is_some_and(interrupts::detach)
}

#[unsafe(no_mangle)]
extern "C" fn bare_in_handler() -> bool {
    thread::current().is_none()
}

#[unsafe(no_mangle)]
extern "C" fn bare_interrupts_mask() -> usize {
    cpu::mask_interrupts()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn bare_interrupts_restore(state: usize) {
    // SAFETY: the header asks for the same as this does.
    unsafe { cpu::restore_interrupts(state) }
}

#[unsafe(no_mangle)]
extern "C" fn bare_current_core() -> c_uint {
    cpu::index() as c_uint
}
