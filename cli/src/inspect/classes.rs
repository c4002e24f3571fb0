//! Reads the classes in a linked program, and places their ivars as the runtime will.

use std::collections::{HashMap, HashSet};
use std::ffi::CStr;
use std::rc::Rc;

use anyhow::{Context, Result};
use bare_objc_abi::ivars::{layout_words, slide, strictest_alignment};
use bare_objc_abi::metadata::{category, class, description, ivar, list, method};
use object::{File, Object, ObjectSegment, ObjectSymbol, SymbolKind};

use super::symbols::is_users_symbol;

pub struct Class {
    pub name: String,
    pub superclass: Option<Rc<Class>>,
    /// Its own, in order.
    pub ivars: Vec<Ivar>,
    pub ivars_end: u32,
    /// Its own and its metaclass's, and those that a library's categories add.
    pub methods: Vec<Method>,
    pub address: u64,
    /// Whether it is the user's, and not the runtime's or Foundation's.
    pub is_programs: bool,
}

pub struct Method {
    pub name: String,
    pub is_class_method: bool,
    pub address: u64,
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
    let file = File::parse(elf)?;
    let statics = file.symbols().filter(|symbol| symbol.kind() == SymbolKind::Data);
    let users_statics =
        statics.filter(|it| it.name().is_ok_and(is_users_symbol)).map(|it| it.address()).collect();
    let mut reader =
        Reader { file, users_statics, known: HashMap::new(), categories: HashMap::new() };
    for category in reader.section("objc_catlist")? {
        let class = reader.word(category, category::CLASS)?;
        reader.categories.entry(class).or_default().push(category);
    }
    reader.section("objc_classlist")?.into_iter().map(|class| reader.class(class)).collect()
}

struct Reader<'a> {
    file: File<'a>,
    /// The addresses of those in the user's own Rust.
    users_statics: HashSet<u64>,
    /// `None` while a class's superclasses are being read.
    known: HashMap<u64, Option<Rc<Class>>>,
    categories: HashMap<u64, Vec<u64>>,
}

impl<'a> Reader<'a> {
    /// The addresses that the link script gathers under this name.
    fn section(&self, name: &str) -> Result<Vec<u64>> {
        let bound = |end| {
            let symbol = self.file.symbol_by_name(&format!("__{end}_{name}"));
            symbol.map(|symbol| symbol.address()).context("it is not an Objective-C program")
        };
        (bound("start")?..bound("stop")?).step_by(8).map(|entry| self.word(entry, 0)).collect()
    }

    /// The address of each entry of the list that a field points at.
    fn entries(&self, structure: u64, field: usize) -> Result<Vec<u64>> {
        let header @ 1.. = self.word(structure, field)? else { return Ok(Vec::new()) };
        let (size, count) = (self.half(header, list::ENTRY_SIZE)?, self.half(header, list::COUNT)?);
        let entry = |index| header + list::ENTRIES as u64 + u64::from(index) * u64::from(size);
        Ok((0..count).map(entry).collect())
    }

    fn methods(&self, class: u64) -> Result<Vec<Method>> {
        let halves = [class, self.word(class, class::METACLASS)?];
        let mut lists = Vec::new();
        for (half, is_class_method) in halves.into_iter().zip([false, true]) {
            lists.push((
                self.word(half, class::DESCRIPTION)?,
                description::METHODS,
                is_class_method,
            ));
        }
        for &category in self.categories.get(&class).into_iter().flatten() {
            lists.push((category, category::METHODS[0], false));
            lists.push((category, category::METHODS[1], true));
        }
        let mut methods = Vec::new();
        for (structure, field, is_class_method) in lists {
            for entry in self.entries(structure, field)? {
                let (name, address) =
                    (self.text(entry, method::NAME)?, self.word(entry, method::IMPLEMENTATION)?);
                methods.push(Method { name, is_class_method, address });
            }
        }
        Ok(methods)
    }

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
        let (mut ivars, alignment) = self.ivars(described, start.into())?;
        let superclass_end = superclass.as_ref().map_or(0, |it| it.ivars_end);
        let slide = slide(start..end, alignment, superclass_end).with_context(|| {
            format!("class {name} is too large: an instance would take 4 GiB or more")
        })?;
        ivars.iter_mut().for_each(|ivar| ivar.offset += u64::from(slide));
        // Only clang points a class at the empty cache.
        let is_programs =
            self.word(address, class::CACHE)? != 0 || self.users_statics.contains(&described);
        let (methods, ivars_end) = (self.methods(address)?, end + slide);
        let class =
            Rc::new(Class { name, superclass, ivars, ivars_end, methods, address, is_programs });
        self.known.insert(address, Some(class.clone()));
        Ok(class)
    }

    /// The named ivars, where the compiler put them, and the alignment that they need.
    fn ivars(&self, described: u64, start: u64) -> Result<(Vec<Ivar>, u32)> {
        let managed = |field| -> Result<Vec<u64>> {
            let words = layout_words(self.string(described, field)?);
            Ok(words.map(|word| start.next_multiple_of(8) + 8 * word as u64).collect())
        };
        let layouts = [
            ("strong", managed(description::STRONG_LAYOUT)?),
            ("weak", managed(description::WEAK_LAYOUT)?),
        ];
        let (mut ivars, mut alignments) = (Vec::new(), Vec::new());
        for entry in self.entries(described, description::IVARS)? {
            let variable = self.word(entry, ivar::OFFSET)?;
            if variable != 0 {
                let (first, size) = (self.half(variable, 0)?, self.half(entry, ivar::SIZE)?);
                alignments.push(self.half(entry, ivar::ALIGNMENT_LOG2)?);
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
        Ok((ivars, strictest_alignment(alignments)))
    }

    /// All that follows `address` in its segment. Zeroed data has no bytes in the file.
    fn bytes(&self, address: u64) -> Result<&'a [u8]> {
        let holds = |it: &object::Segment| address.wrapping_sub(it.address()) < it.size();
        let segment = self.file.segments().find(holds).context("its metadata is damaged")?;
        let bytes = segment.data()?.get((address - segment.address()) as usize..);
        Ok(bytes.filter(|bytes| !bytes.is_empty()).unwrap_or(&[0; 8]))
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
