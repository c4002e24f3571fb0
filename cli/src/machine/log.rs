//! Turns a program's defmt frames into text.

use std::cell::OnceCell;

use anyhow::{Context, Result};
use defmt_decoder::{DecodeError, Table};
use object::read::elf::ElfFile64;
use object::{LittleEndian as LE, U64};

use crate::build::Program;
use crate::symbol_table::symbols_mut;

pub struct Log<'a> {
    program: &'a Program,
    /// Read at the first frame, since most programs log nothing.
    table: OnceCell<Table>,
    /// The start of a frame whose end has yet to arrive.
    partial: Vec<u8>,
}

impl<'a> Log<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self { program, table: OnceCell::new(), partial: Vec::new() }
    }

    /// A line of text for each frame that `bytes` completes.
    pub fn decode(&mut self, bytes: &[u8]) -> Result<Vec<String>> {
        let table = match self.table.get() {
            Some(table) => table,
            None => {
                let table = read_table(self.program.read_elf()?)?;
                self.table.get_or_init(|| table)
            }
        };
        // A zero ends each frame.
        self.partial.extend(bytes);
        let complete = self.partial.iter().rposition(|&byte| byte == 0).map_or(0, |at| at + 1);
        let mut decoder = table.new_stream_decoder();
        decoder.received(self.partial.drain(..complete).as_slice());
        let mut lines = Vec::new();
        loop {
            match decoder.decode() {
                Ok(frame) => lines.push(frame.display(false).to_string()),
                Err(DecodeError::Malformed) => {
                    lines.push("bare-objc: skipped a damaged log frame".into())
                }
                Err(DecodeError::UnexpectedEof) => return Ok(lines),
            }
        }
    }
}

/// A frame names its format string by the low 16 bits of a symbol's address. The decoder expects
/// those to be the whole address, but code linked above 4 GiB cannot reach a section at zero.
fn read_table(mut elf: Vec<u8>) -> Result<Table> {
    let sections = *ElfFile64::<LE>::parse(&*elf)?.elf_section_table();
    let (strings, _) = sections.section_by_name(LE, b".defmt").context("no .defmt section")?;
    for symbol in symbols_mut(&mut elf)? {
        if usize::from(symbol.st_shndx.get(LE)) == strings.0 {
            symbol.st_value = U64::new(LE, symbol.st_value.get(LE) & 0xffff);
        }
    }
    Table::parse(&elf)?.context("no defmt table")
}
