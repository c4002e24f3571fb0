//! Mends a copy of a program for gdb. Nothing that runs is changed.

use std::path::Path;

use anyhow::Result;

use super::{breakpoints, classes, ivar_offsets};

/// A position in the file, and the bytes to write there.
pub type Patch = (usize, Vec<u8>);

/// `root` is the workspace that holds the runtime's source.
pub fn mend(elf: &mut Vec<u8>, root: &Path) -> Result<()> {
    let classes = classes::read(elf)?;
    let aliases = breakpoints::aliases(elf, &classes, root)?;
    let patches = [breakpoints::short_names(elf)?, ivar_offsets::patches(elf, &classes)?];
    for (position, bytes) in patches.concat() {
        elf[position..][..bytes.len()].copy_from_slice(&bytes);
    }
    breakpoints::add_symbols(elf, &aliases)
}
