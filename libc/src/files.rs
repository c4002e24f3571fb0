//! POSIX's calls on files, in terms of the kernel's files and a few devices.

use alloc::vec::Vec;
use core::ffi::c_int;
use core::time::Duration;

use bare_objc_kernel::files::{self, Access, File, Status};
use bare_objc_kernel::io::{self, Stream};

use crate::descriptors::{self, Device, Listing, Named, Target};
use crate::entropy;
use crate::errno::{EACCES, EBADF, EINVAL, EISDIR, ENOTDIR, ENOTTY, ESPIPE, Errno};
use crate::time::Time;

type Result<T = usize> = core::result::Result<T, Errno>;

pub const AT_FDCWD: c_int = -100;

const O_ACCMODE: c_int = 3;
const O_RDONLY: c_int = 0;
const O_WRONLY: c_int = 1;
const O_RDWR: c_int = 2;
const O_CREAT: c_int = 0o100;
const O_EXCL: c_int = 0o200;
const O_TRUNC: c_int = 0o1000;
const O_APPEND: c_int = 0o2000;
const O_DIRECTORY: c_int = 0o40000;

/// `path`, starting from the folder that `fd` has open.
pub fn path_at(fd: c_int, path: &[u8]) -> Result<Vec<u8>> {
    if fd == AT_FDCWD || path.starts_with(b"/") {
        return Ok(path.into());
    }
    let Target::Folder(folder) = descriptors::get(fd)? else { return Err(ENOTDIR) };
    Ok([&folder.path[..], b"/", path].concat())
}

/// What one of Unix's special names leads to. On the host, they would be QEMU's own streams.
fn special(path: &[u8]) -> Option<Result<Target>> {
    let device = |device| Some(Ok(Target::Device(device)));
    let fd = match path {
        b"/dev/null" => return device(Device::Null),
        b"/dev/zero" => return device(Device::Zero),
        b"/dev/random" | b"/dev/urandom" => return device(Device::Random),
        b"/dev/tty" | b"/dev/console" => return device(Device::Console(Stream::Error)),
        b"/dev/stdin" => 0,
        b"/dev/stdout" => 1,
        b"/dev/stderr" => 2,
        _ => {
            let digits = path.strip_prefix(b"/dev/fd/").or(path.strip_prefix(b"/proc/self/fd/"))?;
            str::from_utf8(digits).ok()?.parse().ok()?
        }
    };
    Some(descriptors::get(fd))
}

fn open_target(path: &[u8], flags: c_int) -> Result<Target> {
    let has = |flag| flags & flag != 0;
    let access = Access {
        read: flags & O_ACCMODE != O_WRONLY,
        write: flags & O_ACCMODE != O_RDONLY,
        append: has(O_APPEND),
        create: has(O_CREAT),
        exclusive: has(O_EXCL),
        truncate: has(O_TRUNC),
    };
    match special(path) {
        Some(target) => target,
        None if !access.write && files::is_folder(path) => {
            Ok(Target::Folder(Named::new(files::absolute(path)?, Listing::default())))
        }
        None if has(O_DIRECTORY) => files::status(path).map_err(Errno::from).and(Err(ENOTDIR)),
        None => Ok(Target::File(Named::new(path.into(), File::open(path, access)?))),
    }
}

pub fn open(path: &[u8], flags: c_int) -> Result {
    descriptors::add(open_target(path, flags)?, 0)
}

pub fn close(fd: c_int) -> Result {
    match descriptors::replace(fd, None)?.ok_or(EBADF)? {
        Target::File(file) => Ok(file.with(File::sync).map(|()| 0)?),
        _ => Ok(0),
    }
}

pub fn duplicate_onto(fd: c_int, new: c_int) -> Result {
    descriptors::replace(new, Some(descriptors::get(fd)?)).map(|_| new as usize)
}

fn with_file<T>(fd: c_int, work: impl FnOnce(&mut File) -> files::Result<T>) -> Result<T> {
    match descriptors::get(fd)? {
        Target::File(file) => Ok(file.with(work)?),
        Target::Folder(_) => Err(EISDIR),
        Target::Device(_) => Err(ESPIPE),
    }
}

pub fn read(fd: c_int, into: &mut [u8]) -> Result {
    match descriptors::get(fd)? {
        Target::Device(_) if into.is_empty() => {}
        Target::Device(Device::Console(_)) => return Ok(io::read(into)),
        Target::Device(Device::Null) => return Ok(0),
        Target::Device(Device::Zero) => into.fill(0),
        Target::Device(Device::Random) => entropy::fill(into),
        _ => return with_file(fd, |file| file.read(into)),
    }
    Ok(into.len())
}

