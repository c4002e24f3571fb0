//! The console's side of stdout and stderr. musl's side is `musl/port/console.c`.

use core::ffi::{CStr, c_char, c_int, c_void};
use core::slice;

use bare_objc_kernel::io::{self, Writer};
use bare_objc_kernel::thread;

use crate::descriptors::original_stream;

/// Runs `work` with the console locked, if `fd` still leads there, and says whether it does.
#[inline]
fn with(fd: c_int, work: impl FnOnce(&mut Writer)) -> bool {
    original_stream(fd).map(|stream| io::with(stream, work)).is_some()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __bare_console_add(out: &mut Writer, bytes: *const u8, size: usize) {
    // SAFETY: musl lends `size` bytes, and passes null only with a size of 0.
    unsafe {
        match size {
            0 => {}
            1 => out.write_byte(*bytes),
            _ => out.write_bytes(slice::from_raw_parts(bytes, size)),
        }
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __bare_console_write(fd: c_int, bytes: *const u8, size: usize) -> bool {
    // SAFETY: musl lends `size` bytes to both functions alike.
    with(fd, |out| unsafe { __bare_console_add(out, bytes, size) })
}

#[unsafe(no_mangle)]
extern "C" fn __bare_console_put(fd: c_int, byte: u8) -> bool {
    with(fd, |out| out.write_byte(byte))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __bare_console_write_line(fd: c_int, text: *const c_char) -> bool {
    // SAFETY: `puts` passes a C string, which outlives the call.
    let text = unsafe { CStr::from_ptr(text) }.to_bytes();
    with(fd, |out| {
        out.write_bytes(text);
        out.write_byte(b'\n');
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __bare_console_hold(
    fd: c_int,
    work: unsafe extern "C" fn(&mut Writer, *mut c_void),
    context: *mut c_void,
) -> bool {
    // SAFETY: `work` gets the context that came with it, and only formats text, so it returns.
    with(fd, |out| unsafe { work(out, context) })
}

#[unsafe(no_mangle)]
extern "C" fn __bare_console_flush() {
    io::flush();
}

#[unsafe(no_mangle)]
extern "C" fn __bare_in_handler() -> bool {
    thread::current().is_none()
}
