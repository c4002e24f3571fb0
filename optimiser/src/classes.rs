//! The program's classes and the library's, as the runtime will see them once the image is loaded.

use std::collections::HashMap;
use std::ops::Range;

use bare_objc_abi::{ivars, sizing};

use crate::ir::{Global, Module, scan};
use crate::library::{Library, LibraryClass};

/// A class or a metaclass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ClassId(usize);

pub type Number = u16;

pub struct Class {
    pub symbol: String,
    pub is_programs: bool,
    pub is_metaclass: bool,
    pub superclass: Option<ClassId>,
    /// A class's metaclass, or a metaclass's class.
    pub other_half: ClassId,
    pub methods: HashMap<String, Method>,
    /// Its own number, then those of all the classes below it. Empty if it has none.
    pub family: Range<Number>,
    /// The size of an instance's block, if that is known and needs no special alignment.
    pub block_size: Option<usize>,
    /// Whether the runtime will move its ivars, or a superclass's.
    pub slides: bool,
    /// Whether it, or any class below it, has a number.
    pub has_numbered_heirs: bool,
    ivars_end: Option<u32>,
    subclasses: Vec<ClassId>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Method {
    /// One of the program's functions.
    Program(String),
    /// `NSObject`'s own.
    Stock,
    Library,
}

/// A method that the program defines, even if a category hides it.
pub struct Definition {
    /// `None` in a category on a class that nothing defines.
    pub class: Option<ClassId>,
    pub selector: String,
    pub function: String,
}

#[derive(Default)]
pub struct Classes {
    all: Vec<Class>,
    by_symbol: HashMap<String, ClassId>,
    /// By number, from 1. Instances' classes come before metaclasses, each depth first.
    pub numbered: Vec<ClassId>,
    pub definitions: Vec<Definition>,
    /// The classes that have a method of their own for each selector.
    implementers: HashMap<String, Vec<ClassId>>,
    /// What each variable that holds an ivar's offset will hold.
    pub ivar_offsets: HashMap<String, u32>,
    /// Whether the image holds classes that are not here, as they are not in clang's form.
    pub is_incomplete: bool,
}

/// The pointers of a `class_t`, a `class_ro_t` and a `category_t` that are read here.
const CLASS_METACLASS: usize = 0;
const CLASS_SUPERCLASS: usize = 1;
const CLASS_DESCRIPTION: usize = 4;
const DESCRIPTION_METHODS: usize = 2;
const DESCRIPTION_IVARS: usize = 4;
const CATEGORY_CLASS: usize = 1;
const CATEGORY_METHODS: [usize; 2] = [2, 3];

const CLASS_PREFIXES: [&str; 2] = ["OBJC_CLASS_$_", "OBJC_METACLASS_$_"];

fn symbol_of(name: &str, is_metaclass: bool) -> String {
    scan::global(&format!("{}{name}", CLASS_PREFIXES[usize::from(is_metaclass)]))
}

/// The global that another's `index`th pointer points at.
fn follow<'a>(module: &'a Module, from: &Global, index: usize) -> Option<&'a Global> {
    module.global((*from.pointers().get(index)?)?)
}

/// Each selector of a method list, with its function.
fn read_methods(module: &Module, list: Option<&Global>) -> Option<Vec<(String, String)>> {
    let pointers = list.map(Global::pointers).unwrap_or_default();
    let read = |entry: &[Option<&str>]| Some((module.string(entry[0]?)?, (*entry.get(2)?)?.into()));
    pointers.chunks(3).map(read).collect()
}

impl Classes {
    pub fn read(module: &Module, library: &Library) -> Self {
        let mut classes = Self { is_incomplete: library.has_foreign_classes, ..Self::default() };
        library.classes.iter().for_each(|class| classes.add_library_class(class));
        classes.link_library(library);
        classes.is_incomplete |= classes.read_program(module).is_none();
        for (index, class) in classes.all.iter().enumerate() {
            for selector in class.methods.keys() {
                classes.implementers.entry(selector.clone()).or_default().push(ClassId(index));
            }
        }
        classes
    }

    fn add_pair(&mut self, symbols: [String; 2], is_programs: bool) -> [ClassId; 2] {
        let pair = [0, 1].map(|half| ClassId(self.all.len() + half));
        for (half, symbol) in symbols.into_iter().enumerate() {
            self.by_symbol.insert(symbol.clone(), pair[half]);
            self.all.push(Class {
                symbol,
                is_programs,
                is_metaclass: half == 1,
                superclass: None,
                other_half: pair[1 - half],
                methods: HashMap::new(),
                family: 0..0,
                block_size: None,
                slides: false,
                has_numbered_heirs: false,
                ivars_end: None,
                subclasses: Vec::new(),
            });
        }
        pair
    }