/// Writes the pieces one after another, with nothing of another thread's between them.
pub fn write<'a>(fd: c_int, mut pieces: impl Iterator<Item = &'a [u8]> + Clone) -> Result {
    let size = pieces.clone().map(<[u8]>::len).sum();
    match descriptors::get(fd)? {
        Target::Device(Device::Console(stream)) => {
            io::with(stream, |out| pieces.for_each(|piece| out.write_bytes(piece)))
        }
        Target::Device(_) => {}
        Target::Folder(_) => return Err(EBADF),
        Target::File(file) => file.with(|file| pieces.try_for_each(|it| file.write_all(it)))?,
    }
    Ok(size)
}

/// Does `work` at `offset`, and leaves the position as it was.
pub fn at_offset(
    fd: c_int,
    offset: i64,
    work: impl FnOnce(&mut File) -> files::Result<usize>,
) -> Result {
    let offset = u64::try_from(offset).map_err(|_| EINVAL)?;
    with_file(fd, |file| {
        let position = core::mem::replace(&mut file.position, offset);
        let outcome = work(file);
        file.position = position;
        outcome
    })
}

pub fn seek(fd: c_int, offset: i64, whence: c_int) -> Result {
    const SEEK_SET: c_int = 0;
    const SEEK_CUR: c_int = 1;
    const SEEK_END: c_int = 2;
    match descriptors::get(fd)? {
        Target::Device(Device::Console(_)) => Err(ESPIPE),
        Target::Device(_) => Ok(0),
        Target::Folder(folder) => {
            let next = usize::try_from(offset).ok().filter(|_| whence == SEEK_SET).ok_or(EINVAL)?;
            folder.with(|listing| listing.next = next);
            Ok(next)
        }
        Target::File(file) => file.with(|file| {
            let origin = match whence {
                SEEK_SET => 0,
                SEEK_CUR => file.position,
                SEEK_END => file.length()?,
                _ => return Err(EINVAL),
            };
            let position = (origin as i64).checked_add(offset).filter(|&it| it >= 0);
            file.position = position.ok_or(EINVAL)? as u64;
            Ok(file.position as usize)
        }),
    }
}

pub fn set_length(fd: c_int, length: i64) -> Result {
    let length = u64::try_from(length).map_err(|_| EINVAL)?;
    with_file(fd, |file| file.set_length(length).map(|()| 0))
}

pub fn truncate(path: &[u8], length: i64) -> Result {
    let length = u64::try_from(length).map_err(|_| EINVAL)?;
    File::open(path, Access { write: true, ..Access::READ })?.set_length(length)?;
    Ok(0)
}

pub fn sync(fd: c_int) -> Result {
    match descriptors::get(fd)? {
        Target::File(file) => file.with(File::sync)?,
        _ => io::flush(),
    }
    Ok(0)
}

/// `fcntl`. No program is ever executed, so close-on-exec means nothing.
pub fn control(fd: c_int, command: c_int, argument: usize) -> Result {
    const F_DUPFD: c_int = 0;
    const F_GETFD: c_int = 1;
    const F_SETFD: c_int = 2;
    const F_GETFL: c_int = 3;
    const F_SETFL: c_int = 4;
    const F_DUPFD_CLOEXEC: c_int = 1030;
    let flags = |Access { read, write, append, .. }| {
        let mode = if read && write { O_RDWR } else { c_int::from(write) };
        (mode | if append { O_APPEND } else { 0 }) as usize
    };
    match (command, descriptors::get(fd)?) {
        (F_DUPFD | F_DUPFD_CLOEXEC, target) => descriptors::add(target, argument as u32 as usize),
        (F_GETFL, Target::File(file)) => Ok(file.with(|file| flags(file.access))),
        (F_GETFL, Target::Device(_)) => Ok(O_RDWR as usize),
        (F_SETFL, Target::File(file)) => {
            file.with(|file| file.access.append = argument as c_int & O_APPEND != 0);
            Ok(0)
        }
        (F_GETFD | F_SETFD | F_GETFL | F_SETFL, _) => Ok(0),
        _ => Err(EINVAL),
    }
}

/// A terminal's rows and columns. The console is one only where it is the UART.
pub fn window_size(fd: c_int) -> Result<[u16; 4]> {
    match descriptors::get(fd)? {
        Target::Device(Device::Console(_)) if !io::has_debugger() => Ok([24, 80, 0, 0]),
        _ => Err(ENOTTY),
    }
}

