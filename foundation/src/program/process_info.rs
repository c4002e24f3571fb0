//! `NSProcessInfo`.
#![allow(unsafe_code)]

use alloc::format;
use alloc::string::String;
use core::sync::atomic::AtomicU64;
use core::sync::atomic::Ordering::Relaxed;

use crate::algorithms::path;
use crate::collections::array::array;
use crate::collections::dictionary::dictionary;
use crate::define::*;
use crate::text::concrete::{chars, string_of};
use crate::text::string::NSString;

/// The program is the only one there is.
pub const PROCESS_ID: i32 = 1;

class! {
    pub abstract struct NSProcessInfo: NSObject {
        include: [UNCOUNTED, METHODS],
    }
}

uncounted!(const UNCOUNTED for NSProcessInfo, static SHARED);

/// The name that the program has given itself. The shared object's monitor guards it.
struct ChosenName(Storage<Option<String>>);

// SAFETY: each use holds the shared object's monitor, and a `String` may change threads.
unsafe impl Sync for ChosenName {}

static CHOSEN_NAME: ChosenName = ChosenName(Storage::new(None));

methods! { const METHODS for NSProcessInfo {
    "processInfo" => fn shared(_class) -> Id { SHARED.as_object().as_ptr() }
    "processIdentifier" => fn identifier(&self) -> i32 { PROCESS_ID }

    "processName" => fn name(&self) -> Result<Owned> {
        let chosen = SHARED.as_object().synchronized(|| CHOSEN_NAME.0.read(Option::clone));
        string_of(chosen.unwrap_or_else(launch_name))
    }

    "setProcessName:" => fn set_name(&self, name: &NSString) -> Result<()> {
        let name = chars(name)?.to_utf8();
        SHARED.as_object().synchronized(|| CHOSEN_NAME.0.replace(Some(name)));
        Ok(())
    }

    "arguments" => fn arguments(&self) -> Result<Owned> {
        array(HOST.arguments().iter().map(string_of).collect::<Result<_>>()?)
    }

    "environment" => fn environment(&self) -> Result<Owned> {
        let pair = |(name, value)| Ok((string_of(name)?, string_of(value)?));
        dictionary(HOST.environment().into_iter().map(pair).collect::<Result<_>>()?)
    }

    // The time tells one run from another, and the count one call from another.
    "globallyUniqueString" => fn unique(&self) -> Result<Owned> {
        static CALLS: AtomicU64 = AtomicU64::new(0);
        let (now, call) = (HOST.wall_clock(), CALLS.fetch_add(1, Relaxed));
        string_of(format!(
            "{:08X}-{:08X}-{PROCESS_ID}-{call:016X}",
            now.as_secs(),
            now.subsec_nanos()
        ))
    }

    "hostName" => fn host_name(&self) -> Id { literal!(c"localhost").as_ptr() }
    "processorCount" => fn cores(&self) -> usize { HOST.core_count() }
    "activeProcessorCount" => fn active_cores(&self) -> usize { HOST.core_count() }
    "physicalMemory" => fn memory(&self) -> u64 { HOST.memory_size() }
    "systemUptime" => fn uptime(&self) -> f64 { HOST.uptime().as_secs_f64() }
    "operatingSystem" => fn system(&self) -> usize { 0 }
    "operatingSystemName" => fn system_name(&self) -> Id { literal!(c"bare-objc").as_ptr() }

    "operatingSystemVersionString" => fn version(&self) -> Result<Owned> {
        string_of(concat!("Version ", env!("CARGO_PKG_VERSION")))
    }
} }

pub fn launch_name() -> String {
    HOST.arguments().first().map_or("", |program| path::last(program)).into()
}
