//! The command line: percent-encoded words, one space apart.
//!
//! A word with a bare `=` is an environment variable, and the others are arguments. A lone `%` is
//! the empty word. The line comes from the debugger, or else from the image's first page.
#![allow(unsafe_code)]

use core::ffi::CStr;
use core::mem::MaybeUninit;

use percent_encoding::percent_decode;
use semihosting::sys::arm_compat::sys_get_cmdline_uninit;

use crate::arch::layout::{IMAGE_START, PAGE_SIZE};
use crate::sync::SetOnce;

/// The longest line that a debugger can pass: as much as Linux lets QEMU be given in one option.
pub const MAX_LENGTH: usize = 128 << 10;
/// Where in the image the host may write a line, just after the arm64 header.
pub const EMBEDDED_OFFSET: usize = 64;

static LINE: SetOnce<&[u8]> = SetOnce::new();

/// Fetches the line, and says whether it fitted.
///
/// # Safety
/// Boot calls it once.
pub unsafe fn init(has_debugger: bool) -> bool {
    static mut BUFFER: [MaybeUninit<u8>; MAX_LENGTH] = [MaybeUninit::uninit(); _];
    let first_page = IMAGE_START as *const [u8; PAGE_SIZE];
    // SAFETY: the first page is mapped and constant.
    let embedded = CStr::from_bytes_until_nul(unsafe { &(&*first_page)[EMBEDDED_OFFSET..] }).ok();
    let line = if has_debugger && embedded.is_some_and(CStr::is_empty) {
        let buffer = &raw mut BUFFER;
        // SAFETY: this is the only use of the buffer.
        sys_get_cmdline_uninit(unsafe { &mut *buffer }).ok().map(|line| &*line)
    } else {
        embedded.map(CStr::to_bytes)
    };
    // SAFETY: this function runs once.
    line.map(|line| unsafe { LINE.set(line) }).is_some()
}

/// The line as it came.
pub fn text() -> &'static [u8] {
    LINE.get().copied().unwrap_or_default()
}

/// The arguments, each still encoded.
pub fn arguments() -> impl Iterator<Item = &'static [u8]> {
    words().filter(|word| !word.contains(&b'='))
}

/// The variables, each still encoded.
pub fn variables() -> impl Iterator<Item = &'static [u8]> {
    words().filter(|word| word.contains(&b'='))
}

/// The bytes that a word stands for.
pub fn decode(word: &[u8]) -> impl Iterator<Item = u8> {
    percent_decode(if word == b"%" { b"" } else { word })
}

/// The value of one of the kernel's own variables.
pub fn setting(name: &str) -> Option<u64> {
    let value =
        variables().find_map(|word| word.strip_prefix(name.as_bytes())?.strip_prefix(b"="))?;
    str::from_utf8(value).ok()?.parse().ok()
}

fn words() -> impl Iterator<Item = &'static [u8]> {
    text().split(|&byte| byte == b' ').filter(|word| !word.is_empty())
}
