//! What the program cannot do at run time, read off the functions and selectors that it names.
//!
//! The facts are independent: a program that gives up one keeps the others.

pub mod names;
mod receivers;
mod selectors;
mod uses;

use std::collections::{HashMap, HashSet};

pub use self::receivers::Reclassed;
use self::selectors::{ObservedKeys, Selectors};
use self::uses::Uses;
use crate::classes::{ClassId, Classes, Definition, Method};
use crate::ir::{DebugInfo, scan};
use crate::library::{Library, Needs};
use crate::program::{Body, Program};
use crate::{Assumptions, Finding};

pub struct Survey {
    /// The selectors whose methods may be added or replaced in any class.
    editable: Selectors,
    observed: ObservedKeys,
    /// Whether a message that no method takes may return.
    pub forwards: bool,
    /// Whether there is one thread, and no interrupt handler.
    pub is_solo: bool,
    /// Whether no object that ARC handles overrides counting.
    pub counts_plainly: bool,
    /// Whether the same holds for the objects that are counted by hand, such as pools.
    pub counts_plainly_by_hand: bool,
    pub has_tagged_pointers: bool,
    /// Whether classes may be made at run time.
    pub makes_subclasses: bool,
    /// Whether each instance comes from `+alloc`, and keeps its class.
    pub has_exact_sizes: bool,
    /// Whether `+alloc` may return something else when memory runs out.
    pub handles_failed_allocation: bool,
    pub reclassed: Reclassed,
    /// The methods in which `self` is an instance of the method's class, or of one below it.
    knows_self: HashSet<String>,
    /// The numbered classes whose sends need not wait for `+initialize`.
    early: HashSet<ClassId>,
    pub findings: Vec<Finding>,
}

impl Survey {
    /// Whether a compiled class's method for the selector may change.
    pub fn is_editable(&self, selector: &str) -> bool {
        self.editable.contains(selector)
    }

    /// Whether some object may come to answer the selector otherwise than its compiled class does.
    pub fn is_overridable(&self, selector: &str) -> bool {
        self.is_editable(selector) || self.observed.may_override(selector)
    }

    pub fn knows_self(&self, function: &str) -> bool {
        self.knows_self.contains(function)
    }

    pub fn is_early(&self, class: ClassId) -> bool {
        self.early.contains(&class)
    }
}

pub struct Surveyor<'a> {
    program: &'a Program,
    classes: &'a Classes,
    library: &'a Library,
    uses: Uses<'a>,
    /// By function.
    methods: HashMap<&'a str, &'a Definition>,
    makes_selectors: bool,
    /// The name to blame, its location's node, and what follows from it.
    notes: Vec<(String, Option<&'a str>, String)>,
}

/// The names that the program asks the library for.
pub fn needs(program: &Program, foreign: &Library) -> Needs {
    let uses = Uses::find(program, &foreign.foreign_imports);
    let imports = program.module.imports.iter().map(|name| scan::bare(name).to_owned());
    Needs {
        symbols: imports.chain(foreign.foreign_imports.iter().cloned()).collect(),
        possible_symbols: uses.possible_symbols().map(Into::into).collect(),
        selectors: program.selectors.values().cloned().collect(),
        makes_selectors: uses.first(names::MAKE_SELECTORS).is_some(),
        looks_up_classes: uses.first(names::LOOK_UP_CLASSES).is_some(),
    }
}

/// Whether the program makes classes that have no room for a number.
pub fn adopts_classes(program: &Program) -> bool {
    names::ADOPT_CLASSES.iter().any(|name| program.module.imports.contains(*name))
}

impl<'a> Surveyor<'a> {
    pub fn new(program: &'a Program, classes: &'a Classes, library: &'a Library) -> Self {
        let mut surveyor = Self {
            program,
            classes,
            library,
            uses: Uses::find(program, &library.foreign_imports),
            methods: classes.definitions.iter().map(|it| (&*it.function, it)).collect(),
            makes_selectors: false,
            notes: Vec::new(),
        };
        surveyor.makes_selectors = surveyor.uses.first(names::MAKE_SELECTORS).is_some()
            || surveyor.uses.first(names::PASS_ON_SELECTORS).is_some()
            || surveyor.definition_of_any(names::FORWARDING).is_some()
            || surveyor.definition_of_any(names::RECEIVE_SELECTORS).is_some();
        surveyor
    }

    pub fn survey(mut self, assumptions: Assumptions) -> Survey {
        let is_open = assumptions.open_world || self.classes.is_incomplete;
        let (mut editable, mut exposed) = (self.editable(), self.exposed());
        let has_own_tags = self.blame(names::REGISTER_TAGS, "any receiver may be a tagged pointer");
        editable.is_all |= is_open;
        exposed.is_all |= is_open || has_own_tags;

        let mut knows_self = self.methods_with_proper_self(&exposed);
        let reclassed = if is_open { Reclassed::Any } else { self.reclassed(&knows_self) };
        knows_self.retain(|function| {
            self.methods[&**function].class.is_some_and(|it| !reclassed.touches(self.classes, it))
        });
        let is_solo = self.is_solo() && !assumptions.threads;
        let creates_instances =
            self.blame(names::CREATE_INSTANCES, "an instance may have any size") || is_open;
        let counts_plainly = self.counts_plainly(&editable);
        let observed = self.observed_keys();
        Survey {
            forwards: self.forwards(&editable) || has_own_tags,
            is_solo,
            counts_plainly,
            counts_plainly_by_hand: counts_plainly && !self.reaches_own_counting(|_| true),
            has_tagged_pointers: has_own_tags || self.may_have_tagged_pointers(),
            makes_subclasses: is_open
                || !matches!(observed, ObservedKeys::None)
                || self.uses.first(names::MAKE_SUBCLASSES).is_some(),
            has_exact_sizes: !creates_instances && reclassed.is_none(),
            handles_failed_allocation: self
                .blame(names::HANDLE_FAILED_ALLOCATION, "alloc may fail, so it is not inlined"),
            reclassed,
            knows_self,
            early: self.early_classes(&editable, is_solo && !creates_instances),
            editable,
            observed,
            findings: self.findings(),
        }
    }

