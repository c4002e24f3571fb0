//! A whole program's IR.

use std::collections::{BTreeSet, HashMap};
use std::fmt;

use super::function::{Function, name_numbered};
use super::scan;
use crate::Declined;

pub struct Module {
    /// The target, the types, and assembly at file scope.
    pub preamble: Vec<String>,
    pub globals: Vec<Global>,
    pub functions: Vec<Function>,
    /// Declarations, attribute groups, metadata, and what the passes add.
    rest: Vec<String>,
    /// The functions and variables that something else must define.
    pub imports: BTreeSet<String>,
    global_index: HashMap<String, usize>,
    attribute_groups: HashMap<String, String>,
}

/// A variable, a constant or an alias.
pub struct Global {
    pub name: String,
    /// What follows `name = `.
    pub text: String,
}

impl Module {
    /// Numbered values are named with `prefix`, which no name in the text may start with.
    pub fn parse(text: &str, prefix: &str) -> Result<Self, Declined> {
        let mut module = Self {
            preamble: Vec::new(),
            globals: Vec::new(),
            functions: Vec::new(),
            rest: Vec::new(),
            imports: BTreeSet::new(),
            global_index: HashMap::new(),
            attribute_groups: HashMap::new(),
        };
        let mut lines = text.lines();
        while let Some(line) = lines.next() {
            let understood = if line.starts_with("define ") {
                Function::parse(line, &mut lines, prefix).map(|it| module.functions.push(it))
            } else {
                module.read_line(line, prefix)
            };
            understood.ok_or_else(|| Declined(format!("it cannot read the line `{line:.120}`")))?;
        }
        Ok(module)
    }

    fn read_line(&mut self, line: &str, prefix: &str) -> Option<()> {
        match line.as_bytes() {
            [] | [b';', ..] => {}
            // A numbered type could not be told from a numbered value.
            [b'%', b'0'..=b'9', ..] => return None,
            [b'@', ..] => self.read_global(line, prefix)?,
            [b'!', ..] => self.rest.push(line.into()),
            _ if line.starts_with("declare ") => {
                self.imports.insert(scan::globals(line).next()?.into());
                self.rest.push(line.into());
            }
            _ if line.starts_with("attributes ") => {
                let (name, group) = line.strip_prefix("attributes ")?.split_once(" = ")?;
                self.attribute_groups.insert(name.into(), scan::bracketed(group)?.0.into());
                self.rest.push(line.into());
            }
            _ => self.preamble.push(line.into()),
        }
        Some(())
    }

    fn read_global(&mut self, line: &str, prefix: &str) -> Option<()> {
        let name = scan::leading_name(line);
        let text = line[name.len()..].strip_prefix(" = ")?;
        if text.starts_with("external ") || text.starts_with("extern_weak ") {
            self.imports.insert(name.into());
        }
        let names_blocks = text.contains("blockaddress(");
        self.add_global(name, if names_blocks { name_numbered(text, prefix) } else { text.into() });
        Some(())
    }

    pub fn add_global(&mut self, name: &str, text: String) {
        self.global_index.insert(name.into(), self.globals.len());
        self.globals.push(Global { name: name.into(), text });
    }

    pub fn global(&self, name: &str) -> Option<&Global> {
        self.global_index.get(name).map(|&index| &self.globals[index])
    }

    pub fn global_mut(&mut self, name: &str) -> Option<&mut Global> {
        self.global_index.get(name).map(|&index| &mut self.globals[index])
    }

    pub fn in_section<'a>(&'a self, section: &'a str) -> impl Iterator<Item = &'a Global> {
        self.globals.iter().filter(move |global| global.section() == Some(section))
    }

    /// The text of the C string that a global holds.
    pub fn string(&self, name: &str) -> Option<String> {
        self.global(name)?.string()
    }

    /// A function's attributes, with its group's in place of the group's number.
    pub fn attributes_of<'a>(&'a self, function: &'a Function) -> Vec<&'a str> {
        let expand = |word| self.attribute_groups.get(word).map_or(word, String::as_str);
        scan::words(&function.attributes).map(expand).flat_map(scan::words).collect()
    }

    pub fn metadata(&self) -> impl Iterator<Item = &str> {
        self.rest.iter().map(String::as_str).filter(|line| line.starts_with('!'))
    }

    /// Declares a function, given as `void @f(ptr)`, unless it is declared already.
    pub fn declare(&mut self, declaration: &str) {
        let name = scan::globals(declaration).next().expect("a declaration has a name");
        if !self.functions.iter().any(|it| it.name == name) && self.imports.insert(name.into()) {
            self.rest.push(format!("declare {declaration}"));
        }
    }

    /// Removes a function's declaration, so that it can be defined.
    pub fn undeclare(&mut self, name: &str) {
        if self.imports.remove(name) {
            let is_own = |line: &String| {
                line.starts_with("declare ") && scan::globals(line).next() == Some(name)
            };
            self.rest.retain(|line| !is_own(line));
        }
    }

    /// Adds definitions that no pass will look at again.
    pub fn append(&mut self, text: String) {
        self.rest.push(text);
    }
}

impl Global {
    pub fn section(&self) -> Option<&str> {
        let item = scan::items(&self.text).find_map(|item| item.strip_prefix("section "))?;
        Some(item.trim_matches('"'))
    }

    pub fn string(&self) -> Option<String> {
        let (_, quoted) = self.text.split_once(" x i8] c\"")?;
        Some(scan::unescape(quoted.split_once('"')?.0.strip_suffix("\\00")?))
    }

    /// The pointers in its value, in order. `None` is null.
    pub fn pointers(&self) -> Vec<Option<&str>> {
        let after = self.text.match_indices("ptr ").map(|(at, word)| &self.text[at + word.len()..]);
        let pointers = after.filter(|rest| rest.starts_with('@') || rest.starts_with("null"));
        pointers.map(|rest| rest.starts_with('@').then(|| scan::leading_name(rest))).collect()
    }

    /// The 32-bit numbers in its value, in order.
    pub fn numbers(&self) -> Vec<u32> {
        let number = |rest: &str| rest.split([',', ' ']).next()?.parse::<i32>().ok();
        self.text.split("i32 ").skip(1).filter_map(number).map(i32::cast_unsigned).collect()
    }
}

impl fmt::Display for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.preamble.iter().try_for_each(|line| writeln!(f, "{line}"))?;
        self.globals.iter().try_for_each(|it| writeln!(f, "{} = {}", it.name, it.text))?;
        self.functions.iter().try_for_each(|function| write!(f, "{function}"))?;
        self.rest.iter().try_for_each(|line| writeln!(f, "{line}"))
    }
}
