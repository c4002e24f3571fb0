//! A function's table of landing pads: the "language-specific data area" of the Itanium C++ ABI.
//!
//! clang writes it alike for C, C++ and Objective-C, so no personality routine is ever called.

use alloc::vec::Vec;

use gimli::{DwEhPe, EndianSlice, Error, LittleEndian, Reader as _, constants};

use super::type_info::TypeInfo;
use crate::class::class_object::Class;

pub type Reader = EndianSlice<'static, LittleEndian>;

pub enum Catches {
    Everything,
    /// `None` is `id`.
    Object(Option<Class>),
    CxxValue(&'static TypeInfo),
}

/// One `@catch` or `catch`.
pub struct Clause {
    pub catches: Catches,
    /// Tells the landing pad which clause matched.
    pub selector: isize,
}

pub struct LandingPad {
    pub address: usize,
    pub clauses: Vec<Clause>,
    /// Whether it has destructors to run even if no clause matches.
    pub has_cleanup: bool,
}

/// # Safety
/// `address` is in the image's unwind tables, which say for themselves where they end.
unsafe fn reader_at(address: usize) -> Reader {
    unsafe extern "C" {
        static __rodata_end: u8;
    }
    let length = (&raw const __rodata_end as usize).saturating_sub(address);
    // SAFETY: the tables are read-only data.
    Reader::new(unsafe { core::slice::from_raw_parts(address as *const u8, length) }, LittleEndian)
}

fn position(reader: &Reader) -> usize {
    reader.slice().as_ptr() as usize
}

fn read_encoded(reader: &mut Reader, encoding: DwEhPe) -> gimli::Result<usize> {
    let base =
        if encoding.application() == constants::DW_EH_PE_pcrel { position(reader) } else { 0 };
    let value = match encoding.format() {
        constants::DW_EH_PE_uleb128 => reader.read_uleb128()? as usize,
        constants::DW_EH_PE_udata4 => reader.read_u32()? as usize,
        constants::DW_EH_PE_sdata4 => reader.read_i32()? as usize,
        constants::DW_EH_PE_absptr | constants::DW_EH_PE_udata8 | constants::DW_EH_PE_sdata8 => {
            reader.read_u64()? as usize
        }
        _ => return Err(Error::UnknownPointerEncoding(encoding)),
    };
    Ok(match base.wrapping_add(value) {
        _ if value == 0 => 0,
        // SAFETY: an indirect pointer points at a word in the image.
        address if encoding.is_indirect() => unsafe { *(address as *const usize) },
        address => address,
    })
}

/// The landing pad for the call at `call`, in the function that starts at `function`.
///
/// # Safety
/// `lsda` is that function's table.
pub unsafe fn landing_pad(
    lsda: usize,
    function: usize,
    call: usize,
) -> gimli::Result<Option<LandingPad>> {
    // SAFETY: the table starts at that address, in the image.
    let mut reader = unsafe { reader_at(lsda) };
    let pads_start = match DwEhPe(reader.read_u8()?) {
        constants::DW_EH_PE_omit => function,
        encoding => read_encoded(&mut reader, encoding)?,
    };
    let type_encoding = DwEhPe(reader.read_u8()?);
    let types_offset = if type_encoding.is_absent() { 0 } else { reader.read_uleb128()? as usize };
    let types_end = position(&reader) + types_offset;
    let site_encoding = DwEhPe(reader.read_u8()?);
    let sites_length = reader.read_uleb128()? as usize;
    let mut sites = reader.split(sites_length)?;
    while !sites.is_empty() {
        let start = function + read_encoded(&mut sites, site_encoding)?;
        let length = read_encoded(&mut sites, site_encoding)?;
        let pad = read_encoded(&mut sites, site_encoding)?;
        let action = sites.read_uleb128()? as usize;
        if pad != 0 && (start..start + length).contains(&call) {
            let mut landing = LandingPad {
                address: pads_start + pad,
                clauses: Vec::new(),
                has_cleanup: action == 0,
            };
            if action != 0 {
                // SAFETY: the actions follow the call sites, and are numbered from 1.
                unsafe {
                    read_actions(
                        position(&reader) + action - 1,
                        types_end,
                        type_encoding,
                        &mut landing,
                    )
                }?;
            }
            return Ok(Some(landing));
        }
    }
    Ok(None)
}

/// # Safety
/// `action` is an action record, and `types_end` the end of its function's type table.
unsafe fn read_actions(
    mut action: usize,
    types_end: usize,
    encoding: DwEhPe,
    landing: &mut LandingPad,
) -> gimli::Result<()> {
    let type_size =
        if matches!(encoding.format(), constants::DW_EH_PE_udata4 | constants::DW_EH_PE_sdata4) {
            4
        } else {
            8
        };
    loop {
        // SAFETY: the first action is in the table, and each record leads to the next.
        let mut reader = unsafe { reader_at(action) };
        let selector = reader.read_sleb128()? as isize;
        match selector {
            0 => landing.has_cleanup = true,
            // A C++ exception specification, which is taken to allow nothing.
            ..0 => landing.clauses.push(Clause { catches: Catches::Everything, selector }),
            // SAFETY: types are numbered backwards from the table's end. Null is `catch (...)`.
            1.. => unsafe {
                let entry = &mut reader_at(types_end - selector as usize * type_size);
                let catches = match (read_encoded(entry, encoding)? as *const TypeInfo).as_ref() {
                    Some(named) => named.class().map_or(Catches::CxxValue(named), Catches::Object),
                    None => Catches::Everything,
                };
                landing.clauses.push(Clause { catches, selector });
            },
        }
        let link = position(&reader);
        match reader.read_sleb128()? {
            0 => return Ok(()),
            distance => action = link.wrapping_add_signed(distance as isize),
        }
    }
}
