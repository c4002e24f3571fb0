//! A path, what can be done with it, and the errors that name it.

use alloc::format;
use alloc::string::String;

use bare_objc_kernel::entropy;
use bare_objc_kernel::files::{self, Access, Error, File, Status};

use crate::algorithms::path::{join, last, parent};
use crate::define::*;
use crate::failure::{Attempt, Details, Failure, cocoa, error};
use crate::identifiers::url::NSURL;
use crate::program::error::{NSFilePathErrorKey, NSPOSIXErrorDomain, NSUnderlyingErrorKey};
use crate::text::concrete::{chars_or_empty, string_of};
use crate::text::string::NSString;

pub const OPENED: &str = "opened";
pub const SAVED: &str = "saved";

#[derive(Clone, Default)]
pub struct Path(pub String);

/// What names a file. Nil names none.
pub trait Location {
    /// `verb` is what could not be done, if it is not a file's name.
    fn path(self, verb: &str) -> Attempt<Path>;
}

impl Location for Option<&NSString> {
    fn path(self, verb: &str) -> Attempt<Path> {
        Path(chars_or_empty(self)?.to_utf8()).checked(verb)
    }
}

impl Location for Option<&NSURL> {
    fn path(self, verb: &str) -> Attempt<Path> {
        let Some(url) = self else { return Path::default().checked(verb) };
        let not_a_file = || {
            Path(format!("{}", url.parts())).refusal(
                verb,
                [262, 518],
                "only a file URL is supported",
            )
        };
        Path(url.file_path().ok_or_else(not_a_file)?).checked(verb)
    }
}

impl Path {
    fn checked(self, verb: &str) -> Attempt<Self> {
        match self.0.is_empty() || self.0.contains('\0') {
            true => Err(self.refusal(verb, [258, 514], "the file name is invalid")),
            false => Ok(self),
        }
    }

    pub fn bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }

    pub fn child(&self, name: &str) -> Self {
        Self(join([&*self.0, name]))
    }

    pub fn current_folder() -> Self {
        Self::from_bytes(&files::current_folder().unwrap_or_else(|_| b"/".into()))
    }

    pub fn absolute(&self) -> Self {
        files::absolute(self.bytes()).map_or_else(|_| self.clone(), |it| Self::from_bytes(&it))
    }

    fn from_bytes(bytes: &[u8]) -> Self {
        Self(String::from_utf8_lossy(bytes).into())
    }

    pub fn is_folder(&self) -> bool {
        files::is_folder(self.bytes())
    }

    pub fn exists(&self) -> bool {
        files::status(self.bytes()).is_ok()
    }

    pub fn status(&self) -> Attempt<Status> {
        self.attempt(OPENED, files::status(self.bytes()))
    }

    pub fn list(&self) -> Attempt<Vec<String>> {
        Ok(self
            .attempt(OPENED, files::list(self.bytes()))?
            .iter()
            .map(|it| Self::from_bytes(it).0)
            .collect())
    }

    pub fn read(&self) -> Attempt<Vec<u8>> {
        if let Status::File { length } = self.status()?
            && Vec::<u8>::new().try_reserve_exact(length as usize + 1).is_err()
        {
            return Err(self.refusal(OPENED, [263, 263], "it is too large"));
        }
        self.attempt(OPENED, files::read(self.bytes()))
    }

    pub fn write(&self, bytes: &[u8]) -> Attempt<()> {
        self.attempt(SAVED, files::write(self.bytes(), bytes))
    }

    pub fn write_new(&self, bytes: &[u8]) -> Attempt<()> {
        self.attempt(SAVED, create(self, bytes))
    }

    /// The bytes go to a new file in the same folder, which then takes this one's name.
    pub fn write_atomically(&self, bytes: &[u8]) -> Attempt<()> {
        let mut noise = [0; 8];
        entropy::fill(&mut noise);
        let draft =
            Self(parent(&self.0)).child(&format!(".draft-{:016x}", u64::from_le_bytes(noise)));
        let outcome =
            create(&draft, bytes).and_then(|()| files::rename(draft.bytes(), self.bytes()));
        self.attempt(SAVED, outcome.inspect_err(|_| _ = files::remove(draft.bytes())))
    }

    pub fn attempt<T>(&self, verb: &str, outcome: files::Result<T>) -> Attempt<T> {
        outcome.map_err(|cause| self.failure(verb, cause))
    }

    #[cold]
    pub fn failure(&self, verb: &str, cause: Error) -> Failure {
        let other = format!("the system gave error {}", cause.0);
        let (codes, why) = match cause {
            Error::NOT_FOUND if verb == SAVED => ([260, 4], "its folder doesn’t exist"),
            Error::NOT_FOUND => ([260, 4], "there is no such file"),
            Error::DENIED | Error(1) => ([257, 513], "you don’t have permission"),
            Error::NAME_TOO_LONG => ([258, 514], "the file name is too long"),
            Error::EXISTS => ([256, 516], "a file with the same name already exists"),
            Error::NO_SPACE => ([256, 640], "there isn’t enough space"),
            Error::READ_ONLY => ([256, 642], "the volume is read only"),
            Error::IS_A_FOLDER => ([256, 512], "it is a folder"),
            Error::NOT_A_FOLDER => ([256, 512], "its path leads through what is not a folder"),
            Error::WRONG_ACCESS => ([256, 512], "it is not open for that"),
            Error::NO_VOLUME => ([256, 512], "there is no host or card to keep files"),
            _ => ([256, 512], &*other),
        };
        let underlying = || error(NSPOSIXErrorDomain, cause.0 as isize, why.into(), Vec::new());
        self.error(verb, codes, why, || Ok([(NSUnderlyingErrorKey, underlying()?)].into()))
    }

    /// `codes` are those for reading and for writing.
    #[cold]
    pub fn refusal(&self, verb: &str, codes: [isize; 2], why: &str) -> Failure {
        self.error(verb, codes, why, || Ok(Vec::new()))
    }

    fn error(
        &self,
        verb: &str,
        codes: [isize; 2],
        why: &str,
        more: impl FnOnce() -> Result<Details>,
    ) -> Failure {
        let description = format!("The file “{}” couldn’t be {verb} because {why}.", last(&self.0));
        cocoa(codes[usize::from(verb != OPENED)], description, || {
            Ok([(NSFilePathErrorKey, string_of(&self.0)?)].into_iter().chain(more()?).collect())
        })
    }
}

pub const NEW_FILE: Access = Access { exclusive: true, ..Access::REPLACE };

fn create(path: &Path, bytes: &[u8]) -> files::Result<()> {
    let mut file = File::open(path.bytes(), NEW_FILE)?;
    file.write_all(bytes)?;
    file.sync()
}
