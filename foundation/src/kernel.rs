//! bare-objc's own kernel, as Foundation's host.
#![allow(unsafe_code)]

use alloc::string::String;
use alloc::vec::Vec;
use core::ffi::{CStr, c_char};
use core::sync::atomic::AtomicU32;
use core::time::Duration;

use bare_objc_kernel::arch::clock::NEVER;
use bare_objc_kernel::io::{self, Stream};
use bare_objc_kernel::{machine, process, thread, time};

use crate::host::Host;

struct Kernel;

crate::set_host!(Kernel);

impl Host for Kernel {
    fn write_error(&self, text: &str) {
        io::with(Stream::Error, |out| out.write_bytes(text.as_bytes()));
    }

    fn wall_clock(&self) -> Duration {
        time::date()
    }

    fn uptime(&self) -> Duration {
        time::uptime()
    }

    fn sleep(&self, duration: Duration) {
        thread::sleep(duration);
    }

    fn arguments(&self) -> Vec<String> {
        process::arguments().map(|word| String::from_utf8_lossy(&word).into()).collect()
    }

    fn environment(&self) -> Vec<(String, String)> {
        unsafe extern "C" {
            static mut environ: *const *const c_char;
        }
        // SAFETY: it is null, or a list of C strings that ends in null. As in C, no other thread
        // may be changing it.
        let variables = (0..).map_while(|index| unsafe {
            let variable = (!environ.is_null()).then(|| *environ.add(index))?;
            (!variable.is_null()).then(|| CStr::from_ptr(variable).to_string_lossy())
        });
        variables
            .filter_map(|text| {
                text.split_once('=').map(|(name, value)| (name.into(), value.into()))
            })
            .collect()
    }

    fn core_count(&self) -> usize {
        machine::board().cores.len()
    }

    fn memory_size(&self) -> u64 {
        machine::board().memory.total()
    }

    fn thread_number(&self) -> usize {
        /// Handlers may not wait, so they need not be told apart.
        const HANDLER: usize = u32::MAX as usize;
        thread::current().map_or(HANDLER, |thread| thread.0.get() as usize)
    }

    fn stack_left(&self) -> usize {
        thread::stack_left()
    }

    fn wait(&self, word: &AtomicU32, expected: u32) {
        thread::wait(word, expected, NEVER);
    }

    fn wake_all(&self, word: &AtomicU32) {
        thread::wake(word, usize::MAX);
    }
}