    fn is_solo(&mut self) -> bool {
        let Some(name) = &self.library.concurrency_through else { return true };
        let found = self.uses.of(&scan::global(name)).chain(self.uses.of(name)).next();
        let effect = "there may be threads or handlers, so counts are atomic";
        self.note(name, found.and_then(|it| it.location()), effect.into());
        false
    }

    fn forwards(&mut self, editable: &Selectors) -> bool {
        const EFFECT: &str = "a message that no method takes may return, so no selector is sealed";
        let forwards = |class: &&crate::LibraryClass| {
            let mut selectors = class.methods.iter().chain(&class.category_methods).flatten();
            class.is_reachable
                && class.superclass.is_some()
                && selectors.any(|it| names::FORWARDING.contains(&&**it))
        };
        if let Some(class) = self.library.classes.iter().find(forwards) {
            self.note(&class.name, None, EFFECT.into());
            return true;
        }
        self.blame_definition(names::FORWARDING, EFFECT)
            || self.blame(names::SET_FORWARDING, EFFECT)
            || editable.contains_any(names::FORWARDING)
    }

    fn counts_plainly(&mut self, editable: &Selectors) -> bool {
        const EFFECT: &str = "a class may count its own way, so each retain and release asks it";
        let classes = self.classes;
        let mut own = classes.ids().map(|class| &classes[class]).filter(|it| it.is_programs);
        // ARC refuses to name a pool.
        let overrides = self.blame_definition(names::COUNTING, EFFECT)
            || self.blame(names::SET_COUNTING, EFFECT)
            || editable.contains_any(names::COUNTING)
            || own.any(|class| class.superclass.is_none())
            || self.reaches_own_counting(|name| name != "NSAutoreleasePool");
        !overrides
    }

    fn reaches_own_counting(&self, matters: impl Fn(&str) -> bool) -> bool {
        let mut classes = self.library.classes.iter();
        classes.any(|class| class.is_reachable && class.counts_its_own_way && matters(&class.name))
    }

    fn may_have_tagged_pointers(&self) -> bool {
        let functions = self.program.module.functions.iter();
        let lines = functions.flat_map(|function| &function.body).map(|it| &it.text);
        let mut lines = lines.chain(self.program.module.globals.iter().map(|it| &it.text));
        self.library.makes_tagged_pointers || lines.any(|text| text.contains("inttoptr"))
    }

    /// A class with no `+initialize` is early. So are the instances of one that has it, if they all
    /// come from messages to the class, and no other thread could have to wait.
    fn early_classes(
        &mut self,
        editable: &Selectors,
        instances_follow_class: bool,
    ) -> HashSet<ClassId> {
        if editable.contains("initialize") {
            return HashSet::new();
        }
        let classes = self.classes;
        let literals =
            self.program.module.globals.iter().filter(|it| it.name.contains("_unnamed_"));
        let has_static_instances = literals
            .filter_map(|literal| classes.find((*literal.pointers().first()?)?))
            .any(|class| classes[class].is_programs);
        let is_early = |&class: &ClassId| {
            let is_metaclass = classes[class].is_metaclass;
            let metaclass = if is_metaclass { class } else { classes[class].other_half };
            classes.look_up(metaclass, "initialize") == Some(&Method::Stock)
                || !is_metaclass && instances_follow_class && !has_static_instances
        };
        let early = classes.numbered.iter().copied().filter(is_early).collect();
        let effect = "sends must wait for it, so they are guarded";
        self.blame_definition(&["initialize"], effect);
        early
    }

    /// The method that a function is.
    fn method(&self, body: Body) -> Option<&'a Definition> {
        self.methods.get(&*body.function.name).copied()
    }

    fn definition_of_any(&self, selectors: &[&str]) -> Option<&'a Definition> {
        self.classes.definitions.iter().find(|method| selectors.contains(&&*method.selector))
    }

    fn note(&mut self, name: &str, location: Option<&'a str>, effect: String) {
        let name = name.strip_prefix('@').unwrap_or(name).trim_matches('"');
        self.notes.push((name.trim_start_matches("\\01").into(), location, effect));
    }

    /// Whether the program uses one of these names, which then has this effect.
    fn blame(&mut self, names: &[&'static str], effect: &str) -> bool {
        let found = self.uses.first(names);
        found.inspect(|(name, found)| self.note(name, found.location(), effect.into())).is_some()
    }

    /// Whether the program has a method for one of these selectors, which then has this effect.
    fn blame_definition(&mut self, selectors: &[&str], effect: &str) -> bool {
        let Some(method) = self.definition_of_any(selectors) else { return false };
        let function = self.program.module.functions.iter().find(|it| it.name == method.function);
        self.note(&method.function, function.and_then(|it| it.location()), effect.into());
        true
    }

    fn findings(&mut self) -> Vec<Finding> {
        let debug_info = DebugInfo::of(&self.program.module);
        let describe = |(cause, location, effect): (String, Option<&str>, String)| Finding {
            place: location.and_then(|node| debug_info.describe(node)),
            cause,
            effect,
        };
        self.notes.drain(..).map(describe).collect()
    }
}
