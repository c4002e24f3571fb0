//! Reads what the optimiser must know of the system library out of the library's own object file:
//! its classes, and whether anything that the program names leads to a thread.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result};
use bare_objc_abi::metadata::{category, class, description, list, method};
use bare_objc_optimiser::{Library, LibraryClass, Needs};
use object::{File, Object, ObjectSection, ObjectSymbol, RelocationTarget, SectionIndex};

/// The kernel calls this before it starts a thread or attaches a handler.
const STARTING_CONCURRENCY: &str = "bare_objc_starting_concurrency";

/// The C library is not in that file. These of its functions call `pthread_create`.
const C_THREADS: [&str; 6] =
    ["thrd_create", "timer_create", "aio_read", "aio_write", "lio_listio", "mq_notify"];

/// The most that a function which does nothing takes.
const EMPTY_FUNCTION: u64 = 8;

/// A section, and an offset in it. Each function and each static has a section of its own.
type Place = (SectionIndex, u64);

struct Method {
    selector: String,
    /// Where the pointer to its function is.
    pointer: Place,
}

struct Class {
    place: Place,
    described: LibraryClass,
    /// Its own and its categories', of both halves.
    methods: Vec<Method>,
}

struct Image<'a> {
    file: File<'a>,
    /// Where each pointer in each allocated section points.
    pointers: HashMap<SectionIndex, HashMap<u64, Place>>,
    symbols: HashMap<&'a str, Place>,
}

/// Adds to `library` what the system library's main object holds.
pub fn describe(object: &[u8], needs: &Needs, library: &mut Library) -> Result<()> {
    let image = Image::read(object)?;
    let mut classes = image.classes().context("the library's classes cannot be read")?;
    let mut reach = Reach::new(&image, &classes, needs);
    let marker = image.symbols.get(STARTING_CONCURRENCY).context("the library is too old")?.0;

    // One name at a time, so as to know which to blame. Selectors come last, as a method is
    // reached only once its class is too.
    for symbol in needs.symbols.iter().chain(&needs.possible_symbols) {
        image.symbols.get(&**symbol).into_iter().for_each(|&place| reach.follow(place));
        if reach.sections.contains(&marker) || C_THREADS.contains(&&**symbol) {
            library.concurrency_through.get_or_insert_with(|| symbol.clone());
        }
    }
    let all = classes.iter().flat_map(|class| &class.methods).map(|method| &method.selector);
    for selector in needs.selectors.iter().chain(all.filter(|_| needs.makes_selectors)) {
        reach.send(selector);
        if reach.sections.contains(&marker) {
            library.concurrency_through.get_or_insert_with(|| selector.clone());
        }
    }
    let reached = reach.sections;
    classes.iter_mut().for_each(|it| it.described.is_reachable = reached.contains(&it.place.0));
    library.classes = classes.into_iter().map(|class| class.described).collect();
    Ok(())
}

impl<'a> Image<'a> {
    fn read(object: &'a [u8]) -> Result<Self> {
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

    fn pointer(&self, (section, start): Place, offset: usize) -> Option<Place> {
        self.pointers.get(&section)?.get(&(start + offset as u64)).copied()
    }

    fn bytes(&self, (section, start): Place) -> Option<&'a [u8]> {
        self.file.section_by_index(section).ok()?.data().ok()?.get(start as usize..)
    }

    fn number(&self, place: Place, offset: usize) -> Option<u32> {
        Some(u32::from_le_bytes(*self.bytes(place)?.get(offset..)?.first_chunk()?))
    }

    fn string(&self, place: Place, offset: usize) -> Option<String> {
        let text = std::ffi::CStr::from_bytes_until_nul(self.bytes(self.pointer(place, offset)?)?);
        Some(text.ok()?.to_string_lossy().into_owned())
    }

    fn sections_named(&self, name: &str) -> impl Iterator<Item = SectionIndex> {
        self.file.sections().filter(move |it| it.name() == Ok(name)).map(|it| it.index())
    }

