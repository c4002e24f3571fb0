//! Mends a copy of a program for gdb. Nothing that runs is changed.

use std::collections::{HashMap, HashSet};

use addr2line::gimli;
use anyhow::Result;
use object::{File, Object, ObjectSection, ObjectSymbol, SymbolKind};

use super::classes;
use super::symbols::{is_clangs, load_dwarf};

/// A position in the file, and the bytes to write there.
type Patch = (usize, Vec<u8>);

pub fn mend(elf: &mut [u8]) -> Result<()> {
    for (position, bytes) in [short_names(elf)?, ivar_offsets(elf)?].concat() {
        elf[position..][..bytes.len()].copy_from_slice(&bytes);
    }
    Ok(())
}

/// gdb finds a Rust function only by its whole path. Renaming the runtime's symbols lets
/// `break call_alloc` work, and the paths stay in the debugging information.
fn short_names(elf: &[u8]) -> Result<Vec<Patch>> {
    let file = File::parse(elf)?;
    let functions = file.symbols().filter(|symbol| symbol.kind() == SymbolKind::Text);
    let names: HashSet<_> = functions.filter_map(|symbol| symbol.name().ok()).collect();
    let shorten = |name: &&str| {
        let path = format!("{:#}", rustc_demangle::demangle(name));
        let path = path.strip_prefix("bare_objc_runtime::")?.split("::<").next()?;
        // `break free` must still mean C's.
        let short = path.rsplit("::").next().filter(|short| !names.contains(short))?;
        Some((name.as_ptr().addr() - elf.as_ptr().addr(), format!("{short}\0").into()))
    };
    Ok(names.iter().filter_map(shorten).collect())
}

/// clang gives each ivar's offset as zero, since it is settled only once every superclass is
/// known. lldb asks Apple's runtime, but gdb believes the zero and shows the isa for `self->age`.
fn ivar_offsets(elf: &[u8]) -> Result<Vec<Patch>> {
    let classes = classes::read(elf)?;
    let mut offsets = HashMap::new();
    for class in &classes {
        offsets.extend(class.ivars.iter().map(|it| ([&*class.name, &*it.name], it.offset)));
    }
    let file = File::parse(elf)?;
    let section = file.section_by_name(".debug_info").and_then(|it| it.file_range());
    let Some((section_start, _)) = section else { return Ok(Vec::new()) };
    let dwarf = load_dwarf(&file)?;
    let mut patches = Vec::new();
    let mut headers = dwarf.units();
    while let Some(header) = headers.next()? {
        let unit = dwarf.unit(header)?;
        if !is_clangs(&dwarf, &unit) {
            continue;
        }
        let unit_start = header.offset().as_debug_info_offset().map_or(0, |offset| offset.0);
        let mut entries = unit.entries_raw(None)?;
        let mut class = None;
        while !entries.is_empty() {
            let Some(abbreviation) = entries.read_abbreviation()? else { continue };
            let (mut name, mut location, mut is_class) = ("", None, false);
            for &attribute in abbreviation.attributes() {
                let position = section_start as usize + unit_start + entries.next_offset().0;
                let value = entries.read_attribute(attribute)?.value();
                match (attribute.name(), attribute.form()) {
                    (gimli::DW_AT_name, _) => {
                        name = dwarf.attr_string(&unit, value)?.to_string()?
                    }
                    (gimli::DW_AT_APPLE_runtime_class, _) => is_class = true,
                    (gimli::DW_AT_data_member_location, gimli::DW_FORM_data1) => {
                        location = Some(position)
                    }
                    _ => {}
                }
            }
            if abbreviation.tag() == gimli::DW_TAG_structure_type {
                class = is_class.then_some(name);
            }
            let offset = class.and_then(|class| offsets.get(&[class, name]));
            // The zero takes one byte, so there is no room for a larger offset.
            let byte = offset.and_then(|&offset| u8::try_from(offset).ok());
            patches.extend(location.zip(byte.map(|byte| vec![byte])));
        }
    }
    Ok(patches)
}
