//! Files and folders, for C, Foundation and Rust alike. They are the host's if a debugger or QEMU
//! answers, and otherwise on the card.

mod card;
#[allow(unsafe_code)]
mod host;
mod volume;

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::time::Duration;

use self::card::Card;
use self::host::Host;
pub use self::volume::{Access, Contents, Error, Result, Status, Volume};
use crate::sync::SpinLock;
use crate::{command_line, io};

/// `None` until the program asks for it or changes it.
static CURRENT_FOLDER: SpinLock<Option<Vec<u8>>> = SpinLock::new(None);

fn volume() -> &'static dyn Volume {
    static CHOSEN: SpinLock<Option<&'static dyn Volume>> = SpinLock::new(None);
    let choose = || -> &'static dyn Volume {
        if io::has_debugger() && command_line::setting("BARE_CARD") != Some(1) {
            &Host
        } else {
            &Card
        }
    };
    CHOSEN.with(|chosen| *chosen.get_or_insert_with(choose))
}

/// The path as the volume takes it.
fn resolve(path: &[u8]) -> Result<Vec<u8>> {
    match (path, CURRENT_FOLDER.with(|folder| folder.clone())) {
        ([], _) => Err(Error::NOT_FOUND),
        ([b'/', ..], _) | (_, None) => Ok(path.into()),
        (_, Some(folder)) => Ok([&folder[..], b"/", path].concat()),
    }
}

/// The path from the root, with no `.` or `..`. Links are not followed.
pub fn absolute(path: &[u8]) -> Result<Vec<u8>> {
    let start = if path.starts_with(b"/") { Vec::new() } else { current_folder()? };
    let mut names = Vec::new();
    for name in [&start[..], path].into_iter().flat_map(|part| part.split(|&byte| byte == b'/')) {
        match name {
            b"" | b"." => {}
            b".." => _ = names.pop(),
            _ => names.push(name),
        }
    }
    Ok([b"/", &names.join(&b'/')[..]].concat())
}

/// The folder that relative paths start from.
pub fn current_folder() -> Result<Vec<u8>> {
    if let Some(folder) = CURRENT_FOLDER.with(|folder| folder.clone()) {
        return Ok(folder);
    }
    let start = volume().start_folder()?;
    Ok(CURRENT_FOLDER.with(|folder| folder.get_or_insert(start).clone()))
}

/// Makes relative paths start from `path`.
pub fn set_current_folder(path: &[u8]) -> Result<()> {
    require_folder(path)?;
    let path = absolute(path)?;
    CURRENT_FOLDER.with(|folder| *folder = Some(path));
    Ok(())
}

fn require_folder(path: &[u8]) -> Result<()> {
    (status(path)? == Status::Folder).then_some(()).ok_or(Error::NOT_A_FOLDER)
}

/// What the path names.
pub fn status(path: &[u8]) -> Result<Status> {
    volume().status(&resolve(path)?)
}

/// Whether the path names a folder. Unlike [`status`], this never opens a file, which a pipe minds.
pub fn is_folder(path: &[u8]) -> bool {
    !path.is_empty() && status(&[path, b"/"].concat()) == Ok(Status::Folder)
}

/// When a file or folder was last written, as the time since 1970.
pub fn modified(path: &[u8]) -> Result<Duration> {
    status(path)?;
    volume().modified(&resolve(path)?)
}

/// The names in a folder, in order, without `.` and `..`.
pub fn list(path: &[u8]) -> Result<Vec<Vec<u8>>> {
    require_folder(path)?;
    let mut names = volume().list(&resolve(path)?)?;
    names.sort_unstable();
    Ok(names)
}

/// Makes a folder, in one that exists.
pub fn make_folder(path: &[u8]) -> Result<()> {
    require_absent(path)?;
    let parent = absolute(&[path, b"/.."].concat())?;
    require_folder(&parent)?;
    volume().make_folder(&resolve(path)?)
}

fn require_absent(path: &[u8]) -> Result<()> {
    match status(path) {
        Ok(_) => Err(Error::EXISTS),
        Err(Error::NOT_FOUND) => Ok(()),
        Err(error) => Err(error),
    }
}

/// Removes a file or an empty folder.
pub fn remove(path: &[u8]) -> Result<()> {
    volume().remove(&resolve(path)?)
}

/// Moves a file or folder, in place of any file at `to`.
pub fn rename(from: &[u8], to: &[u8]) -> Result<()> {
    volume().rename(&resolve(from)?, &resolve(to)?)
}

/// All of a file.
pub fn read(path: &[u8]) -> Result<Vec<u8>> {
    if status(path)? == Status::Folder {
        return Err(Error::IS_A_FOLDER);
    }
    let mut file = File::open(path, Access::READ)?;
    // One more, so that the read which finds the end needs no larger buffer.
    let mut bytes = alloc::vec![0; file.length()? as usize + 1];
    loop {
        let filled = file.position as usize;
        if filled == bytes.len() {
            bytes.resize(2 * filled, 0);
        }
        if file.read(&mut bytes[filled..])? == 0 {
            bytes.truncate(filled);
            return Ok(bytes);
        }
    }
}

/// Makes `bytes` all of a file.
pub fn write(path: &[u8], bytes: &[u8]) -> Result<()> {
    let mut file = File::open(path, Access::REPLACE)?;
    file.write_all(bytes)?;
    file.sync()
}

/// Fills `into` with the host's random bytes, if there is a host.
pub fn host_entropy(into: &mut [u8]) -> Result<()> {
    if io::has_debugger() { Host.entropy(into) } else { Err(Error::NO_VOLUME) }
}

/// An open file.
pub struct File {
    contents: Box<dyn Contents>,
    /// How it was opened.
    pub access: Access,
    /// Where the next read or write goes. It may lie past the end.
    pub position: u64,
}

impl File {
    /// Opens the file at `path`.
    pub fn open(path: &[u8], access: Access) -> Result<Self> {
        if access.create && access.exclusive {
            require_absent(path)?;
        }
        Ok(Self { contents: volume().open(&resolve(path)?, access)?, access, position: 0 })
    }

    /// Gives the number of bytes read, which is 0 at the end.
    pub fn read(&mut self, into: &mut [u8]) -> Result<usize> {
        if !self.access.read {
            return Err(Error::WRONG_ACCESS);
        }
        let count = if into.is_empty() { 0 } else { self.contents.read_at(self.position, into)? };
        self.position += count as u64;
        Ok(count)
    }

    /// Writes every byte, or fails.
    pub fn write_all(&mut self, mut bytes: &[u8]) -> Result<()> {
        if !self.access.write {
            return Err(Error::WRONG_ACCESS);
        }
        if self.access.append {
            self.position = self.length()?;
        }
        while !bytes.is_empty() {
            let count = self.contents.write_at(self.position, bytes)?;
            self.position += count as u64;
            bytes = bytes.get(count..).filter(|_| count > 0).ok_or(Error::NO_SPACE)?;
        }
        Ok(())
    }

    /// The size in bytes.
    pub fn length(&mut self) -> Result<u64> {
        self.contents.length()
    }

    /// Cuts the file down, or fills it out with zeroes.
    pub fn set_length(&mut self, length: u64) -> Result<()> {
        match self.length()? {
            _ if !self.access.write => Err(Error::INVALID),
            old if length < old => self.contents.shorten(length),
            old if length > old => self.contents.write_at(length - 1, &[0]).map(drop),
            _ => Ok(()),
        }
    }

    /// Sends on whatever the volume has held back.
    pub fn sync(&mut self) -> Result<()> {
        self.contents.sync()
    }
}
