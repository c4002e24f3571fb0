//! The files on a Raspberry Pi's card.
//!
//! No write is held back, and they go in an order that a loss of power can cut anywhere: at worst
//! it strands some free space. The volume is marked clean whenever a written file is closed.

mod entry;
mod orphans;
mod recovery;
mod replace;
mod sectors;

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::time::Duration;

use bare_objc_board::DeviceError;
use hadris_fat::CacheOptions;
use hadris_fat::sync::FatFs;
use hadris_fs::{
    Clock, DateTime, DirCursor, ErrorKind, FileType, Metadata, MountOptions, Name, NodeId,
    OpenMode, RenameMode, Resolve, SetAttr,
};

use self::orphans::Orphans;
use self::sectors::Partition;
use super::volume::{Access, Contents, Error, Result, Status, Volume};
use crate::lock::{Mutex, lock_unless_blocked};
use crate::{board, time};

const BUSY: Error = Error(16);
const NO_DEVICE: Error = Error(19);
const NO_MEDIUM: Error = Error(123);
const WRONG_MEDIUM: Error = Error(124);

type Fat = FatFs<Partition>;

struct Mounted {
    fat: Fat,
    partition: Partition,
    orphans: Orphans,
}

/// Mounted on first use.
static MOUNTED: Mutex<Option<Box<Mounted>>> = Mutex::new(None);

pub struct Card;

impl From<hadris_fs::Error<DeviceError>> for Error {
    fn from(error: hadris_fs::Error<DeviceError>) -> Self {
        Self(error.kind().errno().linux())
    }
}

fn with_fat<T>(work: impl FnOnce(&mut Fat) -> Result<T>) -> Result<T> {
    with_mounted(|mounted| work(&mut mounted.fat))
}

fn with_mounted<T>(work: impl FnOnce(&mut Mounted) -> Result<T>) -> Result<T> {
    let mut slot = lock_unless_blocked(&MOUNTED).ok_or(BUSY)?;
    let mounted = slot.take().map_or_else(mount, Ok)?;
    work(slot.insert(mounted))
}

#[inline(never)]
fn mount() -> Result<Box<Mounted>> {
    let partition = board::card::open().and_then(Partition::find).map_err(|error| match error {
        DeviceError::Absent(_) => NO_DEVICE,
        DeviceError::NoAnswer => NO_MEDIUM,
        DeviceError::PinInUse(..) => BUSY,
        _ => Error::INPUT_OUTPUT,
    })?;
    let fat = FatFs::mount(partition.clone(), MountOptions::new().with_clock(&Card)).map_err(
        |error| {
            if error.kind() == ErrorKind::Io { Error::INPUT_OUTPUT } else { WRONG_MEDIUM }
        },
    )?;
    board::before_power_off(|| {
        _ = change(|Mounted { fat, orphans, .. }| {
            orphans.close_all(fat);
            Ok(())
        })
    });
    let fat = fat.with_cache(CacheOptions::new());
    let mut mounted = Box::new(Mounted { fat, partition, orphans: Orphans::default() });
    // A card that cannot be mended can still be read.
    _ = recovery::recover(&mut mounted);
    Ok(mounted)
}

/// Runs `work` on what the path names.
fn with_node<T>(
    fat: &mut Fat,
    path: &[u8],
    work: impl FnOnce(&mut Fat, NodeId) -> Result<T>,
) -> Result<T> {
    let node = fat.resolve(path, Resolve::Follow)?;
    let outcome = work(fat, node);
    fat.forget(node, 1);
    outcome
}

/// Runs `work` on the folder that the path's last name is in.
fn with_entry<T>(
    fat: &mut Fat,
    path: &[u8],
    work: impl FnOnce(&mut Fat, NodeId, &Name) -> Result<T>,
) -> Result<T> {
    let end = path.iter().rposition(|&byte| byte != b'/').map_or(0, |last| last + 1);
    let start = path[..end].iter().rposition(|&byte| byte == b'/').map_or(0, |slash| slash + 1);
    let folder = if start == 0 { b"/" } else { &path[..start] };
    with_node(fat, folder, |fat, folder| work(fat, folder, Name::new(&path[start..end])))
}

/// Makes a change, and leaves the volume clean whether or not it succeeds.
fn change(work: impl FnOnce(&mut Mounted) -> Result<()>) -> Result<()> {
    with_mounted(|mounted| work(mounted).and(mounted.fat.sync().map_err(Error::from)))
}

/// Makes an empty file, which is left pinned. C expects `/tmp` to be there.
fn create(fat: &mut Fat, path: &[u8]) -> Result<NodeId> {
    if path.ends_with(b"/") {
        return Err(Error::IS_A_FOLDER);
    }
    if path.starts_with(b"/tmp/") {
        _ = make_folder(fat, b"/tmp");
    }
    with_entry(fat, path, |fat, folder, name| Ok(fat.create(folder, name, &SetAttr::new())?))
}

fn make_folder(fat: &mut Fat, path: &[u8]) -> Result<()> {
    let made =
        with_entry(fat, path, |fat, folder, name| Ok(fat.mkdir(folder, name, &SetAttr::new())?))?;
    fat.forget(made, 1);
    Ok(())
}

fn unlink(fat: &mut Fat, path: &[u8]) -> Result<()> {
    with_entry(fat, path, |fat, folder, name| Ok(fat.unlink(folder, name)?))
}

