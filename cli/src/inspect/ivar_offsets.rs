//! Gives gdb each ivar's offset.
//!
//! clang writes zero, since the offset is settled only once every superclass is known. lldb asks
//! Apple's runtime, but gdb believes the zero and shows the isa for `self->age`.
//!
//! The zero takes one byte, and nothing after it can move. So the member gives up its file, line
//! and access, which gdb does not use, and their bytes hold a longer number.

use std::collections::HashMap;
use std::rc::Rc;

use addr2line::gimli::{self, DwAt, DwForm, EndianSlice, LittleEndian, Reader as _};
use anyhow::Result;
use object::{File, Object, ObjectSection};

use super::classes::Class;
use super::debug_info::Patch;
use super::symbols::{is_clangs, load_dwarf};

const SPARE: [DwAt; 3] =
    [gimli::DW_AT_decl_file, gimli::DW_AT_decl_line, gimli::DW_AT_accessibility];
const PLACES: [DwAt; 2] = [gimli::DW_AT_data_member_location, gimli::DW_AT_data_bit_offset];

/// One attribute of a member, and its bytes in the file.
struct Attribute<'a> {
    name: DwAt,
    form: DwForm,
    bytes: &'a [u8],
    number: Option<u64>,
}

pub fn patches(elf: &[u8], classes: &[Rc<Class>]) -> Result<Vec<Patch>> {
    let mut offsets = HashMap::new();
    for class in classes {
        offsets.extend(class.ivars.iter().map(|it| ([&*class.name, &*it.name], it.offset)));
    }
    let file = File::parse(elf)?;
    let start_of = |name| Some(file.section_by_name(name)?.file_range()?.0 as usize);
    let (Some(info), Some(abbreviations)) = (start_of(".debug_info"), start_of(".debug_abbrev"))
    else {
        return Ok(Vec::new());
    };
    let dwarf = load_dwarf(&file)?;
    let (mut patches, mut headers) = (Vec::new(), dwarf.units());
    while let Some(header) = headers.next()? {
        let unit = dwarf.unit(header)?;
        if !is_clangs(&dwarf, &unit) {
            continue;
        }
        let unit_start = info + header.offset().as_debug_info_offset().map_or(0, |offset| offset.0);
        let declared = declarations(elf, abbreviations + header.debug_abbrev_offset().0)?;
        let (mut entries, mut class) = (unit.entries_raw(None)?, None);
        while !entries.is_empty() {
            let Some(abbreviation) = entries.read_abbreviation()? else { continue };
            let (start, mut name) = (unit_start + entries.next_offset().0, "");
            let mut attributes = Vec::new();
            for &specification in abbreviation.attributes() {
                let from = unit_start + entries.next_offset().0;
                let attribute = entries.read_attribute(specification)?;
                if attribute.name() == gimli::DW_AT_name {
                    name = dwarf.attr_string(&unit, attribute.value())?.to_string()?;
                }
                let (bytes, number) =
                    (&elf[from..unit_start + entries.next_offset().0], attribute.udata_value());
                attributes.push(Attribute {
                    name: attribute.name(),
                    form: specification.form(),
                    bytes,
                    number,
                });
            }
            let has = |wanted| attributes.iter().any(|attribute| attribute.name == wanted);
            if abbreviation.tag() == gimli::DW_TAG_structure_type {
                class = has(gimli::DW_AT_APPLE_runtime_class).then_some(name);
            } else if abbreviation.tag() == gimli::DW_TAG_member {
                // Every member is rewritten, as a C structure's may share an ivar's abbreviation.
                let offset = class.and_then(|class| offsets.get(&[class, name])).copied();
                patches.extend(widen(&attributes, offset, start, declared[&abbreviation.code()]));
            }
        }
    }
    Ok(patches)
}

/// Rewrites a member at `start`, and its abbreviation's attributes at `declared`. Whether it does
/// depends only on that abbreviation.
fn widen(
    attributes: &[Attribute],
    offset: Option<u64>,
    start: usize,
    declared: usize,
) -> Vec<Patch> {
    let is_ours = |it: &Attribute| SPARE.contains(&it.name) || PLACES.contains(&it.name);
    let is_fixed = |it: &Attribute| [gimli::DW_FORM_data1, gimli::DW_FORM_data2].contains(&it.form);
    let place =
        attributes.iter().find(|it| PLACES.contains(&it.name) && it.form == gimli::DW_FORM_data1);
    let Some(place) = place.filter(|_| attributes.iter().filter(|it| is_ours(it)).all(is_fixed))
    else {
        return Vec::new();
    };
    let room: usize = attributes.iter().filter(|it| is_ours(it)).map(|it| it.bytes.len()).sum();
    if room == 1 {
        return Vec::new();
    }
    // A bit-field's zero is its first bit within its first byte.
    let scale = if place.name == gimli::DW_AT_data_bit_offset { 8 } else { 1 };
    let number = place.number.unwrap_or(0) + scale * offset.unwrap_or(0);
    let padded =
        (0..room).map(|at| (number >> (7 * at)) as u8 & 0x7f | u8::from(at + 1 < room) << 7);
    let (mut entry, mut declaration) = (Vec::new(), Vec::new());
    for attribute in attributes {
        let (name, form) = if attribute.name == place.name {
            entry.extend(padded.clone());
            (attribute.name, gimli::DW_FORM_udata)
        } else if is_ours(attribute) {
            (gimli::DW_AT_description, gimli::DW_FORM_flag_present)
        } else {
            entry.extend(attribute.bytes);
            (attribute.name, attribute.form)
        };
        for code in [name.0, form.0] {
            declaration.extend((code > 0x7f).then_some(code as u8 | 0x80));
            declaration.push((if code > 0x7f { code >> 7 } else { code }) as u8);
        }
    }
    vec![(start, entry), (declared, declaration)]
}

/// Where each abbreviation's attributes lie in the file, for the table at `start`.
fn declarations(elf: &[u8], start: usize) -> Result<HashMap<u64, usize>> {
    let (mut reader, mut found) = (EndianSlice::new(&elf[start..], LittleEndian), HashMap::new());
    while let code @ 1.. = reader.read_uleb128()? {
        let (_tag, _has_children) = (reader.read_uleb128()?, reader.read_u8()?);
        found.insert(code, elf.len() - reader.len());
        while let (1.., form) = (reader.read_uleb128()?, reader.read_uleb128()?) {
            if form == u64::from(gimli::DW_FORM_implicit_const.0) {
                reader.read_sleb128()?;
            }
        }
    }
    Ok(found)
}
