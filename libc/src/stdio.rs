//! The standard streams, and what picolibc's stdio lacks: calls that no other thread can break up,
//! and flushing every file. The linker's `--wrap` puts the `__wrap_` functions before picolibc's.

use alloc::vec::Vec;
use core::cell::UnsafeCell;
use core::ffi::{CStr, c_char, c_int, c_void};
use core::ptr;
use core::slice;

use bare_objc_kernel::io::{self, Stream, Writer};
use bare_objc_kernel::process;
use bare_objc_kernel::sync::SpinLock;

use crate::errno::{EINVAL, ENOMEM, or_minus_one};
use crate::libc_support::LIBC;
use crate::long_double;
use crate::malloc::realloc;

const READABLE: u8 = 0x01;
const WRITABLE: u8 = 0x02;
const BUFFERED: u8 = 0x40;
const EOF: c_int = -1;
/// What a stream's `get` returns at the end of the file.
const DEVICE_EOF: c_int = -2;

type Put = unsafe extern "C" fn(u8, *mut File) -> c_int;

/// picolibc's `FILE`.
#[repr(C)]
struct File {
    unget: u16,
    flags: u8,
    put: Option<Put>,
    get: Option<extern "C" fn(*mut File) -> c_int>,
    flush: Option<extern "C" fn(*mut File) -> c_int>,
}

#[repr(transparent)]
struct Standard(UnsafeCell<File>);

// SAFETY: only picolibc writes to it.
unsafe impl Sync for Standard {}

const fn output(put: Put) -> File {
    File { unget: 0, flags: WRITABLE, put: Some(put), get: None, flush: Some(flush_console) }
}

static INPUT: Standard = Standard(UnsafeCell::new(File {
    unget: 0,
    flags: READABLE,
    put: None,
    get: Some(get),
    flush: None,
}));
static OUTPUT: Standard = Standard(UnsafeCell::new(output(put)));
static ERROR: Standard = Standard(UnsafeCell::new(output(put)));

#[unsafe(export_name = "stdin")]
static STDIN: &Standard = &INPUT;
#[unsafe(export_name = "stdout")]
static STDOUT: &Standard = &OUTPUT;
#[unsafe(export_name = "stderr")]
static STDERR: &Standard = &ERROR;

/// The address of each `FILE` that has been opened and not closed.
static OPEN_FILES: SpinLock<Vec<usize>> = SpinLock::new(Vec::new());

unsafe extern "C" {
    fn __real_vfprintf(file: *mut File, format: *const c_char, arguments: *mut c_void) -> c_int;
    fn __real_fputs(text: *const c_char, file: *mut File) -> c_int;
    fn __real_fwrite(items: *const u8, size: usize, count: usize, file: *mut File) -> usize;
    fn __real_fdopen(fd: c_int, mode: *const c_char) -> *mut File;
    fn __real_fclose(file: *mut File) -> c_int;
    fn __real_fflush(file: *mut File) -> c_int;
    fn __real_fileno(file: *mut File) -> c_int;
    fn fgetc(file: *mut File) -> c_int;
}

fn stream_of(file: *mut File) -> Option<Stream> {
    if file == OUTPUT.0.get() {
        Some(Stream::Out)
    } else {
        (file == ERROR.0.get()).then_some(Stream::Error)
    }
}

extern "C" fn put(byte: u8, file: *mut File) -> c_int {
    io::with(stream_of(file).unwrap_or(Stream::Out), |out| out.write_byte(byte));
    byte.into()
}

extern "C" fn get(_: *mut File) -> c_int {
    let mut byte = [0];
    if io::read(&mut byte) == 0 { DEVICE_EOF } else { byte[0].into() }
}

extern "C" fn flush_console(_: *mut File) -> c_int {
    io::flush();
    0
}

