//! What a place that keeps files must supply.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::time::Duration;

/// Why a call failed, as the number that C's `errno` gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Error(pub i32);

#[allow(missing_docs)]
impl Error {
    pub const NOT_FOUND: Self = Self(2);
    pub const INPUT_OUTPUT: Self = Self(5);
    pub const WRONG_ACCESS: Self = Self(9);
    pub const DENIED: Self = Self(13);
    pub const EXISTS: Self = Self(17);
    pub const NOT_A_FOLDER: Self = Self(20);
    pub const IS_A_FOLDER: Self = Self(21);
    pub const INVALID: Self = Self(22);
    pub const NO_SPACE: Self = Self(28);
    pub const READ_ONLY: Self = Self(30);
    pub const NAME_TOO_LONG: Self = Self(36);
    pub const NO_VOLUME: Self = Self(38);
    pub const NOT_EMPTY: Self = Self(39);
    pub const LINK_LOOP: Self = Self(40);
    pub const UNSUPPORTED: Self = Self(95);
}

/// The outcome of a call on files.
pub type Result<T> = core::result::Result<T, Error>;

/// How a file is opened.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Access {
    /// It may be read.
    pub read: bool,
    /// It may be written.
    pub write: bool,
    /// Each write goes to its end.
    pub append: bool,
    /// It is made if it does not exist.
    pub create: bool,
    /// With `create`, it must not exist.
    pub exclusive: bool,
    /// It is emptied.
    pub truncate: bool,
}

impl Access {
    /// As `fopen`'s `"r"`.
    pub const READ: Self = Self {
        read: true,
        write: false,
        append: false,
        create: false,
        exclusive: false,
        truncate: false,
    };
    /// As `fopen`'s `"w"`.
    pub const REPLACE: Self =
        Self { read: false, write: true, create: true, truncate: true, ..Self::READ };
}

/// What a path names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// A file.
    File {
        /// Its size in bytes.
        length: u64,
    },
    /// A folder.
    Folder,
}

/// A tree of files. A path has `/` between its names, and is never empty. One that does not begin
/// with `/` starts from [`start_folder`](Self::start_folder).
pub trait Volume: Sync {
    /// The absolute path of the folder that a program starts in.
    fn start_folder(&self) -> Result<Vec<u8>>;
    /// Opens a file. The caller sees to `exclusive` and `append`.
    fn open(&self, path: &[u8], access: Access) -> Result<Box<dyn Contents>>;
    /// What the path names.
    fn status(&self, path: &[u8]) -> Result<Status>;
    /// When it was last written, as the time since 1970.
    fn modified(&self, path: &[u8]) -> Result<Duration>;
    /// The names in a folder, without `.` and `..`.
    fn list(&self, path: &[u8]) -> Result<Vec<Vec<u8>>>;
    /// Makes a folder where there is nothing.
    fn make_folder(&self, path: &[u8]) -> Result<()>;
    /// Removes a file or an empty folder.
    fn remove(&self, path: &[u8]) -> Result<()>;
    /// Moves a file or folder, in place of any file at `to`.
    fn rename(&self, from: &[u8], to: &[u8]) -> Result<()>;
}

/// The bytes of an open file. Dropping this closes it.
pub trait Contents: Send {
    /// Gives the number of bytes read, which is 0 at the end.
    fn read_at(&mut self, offset: u64, into: &mut [u8]) -> Result<usize>;
    /// Gives the number of bytes written. A gap before `offset` reads as zeroes.
    fn write_at(&mut self, offset: u64, bytes: &[u8]) -> Result<usize>;
    /// The size in bytes.
    fn length(&mut self) -> Result<u64>;
    /// Cuts the file down to `length`, which is less than its size.
    fn shorten(&mut self, length: u64) -> Result<()>;
    /// Sends on whatever the volume has held back.
    fn sync(&mut self) -> Result<()> {
        Ok(())
    }
}
