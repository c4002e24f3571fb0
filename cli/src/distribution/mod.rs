//! Where the kernel, the runtime and their headers are.
//!
//! A development build uses the checkout that it was built in. A release build carries a copy of
//! the workspace (see `build.rs`), and unpacks it into the user's cache.

use std::fs::DirBuilder;
use std::io::Write;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
pub use bare_objc_recipe as recipe;
use tempfile::NamedTempFile;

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
            _ => cache_folder()?.join(format!("{}-{DIGEST}", env!("CARGO_PKG_VERSION"))),
        };
        unpack(&root, |path| !path.starts_with(recipe::PREBUILT))?;
        Ok(Self { root })
    }

    /// Whether the library or program of this name was built ahead of time.
    pub fn has_prebuilt(name: &str) -> bool {
        FILES.iter().any(|file| Path::new(file.0) == prebuilt_path(name))
    }

    /// Its file, if so. These are large, and each is unpacked when it is first needed.
    pub fn prebuilt(&self, name: &str) -> Result<Option<PathBuf>> {
        let wanted = prebuilt_path(name);
        unpack(&self.root, |path| path == wanted)?;
        Ok(Self::has_prebuilt(name).then(|| self.root.join(wanted)))
    }
}

fn prebuilt_path(name: &str) -> PathBuf {
    Path::new(recipe::PREBUILT).join(name)
}

/// Writes each chosen file that is not there, so that what a cleaner has taken comes back.
fn unpack(root: &Path, chosen: impl Fn(&Path) -> bool) -> Result<()> {
    for (name, deflated) in FILES.iter().filter(|file| chosen(Path::new(file.0))) {
        let path = root.join(name);
        let folder = path.parent().unwrap_or(root);
        // Whole or not at all, since another run may be starting too.
        let write = || -> Result<()> {
            fs::create_dir_all(folder)?;
            let mut file = NamedTempFile::new_in(folder)?;
            let contents = miniz_oxide::inflate::decompress_to_vec(deflated);
            file.write_all(&contents.ok().context("this command's copy is damaged")?)?;
            Ok(file.persist(&path).map(drop)?)
        };
        if !path.exists() {
            write().with_context(|| format!("cannot write {}", path.display()))?;
        }
    }
    Ok(())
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
