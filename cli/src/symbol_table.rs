//! Edits the symbols of an ELF file in place.

use anyhow::{Context, Result};
use object::LittleEndian as LE;
use object::elf::{SHT_SYMTAB, Sym64};
use object::read::elf::{ElfFile64, SectionHeader};

/// The symbols, in the order of their indexes.
pub fn symbols_mut(elf: &mut [u8]) -> Result<&mut [Sym64<LE>]> {
    let sections = *ElfFile64::<LE>::parse(&*elf)?.elf_section_table();
    let table = sections.iter().find(|it| it.sh_type(LE) == SHT_SYMTAB);
    let (start, size) = table.and_then(|it| it.file_range(LE)).context("no symbol table")?;
    let bytes = elf.get_mut(start as usize..(start + size) as usize);
    let symbols = bytes.and_then(|it| object::pod::slice_from_all_bytes_mut(it).ok());
    symbols.context("damaged symbol table")
}
