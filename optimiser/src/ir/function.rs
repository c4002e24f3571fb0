//! A function that the module defines.

use std::fmt;

use super::instruction::{Call, Instruction, Operand, names_a_convention};
use super::scan;

#[derive(Clone, Debug)]
pub struct Function {
    /// The words between `define` and the return type: linkage, convention and attributes.
    pub qualifiers: Vec<String>,
    pub returns: String,
    pub name: String,
    pub parameters: Vec<Operand>,
    pub is_variadic: bool,
    /// What follows the parameters, up to the brace.
    pub attributes: String,
    /// It starts with a label.
    pub body: Vec<Instruction>,
}

/// The types that a caller and a callee must agree on.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    pub returns: String,
    pub parameters: Vec<String>,
}

impl Signature {
    pub fn new(returns: &str, operands: &[Operand]) -> Self {
        let parameters = operands.iter().map(|it| it.passed_as.clone()).collect();
        Self { returns: returns.into(), parameters }
    }

    pub fn of_pointers(returns: &str, count: usize) -> Self {
        Self { returns: returns.into(), parameters: vec!["ptr".into(); count] }
    }

    /// Which parameter of a method is `self`. The address of a large result comes before it.
    pub fn receiver(&self) -> usize {
        self.parameters.first().is_some_and(|first| first.contains("sret(")).into()
    }

    /// The parameters, named `%a0`, `%a1` and so on.
    pub fn named_parameters(&self) -> Vec<String> {
        self.parameters.iter().enumerate().map(|(index, it)| format!("{it} %a{index}")).collect()
    }

    /// The instruction that returns `value`, if there is a result.
    pub fn return_of(&self, value: &str) -> String {
        if self.returns == "void" {
            "ret void".into()
        } else {
            format!("ret {} {value}", self.returns)
        }
    }
}

/// Gives `%12` a name, as numbered values must be consecutive and the passes add and remove some.
pub(super) fn name_numbered(text: &str, prefix: &str) -> String {
    let is_numbered = |name: &str| name[1..].bytes().all(|byte| byte.is_ascii_digit());
    scan::rename_locals(text, |name| is_numbered(name).then(|| format!("%{prefix}{}", &name[1..])))
        .into_owned()
}

impl Function {
    /// Reads the lines that follow `header`, up to the closing brace.
    pub(super) fn parse<'a>(
        header: &str,
        lines: impl Iterator<Item = &'a str>,
        prefix: &str,
    ) -> Option<Self> {
        let name = scan::globals(header).next()?;
        let (before, after) = header.split_at(scan::offset(header, name));
        let (parameters, attributes) = scan::bracketed(&after[name.len()..])?;
        let mut qualifiers: Vec<String> = scan::words(before).skip(1).map(Into::into).collect();
        let mut parameters: Vec<Operand> =
            scan::items(&name_numbered(parameters, prefix)).map(Operand::parse).collect();
        let is_variadic = parameters.pop_if(|last| last.text == "...").is_some();

        let mut texts = join_lines(lines, prefix);
        if !texts.first()?.ends_with(':') {
            let numbered = parameters.iter().filter(|it| it.value[1..].starts_with(prefix));
            texts.insert(0, format!("{prefix}{}:", numbered.count()));
        }
        Some(Self {
            returns: qualifiers.pop()?,
            qualifiers,
            name: name.into(),
            parameters,
            is_variadic,
            attributes: attributes.strip_suffix('{')?.trim().into(),
            body: texts.into_iter().map(Instruction::parse).collect(),
        })
    }

    pub fn signature(&self) -> Signature {
        Signature::new(&self.returns, &self.parameters)
    }

    /// Each call, with its index in the body.
    pub fn calls(&self) -> impl Iterator<Item = (usize, &Call)> {
        self.body.iter().enumerate().filter_map(|(at, it)| Some((at, it.call()?)))
    }

    pub fn is_local(&self) -> bool {
        self.qualifiers.iter().any(|it| it == "internal" || it == "private")
    }

    /// Whether the linker may choose a definition that does something else.
    pub fn is_replaceable(&self) -> bool {
        self.qualifiers.iter().any(|it| ["weak", "linkonce"].contains(&&**it))
    }

    /// Whether this is the only definition, and not one of several copies.
    pub fn is_unique(&self) -> bool {
        let shared = ["weak", "linkonce", "available_externally"];
        !self.qualifiers.iter().any(|word| shared.iter().any(|it| word.starts_with(it)))
    }

    pub fn has_c_convention(&self) -> bool {
        !self.is_variadic && !self.qualifiers.iter().any(|word| names_a_convention(word))
    }

    /// Its description for the debugger, such as `!12`.
    pub fn location(&self) -> Option<&str> {
        Some(scan::leading_name(self.attributes.rsplit_once("!dbg ")?.1))
    }

    /// Replaces each instruction for which `replacement` gives others.
    pub fn replace(
        &mut self,
        mut replacement: impl FnMut(usize, &Instruction) -> Option<Vec<Instruction>>,
    ) {
        for (at, instruction) in std::mem::take(&mut self.body).into_iter().enumerate() {
            match replacement(at, &instruction) {
                Some(others) => self.body.extend(others),
                None => self.body.push(instruction),
            }
        }
    }
}

/// One text for each label and instruction, though LLVM prints some over several lines.
fn join_lines<'a>(lines: impl Iterator<Item = &'a str>, prefix: &str) -> Vec<String> {
    let mut texts: Vec<String> = Vec::new();
    for line in lines.take_while(|&line| line != "}") {
        let content = line.trim_start();
        if content.is_empty() || content.starts_with(';') {
            continue;
        }
        let is_continuation =
            line.starts_with("    ") && !content.starts_with("#dbg_") || content.starts_with(']');
        let text = if content.len() == line.len() {
            let label = name_numbered(scan::leading_name(&format!("%{line}")), prefix);
            format!("{}:", &label[1..])
        } else {
            name_numbered(content, prefix)
        };
        match texts.last_mut() {
            Some(last) if is_continuation => last.extend([" ", &text]),
            _ => texts.push(text),
        }
    }
    texts
}

impl fmt::Display for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { returns, name, attributes, .. } = self;
        let parameters = self.parameters.iter().map(|it| &*it.text);
        let parameters = Vec::from_iter(parameters.chain(self.is_variadic.then_some("...")));
        let (qualifiers, parameters) = (self.qualifiers.join(" "), parameters.join(", "));
        writeln!(f, "define {qualifiers} {returns} {name}({parameters}) {attributes} {{")?;
        self.body.iter().try_for_each(|instruction| writeln!(f, "{instruction}"))?;
        writeln!(f, "}}")
    }
}