    /// What the sections of this name point at.
    fn listed(&self, name: &str) -> Vec<Place> {
        let lists = self.sections_named(name).filter_map(|section| self.pointers.get(&section));
        let mut entries: Vec<Place> = lists.flat_map(|list| list.values().copied()).collect();
        entries.sort_by_key(|&(section, offset)| (section.0, offset));
        entries
    }

    fn methods(&self, holder: Place, offset: usize) -> Option<Vec<Method>> {
        let Some(list) = self.pointer(holder, offset) else { return Some(Vec::new()) };
        let read = |index: u32| {
            let entry = (list.0, list.1 + (list::ENTRIES + index as usize * method::SIZE) as u64);
            let pointer = (entry.0, entry.1 + method::IMPLEMENTATION as u64);
            Some(Method { selector: self.string(entry, method::NAME)?, pointer })
        };
        (0..self.number(list, list::COUNT)?).map(read).collect()
    }

    fn classes(&self) -> Option<Vec<Class>> {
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
                size: self.number(description(place)?, description::INSTANCE_SIZE)?,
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

/// The sections that the program can come to. A method is among them only if its class is, and
/// something names its selector.
struct Reach<'a> {
    image: &'a Image<'a>,
    sections: HashSet<SectionIndex>,
    selectors: HashSet<String>,
    selector_references: HashSet<SectionIndex>,
    method_pointers: HashSet<Place>,
    /// The methods of each class's section, and each selector's methods with their classes'.
    by_class: HashMap<SectionIndex, Vec<&'a Method>>,
    by_selector: HashMap<&'a str, Vec<(SectionIndex, &'a Method)>>,
    work: Vec<Place>,
}

impl<'a> Reach<'a> {
    fn new(image: &'a Image<'a>, classes: &'a [Class], needs: &Needs) -> Self {
        let mut reach = Self {
            image,
            sections: HashSet::new(),
            selectors: HashSet::new(),
            selector_references: image.sections_named("objc_selrefs").collect(),
            method_pointers: HashSet::new(),
            by_class: HashMap::new(),
            by_selector: HashMap::new(),
            work: image.listed("objc_nlclslist"),
        };
        for class in classes {
            for method in &class.methods {
                reach.method_pointers.insert(method.pointer);
                reach.by_class.entry(class.place.0).or_default().push(method);
                reach
                    .by_selector
                    .entry(&method.selector)
                    .or_default()
                    .push((class.place.0, method));
            }
            // The runtime sends the root class's messages with selectors of its own.
            let is_root = class.described.name == "NSObject";
            reach
                .selectors
                .extend(class.described.methods.iter().flatten().filter(|_| is_root).cloned());
            reach.work.extend((is_root || needs.looks_up_classes).then_some(class.place));
        }
        reach.selectors.extend([".cxx_construct", ".cxx_destruct"].map(String::from));
        reach.finish();
        reach
    }

    fn follow(&mut self, place: Place) {
        self.work.push(place);
        self.finish();
    }

    fn send(&mut self, selector: &str) {
        self.add_selector(selector);
        self.finish();
    }

    fn add_selector(&mut self, selector: &str) {
        if self.selectors.insert(selector.into()) {
            let methods = self.by_selector.get(selector).into_iter().flatten();
            let reached = methods.filter(|(class, _)| self.sections.contains(class));
            self.work
                .extend(reached.filter_map(|(_, method)| self.image.pointer(method.pointer, 0)));
        }
    }

    fn finish(&mut self) {
        while let Some(place @ (section, _)) = self.work.pop() {
            if self.selector_references.contains(&section) {
                self.image.string(place, 0).inspect(|selector| self.add_selector(selector));
            } else if self.sections.insert(section) {
                let pointers = self.image.pointers.get(&section).into_iter().flatten();
                let plain =
                    pointers.filter(|(at, _)| !self.method_pointers.contains(&(section, **at)));
                self.work.extend(plain.map(|(_, &target)| target));
                let methods = self.by_class.get(&section).into_iter().flatten();
                let sent = methods.filter(|method| self.selectors.contains(&method.selector));
                self.work.extend(sent.filter_map(|method| self.image.pointer(method.pointer, 0)));
            }
        }
    }
}
