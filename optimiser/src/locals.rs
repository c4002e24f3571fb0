//! What is plain to see in a function as clang wrote it, where each variable is still in memory.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

use crate::ir::{Function, Op};

/// Places in a function are indices into its body.
#[derive(Default)]
pub struct Locals {
    /// The place of each value's definition.
    definitions: HashMap<String, usize>,
    /// The address that each loaded value came from.
    loads: HashMap<String, String>,
    /// The place and the value of each store to an address.
    stores: HashMap<String, Vec<(usize, String)>>,
    /// The variables whose address is used only to load and store.
    private: HashSet<String>,
    /// The private variables that own what they hold.
    strong: HashSet<String>,
    /// The place where each value is first released.
    releases: HashMap<String, usize>,
    /// From each backward branch's target to the branch.
    pub loops: Vec<RangeInclusive<usize>>,
}

impl Locals {
    pub fn of(function: &Function) -> Self {
        let mut locals = Self::default();
        let mut escaping: HashSet<&str> = HashSet::new();
        let mut labels: HashMap<&str, usize> = HashMap::new();
        for (at, instruction) in function.body.iter().enumerate() {
            let result = instruction.result.clone().unwrap_or_default();
            match &instruction.op {
                Op::Label(name) => _ = labels.insert(name, at),
                Op::Alloca => _ = locals.private.insert(result.clone()),
                Op::Load { address, .. } => {
                    _ = locals.loads.insert(result.clone(), address.clone())
                }
                Op::Store { value, address, .. } => {
                    locals.stores.entry(address.clone()).or_default().push((at, value.clone()));
                    escaping.insert(value);
                }
                _ => escaping.extend(instruction.uses()),
            }
            if let Some(release) = instruction.call_to("@llvm.objc.release") {
                locals.releases.entry(release.argument(0).unwrap_or_default().into()).or_insert(at);
            }
            let starts = instruction.successors().filter_map(|label| labels.get(label));
            locals.loops.extend(starts.map(|&start| start..=at));
            locals.definitions.insert(result, at);
        }
        locals.private.retain(|variable| !escaping.contains(&**variable));
        let released_from = locals.releases.keys().filter_map(|value| locals.variable_of(value));
        locals.strong = released_from.map(Into::into).collect();
        locals
    }

    pub fn definition(&self, value: &str) -> Option<usize> {
        self.definitions.get(value).copied()
    }

    pub fn address_of(&self, value: &str) -> Option<&str> {
        self.loads.get(value).map(String::as_str)
    }

    /// The private variable that a value was loaded from.
    pub fn variable_of(&self, value: &str) -> Option<&str> {
        self.address_of(value).filter(|address| self.private.contains(*address))
    }

    pub fn stores_to(&self, address: &str) -> &[(usize, String)] {
        self.stores.get(address).map_or(&[], Vec::as_slice)
    }

    pub fn is_private(&self, variable: &str) -> bool {
        self.private.contains(variable)
    }

    pub fn is_strong(&self, variable: &str) -> bool {
        self.strong.contains(variable)
    }

    pub fn is_in_loop(&self, at: usize) -> bool {
        self.loops.iter().any(|it| it.contains(&at))
    }

    /// The value that this one is a copy of, through variables that cannot hold another.
    pub fn origin<'a>(&'a self, value: &'a str) -> &'a str {
        let copies = std::iter::successors(Some(value), |value| self.only_source(value));
        // The bound is for `id x = x`.
        copies.take(16).last().unwrap_or(value)
    }

    fn only_source(&self, value: &str) -> Option<&str> {
        let at = self.definition(value)?;
        match self.stores_to(self.variable_of(value)?) {
            [(_, only)] => Some(only),
            [(first, value), (second, _), ..] if (*first..*second).contains(&at) => {
                (!self.is_in_loop(at)).then_some(value)
            }
            _ => None,
        }
    }

    /// The values that are loaded from a parameter's variable.
    pub fn reads_of<'a>(&'a self, parameter: &'a str) -> impl Iterator<Item = &'a str> {
        let holds_it = move |address| self.stores_to(address).iter().any(|it| it.1 == parameter);
        self.loads.iter().filter(move |(_, address)| holds_it(address)).map(|(value, _)| &**value)
    }

    /// Whether the function owns `value` throughout the call at `at`, or nobody needs to.
    pub fn keeps_alive(&self, value: &str, at: usize) -> bool {
        if !value.starts_with('%') || self.releases.get(value).is_some_and(|&it| it > at) {
            return true;
        }
        let (Some(variable), Some(loaded)) = (self.variable_of(value), self.definition(value))
        else {
            return false;
        };
        let is_overwritten = self.stores_to(variable).iter().any(|it| (loaded..at).contains(&it.0));
        self.is_strong(variable) && loaded < at && !is_overwritten
    }
}
