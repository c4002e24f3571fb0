//! Going through a tree of folders: `NSDirectoryEnumerator`, copying and removing.

use alloc::string::String;

use bare_objc_kernel::files::{self, Access, Error, File};

use super::attributes::attributes;
use super::path::{NEW_FILE, OPENED, Path, SAVED};
use super::urls::file_url;
use crate::algorithms::path::{join, last};
use crate::collections::enumerator::NSEnumerator;
use crate::define::*;
use crate::failure::{Attempt, report};
use crate::text::concrete::string_of;

pub const SKIPS_DESCENDANTS: usize = 1;
const SKIPS_HIDDEN: usize = 4;

/// Everything below a folder, each folder before what is in it.
#[derive(Default)]
pub struct Walk {
    root: Path,
    /// `NSDirectoryEnumerationOptions`.
    options: usize,
    /// Paths from the root, the next one last.
    pending: Vec<String>,
    current: Option<String>,
    /// Whether what is in the current one comes next.
    descends: bool,
}

impl Walk {
    pub fn new(root: Path, options: usize) -> Attempt<Self> {
        let mut pending = root.list()?;
        pending.reverse();
        Ok(Self { root, options, pending, current: None, descends: false })
    }
}

impl Iterator for Walk {
    type Item = String;

    /// A folder that cannot be listed is passed over.
    fn next(&mut self) -> Option<String> {
        if let Some(current) = self.current.as_deref().filter(|_| self.descends) {
            let names = files::list(self.root.child(current).bytes()).unwrap_or_default();
            self.pending.extend(
                names.iter().rev().map(|name| join([current, &String::from_utf8_lossy(name)])),
            );
        }
        let is_shown =
            |path: &String| self.options & SKIPS_HIDDEN == 0 || !last(path).starts_with('.');
        self.current = core::iter::from_fn(|| self.pending.pop()).find(is_shown);
        self.descends = self.options & SKIPS_DESCENDANTS == 0;
        self.current.clone()
    }
}

class! {
    pub struct NSDirectoryEnumerator: NSEnumerator {
        // With whether it gives URLs.
        ivars: (Storage<Walk>, bool) = Default::default(),
        include: [METHODS],
    }
}

methods! { const METHODS for NSDirectoryEnumerator {
    "nextObject" => fn next(&self) -> Result<Option<Owned>> {
        let (walk, gives_urls) = self.ivars();
        let item = |path: String| {
            if *gives_urls {
                file_url(&walk.read(|it| it.root.child(&path)))
            } else {
                string_of(path)
            }
        };
        walk.write(Walk::next).map(item).transpose()
    }

    "skipDescendants" => fn skip(&self) { self.ivars().0.write(|walk| walk.descends = false) }
    "skipDescendents" => fn skip_too(&self) { self.ivars().0.write(|walk| walk.descends = false) }

    "level" => fn level(&self) -> usize {
        self.ivars().0.read(|walk| walk.current.as_ref().map_or(0, |it| it.split('/').count()))
    }

    "fileAttributes" => fn attributes(&self) -> Result<Option<Owned>> {
        let path = self.ivars().0.read(|walk| walk.current.as_ref().map(|it| walk.root.child(it)));
        path.map_or(Ok(None), |path| report(attributes(&path), None))
    }
} }

pub fn enumerator(walk: Walk, gives_urls: bool) -> Result<Owned> {
    NSDirectoryEnumerator::with_ivars((Storage::new(walk), gives_urls)).map(Strong::into_object)
}

/// It goes into a folder only when that will not go, so it never follows a link.
pub fn remove(path: &Path) -> Attempt<()> {
    let mut outcome = files::remove(path.bytes());
    if outcome == Err(Error::NOT_EMPTY) {
        path.list()?.iter().try_for_each(|name| remove(&path.child(name)))?;
        outcome = files::remove(path.bytes());
    }
    path.attempt("removed", outcome)
}

pub fn copy(from: &Path, to: &Path) -> Attempt<()> {
    const VERB: &str = "made";
    from.status()?;
    if !from.is_folder() {
        let mut source = from.attempt(OPENED, File::open(from.bytes(), Access::READ))?;
        let mut target = to.attempt(VERB, File::open(to.bytes(), NEW_FILE))?;
        let mut buffer = alloc::vec![0; 1 << 16];
        while let count @ 1.. = from.attempt(OPENED, source.read(&mut buffer))? {
            to.attempt(VERB, target.write_all(&buffer[..count]))?;
        }
        return to.attempt(VERB, target.sync());
    }
    if to.absolute().0.starts_with(&alloc::format!("{}/", from.absolute().0.trim_end_matches('/')))
    {
        return Err(to.refusal(VERB, [512, 512], "a folder cannot be copied into itself"));
    }
    let names = from.list()?;
    to.attempt(VERB, files::make_folder(to.bytes()))?;
    names.iter().try_for_each(|name| copy(&from.child(name), &to.child(name)))
}

pub fn relocate(from: &Path, to: &Path) -> Attempt<()> {
    const OTHER_VOLUME: Error = Error(18);
    if to.exists() {
        return Err(to.failure("made", Error::EXISTS));
    }
    match files::rename(from.bytes(), to.bytes()) {
        Err(OTHER_VOLUME) => copy(from, to).and_then(|()| remove(from)),
        Err(cause) if from.exists() => Err(to.failure(SAVED, cause)),
        outcome => from.attempt("moved", outcome),
    }
}

pub fn are_equal(left: &Path, right: &Path) -> Attempt<bool> {
    if !left.is_folder() {
        return Ok(left.status()? == right.status()? && left.read()? == right.read()?);
    }
    let names = left.list()?;
    let mut answers = names.iter().map(|name| are_equal(&left.child(name), &right.child(name)));
    Ok(names == right.list()? && answers.find(|it| !matches!(it, Ok(true))).unwrap_or(Ok(true))?)
}
