//! `NSFileHandle`: an open file, or one of the three standard streams.

use alloc::vec;

use bare_objc_kernel::files::{self, Access, Error, File};
use bare_objc_kernel::io::{self, Stream};
use bare_objc_kernel::lock::Mutex;

use super::path::{Location, OPENED, Path, SAVED};
use crate::define::constant::{Shared, shared};
use crate::define::*;
use crate::failure::{Attempt, ErrorPlace, Failure, report, succeeds};
use crate::identifiers::url::NSURL;
use crate::text::formatting::describe;
use crate::text::string::NSString;
use crate::values::data::{NSData, bytes_of, data};

const WRITE: Access = Access { read: false, write: true, ..Access::READ };
const UPDATE: Access = Access { write: true, ..Access::READ };

string_constants! {
    NSFileHandleOperationException = c"NSFileHandleOperationException";
}

#[derive(Default)]
pub enum Target {
    #[default]
    Closed,
    Null,
    Input,
    Output(Stream),
    File(File),
}

class! {
    pub struct NSFileHandle: NSObject {
        ivars: (Mutex<Target>, Path) = Default::default(),
        include: [OPENING, RAISING, REPORTING],
    }
}

macro_rules! standard {
    ($name:literal, $target:expr) => {{
        static SHARED: Shared = Shared::new();
        shared(&SHARED, || handle($target, Path($name.into())))
    }};
}

methods! { const OPENING for NSFileHandle {
    "fileHandleWithStandardInput" => fn input(_class) -> Result<Owned> {
        standard!("stdin", Target::Input)
    }

    "fileHandleWithStandardOutput" => fn output(_class) -> Result<Owned> {
        standard!("stdout", Target::Output(Stream::Out))
    }

    "fileHandleWithStandardError" => fn error(_class) -> Result<Owned> {
        standard!("stderr", Target::Output(Stream::Error))
    }

    "fileHandleWithNullDevice" => fn null(_class) -> Result<Owned> {
        handle(Target::Null, Path("null".into()))
    }

    "fileHandleForReadingAtPath:" =>
    fn reading(_class, path: Option<&NSString>) -> Result<Option<Owned>> {
        report(open(path, Access::READ), None)
    }

    "fileHandleForWritingAtPath:" =>
    fn writing(_class, path: Option<&NSString>) -> Result<Option<Owned>> {
        report(open(path, WRITE), None)
    }

    "fileHandleForUpdatingAtPath:" =>
    fn updating(_class, path: Option<&NSString>) -> Result<Option<Owned>> {
        report(open(path, UPDATE), None)
    }

    "fileHandleForReadingFromURL:error:" =>
    fn reading_url(_class, url: Option<&NSURL>, error: ErrorPlace) -> Result<Option<Owned>> {
        report(open(url, Access::READ), error)
    }

    "fileHandleForWritingToURL:error:" =>
    fn writing_url(_class, url: Option<&NSURL>, error: ErrorPlace) -> Result<Option<Owned>> {
        report(open(url, WRITE), error)
    }

    "fileHandleForUpdatingURL:error:" =>
    fn updating_url(_class, url: Option<&NSURL>, error: ErrorPlace) -> Result<Option<Owned>> {
        report(open(url, UPDATE), error)
    }
} }

methods! { const RAISING for NSFileHandle {
    "availableData" => fn available(&self) -> Result<Owned> {
        raising(self.read(usize::MAX, false))
    }

    "readDataToEndOfFile" => fn rest(&self) -> Result<Owned> {
        raising(self.read(usize::MAX, true))
    }

    "readDataOfLength:" => fn some(&self, length: usize) -> Result<Owned> {
        raising(self.read(length, true))
    }

    "writeData:" => fn write_data(&self, data: Option<&NSData>) -> Result<()> {
        raising(self.write(data))
    }

    "offsetInFile" => fn offset(&self) -> Result<u64> {
        raising(self.seek(|file| Ok(file.position)))
    }

    "seekToEndOfFile" => fn to_end(&self) -> Result<u64> { raising(self.seek(File::length)) }

    "seekToFileOffset:" => fn to(&self, offset: u64) -> Result<()> {
        raising(self.seek(|_| Ok(offset)).map(drop))
    }

    "truncateFileAtOffset:" => fn cut(&self, offset: u64) -> Result<()> {
        raising(self.truncate(offset))
    }

    "synchronizeFile" => fn synchronize(&self) -> Result<()> { raising(self.sync()) }
    "closeFile" => fn close_file(&self) -> Result<()> { raising(self.close()) }
} }

