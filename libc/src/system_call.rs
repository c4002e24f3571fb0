//! The Linux system calls that musl makes. Raw pointers are left at this door.

use core::ffi::{CStr, c_char, c_int};
use core::slice;
use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Relaxed;
use core::time::Duration;

use bare_objc_kernel::arch::clock::NEVER;
use bare_objc_kernel::{files as kernel_files, thread, time};

use crate::descriptors;
use crate::errno::{EFAULT, EINVAL, ENOSYS, ENOTTY, ERANGE, Errno};
use crate::files::{self, Stat};
use crate::time::{TICKS_PER_SECOND, Time};

const GETCWD: usize = 17;
const DUP: usize = 23;
const DUP3: usize = 24;
const FCNTL: usize = 25;
const IOCTL: usize = 29;
const MKDIRAT: usize = 34;
const UNLINKAT: usize = 35;
const RENAMEAT: usize = 38;
const TRUNCATE: usize = 45;
const FTRUNCATE: usize = 46;
const FACCESSAT: usize = 48;
const CHDIR: usize = 49;
const FCHDIR: usize = 50;
const FCHMOD: usize = 52;
const FCHMODAT: usize = 53;
const OPENAT: usize = 56;
const CLOSE: usize = 57;
const GETDENTS: usize = 61;
const LSEEK: usize = 62;
const READ: usize = 63;
const WRITE: usize = 64;
const READV: usize = 65;
const WRITEV: usize = 66;
const PREAD: usize = 67;
const PWRITE: usize = 68;
const READLINKAT: usize = 78;
const FSTATAT: usize = 79;
const FSTAT: usize = 80;
const FSYNC: usize = 82;
const FDATASYNC: usize = 83;
const FUTEX: usize = 98;
const TIMES: usize = 153;
const GETRUSAGE: usize = 165;
const UMASK: usize = 166;
const GETUID: usize = 174;
const GETEGID: usize = 177;

const AT_REMOVEDIR: usize = 0x200;
const TIOCGWINSZ: c_int = 0x5413;
const FUTEX_WAIT: usize = 128;
const FUTEX_WAKE: usize = 129;
const RUSAGE_CHILDREN: c_int = -1;
const RUSAGE_THREAD: c_int = 1;

/// Only remembered: files here have no permissions of their own.
static CREATION_MASK: AtomicU32 = AtomicU32::new(0o22);

/// # Safety
/// The `count` values at `address` are lent for `'a`.
unsafe fn items<'a, T>(address: usize, count: usize) -> &'a [T] {
    // SAFETY: they are lent, so the address is null only if there are none.
    if count == 0 { &[] } else { unsafe { slice::from_raw_parts(address as *const T, count) } }
}

/// # Safety
/// The `size` bytes at `address` are lent for `'a`, and nothing else uses them.
unsafe fn buffer<'a>(address: usize, size: usize) -> &'a mut [u8] {
    // SAFETY: they are lent, so the address is null only if there are none.
    if size == 0 { &mut [] } else { unsafe { slice::from_raw_parts_mut(address as *mut u8, size) } }
}

/// # Safety
/// `address` is null, or a C string that is lent for `'a`.
unsafe fn text<'a>(address: usize) -> Result<&'a [u8], Errno> {
    // SAFETY: it is not null, and so is a C string.
    (address != 0)
        .then(|| unsafe { CStr::from_ptr(address as *const c_char) }.to_bytes())
        .ok_or(EFAULT)
}

/// # Safety
/// `address` is null, or a place for a `T`.
unsafe fn store<T>(address: usize, value: T) -> Result<usize, Errno> {
    // SAFETY: it is not null, and so is such a place.
    (address != 0).then(|| unsafe { (address as *mut T).write(value) }).map(|()| 0).ok_or(EFAULT)
}

fn ticks(duration: Duration) -> usize {
    duration.as_millis() as usize * TICKS_PER_SECOND / 1000
}

/// Gives the call's result, or its error's number negated.
#[unsafe(no_mangle)]
unsafe extern "C" fn __bare_system_call(
    a: usize,
    b: usize,
    c: usize,
    d: usize,
    number: usize,
) -> isize {
    // SAFETY: musl passes what Linux takes for that number.
    encode(unsafe { serve(number, [a, b, c, d]) })
}

/// The same for the calls on what is open already. A program that makes no others, as one that only
/// prints does, then links no file system.
#[unsafe(no_mangle)]
unsafe extern "C" fn __bare_stream_call(
    a: usize,
    b: usize,
    c: usize,
    d: usize,
    number: usize,
) -> isize {
    // SAFETY: musl passes what Linux takes for that number.
    encode(unsafe { serve_stream(number, [a, b, c, d]) })
}

fn encode(outcome: Result<usize, Errno>) -> isize {
    outcome.map_or_else(|error| -error.0 as isize, |it| it as isize)
}