fn list(fat: &mut Fat, path: &[u8]) -> Result<Vec<Vec<u8>>> {
    with_node(fat, path, |fat, folder| {
        let (mut names, mut cursor) = (Vec::new(), DirCursor::START);
        while let Some(entry) = fat.readdir(folder, cursor)? {
            names.push(entry.name().as_bytes().into());
            cursor = entry.next_cursor();
        }
        Ok(names)
    })
}

fn metadata(fat: &mut Fat, path: &[u8]) -> Result<Metadata> {
    let about = with_node(fat, path, |fat, node| Ok(fat.stat(node)?))?;
    let is_named_wrongly = path.ends_with(b"/") && about.file_type() != FileType::Dir;
    if is_named_wrongly { Err(Error::NOT_A_FOLDER) } else { Ok(about) }
}

impl Clock for Card {
    fn now(&self) -> DateTime {
        DateTime::from_unix_seconds(time::date().as_secs() as i64)
            .unwrap_or(hadris_fs::NoClock.now())
    }
}

impl Volume for Card {
    fn start_folder(&self) -> Result<Vec<u8>> {
        Ok(b"/".into())
    }

    fn open(&self, path: &[u8], access: Access) -> Result<Box<dyn Contents>> {
        let node = with_fat(|fat| {
            let node = match fat.resolve(path, Resolve::Follow) {
                Err(error) if error.kind() == ErrorKind::NotFound && access.create => {
                    create(fat, path)?
                }
                found => found?,
            };
            let mode = if access.write { OpenMode::Write } else { OpenMode::Read };
            fat.open(node, mode).inspect_err(|_| fat.forget(node, 1))?;
            Ok(node)
        })?;
        let mut file = Box::new(File { node, may_have_written: access.write || access.create });
        if access.write && access.truncate {
            file.shorten(0)?;
        }
        Ok(file)
    }

    fn status(&self, path: &[u8]) -> Result<Status> {
        let about = with_fat(|fat| metadata(fat, path))?;
        Ok(if about.file_type() == FileType::Dir {
            Status::Folder
        } else {
            Status::File { length: about.len() }
        })
    }

    fn modified(&self, path: &[u8]) -> Result<Duration> {
        let date = with_fat(|fat| metadata(fat, path))?.modified();
        Ok(Duration::from_secs(date.map_or(0, |date| date.unix_seconds().max(0) as u64)))
    }

    fn list(&self, path: &[u8]) -> Result<Vec<Vec<u8>>> {
        with_fat(|fat| list(fat, path))
    }

    fn make_folder(&self, path: &[u8]) -> Result<()> {
        change(|mounted| make_folder(&mut mounted.fat, path))
    }

    fn remove(&self, path: &[u8]) -> Result<()> {
        change(|mounted| {
            let is_folder = metadata(&mut mounted.fat, path)?.file_type() == FileType::Dir;
            let removed = with_entry(&mut mounted.fat, path, |fat, folder, name| {
                Ok(if is_folder { fat.rmdir(folder, name) } else { fat.unlink(folder, name) }?)
            });
            if removed != Err(BUSY) {
                return removed;
            }
            recovery::noted(mounted, [path; 2], |Mounted { fat, orphans, .. }| {
                with_entry(fat, path, |fat, folder, name| orphans.adopt(fat, folder, name))
            })
        })
    }

    fn rename(&self, from: &[u8], to: &[u8]) -> Result<()> {
        change(|mounted| recovery::noted(mounted, [from, to], |it| it.rename(from, to)))
    }
}

impl Mounted {
    fn rename(&mut self, from: &[u8], to: &[u8]) -> Result<()> {
        let Self { fat, partition, orphans } = self;
        if replace::trade_contents(fat, partition, from, to)? {
            return unlink(fat, from);
        }
        with_entry(fat, from, |fat, old_folder, old| {
            with_entry(fat, to, |fat, folder, new| {
                let rename =
                    |fat: &mut Fat| fat.rename(old_folder, old, folder, new, RenameMode::Replace);
                match rename(fat) {
                    Err(error) if error.kind() == ErrorKind::Busy => {
                        orphans.adopt(fat, folder, new)?;
                        Ok(rename(fat)?)
                    }
                    outcome => Ok(outcome?),
                }
            })
        })
    }
}

struct File {
    node: NodeId,
    may_have_written: bool,
}

impl Contents for File {
    fn read_at(&mut self, offset: u64, into: &mut [u8]) -> Result<usize> {
        with_fat(|fat| Ok(fat.read(self.node, offset, into)?))
    }

    /// The new length is recorded at once, so that what was flushed outlasts a loss of power.
    fn write_at(&mut self, offset: u64, bytes: &[u8]) -> Result<usize> {
        with_fat(|fat| {
            Ok(fat
                .write(self.node, offset, bytes)
                .and_then(|count| fat.fsync(self.node).map(|()| count))?)
        })
    }

    fn length(&mut self) -> Result<u64> {
        with_fat(|fat| Ok(fat.stat(self.node)?.len()))
    }

    fn shorten(&mut self, length: u64) -> Result<()> {
        with_fat(|fat| Ok(fat.truncate(self.node, length)?))
    }

    fn sync(&mut self) -> Result<()> {
        change(|_| Ok(()))
    }
}

impl Drop for File {
    fn drop(&mut self) {
        _ = with_mounted(|Mounted { fat, orphans, .. }| {
            let closed = fat.close(self.node);
            fat.forget(self.node, 1);
            closed?;
            Ok(if orphans.sweep(fat) || self.may_have_written { fat.sync() } else { Ok(()) }?)
        });
    }
}
