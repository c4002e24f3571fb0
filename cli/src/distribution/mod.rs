//! Where the kernel, the runtime and their headers are.
//!
//! A development build uses the checkout that it was built in. A release build carries a copy of
//! the workspace (see `build.rs`), and unpacks it into the user's cache.

pub mod cache;
pub mod vendor;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
pub use bare_objc_recipe as recipe;

pub use self::cache::cache_folder;
use self::recipe::{WORKSPACE, upstream};
use crate::tools;

include!(concat!(env!("OUT_DIR"), "/bundle.rs"));

pub struct Distribution {
    /// The cargo workspace.
    pub root: PathBuf,
}

impl Distribution {
    pub fn locate() -> Result<Self> {
        let root = match FILES {
            [] => Path::new(env!("CARGO_MANIFEST_DIR"))
                .join("..")
                .canonicalize()
                .context("the checkout that this development build belongs to has gone")?,
            _ => cache::entry(&entry_name(WORKSPACE), |into| unpack(WORKSPACE, &[""], into))?,
        };
        Ok(Self { root })
    }

    /// Whether the library or program of this name was built ahead of time.
    pub fn has_prebuilt(name: &str) -> bool {
        FILES.iter().any(|file| Path::new(file.0) == Path::new(recipe::PREBUILT).join(name))
    }

    /// Its file, if so. These are large, and each is unpacked when it is first needed.
    pub fn prebuilt(&self, name: &str) -> Result<Option<PathBuf>> {
        let folder = || cache::entry(&entry_name(name), |to| unpack(recipe::PREBUILT, &[name], to));
        Self::has_prebuilt(name).then(|| Ok(folder()?.join(name))).transpose()
    }

    /// Copies these folders or files of the C and C++ libraries' source.
    pub fn copy_upstream(&self, parts: &[&str], into: &Path) -> Result<()> {
        if !FILES.is_empty() {
            return unpack(upstream::BUNDLED, parts, into);
        }
        let files = upstream::files(tools::CARGO.command()?, &self.root)?;
        let mut chosen = files.iter().filter(|(name, _)| is_among(name, parts));
        chosen.try_for_each(|(name, path)| write(&into.join(name), &fs::read(path)?))
    }
}

fn entry_name(part: &str) -> String {
    format!("{}-{DIGEST}-{part}", env!("CARGO_PKG_VERSION"))
}

fn is_among(name: &Path, parts: &[&str]) -> bool {
    parts.iter().any(|part| name.starts_with(part))
}

/// Writes out these parts of one folder of the bundle.
fn unpack(folder: &str, parts: &[&str], into: &Path) -> Result<()> {
    for (name, deflated) in FILES {
        let Ok(name) = Path::new(name).strip_prefix(folder) else { continue };
        if is_among(name, parts) {
            let contents = miniz_oxide::inflate::decompress_to_vec(deflated);
            write(&into.join(name), &contents.ok().context("this command's file is damaged")?)?;
        }
    }
    Ok(())
}

/// Writes a file, and any folder that it needs.
pub fn write(path: &Path, contents: &[u8]) -> Result<()> {
    let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
    let written = folder.and_then(|()| fs::write(path, contents));
    written.with_context(|| format!("cannot write {}", path.display()))
}
