//! File descriptors. The first three are the console. The others are the host's files, which only a
//! debugger (or QEMU) can reach.

use core::ffi::{CStr, c_char, c_int};
use core::slice;

use bare_objc_kernel::io::{self, Stream};
use bare_objc_kernel::sync::SpinLock;
use semihosting::fd::{AsFd, OwnedFd};
use semihosting::sys::arm_compat::{
    OpenMode, sys_flen, sys_open, sys_remove, sys_rename, sys_seek,
};

use crate::errno::{EBADF, EEXIST, EINVAL, EIO, EMFILE, ENOSYS, ESPIPE, Errno, or_minus_one};

const FIRST_FILE: c_int = 3;
const MAX_FILES: usize = 256;

const O_ACCMODE: c_int = 3;
const O_CREAT: c_int = 0x40;
const O_TRUNC: c_int = 0x200;
const O_APPEND: c_int = 0x400;
const O_EXCL: c_int = 0x800;

/// Error numbers up to here are the same on every Unix.
const ERANGE: c_int = 34;

struct File {
    handle: OwnedFd,
    /// Semihosting can set the position, but not tell it.
    position: usize,
    appends: bool,
}

static FILES: SpinLock<[Option<File>; MAX_FILES]> = SpinLock::new([const { None }; _]);

impl From<semihosting::io::Error> for Errno {
    fn from(error: semihosting::io::Error) -> Self {
        error.raw_os_error().filter(|code| (1..=ERANGE).contains(code)).map_or(EIO, Self)
    }
}

impl File {
    fn seek(&mut self, position: usize) -> Result<(), Errno> {
        // SAFETY: past the end of a file, QEMU does as `lseek` does.
        unsafe { sys_seek(self.handle.as_fd(), position)? };
        self.position = position;
        Ok(())
    }

    fn length(&self) -> Result<usize, Errno> {
        Ok(sys_flen(self.handle.as_fd())?)
    }

    fn advance(&mut self, count: usize) -> isize {
        self.position += count;
        count as isize
    }
}

fn with_slot<T>(
    fd: c_int,
    work: impl FnOnce(&mut Option<File>) -> Result<T, Errno>,
) -> Result<T, Errno> {
    let index = usize::try_from(fd.saturating_sub(FIRST_FILE)).map_err(|_| EBADF)?;
    FILES.with(|files| work(files.get_mut(index).ok_or(EBADF)?))
}

fn with_file<T>(fd: c_int, work: impl FnOnce(&mut File) -> Result<T, Errno>) -> Result<T, Errno> {
    with_slot(fd, |slot| work(slot.as_mut().ok_or(EBADF)?))
}

/// # Safety
/// `path` is a C string that outlives the result.
unsafe fn host_path<'a>(path: *const c_char) -> Result<&'a CStr, Errno> {
    // SAFETY: the caller's promise.
    io::has_debugger().then(|| unsafe { CStr::from_ptr(path) }).ok_or(ENOSYS)
}

/// Semihosting has only `fopen`'s modes, so `open`'s flags are made up from those.
fn open_on_host(path: &CStr, flags: c_int) -> Result<c_int, Errno> {
    let has = |flag| flags & flag != 0;
    let exists = sys_open(path, OpenMode::RDONLY_BINARY).is_ok();
    let mode = match (exists, has(O_CREAT)) {
        (true, true) if has(O_EXCL) => return Err(EEXIST),
        (false, true) => OpenMode::RDWR_TRUNC_BINARY,
        _ if flags & O_ACCMODE == 0 => OpenMode::RDONLY_BINARY,
        (true, _) if has(O_TRUNC) => OpenMode::RDWR_TRUNC_BINARY,
        _ => OpenMode::RDWR_BINARY,
    };
    let file = File { handle: sys_open(path, mode)?, position: 0, appends: has(O_APPEND) };
    FILES.with(|files| {
        let index = files.iter().position(Option::is_none).ok_or(EMFILE)?;
        files[index] = Some(file);
        Ok(FIRST_FILE + index as c_int)
    })
}

unsafe extern "C" fn open(path: *const c_char, flags: c_int) -> c_int {
    // SAFETY: the caller passes a C string.
    or_minus_one(unsafe { host_path(path) }.and_then(|path| open_on_host(path, flags)))
}

extern "C" fn close(fd: c_int) -> c_int {
    if is_console(fd) {
        return 0;
    }
    or_minus_one(with_slot(fd, |slot| slot.take().map(|_| 0).ok_or(EBADF)))
}

unsafe extern "C" fn read(fd: c_int, buffer: *mut u8, size: usize) -> isize {
    if size == 0 {
        return 0;
    }
    // SAFETY: the caller passes that many bytes.
    let buffer = unsafe { slice::from_raw_parts_mut(buffer, size) };
    if fd == 0 {
        return io::read(buffer) as isize;
    }
    or_minus_one(with_file(fd, |file| {
        Ok(file.advance(semihosting::sys::read(file.handle.as_fd(), buffer)?))
    }))
}

unsafe extern "C" fn write(fd: c_int, bytes: *const u8, size: usize) -> isize {
    if size == 0 {
        return 0;
    }
    // SAFETY: the caller passes that many bytes.
    let bytes = unsafe { slice::from_raw_parts(bytes, size) };
    if let 1 | 2 = fd {
        io::with(if fd == 1 { Stream::Out } else { Stream::Error }, |out| out.write_bytes(bytes));
        return size as isize;
    }
    or_minus_one(with_file(fd, |file| {
        if file.appends {
            file.seek(file.length()?)?;
        }
        match semihosting::sys::write(file.handle.as_fd(), bytes)? {
            0 => Err(EIO),
            count => Ok(file.advance(count)),
        }
    }))
}

extern "C" fn lseek(fd: c_int, offset: isize, whence: c_int) -> isize {
    if is_console(fd) {
        return or_minus_one(Err(ESPIPE));
    }
    or_minus_one(with_file(fd, |file| {
        let origin = match whence {
            0 => 0,
            1 => file.position,
            2 => file.length()?,
            _ => return Err(EINVAL),
        };
        file.seek(origin.checked_add_signed(offset).ok_or(EINVAL)?)?;
        Ok(file.position as isize)
    }))
}

unsafe extern "C" fn unlink(path: *const c_char) -> c_int {
    // SAFETY: the caller passes a C string.
    or_minus_one(unsafe { host_path(path) }.and_then(|path| Ok(sys_remove(path).map(|()| 0)?)))
}

unsafe extern "C" fn rename(from: *const c_char, to: *const c_char) -> c_int {
    // SAFETY: the caller passes C strings.
    let paths = unsafe { host_path(from).and_then(|from| Ok((from, host_path(to)?))) };
    or_minus_one(paths.and_then(|(from, to)| Ok(sys_rename(from, to).map(|()| 0)?)))
}

/// The console is a terminal only where it is the UART.
extern "C" fn isatty(fd: c_int) -> c_int {
    (is_console(fd) && !io::has_debugger()).into()
}

fn is_console(fd: c_int) -> bool {
    (0..FIRST_FILE).contains(&fd)
}

/// Fills `buffer` with the host's random bytes, if there is a host.
pub fn read_host_entropy(buffer: &mut [u8]) -> Option<()> {
    let file =
        io::has_debugger().then(|| sys_open(c"/dev/urandom", OpenMode::RDONLY_BINARY))?.ok()?;
    (semihosting::sys::read(file.as_fd(), buffer).ok()? == buffer.len()).then_some(())
}

export_weak!(open, close, read, write, lseek, unlink, rename, isatty);
