//! Where the kernel, the runtime and their headers are.
//!
//! A development build uses the checkout that it was built in. A release build carries a copy of
//! the workspace (see `build.rs`), and unpacks it into the user's cache.

pub mod recipe;

use std::fs::DirBuilder;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

include!(concat!(env!("OUT_DIR"), "/bundle.rs"));

pub struct Distribution {
    /// The cargo workspace.
    pub root: PathBuf,
}

impl Distribution {
    pub fn locate() -> Result<Self> {
        let root = match FILES {
            [] => Path::new(env!("CARGO_MANIFEST_DIR"))
                .join("../..")
                .canonicalize()
                .context("the checkout that this development build belongs to has gone")?,
            _ => unpack()?,
        };
        Ok(Self { root })
    }

    /// The library or program of this name, if it was built ahead of time.
    pub fn prebuilt(&self, name: &str) -> Option<PathBuf> {
        Some(self.root.join(recipe::PREBUILT).join(name)).filter(|path| path.is_file())
    }
}

fn unpack() -> Result<PathBuf> {
    let cache = cache_folder()?;
    let root = cache.join(format!("{}-{DIGEST}", env!("CARGO_PKG_VERSION")));
    // File by file, since a cleaner of old files may have taken some. Each appears whole or not
    // at all, so runs that start together do not see each other's work half done.
    let missing: Vec<_> = FILES.iter().filter(|(name, _)| !root.join(name).exists()).collect();
    if !missing.is_empty() {
        let staging = TempDir::new_in(&cache)?;
        let staged = staging.path().join("file");
        for (name, contents) in missing {
            let path = root.join(name);
            fs::create_dir_all(path.parent().unwrap_or(&root))
                .and_then(|()| fs::write(&staged, contents))
                .and_then(|()| fs::rename(&staged, &path))
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
    }
    Ok(root)
}

/// The user's folder for files that can be made again.
pub fn cache_folder() -> Result<PathBuf> {
    let chosen = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|it| it.is_absolute());
    let usual = chosen.or_else(|| Some(env::home_dir()?.join(".cache")));
    // SAFETY: `geteuid` has no preconditions.
    let user = unsafe { libc::geteuid() };
    let make = |folder: PathBuf| -> Result<PathBuf> {
        let made = DirBuilder::new().recursive(true).mode(0o700).create(&folder);
        made.with_context(|| format!("cannot make {}", folder.display()))?;
        // Programs are linked from what is in it, so it must be no one else's.
        ensure!(folder.symlink_metadata()?.uid() == user, "{} is another user's", folder.display());
        Ok(folder)
    };
    // Some accounts, such as a build service's, have no home that they can write to.
    let in_home = usual.and_then(|base| make(base.join("bare-objc")).ok());
    in_home.map_or_else(|| make(env::temp_dir().join(format!("bare-objc-cache-{user}"))), Ok)
}
