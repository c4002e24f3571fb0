//! The metadata that says where in the source an instruction is.

use std::collections::HashMap;

use super::module::Module;
use super::scan;

pub struct DebugInfo<'a> {
    nodes: HashMap<&'a str, &'a str>,
}

impl<'a> DebugInfo<'a> {
    pub fn of(module: &'a Module) -> Self {
        Self { nodes: module.metadata().filter_map(|line| line.split_once(" = ")).collect() }
    }

    fn field(&self, node: &str, name: &str) -> Option<&'a str> {
        let text = self.nodes.get(node)?;
        let (fields, _) = scan::bracketed(&text[text.find('(')?..])?;
        scan::items(fields).find_map(|field| field.strip_prefix(name)?.strip_prefix(": "))
    }

    /// `file:line`, for an instruction's location or a function's.
    pub fn describe(&self, node: &str) -> Option<String> {
        let mut scopes = std::iter::successors(Some(node), |scope| self.field(scope, "scope"));
        let file = self.field(scopes.find_map(|scope| self.field(scope, "file"))?, "filename")?;
        Some(format!("{}:{}", scan::unescape(file.trim_matches('"')), self.field(node, "line")?))
    }

    /// Any one of the units that were compiled with debugging information.
    pub fn compile_unit(&self) -> Option<&'a str> {
        let (units, _) = scan::bracketed(&self.nodes.get("!llvm.dbg.cu")?[1..])?;
        scan::items(units).find(|unit| self.field(unit, "emissionKind") != Some("NoDebug"))
    }

    /// The lowest number from which on no node has one.
    pub fn unused_number(&self) -> usize {
        let numbers = self.nodes.keys().filter_map(|name| name[1..].parse::<usize>().ok());
        numbers.max().map_or(0, |highest| highest + 1)
    }
}
