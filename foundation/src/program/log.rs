//! `NSLog`.
#![allow(unsafe_code)]

use alloc::format;
use core::fmt::Display;

use super::process_info::{PROCESS_ID, launch_name};
use crate::define::variadic::gather;
use crate::define::*;
use crate::text::formatting::formatted;
use crate::values::date::calendar_text;

#[unsafe(naked)]
#[unsafe(no_mangle)]
unsafe extern "C" fn NSLog() {
    gather!(1, ["add x1, sp, #16", "bl {with_list}"], with_list = sym NSLogv)
}

functions! { unsafe extern "C" {
    fn NSLogv(template: Any, list: VaList) -> Result<()> {
        let Some(template) = template else { return Ok(()) };
        // A line leaves nothing in the caller's pool, which may never be drained.
        let pool = ffi::push_pool();
        // SAFETY: the header says that the list is what the format describes.
        let text = formatted(unsafe { Format::new(template, list) })?;
        log(text.text().to_utf8());
        // SAFETY: the text is not an object, and holds none.
        unsafe { ffi::pop_pool(pool) }
    }
} }

/// Writes `2001-01-01 00:00:00.000 name[process:thread] message`, and ends the line if it does not.
pub fn log(message: impl Display) {
    let now = HOST.wall_clock();
    let (time, milliseconds) = (calendar_text(now.as_secs() as i64), now.subsec_millis());
    let mut line = format!(
        "{time}.{milliseconds:03} {}[{PROCESS_ID}:{}] {message}",
        launch_name(),
        HOST.thread_number()
    );
    line.extend((!line.ends_with('\n')).then_some('\n'));
    HOST.write_error(&line);
}
