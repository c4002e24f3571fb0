//! Where the program uses each of the library's symbols, and each selector.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::names;
use crate::ir::{Call, Instruction, Op, scan};
use crate::program::{Body, Program};

/// One use of a name.
#[derive(Clone, Copy, Default)]
pub struct Use<'a> {
    /// The function, and the place in it.
    pub place: Option<(Body<'a>, usize)>,
    /// The call or the send, unless the name is used as a value, and could be called from anywhere.
    pub call: Option<&'a Call>,
}

impl<'a> Use<'a> {
    pub fn location(self) -> Option<&'a str> {
        self.place.and_then(|(body, at)| body.function.body[at].location())
    }

    /// An argument, with the function that passes it.
    pub fn argument(self, index: usize) -> Option<(Body<'a>, &'a str)> {
        Some((self.place?.0, self.call?.argument(index)?))
    }
}

#[derive(Default)]
pub struct Uses<'a> {
    by_name: HashMap<&'a str, Vec<Use<'a>>>,
    /// The text of the program's assembly, in which any symbol may be used.
    assembly: String,
    foreign_imports: HashSet<String>,
    /// The program's C strings, of which it could make selectors.
    strings: HashSet<String>,
    /// The selectors that the program handles as values.
    pub selector_values: BTreeSet<&'a str>,
}

impl<'a> Uses<'a> {
    pub fn find(program: &'a Program, foreign_imports: &BTreeSet<String>) -> Self {
        let module = &program.module;
        let mut uses = Self {
            foreign_imports: foreign_imports.iter().map(|name| scan::global(name)).collect(),
            ..Self::default()
        };
        let assembly = module.preamble.iter().filter(|line| line.starts_with("module asm"));
        uses.assembly.extend(assembly.map(|line| scan::unescape(line)));
        for global in &module.globals {
            for name in scan::globals(&global.text).filter(|&it| module.imports.contains(it)) {
                uses.add(name, Use::default());
            }
            uses.strings.extend(global.string().filter(|_| global.name.starts_with("@.str")));
        }
        for body in program.bodies() {
            for (at, instruction) in body.function.body.iter().enumerate() {
                uses.read_symbols(program, body, at, instruction);
                uses.read_selectors(program, body, at, instruction);
            }
        }
        uses
    }

    fn add(&mut self, name: &'a str, found: Use<'a>) {
        self.by_name.entry(name).or_default().push(found);
    }

    fn read_symbols(&mut self, program: &Program, body: Body<'a>, at: usize, it: &'a Instruction) {
        if it.is("call") || it.is("callbr") {
            self.assembly += &scan::unescape(&it.text);
        }
        let mut call = it.call();
        for name in scan::globals(&it.text).filter(|&name| program.module.imports.contains(name)) {
            self.add(
                name,
                Use { place: Some((body, at)), call: call.take_if(|it| it.callee == name) },
            );
        }
    }

    fn read_selectors(
        &mut self,
        program: &'a Program,
        body: Body<'a>,
        at: usize,
        it: &'a Instruction,
    ) {
        if matches!(it.op, Op::Load { .. }) {
            return;
        }
        let place = Some((body, at));
        let send = it.call().and_then(|call| body.send(at, call));
        let mut sent = send.and_then(|send| send.selector);
        if let Some(selector) = sent {
            self.add(selector, Use { place, call: it.call() });
        }
        let loaded = it.uses().filter_map(|it| program.selectors.get(body.locals.address_of(it)?));
        for selector in loaded.map(String::as_str) {
            if sent.take_if(|sent| *sent == selector).is_none() {
                self.add(selector, Use { place, call: None });
                self.selector_values.insert(selector);
            }
        }
    }

    /// Every use of a symbol, which starts with `@`, or of a selector.
    pub fn of(&self, name: &str) -> impl Iterator<Item = Use<'a>> {
        let is_hidden = if name.starts_with('@') {
            self.by_name.contains_key(names::FIND_SYMBOLS)
                && self.strings.contains(scan::bare(name))
                || self.foreign_imports.contains(name)
                || self.assembly.contains(scan::bare(name))
        } else {
            self.strings.contains(name)
        };
        let seen = self.by_name.get(name).into_iter().flatten().copied();
        seen.chain(is_hidden.then(Use::default))
    }

    /// The first use of any of these names.
    pub fn first(&self, names: &[&'static str]) -> Option<(&'static str, Use<'a>)> {
        names.iter().find_map(|&name| Some((name, self.of(name).next()?)))
    }

    pub fn possible_symbols(&self) -> impl Iterator<Item = &str> {
        let finds_symbols = self.by_name.contains_key(names::FIND_SYMBOLS);
        let strings = self.strings.iter().filter(move |_| finds_symbols).map(String::as_str);
        strings.chain(self.assembly.split(|c: char| !c.is_alphanumeric() && !"_$".contains(c)))
    }
}
