//! Turns an ELF file into the bytes that it puts in memory.

use anyhow::{Context, Result, ensure};
use bare_objc_loader::COMMAND_LINE;
use object::LittleEndian as LE;
use object::elf::{EM_AARCH64, ET_DYN, ET_EXEC, FileHeader64, PT_LOAD};
use object::read::elf::{FileHeader, ProgramHeader};

/// Where the arm64 Image header has its magic number, and what that is.
const MAGIC_AT: usize = 56;
const MAGIC: &[u8] = b"ARM\x64";

/// No board has room for more below its first gap in memory.
const LARGEST: u64 = 1 << 30;

/// Whether these bytes start with an arm64 Image header.
pub fn is_flat_image(start: &[u8]) -> bool {
    start.get(MAGIC_AT..).is_some_and(|rest| rest.starts_with(MAGIC))
}

/// Parts a flat image from the command line in it, and leaves zeroes in its place.
pub fn take_command_line(mut image: Vec<u8>) -> Result<(Vec<u8>, String)> {
    let is_text = |place: &&mut [u8]| place.iter().all(|&byte| matches!(byte, 0 | b' '..=b'~'));
    let place = image
        .get_mut(COMMAND_LINE)
        .filter(is_text)
        .context("it has no place for a command line")?;
    let line = String::from_utf8_lossy(place).trim_end_matches('\0').to_owned();
    place.fill(0);
    Ok((image, line))
}

pub fn flatten(elf: &[u8]) -> Result<Vec<u8>> {
    let header = FileHeader64::<LE>::parse(elf)?;
    ensure!(
        header.e_machine(LE) == EM_AARCH64 && [ET_EXEC, ET_DYN].contains(&header.e_type(LE)),
        "it is not an arm64 executable"
    );
    let segments = header.program_headers(LE, elf)?.iter();
    let loaded: Vec<_> =
        segments.filter(|it| it.p_type(LE) == PT_LOAD && it.p_filesz(LE) > 0).collect();
    let base = loaded.iter().map(|it| it.p_paddr(LE)).min().context("it loads nothing")?;
    let mut image = Vec::new();
    for segment in loaded {
        let bytes = segment.data(LE, elf).ok().context("it is cut short")?;
        let offset = segment.p_paddr(LE) - base;
        ensure!(offset < LARGEST, "its segments span more than 1 GiB");
        let place = offset as usize..offset as usize + bytes.len();
        image.resize(image.len().max(place.end), 0);
        image[place].copy_from_slice(bytes);
    }
    ensure!(is_flat_image(&image), "it does not begin with an arm64 Image header");
    Ok(image)
}
