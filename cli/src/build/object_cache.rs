//! Keeps what clang made of each file, so that an unchanged one is not compiled again.
//!
//! An entry is named for the command line. It holds the object, clang's warnings, and a mark of
//! every file that clang read, and is used only if all those marks still hold.

use std::collections::HashMap;
use std::fs::{self, File, Metadata};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::time::{Duration, SystemTime};
use std::{env, io};

use anyhow::Result;
use tempfile::NamedTempFile;

use super::project::HeaderMap;
use crate::distribution::cache_folder;

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
/// An entry that has not been used for this long is deleted.
const KEPT_FOR: Duration = DAY.saturating_mul(14);

/// What compiling a file came to.
pub struct Compiled {
    pub object: Vec<u8>,
    pub warnings: String,
    /// The source file, and all that it included.
    pub inputs: Vec<PathBuf>,
}

/// An entry starts with this as a line of JSON: the warnings, the marks, and the object's hash.
type Preamble = (String, Vec<(PathBuf, u64)>, u64);

pub struct ObjectCache {
    folder: PathBuf,
    /// The files below these are too many to read, and are judged by their size and times.
    our_folders: [PathBuf; 2],
    /// When this build began, by the file system's clock.
    started: (i64, i64),
    marks: Mutex<HashMap<PathBuf, u64>>,
}

impl ObjectCache {
    pub fn open(distribution_root: &Path) -> Result<Self> {
        let cache = cache_folder()?;
        let folder = cache.join("objects");
        fs::create_dir_all(&folder)?;
        // Another run may be at it too, and nothing depends on it.
        _ = prune(&folder);
        let started = last_change(&tempfile::tempfile_in(&folder)?.metadata()?);
        let our_folders = [cache, distribution_root.join("libc")];
        Ok(Self { folder, our_folders, started, marks: Mutex::default() })
    }

    /// The entry for a command, which looks for headers in `searched`.
    pub fn entry<'a>(
        &self,
        command: &Command,
        searched: impl Iterator<Item = &'a Path>,
    ) -> Result<PathBuf> {
        let clang = stamp(&fs::metadata(command.get_program())?);
        let words = Vec::from_iter(command.get_args());
        let variables = ["CPATH", "C_INCLUDE_PATH", "OBJC_INCLUDE_PATH"].map(env::var_os);
        // A new header may hide one that was found further down the search path.
        let listings: Vec<_> = searched.map(|folder| self.mark(folder)).collect();
        let key = hash((clang, words, variables, listings, env::current_dir().ok()));
        Ok(self.folder.join(format!("{key:016x}")))
    }

    pub fn load(&self, entry: &Path) -> Option<Compiled> {
        let mut preamble = fs::read(entry).ok()?;
        let object = preamble.split_off(preamble.iter().position(|&it| it == b'\n')? + 1);
        let (warnings, marks, object_hash): Preamble = serde_json::from_slice(&preamble).ok()?;
        if hash(&object) != object_hash || marks.iter().any(|(it, mark)| self.mark(it) != *mark) {
            return None;
        }
        _ = File::open(entry).and_then(|file| file.set_modified(SystemTime::now()));
        Some(Compiled { object, warnings, inputs: marks.into_iter().map(|(it, _)| it).collect() })
    }

    /// Does nothing if an input has been written since the build began: clang may have missed that.
    pub fn store(&self, entry: &Path, compiled: &Compiled) -> Result<()> {
        let marks: Vec<_> = compiled.inputs.iter().map(|it| (it.clone(), self.mark(it))).collect();
        let is_settled =
            |it: &PathBuf| it.metadata().is_ok_and(|it| last_change(&it) <= self.started);
        if compiled.inputs.iter().all(is_settled) {
            let preamble: Preamble = (compiled.warnings.clone(), marks, hash(&compiled.object));
            let mut file = NamedTempFile::new_in(&self.folder)?;
            file.write_all(
                &[&serde_json::to_vec(&preamble)?, &b"\n"[..], &compiled.object].concat(),
            )?;
            file.persist(entry)?;
        }
        Ok(())
    }

    /// Changes with a file's contents, or with the names of the headers in a folder.
    fn mark(&self, path: &Path) -> u64 {
        let marks = || self.marks.lock().expect("a worker panicked");
        let known = marks().get(path).copied();
        known.unwrap_or_else(|| {
            let mark = if let Ok(entries) = fs::read_dir(path) {
                let names = entries.flatten().map(|entry| PathBuf::from(entry.file_name()));
                names.filter(|name| HeaderMap::is_header(name)).map(hash).fold(0, u64::wrapping_add)
            } else if self.our_folders.iter().any(|folder| path.starts_with(folder)) {
                hash(path.metadata().ok().as_ref().map(stamp))
            } else {
                hash(fs::read(path).ok())
            };
            *marks().entry(path.to_owned()).or_insert(mark)
        })
    }
}

pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Unlike the time of modification, no program can set it back.
fn last_change(file: &Metadata) -> (i64, i64) {
    (file.ctime(), file.ctime_nsec())
}

fn stamp(file: &Metadata) -> u64 {
    hash((file.len(), last_change(file)))
}

/// At most once a day.
fn prune(folder: &Path) -> io::Result<()> {
    let age = |path: &Path| path.metadata().ok()?.modified().ok()?.elapsed().ok();
    let last_pruned = folder.join("pruned");
    if age(&last_pruned).is_none_or(|age| age > DAY) {
        fs::write(last_pruned, "")?;
        let entries = fs::read_dir(folder)?.flatten().map(|entry| entry.path());
        entries.filter(|entry| age(entry) > Some(KEPT_FOR)).try_for_each(fs::remove_file)?;
    }
    Ok(())
}

/// The inputs in a rule that `clang -MD -MT object` wrote for make.
pub fn inputs_in(rule: &[u8]) -> Vec<PathBuf> {
    let rule = String::from_utf8_lossy(rule).replace("\\\n", " ").replace("\\ ", "\0");
    let words = rule.split_ascii_whitespace().skip(1);
    words.map(|it| it.replace('\0', " ").replace("\\#", "#").replace("$$", "$").into()).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn makes_escapes_are_undone() {
        let inputs = super::inputs_in("object: a\\ b.m \\\n  /é/\\#1$$.h c.h\n".as_bytes());
        assert_eq!(inputs, ["a b.m", "/é/#1$.h", "c.h"].map(std::path::PathBuf::from));
    }
}