/// # Safety
/// The arguments are those of Linux's system call of this number.
#[inline(never)]
unsafe fn serve_stream(number: usize, [a, b, c, d]: [usize; 4]) -> Result<usize, Errno> {
    let fd = a as c_int;
    // SAFETY: each arm takes an argument for the buffer or structure that Linux does, and the caller
    // lends that until this returns.
    unsafe {
        let vectors = || items::<[usize; 2]>(b, c).iter();
        match number {
            CLOSE => files::close(fd),
            READ => files::read(fd, buffer(b, c)),
            // A short read is allowed, and a second one might block.
            READV => {
                let [address, size] = *vectors().find(|it| it[1] != 0).unwrap_or(&[0, 0]);
                files::read(fd, buffer(address, size))
            }
            WRITE => files::write(fd, [items(b, c)].into_iter()),
            WRITEV => files::write(fd, vectors().map(|&[address, size]| items(address, size))),
            LSEEK => files::seek(fd, b as i64, c as c_int),
            IOCTL if b as c_int == TIOCGWINSZ => store(c, files::window_size(fd)?),
            IOCTL => descriptors::get(fd).and(Err(ENOTTY)),
            FUTEX if b == FUTEX_WAIT && d == 0 => {
                thread::wait(&*(a as *const AtomicU32), c as u32, NEVER);
                Ok(0)
            }
            FUTEX if b == FUTEX_WAKE => {
                thread::wake(a as *const AtomicU32, c);
                Ok(0)
            }
            _ => Err(ENOSYS),
        }
    }
}

/// # Safety
/// The arguments are those of Linux's system call of this number.
unsafe fn serve(number: usize, [a, b, c, d]: [usize; 4]) -> Result<usize, Errno> {
    let (fd, done) = (a as c_int, |()| 0);
    // SAFETY: each arm takes an argument for the string, buffer or structure that Linux does, and
    // the caller lends that until this returns.
    unsafe {
        let path = || files::path_at(fd, text(b)?);
        match number {
            OPENAT => files::open(&path()?, c as c_int),
            PREAD => files::at_offset(fd, d as i64, |file| file.read(buffer(b, c))),
            PWRITE => {
                files::at_offset(fd, d as i64, |file| file.write_all(items(b, c)).map(|()| c))
            }
            FTRUNCATE => files::set_length(fd, b as i64),
            FSYNC | FDATASYNC => files::sync(fd),
            DUP => descriptors::add(descriptors::get(fd)?, 0),
            DUP3 => files::duplicate_onto(fd, b as c_int),
            FCNTL => files::control(fd, b as c_int, c),
            FSTAT => store(b, Stat::of(descriptors::get(fd)?)?),
            FCHMOD => Stat::of(descriptors::get(fd)?)?.set_permissions(b as u32),
            GETDENTS => files::read_folder(fd, buffer(b, c)),

            FSTATAT => store(c, Stat::of_path(&path()?)?),
            FCHMODAT => Stat::of_path(&path()?)?.set_permissions(c as u32),
            FACCESSAT => files::check_access(&path()?, c as c_int),
            // Links are followed and never seen, so whatever exists is not one.
            READLINKAT => files::check_access(&path()?, 0).and(Err(EINVAL)),
            TRUNCATE => files::truncate(text(a)?, b as i64),
            MKDIRAT => Ok(kernel_files::make_folder(&path()?).map(done)?),
            UNLINKAT => files::remove(&path()?, c & AT_REMOVEDIR != 0),
            RENAMEAT => {
                let to = files::path_at(c as c_int, text(d)?)?;
                Ok(kernel_files::rename(&path()?, &to).map(done)?)
            }
            CHDIR => Ok(kernel_files::set_current_folder(text(a)?).map(done)?),
            FCHDIR => Ok(kernel_files::set_current_folder(&files::path_at(fd, b".")?).map(done)?),
            GETCWD => {
                let folder = [kernel_files::current_folder()?, [0].into()].concat();
                buffer(a, b).get_mut(..folder.len()).ok_or(ERANGE)?.copy_from_slice(&folder);
                Ok(folder.len())
            }
            UMASK => Ok(CREATION_MASK.swap(a as u32 & 0o777, Relaxed) as usize),
            GETUID..=GETEGID => Ok(0),

            TIMES => {
                _ = store(a, [ticks(thread::total_processor_time()), 0, 0, 0]);
                Ok(ticks(time::uptime()))
            }
            GETRUSAGE => {
                let mut usage = [Time::default(); 9];
                usage[0] = Time::from_microseconds(match a as c_int {
                    RUSAGE_CHILDREN => Duration::ZERO,
                    RUSAGE_THREAD => thread::processor_time(),
                    _ => thread::total_processor_time(),
                });
                store(b, usage)
            }
            _ => serve_stream(number, [a, b, c, d]),
        }
    }
}
