//! What `bare-objc run --trace` and `--check` run on the board. Only the `inspect` feature builds it.
//!
//! It stands outside the order of the folders: it may read any, and they reach it only through `inspect!`.

pub(crate) mod events;
#[allow(unsafe_code)]
mod leaks;
#[allow(unsafe_code)]
pub mod ledger;
#[allow(unsafe_code)]
mod report;

use alloc::string::String;
use core::fmt;
use core::sync::atomic::Ordering::Relaxed;
use core::sync::atomic::{AtomicBool, AtomicU16};

pub use self::leaks::report_leaks;
use crate::class::info::Info;
use crate::platform;
use crate::platform::lock::Lock;
pub use bare_objc_abi::loaded::Topic;

static TOPICS: AtomicU16 = AtomicU16::new(0);
static HAS_TRACED: AtomicBool = AtomicBool::new(false);
static CLASSES: Lock<String> = Lock::new(String::new());

/// While this is set, `objc_msgSend` takes its slow path, which searches the same cache from Rust.
#[allow(unsafe_code)]
#[unsafe(export_name = "bare_objc_traces_sends")]
static TRACES_SENDS: AtomicBool = AtomicBool::new(false);

/// Starts tracing. `classes` has commas between names, and is empty to trace every class.
pub fn trace(topics: u16, classes: String) {
    *CLASSES.lock() = classes;
    TOPICS.store(topics, Relaxed);
    TRACES_SENDS.store(Topic::Send.is_on(), Relaxed);
}

/// An empty trace would look like a fault, when most often a class's name is misspelt.
pub fn finish_trace() {
    if TOPICS.load(Relaxed) != 0 && !HAS_TRACED.load(Relaxed) {
        let classes = CLASSES.lock().clone();
        let of = if classes.is_empty() { "" } else { " of " };
        platform::report(format_args!("bare-objc: there was nothing to trace{of}{classes}"));
    }
}

fn names_classes() -> bool {
    !CLASSES.lock().is_empty()
}

/// Whether [`trace!`](crate::trace) has a line to write.
#[doc(hidden)]
pub fn is_traced(topic: Topic, about: Option<crate::Class>) -> bool {
    about.map_or_else(|| topic.covers_no_class(), |class| topic.covers(class.0.info()))
}

#[doc(hidden)]
pub fn tell(label: &str, text: fmt::Arguments) {
    let text = alloc::fmt::format(text);
    report::send(label, &report::Calls::here(), &|to| defmt::write!(to, "{=str}", &*text));
}

trait Traced: Copy {
    fn is_on(self) -> bool;
    /// Whether an event about this class is shown.
    fn covers(self, info: Info) -> bool;
    /// Whether an event about no class is.
    fn covers_no_class(self) -> bool;
}

impl Traced for Topic {
    fn is_on(self) -> bool {
        TOPICS.load(Relaxed) & self.bit() != 0
    }

    fn covers_no_class(self) -> bool {
        HAS_TRACED.fetch_or(self.is_on(), Relaxed);
        self.is_on()
    }

    fn covers(self, info: Info) -> bool {
        let is_covered = self.is_on() && {
            let classes = CLASSES.lock();
            classes.is_empty()
                || classes.split(',').any(|name| name.as_bytes() == info.name.bytes())
        };
        if is_covered {
            HAS_TRACED.store(true, Relaxed);
        }
        is_covered
    }
}
