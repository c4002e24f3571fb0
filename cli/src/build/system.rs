//! The system library: kernel and runtime, optimised as one unit, in each of its variants.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use object::read::archive::ArchiveFile;

use crate::distribution::{Distribution, cache, recipe};
use crate::tools;

pub use recipe::Variant;

/// The library's archive, which cargo builds first if the sources have changed.
pub fn library(variant: Variant, distribution: &Distribution) -> Result<PathBuf> {
    let configure =
        |cargo: &mut Command, root: &Path, to: &Path| variant.configure(cargo, root, to);
    built(&variant.file_name(), &variant.to_string(), configure, distribution)
}

/// The IR of the fast paths that the optimiser inlines, which is built likewise.
pub fn fast_paths(distribution: &Distribution) -> Result<PathBuf> {
    let description = "the optimiser's fast paths";
    built(recipe::FAST_PATHS, description, recipe::configure_fast_paths, distribution)
}

fn built(
    name: &str,
    description: &str,
    configure: impl Fn(&mut Command, &Path, &Path) -> PathBuf,
    distribution: &Distribution,
) -> Result<PathBuf> {
    if let Some(prebuilt) = distribution.prebuilt(name)? {
        return Ok(prebuilt);
    }
    let folder = distribution.root.join("target/system");
    let archive = folder.join(name);
    let stamp = archive.with_extension("stamp");
    // Asking cargo whether anything has changed takes longer than compiling and booting.
    let sources = cache::fingerprint(&distribution.root, recipe::LIBRARY_SOURCES)?;
    let is_current =
        || archive.is_file() && fs::read_to_string(&stamp).is_ok_and(|it| it == sources);
    if is_current() {
        return Ok(archive);
    }

    fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
    // Cargo gives every variant one name, so only one may be between building and copying.
    let lock = File::create(folder.join("lock"))?;
    lock.lock()?;
    if !is_current() {
        eprintln!("bare-objc: building {description}; later runs reuse it");
        let mut cargo =
            tools::cargo_for_board().with_context(|| format!("cannot build {description}"))?;
        let built = configure(&mut cargo, &distribution.root, &folder);
        let status = cargo.stdin(Stdio::null()).stdout(std::io::stderr()).status()?;
        ensure!(status.success(), "cannot build {description}; `bare-objc doctor` may say why");
        // Renamed into place, since another run may be linking against the old one.
        let copy = archive.with_extension("new");
        fs::copy(built, &copy)?;
        fs::rename(copy, &archive)?;
        fs::write(&stamp, &sources)?;
    }
    Ok(archive)
}

/// The member of the archive that holds the kernel and the runtime.
pub fn main_object(archive: &Path) -> Result<Vec<u8>> {
    let bytes = fs::read(archive)?;
    let mut members = ArchiveFile::parse(&*bytes)?.members().flatten();
    let member = members.find(|member| member.name().starts_with(b"bare_objc_system"));
    Ok(member.context("the system library lacks its own code")?.data(&*bytes)?.to_vec())
}
