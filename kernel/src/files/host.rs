//! The files of the machine that runs QEMU or a debugger, through semihosting.
//!
//! Semihosting has no call for folders, dates or truncation. It can run a command in the host's
//! shell, so those are commands that Linux and macOS both have.

use alloc::boxed::Box;
use alloc::ffi::CString;
use alloc::format;
use alloc::vec::Vec;
use core::time::Duration;

use semihosting::fd::{AsFd, OwnedFd};
use semihosting::sys::arm_compat::{
    OpenMode, sys_flen, sys_open, sys_remove, sys_rename, sys_seek, sys_system,
};

use super::volume::{Access, Contents, Error, Result, Status, Volume};

pub struct Host;

struct HostFile {
    handle: OwnedFd,
    path: Vec<u8>,
    /// Where the host is in the file. A pipe cannot seek, so it is asked to only if it must.
    position: u64,
}

impl From<semihosting::io::Error> for Error {
    fn from(error: semihosting::io::Error) -> Self {
        match error.raw_os_error() {
            Some(same_on_every_unix @ 1..=34) => Self(same_on_every_unix),
            // Linux's number, and Darwin's.
            Some(36 | 63) => Self::NAME_TOO_LONG,
            Some(39 | 66) => Self::NOT_EMPTY,
            Some(40 | 62) => Self::LINK_LOOP,
            _ => Self::INPUT_OUTPUT,
        }
    }
}

/// The path in a form that is neither an option to a command nor a special name such as `:tt`.
fn plain(path: &[u8]) -> Vec<u8> {
    if path.starts_with(b"/") { path.into() } else { [b"./", path].concat() }
}

fn c_path(path: &[u8]) -> Result<CString> {
    CString::new(plain(path)).map_err(|_| Error::INVALID)
}

fn open(path: &[u8], mode: OpenMode) -> Result<HostFile> {
    Ok(HostFile { handle: sys_open(&c_path(path)?, mode)?, path: path.into(), position: 0 })
}

/// Runs `command`, in which `"$1"` is `path`. QEMU's own streams are not its to use.
fn shell(command: &str, path: &[u8]) -> Result<()> {
    let pieces: Vec<_> = plain(path).split(|&byte| byte == b'\'').map(Vec::from).collect();
    let quoted = pieces.join(&b"'\\''"[..]);
    let start = b"exec </dev/null >/dev/null 2>&1; set -- '";
    let line = CString::new([start, &quoted[..], b"'; ", command.as_bytes()].concat());
    (sys_system(&line.map_err(|_| Error::INVALID)?) == 0).then_some(()).ok_or(Error::DENIED)
}

/// What such a command prints.
fn output_of(command: &str, path: &[u8]) -> Result<Vec<u8>> {
    let mut noise = [0; 16];
    Host.entropy(&mut noise)?;
    let name = format!("/tmp/bare-objc-{:032x}", u128::from_ne_bytes(noise));
    let file = shell(&format!("umask 077; {command} >{name}"), path)
        .and_then(|()| open(name.as_bytes(), OpenMode::RDONLY_BINARY));
    _ = Host.remove(name.as_bytes());
    let mut file = file?;
    let mut output = alloc::vec![0; file.length()? as usize];
    let count = file.read_at(0, &mut output)?;
    (count == output.len()).then_some(output).ok_or(Error::INPUT_OUTPUT)
}

fn line_of(command: &str, path: &[u8]) -> Result<Vec<u8>> {
    let mut line = output_of(command, path)?;
    line.pop();
    Ok(line)
}

impl Host {
    pub fn entropy(&self, into: &mut [u8]) -> Result<()> {
        let count = open(b"/dev/urandom", OpenMode::RDONLY_BINARY)?.read_at(0, into)?;
        (count == into.len()).then_some(()).ok_or(Error::INPUT_OUTPUT)
    }
}

impl Volume for Host {
    fn start_folder(&self) -> Result<Vec<u8>> {
        line_of("pwd -P", b".")
    }

