//! Prints the `log` crate's records on standard error. Drivers and embedded-test speak through it.

use log::{LevelFilter, Log, Metadata, Record};

use crate::io::{self, Stream};

struct Logger;

impl Log for Logger {
    fn enabled(&self, _: &Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &Record<'_>) {
        io::write_line(Stream::Error, format_args!("{} {}", record.level(), record.args()));
    }

    fn flush(&self) {}
}

/// Shows records from `info` up, unless the program has set a logger of its own.
pub fn start() {
    if log::set_logger(&Logger).is_ok() {
        log::set_max_level(LevelFilter::Info);
    }
}

/// embedded-test calls this before a test, unless the tests have a set-up function.
#[allow(unsafe_code)]
#[unsafe(no_mangle)]
fn bare_objc_test_setup() {
    start();
}
