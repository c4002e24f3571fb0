//! QEMU's RAM starts as zeros and a board's does not, so tests start from a file of noise.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

use crate::distribution::cache_folder;

const BLOCK: usize = 1 << 20;

/// A file of at least `size` bytes, none of them zero. It is kept, and mapped copy-on-write.
pub fn file(size: u64) -> Result<PathBuf> {
    let folder = cache_folder()?;
    let path = folder.join("rubbish");
    if !path.metadata().is_ok_and(|it| it.len() >= size) {
        let noise = |at: u32| (at.wrapping_mul(0x9e37_79b1) >> 24).max(1) as u8;
        let block: Vec<u8> = (0..BLOCK as u32).map(noise).collect();
        let mut file = NamedTempFile::new_in(folder)?;
        for _ in 0..size.div_ceil(BLOCK as u64) {
            file.write_all(&block).with_context(|| format!("cannot write {}", path.display()))?;
        }
        file.persist(&path)?;
    }
    Ok(path)
}
