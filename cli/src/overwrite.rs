//! An output replaces only a file of its own kind, as `-o main.m` is a slip that would cost a source.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Result, ensure};

/// Fails if there is something at `path` other than an empty file, or one of this `kind`, which
/// `is_kind` tells from its first bytes.
pub fn check(path: &Path, kind: &str, is_kind: fn(&[u8]) -> bool) -> Result<()> {
    let Ok(about) = path.metadata() else { return Ok(()) };
    ensure!(about.is_file(), "it is a folder or a device, not a file");
    let mut start = Vec::new();
    File::open(path)?.take(512).read_to_end(&mut start)?;
    ensure!(start.is_empty() || is_kind(&start), "it exists, and is not {kind}");
    Ok(())
}
