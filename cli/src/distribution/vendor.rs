//! A cargo project's own copy of the library crates, with which it builds wherever it is taken.
//!
//! A list of checksums beside the files tells the user's edits from what an older release wrote.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};
use crc::{CRC_32_ISO_HDLC, Crc};

use super::{recipe, write};

pub const FOLDER: &str = "vendor";

const PARTS: [&str; 8] = [
    "Cargo.toml",
    "LICENSE-APACHE",
    "LICENSE-MIT",
    "cli/build-script",
    "foundation",
    "kernel",
    "libc",
    "runtime",
];

/// Each line has a checksum in hexadecimal, a space and a path.
const CHECKSUMS: &str = "checksums";
/// The first release wrote no list. This is the one that it would have.
const FIRST_CHECKSUMS: &str = include_str!("../../templates/version-1.checksums");

/// What it takes to bring a copy up to this release.
pub struct Refresh {
    folder: PathBuf,
    /// The new contents of each file that must change, or `None` if it must go.
    pub changes: BTreeMap<PathBuf, Option<Vec<u8>>>,
    /// Those among them that the user has edited.
    pub conflicts: Vec<PathBuf>,
    checksums: String,
}

impl Refresh {
    pub fn plan(folder: &Path, root: &Path) -> Result<Self> {
        let old = read_checksums(&folder.join(CHECKSUMS))?;
        let mut new = BTreeMap::new();
        for file in recipe::files_below(root, &PARTS) {
            new.insert(file.strip_prefix(root)?.to_owned(), fs::read(&file)?);
        }
        let line =
            |(name, it): (&PathBuf, &Vec<u8>)| format!("{:08x} {}\n", checksum(it), name.display());
        let checksums = new.iter().map(line).collect();
        let (mut changes, mut conflicts) = (BTreeMap::new(), Vec::new());
        for name in BTreeSet::from_iter(old.keys().chain(new.keys()).cloned()) {
            let (path, contents) = (folder.join(&name), new.remove(&name));
            let found = read_if_there(&path)?.as_deref().map(checksum);
            let (written, wanted) = (old.get(&name).copied(), contents.as_deref().map(checksum));
            let is_edited = found.is_some() && found != written;
            // An edit stays if this release has not changed the file.
            if found == wanted || (is_edited && written == wanted) {
                continue;
            }
            conflicts.extend(is_edited.then(|| path.clone()));
            changes.insert(path, contents);
        }
        Ok(Self { folder: folder.to_owned(), changes, conflicts, checksums })
    }

    /// The list is written last, so that a run which is cut short can be repeated.
    pub fn apply(&self) -> Result<()> {
        for (path, contents) in &self.changes {
            if let Some(contents) = contents {
                write(path, contents)?;
                continue;
            }
            fs::remove_file(path).with_context(|| format!("cannot delete {}", path.display()))?;
            // Only an empty folder can be removed.
            _ = path.ancestors().skip(1).try_for_each(fs::remove_dir);
        }
        write(&self.folder.join(CHECKSUMS), self.checksums.as_bytes())
    }
}

fn read_checksums(path: &Path) -> Result<BTreeMap<PathBuf, u32>> {
    let bytes = read_if_there(path)?.unwrap_or(FIRST_CHECKSUMS.into());
    let entry = |line: &str| {
        let (checksum, name) = line.split_once(' ')?;
        let is_inside = Path::new(name).components().all(|it| matches!(it, Component::Normal(_)));
        is_inside.then_some((name.into(), u32::from_str_radix(checksum, 16).ok()?))
    };
    let entries: Option<_> = String::from_utf8_lossy(&bytes).lines().map(entry).collect();
    entries.with_context(|| format!("{} is damaged", path.display()))
}

fn read_if_there(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        read => read.map(Some).with_context(|| format!("cannot read {}", path.display())),
    }
}

/// Leaves out carriage returns, which git may have added.
fn checksum(contents: &[u8]) -> u32 {
    static CRC: Crc<u32> = Crc::<u32>::new(&CRC_32_ISO_HDLC);
    let mut digest = CRC.digest();
    contents.split(|&byte| byte == b'\r').for_each(|part| digest.update(part));
    digest.finalize()
}
