//! File descriptors, and what each leads to. The first three start as the console.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ffi::c_int;
use core::sync::atomic::AtomicBool;
use core::sync::atomic::Ordering::Relaxed;

use bare_objc_kernel::files::File;
use bare_objc_kernel::io::Stream;
use bare_objc_kernel::lock::Mutex;
use bare_objc_kernel::sync::SpinLock;

use crate::errno::{EBADF, EMFILE, Errno};

/// The standard three, and 256 more.
pub const LIMIT: usize = 259;

/// What a descriptor leads to. Its duplicates share that, position and all.
#[derive(Clone)]
pub enum Target {
    Device(Device),
    File(Arc<Named<File>>),
    Folder(Arc<Named<Listing>>),
}

#[derive(Clone, Copy)]
pub enum Device {
    /// It reads standard input, and writes this stream.
    Console(Stream),
    Null,
    Zero,
    Random,
}

pub struct Named<T> {
    /// The path that it was opened by.
    pub path: Vec<u8>,
    state: Mutex<T>,
}

impl<T> Named<T> {
    pub fn new(path: Vec<u8>, state: T) -> Arc<Self> {
        Arc::new(Self { path, state: Mutex::new(state) })
    }

    pub fn with<R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        work(&mut self.state.lock())
    }
}

#[derive(Default)]
pub struct Listing {
    /// Read when the first is asked for.
    pub names: Vec<Vec<u8>>,
    pub next: usize,
}

static TABLE: SpinLock<[Option<Target>; LIMIT]> = SpinLock::new({
    let mut table = [const { None }; LIMIT];
    let (mut fd, streams) = (0, [Stream::Out, Stream::Out, Stream::Error]);
    while fd < streams.len() {
        // A constant cannot run the destructor of the `None`.
        core::mem::forget(table[fd].replace(Target::Device(Device::Console(streams[fd]))));
        fd += 1;
    }
    table
});

/// Whether each of the first three has ever been closed or replaced.
static HAS_CHANGED: [AtomicBool; 3] = [const { AtomicBool::new(false) }; _];

/// The stream that `fd` has led to since the start, if it is one. This takes no lock.
#[inline]
pub fn original_stream(fd: c_int) -> Option<Stream> {
    match fd {
        1 if !HAS_CHANGED[1].load(Relaxed) => Some(Stream::Out),
        2 if !HAS_CHANGED[2].load(Relaxed) => Some(Stream::Error),
        _ => None,
    }
}

pub fn get(fd: c_int) -> Result<Target, Errno> {
    TABLE.with(|table| table.get(fd as usize)?.clone()).ok_or(EBADF)
}

/// Gives `target` the lowest free descriptor from `least` up.
pub fn add(target: Target, least: usize) -> Result<usize, Errno> {
    TABLE.with(|table| {
        let fd = (least..LIMIT).find(|&fd| table[fd].is_none()).ok_or(EMFILE)?;
        table[fd] = Some(target.clone());
        Ok(fd)
    })
}

/// Makes `fd` lead to `target`, and gives what it led to before.
pub fn replace(fd: c_int, target: Option<Target>) -> Result<Option<Target>, Errno> {
    if let Some(has_changed) = HAS_CHANGED.get(fd as usize) {
        has_changed.store(true, Relaxed);
    }
    TABLE.with(|table| Ok(core::mem::replace(table.get_mut(fd as usize).ok_or(EBADF)?, target)))
}
