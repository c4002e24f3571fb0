//! A program as clang's front end wrote it: its functions, and the selectors and classes they name.

use std::collections::HashMap;

use crate::Declined;
use crate::ir::{Call, Function, Instruction, Module};
use crate::locals::Locals;

pub struct Program {
    pub(crate) module: Module,
    /// One for each function.
    locals: Vec<Locals>,
    /// The selector that each selector reference holds.
    pub(crate) selectors: HashMap<String, String>,
    /// The symbol of the class that each class reference holds.
    class_references: HashMap<String, String>,
}

/// A function, with what is needed to read it.
#[derive(Clone, Copy)]
pub(crate) struct Body<'a> {
    program: &'a Program,
    pub function: &'a Function,
    pub locals: &'a Locals,
}

/// A call to `objc_msgSend` or `objc_msgSendSuper2`.
pub(crate) struct Send<'a> {
    /// `None` if it is not a constant.
    pub selector: Option<&'a str>,
    /// Which argument is the receiver. The selector is the next.
    pub receiver_index: usize,
    pub receiver: &'a str,
    /// For a send to `super`, the symbol of the class whose method sends it.
    pub sender: Option<&'a str>,
}

impl Program {
    /// Reads the IR of all the program's files, merged, and not yet optimised.
    pub fn parse(text: &str) -> Result<Self, Declined> {
        let module = Module::parse(text, ".b")?;
        let target =
            |it: &crate::ir::Global| Some((it.name.clone(), (*it.pointers().first()?)?.into()));
        let selectors = module.in_section("objc_selrefs").filter_map(target);
        let selectors = selectors
            .filter_map(|(reference, name): (_, String)| Some((reference, module.string(&name)?)))
            .collect();
        let references = ["objc_classrefs", "objc_superrefs"].map(|it| module.in_section(it));
        let class_references = references.into_iter().flatten().filter_map(target).collect();
        let locals = module.functions.iter().map(Locals::of).collect();
        Ok(Self { module, locals, selectors, class_references })
    }

    /// For each function, and some places in its body, puts in other instructions.
    pub(crate) fn edit(&mut self, edits: Vec<HashMap<usize, Vec<Instruction>>>) {
        let functions = self.module.functions.iter_mut().zip(&mut self.locals);
        for ((function, locals), mut edits) in functions.zip(edits).filter(|it| !it.1.is_empty()) {
            function.replace(|at, _| edits.remove(&at));
            *locals = Locals::of(function);
        }
    }

    /// The same, for the last time.
    pub(crate) fn into_edited(mut self, edits: Vec<HashMap<usize, Vec<Instruction>>>) -> Module {
        for (function, mut edits) in self.module.functions.iter_mut().zip(edits) {
            function.replace(|at, _| edits.remove(&at));
        }
        self.module
    }

    pub(crate) fn bodies(&self) -> impl Iterator<Item = Body<'_>> {
        let pairs = self.module.functions.iter().zip(&self.locals);
        pairs.map(|(function, locals)| Body { program: self, function, locals })
    }
}

impl<'a> Body<'a> {
    /// The instruction that made a value, or the value that it is a copy of.
    pub fn source(self, value: &'a str) -> Option<&'a Instruction> {
        Some(&self.function.body[self.locals.definition(self.locals.origin(value))?])
    }

    /// The selector that a value always is.
    pub fn selector(self, value: &'a str) -> Option<&'a str> {
        let reference = self.locals.address_of(self.locals.origin(value))?;
        self.program.selectors.get(reference).map(String::as_str)
    }

    /// The symbol of the class that a value always is.
    pub fn class(self, value: &'a str) -> Option<&'a str> {
        let reference = self.locals.address_of(self.locals.origin(value))?;
        self.program.class_references.get(reference).map(String::as_str)
    }

    /// Whether a value is the offset of an ivar, and so not that of the isa.
    pub fn is_ivar_offset(self, value: &'a str) -> bool {
        let loaded = self.source(value).filter(|it| it.is("sext")).and_then(|it| it.uses().next());
        let variable = loaded.and_then(|offset| self.locals.address_of(offset));
        value.parse().is_ok_and(|it: u64| it != 0)
            || variable.is_some_and(|it| it.contains("OBJC_IVAR_$_"))
    }

    /// A method's parameter: 0 is `self`, and 1 is `_cmd`.
    pub fn method_parameter(self, index: usize) -> Option<&'a str> {
        let has_result = self.function.parameters.first()?.passed_as.contains("sret(");
        Some(&self.function.parameters.get(index + usize::from(has_result))?.value)
    }

    /// In a method, whether a value is the receiver that the method was called with.
    pub fn is_self(self, value: &str) -> bool {
        self.method_parameter(0) == Some(self.locals.origin(value))
    }

    /// `None` also for a send to `super` that clang did not write.
    pub fn send(self, at: usize, call: &'a Call) -> Option<Send<'a>> {
        let is_super = call.callee == "@objc_msgSendSuper2";
        if !is_super && call.callee != "@objc_msgSend" {
            return None;
        }
        let receiver_index = call.signature().receiver();
        let selector = self.selector(call.argument(receiver_index + 1)?);
        let receiver = call.argument(receiver_index)?;
        if !is_super {
            return Some(Send { selector, receiver_index, receiver, sender: None });
        }
        let [receiver, sender] = self.fields_of_super(receiver, at)?;
        Some(Send { selector, receiver_index, receiver, sender: Some(self.class(sender)?) })
    }

    /// The receiver and the class in the `objc_super` of the send at `at`. clang fills in a new one
    /// just before each send.
    fn fields_of_super(self, structure: &str, at: usize) -> Option<[&'a str; 2]> {
        let recent = &self.function.body[at.saturating_sub(64)..at];
        let field = |index: usize| {
            let place = format!("_objc_super, ptr {structure}, i32 0, i32 {index}");
            let is_field = |it: &&Instruction| without_type_suffix(&it.text).contains(&place);
            let address = recent.iter().rfind(is_field)?.result.as_ref()?;
            let [(_, value)] = self.locals.stores_to(address) else { return None };
            Some(&**value)
        };
        Some([field(0)?, field(1)?])
    }
}

/// Merging renames `%struct._objc_super` to `%struct._objc_super.12` at times.
fn without_type_suffix(text: &str) -> String {
    match text.split_once("_objc_super.") {
        Some((before, after)) => {
            format!("{before}_objc_super{}", after.trim_start_matches(|c: char| c.is_ascii_digit()))
        }
        None => text.into(),
    }
}
