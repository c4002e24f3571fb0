//! Where the kernel, the runtime and their headers are.

pub mod recipe;

use std::path::{Path, PathBuf};

use std::{env, fs};

use anyhow::{Context, Result, ensure};

use self::recipe::Variant;

pub struct Distribution {
    /// The cargo workspace.
    pub root: PathBuf,
}

impl Distribution {
    pub fn locate() -> Result<Self> {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
        ensure!(root.is_dir(), "the checkout that this command was built in has gone");
        Ok(Self { root: root.canonicalize()? })
    }

    /// The system library, if it was built ahead of time.
    pub fn prebuilt(&self, variant: Variant) -> Result<Option<PathBuf>> {
        let archive = self.root.join("lib").join(variant.file_name());
        Ok(archive.try_exists()?.then_some(archive))
    }
}

/// The user's folder for files that can be made again.
pub fn cache_folder() -> Result<PathBuf> {
    let base = env::var_os("XDG_CACHE_HOME").filter(|it| !it.is_empty()).map(PathBuf::from);
    let base = base.or_else(|| Some(env::home_dir()?.join(".cache")));
    let folder = base.context("neither HOME nor XDG_CACHE_HOME is set")?.join("bare-objc");
    fs::create_dir_all(&folder).with_context(|| {
        format!("cannot make {}; XDG_CACHE_HOME can name another place", folder.display())
    })?;
    Ok(folder)
}
