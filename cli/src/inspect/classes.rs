//! Reads the classes in a linked program, and places their ivars as the runtime will.

use std::collections::HashMap;
use std::ffi::CStr;
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use object::{File, Object, ObjectSection, ObjectSymbol};

use bare_objc_abi::encoding::layout_words;

/// The size of an entry in a list of ivars.
const IVAR_SIZE: u64 = 32;

pub struct Class {
    pub name: String,
    pub superclass: Option<Rc<Class>>,
    /// Its own, in order.
    pub ivars: Vec<Ivar>,
    pub ivars_end: u64,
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
    let list =
        bound("__start_objc_classlist")?.address()..bound("__stop_objc_classlist")?.address();
    list.step_by(8).map(|entry| reader.class(reader.word(entry)?)).collect()
}

struct Reader<'a> {
    file: File<'a>,
    /// `None` while a class's superclasses are being read.
    known: HashMap<u64, Option<Rc<Class>>>,
}

impl<'a> Reader<'a> {
    /// The offsets are those of `EmittedClass` and `ClassDescription`, which are the ABI's.
    fn class(&mut self, address: u64) -> Result<Rc<Class>> {
        let description = self.word(address + 32)?;
        let name = self.text(description + 24)?;
        if let Some(known) = self.known.get(&address) {
            return known.clone().with_context(|| format!("class {name} inherits from itself"));
        }
        self.known.insert(address, None);
        let superclass = match self.word(address + 8)? {
            0 => None,
            superclass => Some(self.class(superclass)?),
        };
        let (start, end) = (self.half(description + 4)?, self.half(description + 8)?);
        let managed = |field: u64| -> Result<Vec<u64>> {
            let words = layout_words(self.string(description + field)?);
            Ok(words.map(|word| start.next_multiple_of(8) + 8 * word as u64).collect())
        };
        let layouts = [("strong", managed(16)?), ("weak", managed(56)?)];

        let (mut ivars, mut alignment) = (Vec::new(), 1);
        let list = self.word(description + 48)?;
        for index in 0..if list == 0 { 0 } else { self.half(list + 4)? } {
            let entry = list + 8 + index * IVAR_SIZE;
            alignment = alignment.max(1u32.checked_shl(self.half(entry + 24)? as u32).unwrap_or(8));
            let variable = self.word(entry)?;
            if variable != 0 {
                let offset = self.half(variable)?;
                let layout = layouts.iter().find(|(_, words)| words.binary_search(&offset).is_ok());
                ivars.push(Ivar {
                    name: self.text(entry + 8)?,
                    encoding: self.text(entry + 16)?,
                    offset,
                    size: self.half(entry + 28)?,
                    ownership: layout.map(|&(ownership, _)| ownership),
                });
            }
        }
        let overlap = superclass.as_ref().map_or(0, |it| it.ivars_end.saturating_sub(start));
        let slide = overlap.next_multiple_of(alignment.into());
        ivars.iter_mut().for_each(|ivar| ivar.offset += slide);
        // Only clang points a class at the empty cache.
        let is_programs = self.word(address + 16)? != 0;
        let class = Rc::new(Class { name, superclass, ivars, ivars_end: end + slide, is_programs });
        self.known.insert(address, Some(class.clone()));
        Ok(class)
    }

    /// All that follows `address` in its section. Zeroed data has no bytes in the file.
    fn bytes(&self, address: u64) -> Result<&'a [u8]> {
        let holds = |it: &object::Section| address.wrapping_sub(it.address()) < it.size();
        let section = self.file.sections().find(holds).context("its metadata is damaged")?;
        Ok(section.data()?.get((address - section.address()) as usize..).unwrap_or(&[0; 8]))
    }

    fn word(&self, address: u64) -> Result<u64> {
        Ok(self.half(address)? | self.half(address + 4)? << 32)
    }

    fn half(&self, address: u64) -> Result<u64> {
        let bytes = self.bytes(address)?;
        ensure!(bytes.len() >= 4, "its metadata is cut short");
        Ok(u32::from_le_bytes(bytes[..4].try_into()?).into())
    }

    /// The string that the pointer at `address` points at. Null is the empty one.
    fn string(&self, address: u64) -> Result<&'a [u8]> {
        match self.word(address)? {
            0 => Ok(&[]),
            start => Ok(CStr::from_bytes_until_nul(self.bytes(start)?)?.to_bytes()),
        }
    }

    fn text(&self, address: u64) -> Result<String> {
        Ok(String::from_utf8_lossy(self.string(address)?).into())
    }
}