/// Linux's `struct stat` for arm64.
#[derive(Default)]
#[repr(C)]
pub struct Stat {
    device: u64,
    inode: u64,
    mode: u32,
    links: u32,
    owners_and_device: [u64; 3],
    size: u64,
    block_size: u64,
    blocks: u64,
    times: [Time; 3],
    spare: u64,
}

impl Stat {
    const FILE: u32 = 0o100_644;
    const FOLDER: u32 = 0o040_755;
    const DEVICE: u32 = 0o020_666;

    fn new(mode: u32, path: &[u8], size: u64, modified: Duration) -> Self {
        let (blocks, times) = (size.div_ceil(512), [Time::from_nanoseconds(modified); 3]);
        let inode = inode(path);
        Self { inode, mode, links: 1, size, block_size: 4096, blocks, times, ..Self::default() }
    }

    /// They cannot be changed, so this succeeds only if there is nothing to do.
    pub fn set_permissions(&self, mode: u32) -> Result {
        if (self.mode ^ mode) & 0o7777 == 0 { Ok(0) } else { Err(files::Error::UNSUPPORTED.into()) }
    }

    pub fn of_path(path: &[u8]) -> Result<Self> {
        if let Some(target) = special(path) {
            return Self::of(target?);
        }
        let (mode, size) = match files::status(path)? {
            Status::File { length } => (Self::FILE, length),
            Status::Folder => (Self::FOLDER, 0),
        };
        Ok(Self::new(mode, &files::absolute(path)?, size, files::modified(path)?))
    }

    pub fn of(target: Target) -> Result<Self> {
        match target {
            Target::Device(_) => Ok(Self::new(Self::DEVICE, b"/dev", 0, Duration::ZERO)),
            Target::Folder(folder) => Self::of_path(&folder.path),
            Target::File(file) => {
                // It may have been removed since.
                let modified = files::modified(&file.path).unwrap_or_default();
                let size = file.with(File::length)?;
                Ok(Self::new(Self::FILE, &files::absolute(&file.path)?, size, modified))
            }
        }
    }
}

/// Programs compare these to tell files apart. Volumes have none, so it is the path's FNV-1a hash.
fn inode(path: &[u8]) -> u64 {
    let mix = |hash: u64, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    path.iter().fold(0xcbf2_9ce4_8422_2325, mix)
}

pub fn check_access(path: &[u8], wanted: c_int) -> Result {
    const X_OK: c_int = 1;
    const W_OK: c_int = 2;
    match special(path) {
        Some(target) => _ = target?,
        None if files::status(path)? == Status::Folder => {}
        None if wanted & X_OK != 0 => return Err(EACCES),
        None => _ = File::open(path, Access { write: wanted & W_OK != 0, ..Access::READ })?,
    }
    Ok(0)
}

pub fn remove(path: &[u8], is_folder: bool) -> Result {
    match files::is_folder(path) {
        true if !is_folder => Err(EISDIR),
        false if is_folder => files::status(path).map_err(Errno::from).and(Err(ENOTDIR)),
        _ => Ok(files::remove(path).map(|()| 0)?),
    }
}

/// Fills `into` with the folder's next entries, each a `struct dirent` cut short after its name.
pub fn read_folder(fd: c_int, into: &mut [u8]) -> Result {
    const DT_DIR: u8 = 4;
    const DT_REG: u8 = 8;
    const HEADER_SIZE: usize = 19;
    let Target::Folder(folder) = descriptors::get(fd)? else { return Err(ENOTDIR) };
    folder.with(|Listing { names, next }| {
        if *next == 0 {
            *names = [b".".into(), b"..".into()].into();
            names.append(&mut files::list(&folder.path)?);
        }
        let mut filled = 0;
        while let Some(name) = names.get(*next) {
            let size = (HEADER_SIZE + name.len() + 1).next_multiple_of(8);
            let Some(entry) = into.get_mut(filled..filled + size) else { break };
            *next += 1;
            let path = files::absolute(&[&folder.path[..], b"/", name].concat())?;
            let kind = if files::is_folder(&path) { DT_DIR } else { DT_REG };
            let (inode, length) = (inode(&path).to_ne_bytes(), (size as u16).to_ne_bytes());
            let mut bytes = [&inode[..], &next.to_ne_bytes(), &length, &[kind], name].concat();
            bytes.resize(size, 0);
            entry.copy_from_slice(&bytes);
            filled += size;
        }
        if filled == 0 && *next < names.len() { Err(EINVAL) } else { Ok(filled) }
    })
}