methods! { const REPORTING for NSFileHandle {
    "readDataToEndOfFileAndReturnError:" =>
    fn rest(&self, error: ErrorPlace) -> Result<Option<Owned>> {
        report(self.read(usize::MAX, true), error)
    }

    "readDataUpToLength:error:" =>
    fn some(&self, length: usize, error: ErrorPlace) -> Result<Option<Owned>> {
        report(self.read(length, true), error)
    }

    "writeData:error:" =>
    fn write_data(&self, data: Option<&NSData>, error: ErrorPlace) -> Result<bool> {
        succeeds(self.write(data), error)
    }

    "getOffset:error:" =>
    fn offset(&self, offset: Option<&mut u64>, error: ErrorPlace) -> Result<bool> {
        succeeds(self.seek(|file| Ok(file.position)).map(|it| put(offset, it)), error)
    }

    "seekToEndReturningOffset:error:" =>
    fn to_end(&self, offset: Option<&mut u64>, error: ErrorPlace) -> Result<bool> {
        succeeds(self.seek(File::length).map(|it| put(offset, it)), error)
    }

    "seekToOffset:error:" => fn to(&self, offset: u64, error: ErrorPlace) -> Result<bool> {
        succeeds(self.seek(|_| Ok(offset)).map(drop), error)
    }

    "truncateAtOffset:error:" => fn cut(&self, offset: u64, error: ErrorPlace) -> Result<bool> {
        succeeds(self.truncate(offset), error)
    }

    "synchronizeAndReturnError:" => fn synchronize(&self, error: ErrorPlace) -> Result<bool> {
        succeeds(self.sync(), error)
    }

    "closeAndReturnError:" => fn close_file(&self, error: ErrorPlace) -> Result<bool> {
        succeeds(self.close(), error)
    }
} }

impl NSFileHandle {
    fn with<T>(
        &self,
        verb: &str,
        work: impl FnOnce(&mut Target) -> files::Result<T>,
    ) -> Attempt<T> {
        let (target, path) = self.ivars();
        let outcome = work(&mut target.lock());
        path.attempt(verb, outcome)
    }

    /// Unless it `waits`, it takes from the input only what has come.
    fn read(&self, most: usize, waits: bool) -> Attempt<Owned> {
        let bytes = self.with(OPENED, |target| {
            let (mut bytes, mut piece) = (Vec::new(), vec![0; most.min(1 << 16)]);
            loop {
                let room = piece.len().min(most - bytes.len());
                let count = match target {
                    Target::Null => 0,
                    Target::Input if room == 0 || !waits && !bytes.is_empty() => 0,
                    Target::Input => io::read(&mut piece[..room]),
                    Target::File(file) => file.read(&mut piece[..room])?,
                    _ => return Err(Error::WRONG_ACCESS),
                };
                if count == 0 {
                    return Ok(bytes);
                }
                bytes.extend_from_slice(&piece[..count]);
            }
        })?;
        Ok(data(bytes)?)
    }

    fn write(&self, data: Option<&NSData>) -> Attempt<()> {
        let bytes = bytes_of(data)?;
        self.with(SAVED, |target| match target {
            Target::Null => Ok(()),
            Target::Output(stream) => {
                io::with(*stream, |out| out.write_bytes(&bytes));
                Ok(())
            }
            Target::File(file) => file.write_all(&bytes),
            _ => Err(Error::WRONG_ACCESS),
        })
    }

    fn seek(&self, place: impl FnOnce(&mut File) -> files::Result<u64>) -> Attempt<u64> {
        self.with(OPENED, |target| match target {
            Target::Null => Ok(0),
            Target::File(file) => place(file).inspect(|&position| file.position = position),
            _ => Err(Error::WRONG_ACCESS),
        })
    }

    fn truncate(&self, length: u64) -> Attempt<()> {
        self.seek(|file| file.set_length(length).map(|()| length)).map(drop)
    }

    fn sync(&self) -> Attempt<()> {
        self.with(SAVED, Target::sync)
    }

    fn close(&self) -> Attempt<()> {
        self.with(SAVED, |target| core::mem::take(target).sync())
    }
}

impl Target {
    fn sync(&mut self) -> files::Result<()> {
        match self {
            Self::File(file) => return file.sync(),
            Self::Output(_) => io::flush(),
            _ => {}
        }
        Ok(())
    }
}

fn handle(target: Target, path: Path) -> Result<Owned> {
    NSFileHandle::with_ivars((Mutex::new(target), path)).map(Strong::into_object)
}

fn open(place: impl Location, access: Access) -> Attempt<Owned> {
    let path = place.path(OPENED)?;
    let file =
        if path.is_folder() { Err(Error::IS_A_FOLDER) } else { File::open(path.bytes(), access) };
    Ok(handle(Target::File(path.attempt(OPENED, file)?), path)?)
}

fn raising<T>(attempt: Attempt<T>) -> Result<T> {
    match attempt {
        Ok(value) => Ok(value),
        Err(Failure::Raised(raised)) => Err(raised),
        Err(Failure::Error(error)) => Err(complaint(
            NSFileHandleOperationException,
            format_args!("{}", describe(Some(&error))?),
        )),
    }
}
