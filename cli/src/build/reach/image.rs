//! The system library's object file: its pointers, its symbols and its classes.

use std::collections::HashMap;

use anyhow::Result;
use bare_objc_abi::ivars::{slide, strictest_alignment};
use bare_objc_abi::metadata::{category, class, description, ivar, list, method};
use bare_objc_optimiser::LibraryClass;
use object::{File, Object, ObjectSection, ObjectSymbol, RelocationTarget, SectionIndex};

/// The most that a function which does nothing takes.
const EMPTY_FUNCTION: u64 = 8;

/// A section, and an offset in it. Each function and each static has a section of its own.
pub type Place = (SectionIndex, u64);

pub struct Method {
    pub selector: String,
    /// Where the pointer to its function is.
    pub pointer: Place,
}

pub struct Class {
    pub place: Place,
    pub described: LibraryClass,
    /// Its own and its categories', of both halves.
    pub methods: Vec<Method>,
}

pub struct Image<'a> {
    pub file: File<'a>,
    /// Where each pointer in each allocated section points.
    pub pointers: HashMap<SectionIndex, HashMap<u64, Place>>,
    pub symbols: HashMap<&'a str, Place>,
}

impl<'a> Image<'a> {
    pub fn read(object: &'a [u8]) -> Result<Self> {
        let file = File::parse(object)?;
        let place_of = |symbol: object::Symbol| Some((symbol.section_index()?, symbol.address()));
        let mut pointers = HashMap::new();
        for section in file.sections() {
            if section.name()?.starts_with(".debug") || section.name()? == ".eh_frame" {
                continue;
            }
            let target = |(offset, relocation): (u64, object::Relocation)| {
                let RelocationTarget::Symbol(index) = relocation.target() else { return None };
                let (section, start) = place_of(file.symbol_by_index(index).ok()?)?;
                Some((offset, (section, start.wrapping_add_signed(relocation.addend()))))
            };
            pointers.insert(section.index(), section.relocations().filter_map(target).collect());
        }
        let globals = file.symbols().filter(|symbol| symbol.is_global());
        let symbols = globals.filter_map(|it| Some((it.name().ok()?, place_of(it)?))).collect();
        Ok(Self { file, pointers, symbols })
    }

    pub fn pointer(&self, (section, start): Place, offset: usize) -> Option<Place> {
        self.pointers.get(&section)?.get(&(start + offset as u64)).copied()
    }

    pub fn bytes(&self, (section, start): Place) -> Option<&'a [u8]> {
        self.file.section_by_index(section).ok()?.data().ok()?.get(start as usize..)
    }

    pub fn number(&self, place: Place, offset: usize) -> Option<u32> {
        Some(u32::from_le_bytes(*self.bytes(place)?.get(offset..)?.first_chunk()?))
    }

    pub fn string(&self, place: Place, offset: usize) -> Option<String> {
        let text = std::ffi::CStr::from_bytes_until_nul(self.bytes(self.pointer(place, offset)?)?);
        Some(text.ok()?.to_string_lossy().into_owned())
    }

    pub fn sections_named(&self, name: &str) -> impl Iterator<Item = SectionIndex> {
        self.file.sections().filter(move |it| it.name() == Ok(name)).map(|it| it.index())
    }

    /// What the sections of this name point at.
    pub fn listed(&self, name: &str) -> Vec<Place> {
        let lists = self.sections_named(name).filter_map(|section| self.pointers.get(&section));
        let mut entries: Vec<Place> = lists.flat_map(|list| list.values().copied()).collect();
        entries.sort_by_key(|&(section, offset)| (section.0, offset));
        entries
    }

    /// The entries of the list that a field points at.
    fn entries(&self, holder: Place, offset: usize) -> Option<Vec<Place>> {
        let Some(list) = self.pointer(holder, offset) else { return Some(Vec::new()) };
        let (first, size) = (list.1 + list::ENTRIES as u64, self.number(list, list::ENTRY_SIZE)?);
        let entry = |index: u32| (list.0, first + u64::from(index * size));
        Some((0..self.number(list, list::COUNT)?).map(entry).collect())
    }

    pub fn methods(&self, holder: Place, offset: usize) -> Option<Vec<Method>> {
        let read = |entry: Place| {
            let pointer = (entry.0, entry.1 + method::IMPLEMENTATION as u64);
            Some(Method { selector: self.string(entry, method::NAME)?, pointer })
        };
        self.entries(holder, offset)?.into_iter().map(read).collect()
    }

    /// Where a class's ivars will end, once the runtime has slid them past its superclass's.
    fn ivars_end(&self, class: Place) -> Option<u32> {
        let above =
            self.pointer(class, class::SUPERCLASS).map_or(Some(0), |it| self.ivars_end(it))?;
        let described = self.pointer(class, class::DESCRIPTION)?;
        let start = self.number(described, description::INSTANCE_START)?;
        let end = self.number(described, description::INSTANCE_SIZE)?;
        let ivars = self.entries(described, description::IVARS)?;
        let alignments = ivars.into_iter().filter_map(|it| self.number(it, ivar::ALIGNMENT_LOG2));
        Some(end + slide(start..end, strictest_alignment(alignments), above)?)
    }

    pub fn classes(&self) -> Option<Vec<Class>> {
        let selectors = |methods: &[Vec<Method>; 2]| {
            methods.each_ref().map(|half| Vec::from_iter(half.iter().map(|it| it.selector.clone())))
        };
        let description = |class| self.pointer(class, class::DESCRIPTION);
        let name = |class| self.string(description(class)?, description::NAME);
        let root_release = self.symbols.get("_objc_rootRelease")?;
        let is_own_release = |method: &Method| {
            let function = self.pointer(method.pointer, 0).filter(|it| it != root_release);
            let code = function.and_then(|it| self.file.section_by_index(it.0).ok());
            method.selector == "release" && code.is_some_and(|it| it.size() > EMPTY_FUNCTION)
        };
        let mut classes = Vec::new();
        for place in self.listed("objc_classlist") {
            let halves = [place, self.pointer(place, 0)?];
            let [own, meta] = halves.map(|it| self.methods(description(it)?, description::METHODS));
            let methods = [own?, meta?];
            let described = LibraryClass {
                name: name(place)?,
                superclass: self.pointer(place, class::SUPERCLASS).and_then(name),
                size: self.ivars_end(place)?,
                methods: selectors(&methods),
                counts_its_own_way: methods[0].iter().any(is_own_release),
                ..LibraryClass::default()
            };
            classes.push(Class {
                place,
                described,
                methods: methods.into_iter().flatten().collect(),
            });
        }
        for place in self.listed("objc_catlist") {
            let extended = self.pointer(place, category::CLASS)?;
            let class = classes.iter_mut().find(|class| class.place == extended)?;
            let [own, meta] = category::METHODS.map(|offset| self.methods(place, offset));
            let methods = [own?, meta?];
            for (all, added) in class.described.category_methods.iter_mut().zip(selectors(&methods))
            {
                all.extend(added);
            }
            class.methods.extend(methods.into_iter().flatten());
        }
        Some(classes)
    }
}