    fn link(&mut self, class: ClassId, superclass: Option<ClassId>) {
        self.all[class.0].superclass = superclass;
        if let Some(superclass) = superclass {
            self.all[superclass.0].subclasses.push(class);
        }
    }

    fn add_library_class(&mut self, class: &LibraryClass) {
        let pair = self.add_pair([false, true].map(|meta| symbol_of(&class.name, meta)), false);
        let own = if class.name == "NSObject" { Method::Stock } else { Method::Library };
        for (half, id) in pair.into_iter().enumerate() {
            let own = class.methods[half].iter().map(|it| (it.clone(), own.clone()));
            let added = class.category_methods[half].iter().map(|it| (it.clone(), Method::Library));
            self.all[id.0].methods = own.chain(added).collect();
        }
        self.all[pair[0].0].ivars_end = Some(class.size);
    }

    fn link_library(&mut self, library: &Library) {
        for (index, class) in library.classes.iter().enumerate() {
            let [own, meta] = [0, 1].map(|half| ClassId(2 * index + half));
            let above = class.superclass.as_ref().and_then(|it| self.find(&symbol_of(it, false)));
            self.link(own, above);
            self.link(meta, Some(above.map_or(own, |above| self[above].other_half)));
        }
    }

    /// `None` if some of the metadata is not as clang writes it.
    fn read_program(&mut self, module: &Module) -> Option<()> {
        let listed = |section| {
            let is_clangs = |list: &Global| list.name.starts_with("@\"OBJC_LABEL_");
            let lists: Vec<_> = module.in_section(section).collect();
            lists.iter().all(|list| is_clangs(list)).then_some(())?;
            let entries = lists.iter().flat_map(|list| list.pointers());
            entries.map(|entry| module.global(entry?)).collect::<Option<Vec<_>>>()
        };
        let mut halves = Vec::new();
        for class in listed("objc_classlist")? {
            let pair = [class, follow(module, class, CLASS_METACLASS)?];
            let ids = self.add_pair(pair.map(|half| half.name.clone()), true);
            halves.extend(ids.into_iter().zip(pair));
        }
        for (id, class) in halves {
            let superclass = follow(module, class, CLASS_SUPERCLASS);
            self.link(id, superclass.and_then(|it| self.find(&it.name)));
            let description = follow(module, class, CLASS_DESCRIPTION)?;
            self.define(
                Some(id),
                read_methods(module, follow(module, description, DESCRIPTION_METHODS))?,
            );
        }
        // In the loader's order, where the last one wins.
        for category in listed("objc_catlist")? {
            let class = follow(module, category, CATEGORY_CLASS).and_then(|it| self.find(&it.name));
            let halves = [class, class.map(|class| self[class].other_half)];
            for (half, list) in halves.into_iter().zip(CATEGORY_METHODS) {
                self.define(half, read_methods(module, follow(module, category, list))?);
            }
        }
        Some(())
    }

    fn define(&mut self, class: Option<ClassId>, methods: Vec<(String, String)>) {
        for (selector, function) in methods {
            if let Some(class) = class {
                let method = Method::Program(function.clone());
                self.all[class.0].methods.insert(selector.clone(), method);
            }
            self.definitions.push(Definition { class, selector, function });
        }
    }

    /// Numbers the program's classes that descend from the library's, and lays out their ivars.
    pub fn number(&mut self, module: &Module) {
        if self.is_incomplete || self.all.len() >= usize::from(Number::MAX) {
            return;
        }
        let is_topmost = |class: &Class| {
            class.is_programs
                && !class.is_metaclass
                && class.superclass.is_some_and(|above| !self[above].is_programs)
        };
        let tops: Vec<ClassId> = self.ids().filter(|&id| is_topmost(&self[id])).collect();
        tops.into_iter().for_each(|top| self.number_family(top, module));
        let count = self.numbered.len() as Number;
        for class in self.numbered.clone() {
            let (metaclass, family) = (self[class].other_half, self[class].family.clone());
            self.all[metaclass.0].family = family.start + count..family.end + count;
            self.numbered.push(metaclass);
        }
        for mut class in self.numbered.clone() {
            while !std::mem::replace(&mut self.all[class.0].has_numbered_heirs, true) {
                class = self[class].superclass.unwrap_or(class);
            }
        }
    }