    /// Semihosting has only `fopen`'s modes, so the other kinds of access take two steps.
    fn open(&self, path: &[u8], access: Access) -> Result<Box<dyn Contents>> {
        let emptying =
            if access.read { OpenMode::RDWR_TRUNC_BINARY } else { OpenMode::WRONLY_TRUNC_BINARY };
        let keeping = if access.write { OpenMode::RDWR_BINARY } else { OpenMode::RDONLY_BINARY };
        let file = match (access.truncate && access.write, access.create) {
            (true, true) => open(path, emptying),
            (true, false) => open(path, keeping).and_then(|_| open(path, emptying)),
            (false, _) => match open(path, keeping) {
                Err(Error::NOT_FOUND) if access.create => {
                    open(path, OpenMode::WRONLY_APPEND_BINARY).and_then(|_| open(path, keeping))
                }
                outcome => outcome,
            },
        };
        Ok(Box::new(file?))
    }

    fn status(&self, path: &[u8]) -> Result<Status> {
        match open(&[path, b"/"].concat(), OpenMode::RDONLY_BINARY) {
            Ok(_) => Ok(Status::Folder),
            Err(Error::NOT_A_FOLDER) => {
                Ok(Status::File { length: open(path, OpenMode::RDONLY_BINARY)?.length()? })
            }
            Err(error) => Err(error),
        }
    }

    fn modified(&self, path: &[u8]) -> Result<Duration> {
        let digits = line_of(r#"date -r "$1" +%s"#, path)?;
        let seconds = str::from_utf8(&digits).ok().and_then(|text| text.parse().ok());
        seconds.map(Duration::from_secs).ok_or(Error::INPUT_OUTPUT)
    }

    fn list(&self, path: &[u8]) -> Result<Vec<Vec<u8>>> {
        let found = output_of(r#"cd -P "$1" && find . ! -name . -prune -print0"#, path)?;
        let names = found.split(|&byte| byte == 0).filter_map(|name| name.strip_prefix(b"./"));
        Ok(names.map(Vec::from).collect())
    }

    fn make_folder(&self, path: &[u8]) -> Result<()> {
        shell(r#"mkdir "$1""#, path)
    }

    fn remove(&self, path: &[u8]) -> Result<()> {
        Ok(sys_remove(&c_path(path)?)?)
    }

    fn rename(&self, from: &[u8], to: &[u8]) -> Result<()> {
        Ok(sys_rename(&c_path(from)?, &c_path(to)?)?)
    }
}

impl HostFile {
    fn seek(&mut self, offset: u64) -> Result<()> {
        if offset != self.position {
            // SAFETY: the one obligation is not to pass the end, where a debugger may do anything.
            // QEMU and OpenOCD both call `lseek`, which allows it.
            unsafe { sys_seek(self.handle.as_fd(), offset as usize)? };
            self.position = offset;
        }
        Ok(())
    }

    fn advance(&mut self, count: usize) -> usize {
        self.position += count as u64;
        count
    }
}

impl Contents for HostFile {
    fn read_at(&mut self, offset: u64, into: &mut [u8]) -> Result<usize> {
        self.seek(offset)?;
        Ok(self.advance(semihosting::sys::read(self.handle.as_fd(), into)?))
    }

    fn write_at(&mut self, offset: u64, bytes: &[u8]) -> Result<usize> {
        self.seek(offset)?;
        match semihosting::sys::write(self.handle.as_fd(), bytes)? {
            0 => Err(Error::INPUT_OUTPUT),
            count => Ok(self.advance(count)),
        }
    }

    fn length(&mut self) -> Result<u64> {
        Ok(sys_flen(self.handle.as_fd())? as u64)
    }

    /// The command needs a path, which may name another file by now. It is this one if it grows
    /// when this one does.
    fn shorten(&mut self, length: u64) -> Result<()> {
        let (old, path) = (self.length()?, self.path.clone());
        let has_length = |length| Host.status(&path) == Ok(Status::File { length });
        if !(has_length(old) && self.write_at(old, &[0]).is_ok() && has_length(old + 1)) {
            return Err(Error::UNSUPPORTED);
        }
        shell(&format!(r#"dd of="$1" bs=1 seek={length}"#), &path)
    }
}
