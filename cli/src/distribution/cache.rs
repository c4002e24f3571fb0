//! The user's folder for what can be made again. Every checkout and installation shares it.

use std::fs::{self, DirBuilder, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::{env, io};

use anyhow::{Context, Result, anyhow, ensure};

use super::recipe::files_below;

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
        let probe = tempfile::tempfile_in(&folder);
        probe.with_context(|| format!("cannot write in {}", folder.display()))?;
        Ok(folder)
    };
    // Some accounts, such as a build service's, have no home that they can write to.
    let in_home = usual.context("there is no home").and_then(|base| make(base.join("bare-objc")));
    in_home.or_else(|first| {
        make(env::temp_dir().join(format!("bare-objc-cache-{user}")))
            .map_err(|second| anyhow!("no folder will do as a cache: {first:#}, and {second:#}"))
    })
}

/// The cache's folder of this name. `fill` fills it if it is new, or if anything has touched it.
pub fn entry(name: &str, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    keep(cache_folder()?.join(name), fill)
}

/// A file in the cache with these contents. Its name changes whenever they do.
pub fn file_holding(contents: &[u8], extension: &str) -> Result<PathBuf> {
    let mut hasher = DefaultHasher::new();
    contents.hash(&mut hasher);
    let folder = cache_folder()?.join("files");
    let path = folder.join(format!("{:016x}.{extension}", hasher.finish()));
    if !fs::read(&path).is_ok_and(|found| found == contents) {
        fs::create_dir_all(&folder)?;
        // Renamed into place, since another run may be about to read it.
        let file = tempfile::NamedTempFile::new_in(&folder)?;
        fs::write(&file, contents)?;
        file.persist(&path)?;
    }
    Ok(path)
}

fn keep(folder: PathBuf, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let stamp = folder.with_added_extension("stamp");
    let now = || fingerprint(&folder, &["."]);
    let is_whole = || fs::read_to_string(&stamp).is_ok_and(|it| now().is_ok_and(|now| it == now));
    if is_whole() {
        return Ok(folder);
    }
    let unwritable = || format!("cannot write {} in the cache", folder.display());
    // Another run may be filling it.
    let lock = File::create(folder.with_added_extension("lock")).with_context(unwritable)?;
    lock.lock()?;
    if !is_whole() {
        _ = fs::remove_dir_all(&folder).or_else(|_| fs::remove_file(&folder));
        fs::create_dir(&folder).with_context(unwritable)?;
        fill(&folder)?;
        fs::write(&stamp, now()?).with_context(unwritable)?;
    }
    Ok(folder)
}

/// Changes whenever a file at or below one of `paths` comes, goes or is written.
pub fn fingerprint(root: &Path, paths: &[&str]) -> io::Result<String> {
    let mut hasher = DefaultHasher::new();
    for file in files_below(root, paths) {
        let metadata = file.metadata()?;
        (file.as_os_str(), metadata.len(), metadata.modified()?).hash(&mut hasher);
    }
    Ok(format!("{:016x}", hasher.finish()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_is_filled_again_after_damage_and_only_then() {
        let cache = tempfile::tempdir().unwrap();
        let (folder, file) = (cache.path().join("0.1-entry"), cache.path().join("0.1-entry/a"));
        let is_filled = || {
            let mut is_filled = false;
            let fill = |_: &Path| Ok(fs::write(&file, "whole").map(|()| is_filled = true)?);
            keep(folder.clone(), fill).unwrap();
            assert_eq!(fs::read(&file).unwrap(), b"whole");
            is_filled
        };
        assert!(keep(folder.clone(), |_| Err(anyhow!("interrupted"))).is_err());
        assert!(is_filled() && !is_filled());
        let damages: [&dyn Fn() -> io::Result<()>; 4] = [
            &|| fs::write(&file, ""),
            &|| fs::remove_file(&file),
            &|| fs::remove_dir_all(&folder),
            &|| fs::remove_dir_all(&folder).and_then(|()| fs::write(&folder, "")),
        ];
        for damage in damages {
            damage().unwrap();
            assert!(is_filled() && !is_filled());
        }
    }
}