    fn number_family(&mut self, top: ClassId, module: &Module) {
        enum Step {
            Enter(ClassId),
            Leave(ClassId),
        }
        let mut steps = vec![Step::Enter(top)];
        while let Some(step) = steps.pop() {
            let next = self.numbered.len() as Number + 1;
            match step {
                // A class too large to lay out is left for the runtime to refuse when it is used.
                Step::Enter(class) if self.lay_out(class, module).is_none() => {}
                Step::Enter(class) => {
                    self.all[class.0].family.start = next;
                    self.numbered.push(class);
                    steps.push(Step::Leave(class));
                    steps.extend(self[class].subclasses.iter().rev().map(|&it| Step::Enter(it)));
                }
                Step::Leave(class) => self.all[class.0].family.end = next,
            }
        }
    }

    /// Slides the class's ivars as the runtime will.
    fn lay_out(&mut self, class: ClassId, module: &Module) -> Option<()> {
        let description = follow(module, module.global(&self[class].symbol)?, CLASS_DESCRIPTION)?;
        let [_flags, start, end] = description.numbers()[..] else { return None };
        let list = follow(module, description, DESCRIPTION_IVARS);
        let variables = list.map(Global::pointers).unwrap_or_default().into_iter().step_by(3);
        let read_offset = |name: Option<&str>| {
            Some((name?.to_owned(), *module.global(name?)?.numbers().first()?))
        };
        let offsets: Vec<(String, u32)> = variables.map(read_offset).collect::<Option<_>>()?;
        // After the list's two numbers, each ivar has its alignment and its size.
        let numbers = list.map(Global::numbers).unwrap_or_default();
        let alignment = ivars::strictest_alignment(numbers.into_iter().skip(2).step_by(2));
        let superclass = &self[self[class].superclass?];
        let slide = ivars::slide(start..end, alignment, superclass.ivars_end?)?;

        let is_ordinary = (!superclass.is_programs || superclass.block_size.is_some())
            && alignment as usize <= sizing::BLOCK_ALIGNMENT;
        let block_size = sizing::allocation_size(sizing::instance_size(end + slide), 0);
        self.all[class.0].slides = superclass.slides || slide != 0;
        self.all[class.0].block_size = block_size.filter(|_| is_ordinary);
        self.all[class.0].ivars_end = Some(end + slide);
        self.ivar_offsets.extend(offsets.into_iter().map(|(name, offset)| (name, offset + slide)));
        Some(())
    }

    pub fn ids(&self) -> impl Iterator<Item = ClassId> + use<> {
        (0..self.all.len()).map(ClassId)
    }

    pub fn find(&self, symbol: &str) -> Option<ClassId> {
        self.by_symbol.get(symbol).copied()
    }

    pub fn with_number(&self, number: Number) -> ClassId {
        self.numbered[usize::from(number) - 1]
    }

    /// Every number that a class has.
    pub fn numbers(&self) -> Range<Number> {
        1..self.numbered.len() as Number + 1
    }

    /// The class and all those below it, if it has a number.
    pub fn family(&self, class: ClassId) -> impl Iterator<Item = ClassId> {
        self[class].family.clone().map(|number| self.with_number(number))
    }

    /// The class, then each superclass.
    pub fn lineage(&self, class: ClassId) -> impl Iterator<Item = &Class> {
        let lineage = std::iter::successors(Some(class), |&class| self[class].superclass);
        // The bound is for a superclass cycle.
        lineage.take(self.all.len()).map(|class| &self[class])
    }

    /// Whether the only class of the library's above this one is `NSObject`.
    pub fn stands_on_root(&self, class: ClassId) -> bool {
        self.lineage(class).all(|it| it.is_programs || it.name() == "NSObject")
    }

    pub fn look_up(&self, class: ClassId, selector: &str) -> Option<&Method> {
        self.lineage(class).find_map(|class| class.methods.get(selector))
    }

    /// Whether the class has `NSObject`'s own method for each selector, or none.
    pub fn is_stock(&self, class: ClassId, selectors: &[&str]) -> bool {
        selectors.iter().all(|it| matches!(self.look_up(class, it), None | Some(Method::Stock)))
    }

    pub fn implementers(&self, selector: &str) -> &[ClassId] {
        self.implementers.get(selector).map_or(&[], Vec::as_slice)
    }
}

impl Class {
    pub fn name(&self) -> &str {
        let bare = scan::bare(&self.symbol);
        bare.strip_prefix(CLASS_PREFIXES[usize::from(self.is_metaclass)]).unwrap_or(bare)
    }

    pub fn number(&self) -> Option<Number> {
        (!self.family.is_empty()).then_some(self.family.start)
    }
}

impl std::ops::Index<ClassId> for Classes {
    type Output = Class;

    fn index(&self, id: ClassId) -> &Class {
        &self.all[id.0]
    }
}
