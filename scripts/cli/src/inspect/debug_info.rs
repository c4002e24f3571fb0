//! Writes each ivar's offset into the debugging information, where clang leaves a zero.
//!
//! Offsets are settled only once every superclass is known. lldb asks Apple's runtime for them, but
//! gdb believes the zero, and would show the isa for `self->age`.

use std::collections::HashMap;

use addr2line::gimli;
use anyhow::Result;
use object::{File, Object, ObjectSection};

use super::classes;
use super::symbols::{is_clangs, load_dwarf};

pub fn place_ivars(elf: &mut [u8]) -> Result<()> {
    for (position, byte) in corrections(elf)? {
        elf[position] = byte;
    }
    Ok(())
}

/// Each position in the file that is wrong, and its right value.
fn corrections(elf: &[u8]) -> Result<Vec<(usize, u8)>> {
    let classes = classes::read(elf)?;
    let mut offsets = HashMap::new();
    for class in &classes {
        offsets.extend(class.ivars.iter().map(|it| ([&*class.name, &*it.name], it.offset)));
    }
    let file = File::parse(elf)?;
    let section = file.section_by_name(".debug_info").and_then(|it| it.file_range());
    let Some((section_start, _)) = section else { return Ok(Vec::new()) };
    let dwarf = load_dwarf(&file)?;
    let mut corrections = Vec::new();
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
            corrections.extend(location.zip(offset.and_then(|&it| u8::try_from(it).ok())));
        }
    }
    Ok(corrections)
}
