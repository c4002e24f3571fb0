//! Reads the classes in a linked program, and places their ivars as the runtime will.

use std::collections::HashMap;
use std::ffi::CStr;
use std::ops::Range;
use std::rc::Rc;

use anyhow::{Context, Result};
use bare_objc_abi::ivars::{layout_words, slide, strictest_alignment};
use bare_objc_abi::metadata::{class, description, ivar, list};
use object::{File, Object, ObjectSection, ObjectSymbol};

pub struct Class {
    pub name: String,
    pub superclass: Option<Rc<Class>>,
    /// Its own, in order.
    pub ivars: Vec<Ivar>,
    pub ivars_end: u32,
    /// Whether clang emitted it, and not the runtime or Foundation.
    pub is_programs: bool,
}

pub struct Ivar {
    pub name: String,
    pub encoding: String,
    pub offset: u64,
    pub size: u64,
    /// `strong` or `weak`, if the compiler manages it.
    pub ownership: Option<&'static str>,
}

/// Every class, in the order of linking.
pub fn read(elf: &[u8]) -> Result<Vec<Rc<Class>>> {
    let mut reader = Reader { file: File::parse(elf)?, known: HashMap::new() };
    let bound = |name| reader.file.symbol_by_name(name).context("it has no list of classes");
    let entries =
        bound("__start_objc_classlist")?.address()..bound("__stop_objc_classlist")?.address();
    entries.step_by(8).map(|entry| reader.class(reader.word(entry, 0)?)).collect()
}

struct Reader<'a> {
    file: File<'a>,
    /// `None` while a class's superclasses are being read.
    known: HashMap<u64, Option<Rc<Class>>>,
}

impl<'a> Reader<'a> {
    fn class(&mut self, address: u64) -> Result<Rc<Class>> {
        let described = self.word(address, class::DESCRIPTION)?;
        let name = self.text(described, description::NAME)?;
        if let Some(known) = self.known.get(&address) {
            return known.clone().with_context(|| format!("class {name} inherits from itself"));
        }
        self.known.insert(address, None);
        let superclass = match self.word(address, class::SUPERCLASS)? {
            0 => None,
            superclass => Some(self.class(superclass)?),
        };
        let start = self.half(described, description::INSTANCE_START)?;
        let end = self.half(described, description::INSTANCE_SIZE)?;
        let (mut ivars, placed) = self.ivars(described, start.into())?;
        let superclass_end = superclass.as_ref().map_or(0, |it| it.ivars_end);
        let slide = slide(start..end, strictest_alignment(placed, superclass_end), superclass_end)
            .with_context(|| {
                format!("class {name} is too large: an instance would take 4 GiB or more")
            })?;
        ivars.iter_mut().for_each(|ivar| ivar.offset += u64::from(slide));
        // Only clang points a class at the empty cache.
        let is_programs = self.word(address, class::CACHE)? != 0;
        let class = Rc::new(Class { name, superclass, ivars, ivars_end: end + slide, is_programs });
        self.known.insert(address, Some(class.clone()));
        Ok(class)
    }

    /// The named ivars, where the compiler put them, and the placed of them all.
    fn ivars(&self, described: u64, start: u64) -> Result<(Vec<Ivar>, Vec<(Range<u32>, u32)>)> {
        let managed = |field| -> Result<Vec<u64>> {
            let words = layout_words(self.string(described, field)?);
            Ok(words.map(|word| start.next_multiple_of(8) + 8 * word as u64).collect())
        };
        let layouts = [
            ("strong", managed(description::STRONG_LAYOUT)?),
            ("weak", managed(description::WEAK_LAYOUT)?),
        ];
        let (mut ivars, mut placed) = (Vec::new(), Vec::new());
        let header = self.word(described, description::IVARS)?;
        for index in 0..if header == 0 { 0 } else { self.half(header, list::COUNT)? } {
            let entry_size = u64::from(self.half(header, list::ENTRY_SIZE)?);
            let entry = header + list::ENTRIES as u64 + u64::from(index) * entry_size;
            let variable = self.word(entry, ivar::OFFSET)?;
            if variable != 0 {
                let (first, size) = (self.half(variable, 0)?, self.half(entry, ivar::SIZE)?);
                placed.push((
                    first..first.saturating_add(size),
                    self.half(entry, ivar::ALIGNMENT_LOG2)?,
                ));
                let offset = first.into();
                let layout = layouts.iter().find(|(_, words)| words.binary_search(&offset).is_ok());
                ivars.push(Ivar {
                    name: self.text(entry, ivar::NAME)?,
                    encoding: self.text(entry, ivar::TYPES)?,
                    offset,
                    size: size.into(),
                    ownership: layout.map(|&(ownership, _)| ownership),
                });
            }
        }
        Ok((ivars, placed))
    }

    /// All that follows `address` in its section. Zeroed data has no bytes in the file.
    fn bytes(&self, address: u64) -> Result<&'a [u8]> {
        let holds = |it: &object::Section| address.wrapping_sub(it.address()) < it.size();
        let section = self.file.sections().find(holds).context("its metadata is damaged")?;
        Ok(section.data()?.get((address - section.address()) as usize..).unwrap_or(&[0; 8]))
    }

    fn field<const SIZE: usize>(&self, structure: u64, field: usize) -> Result<[u8; SIZE]> {
        let bytes = self.bytes(structure.wrapping_add(field as u64))?;
        bytes.first_chunk().copied().context("its metadata is cut short")
    }

    fn word(&self, structure: u64, field: usize) -> Result<u64> {
        self.field(structure, field).map(u64::from_le_bytes)
    }

    fn half(&self, structure: u64, field: usize) -> Result<u32> {
        self.field(structure, field).map(u32::from_le_bytes)
    }

    /// The string that the field points at. Null is the empty one.
    fn string(&self, structure: u64, field: usize) -> Result<&'a [u8]> {
        match self.word(structure, field)? {
            0 => Ok(&[]),
            start => Ok(CStr::from_bytes_until_nul(self.bytes(start)?)?.to_bytes()),
        }
    }

    fn text(&self, structure: u64, field: usize) -> Result<String> {
        Ok(String::from_utf8_lossy(self.string(structure, field)?).into())
    }
}