/// Runs `work`, with the lock if `file` is one that threads can share. A string's is not.
///
/// # Safety
/// `file` is an open `FILE`.
unsafe fn exclusively<R>(file: *mut File, work: impl FnOnce() -> R) -> R {
    // SAFETY: the caller's promise.
    if unsafe { (*file).flags } & BUFFERED != 0 { LIBC.with(work) } else { work() }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __wrap_vfprintf(
    file: *mut File,
    format: *const c_char,
    arguments: *mut c_void,
) -> c_int {
    /// A `FILE` that writes to the console while that is locked.
    #[repr(C)]
    struct Locked<'a>(File, &'a mut Writer);
    unsafe extern "C" fn put_locked(byte: u8, file: *mut File) -> c_int {
        // SAFETY: this function is only ever in a `Locked`.
        unsafe { (*file.cast::<Locked<'_>>()).1.write_byte(byte) };
        byte.into()
    }
    // SAFETY: the caller's arguments pass through, with a valid file.
    unsafe {
        let print = |file| {
            long_double::narrowed(format, arguments, |list| __real_vfprintf(file, format, list))
        };
        let Some(stream) = stream_of(file) else {
            return exclusively(file, || print(file));
        };
        io::with(stream, |out| print(ptr::from_mut(&mut Locked(output(put_locked), out)).cast()))
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __wrap_puts(text: *const c_char) -> c_int {
    // SAFETY: the caller passes a C string. Darwin forgives null, and clang turns `printf` into this.
    let text = if text.is_null() { c"(null)" } else { unsafe { CStr::from_ptr(text) } };
    io::with(Stream::Out, |out| {
        out.write_bytes(text.to_bytes());
        out.write_byte(b'\n');
    });
    0
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __wrap_fputs(text: *const c_char, file: *mut File) -> c_int {
    // SAFETY: the caller passes a C string and an open file.
    unsafe {
        let Some(stream) = stream_of(file) else {
            return exclusively(file, || __real_fputs(text, file));
        };
        let text = CStr::from_ptr(text).to_bytes();
        io::with(stream, |out| out.write_bytes(text));
    }
    0
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __wrap_fwrite(
    items: *const u8,
    size: usize,
    count: usize,
    file: *mut File,
) -> usize {
    if size == 0 || count == 0 {
        return 0;
    }
    // SAFETY: the caller passes that many items and an open file.
    unsafe {
        let Some(stream) = stream_of(file) else {
            return exclusively(file, || __real_fwrite(items, size, count, file));
        };
        let bytes = slice::from_raw_parts(items, size * count);
        io::with(stream, |out| out.write_bytes(bytes));
    }
    count
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __wrap_fdopen(fd: c_int, mode: *const c_char) -> *mut File {
    if let Some(standard) = [&INPUT, &OUTPUT, &ERROR].get(fd as usize) {
        return standard.0.get();
    }
    process::set_last_action(|| _ = flush_all());
    // SAFETY: the caller's arguments pass through.
    let file = unsafe { __real_fdopen(fd, mode) };
    if !file.is_null() {
        OPEN_FILES.with(|files| files.push(file.expose_provenance()));
    }
    file
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __wrap_fclose(file: *mut File) -> c_int {
    LIBC.with(|| {
        OPEN_FILES.with(|files| {
            files.retain(|&open| open != file.addr());
            if files.is_empty() {
                *files = Vec::new(); // or it would look like a leak
            }
        });
        // SAFETY: the caller passes an open file.
        unsafe { __real_fclose(file) }
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __wrap_fflush(file: *mut File) -> c_int {
    // SAFETY: the caller passes an open file, or null for all of them.
    if file.is_null() { flush_all() } else { unsafe { __real_fflush(file) } }
}

fn flush_all() -> c_int {
    io::flush();
    // SAFETY: these files are open, and stay so under the lock.
    let flush = |&file: &usize| unsafe { __real_fflush(file as *mut File) };
    LIBC.with(|| OPEN_FILES.with(|files| files.iter().map(flush).min().unwrap_or(0)))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __wrap_fileno(file: *mut File) -> c_int {
    let standard = [&INPUT, &OUTPUT, &ERROR].iter().position(|standard| standard.0.get() == file);
    // SAFETY: the caller passes an open file.
    standard.map_or_else(|| unsafe { __real_fileno(file) }, |fd| fd as c_int)
}

unsafe extern "C" fn getdelim(
    line: Option<&mut *mut u8>,
    capacity: Option<&mut usize>,
    delimiter: c_int,
    file: *mut File,
) -> isize {
    let (Some(line), Some(capacity)) = (line, capacity) else { return or_minus_one(Err(EINVAL)) };
    let mut length = 0;
    // SAFETY: the caller passes an open file, and null or a block of `capacity` bytes, which is
    // grown before it overflows.
    unsafe {
        while let next @ 0.. = fgetc(file) {
            if line.is_null() || length + 2 > *capacity {
                let size = (length * 2).max(128);
                match realloc(*line, size) {
                    grown if grown.is_null() => return or_minus_one(Err(ENOMEM)),
                    grown => (*line, *capacity) = (grown, size),
                }
            }
            line.add(length).cast::<[u8; 2]>().write([next as u8, 0]);
            length += 1;
            if next as u8 == delimiter as u8 {
                break;
            }
        }
    }
    if length == 0 { EOF as isize } else { length as isize }
}

unsafe extern "C" fn getline(
    line: Option<&mut *mut u8>,
    capacity: Option<&mut usize>,
    file: *mut File,
) -> isize {
    // SAFETY: the contract is the same.
    unsafe { getdelim(line, capacity, b'\n'.into(), file) }
}

export_weak!(getdelim, getline);
