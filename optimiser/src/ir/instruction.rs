//! One line of a function's body.

use std::fmt;

use super::function::Signature;
use super::scan;

#[derive(Clone, Debug)]
pub struct Instruction {
    pub text: String,
    pub result: Option<String>,
    pub op: Op,
}

#[derive(Clone, Debug)]
pub enum Op {
    /// The start of a block, named as a branch names it.
    Label(String),
    Alloca,
    Load {
        address: String,
        ordering: Ordering,
    },
    Store {
        value: String,
        address: String,
        ordering: Ordering,
    },
    Call(Box<Call>),
    /// Each value, with the block that it comes from.
    Phi(Vec<(String, String)>),
    Return(Option<String>),
    /// A note for the debugger, or on a variable's lifetime. It uses no value.
    Note,
    /// Any other, by its opcode. Inline assembly is a `call` here.
    Other(String),
}

/// How much a load or a store may have to do with other threads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ordering {
    Plain,
    /// `unordered` or `monotonic`.
    Relaxed,
    /// Any stronger, or `volatile`.
    Synchronising,
}

/// An argument or a parameter.
#[derive(Clone, Debug)]
pub struct Operand {
    pub text: String,
    /// Its type, with the attributes that change how it is passed.
    pub passed_as: String,
    pub value: String,
}

/// A `call` or an `invoke`.
#[derive(Clone, Debug)]
pub struct Call {
    pub callee: String,
    pub arguments: Vec<Operand>,
    pub returns: String,
    /// Whether it is variadic, must be a tail call, or has another convention than C's.
    pub is_unusual: bool,
    /// Whether it is marked `tail`.
    pub is_marked_tail: bool,
    pub claim: Claim,
    /// An `invoke`'s `to label … unwind label …`.
    pub edges: Option<String>,
}

/// What ARC does with a returned object that the caller does not own yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Claim {
    /// Nothing: the result is no such object, or the caller counts by hand.
    None,
    Retain,
    Discard,
}

impl Claim {
    /// The function that makes the claim.
    pub fn function(self) -> Option<&'static str> {
        match self {
            Self::None => None,
            Self::Retain => Some("@llvm.objc.retainAutoreleasedReturnValue"),
            Self::Discard => Some("@llvm.objc.unsafeClaimAutoreleasedReturnValue"),
        }
    }
}

impl Instruction {
    pub fn parse(text: impl Into<String>) -> Self {
        let text: String = text.into();
        if let Some(label) = text.strip_suffix(':') {
            return Self { result: None, op: Op::Label(format!("%{label}")), text };
        }
        let result = text.starts_with('%').then(|| scan::leading_name(&text));
        let operation = &text[result.map_or(0, |name| name.len() + " = ".len())..];
        let (opcode, rest) = operation.split_once(' ').unwrap_or((operation, ""));
        let opcode = opcode.trim_end_matches(',');
        let op = match opcode {
            "alloca" => Some(Op::Alloca),
            "load" => parse_load(rest),
            "store" => parse_store(rest),
            "phi" => parse_phi(rest),
            "ret" => Some(parse_return(rest)),
            "call" | "invoke" | "tail" | "notail" | "musttail" => {
                Some(Call::parse(operation).map_or(Op::Other("call".into()), Call::into_op))
            }
            _ => opcode.starts_with("#dbg_").then_some(Op::Note),
        };
        let op = op.unwrap_or_else(|| Op::Other(opcode.into()));
        Self { result: result.map(Into::into), op, text }
    }

    /// Gives `value` a second name.
    pub fn alias(name: &str, value: &str) -> Self {
        Self::parse(format!("{name} = bitcast ptr {value} to ptr"))
    }

    pub fn call(&self) -> Option<&Call> {
        if let Op::Call(call) = &self.op { Some(call) } else { None }
    }

    pub fn call_to(&self, callee: &str) -> Option<&Call> {
        self.call().filter(|call| call.callee == callee)
    }

    pub fn is(&self, opcode: &str) -> bool {
        matches!(&self.op, Op::Other(own) if own == opcode)
    }

    /// The locals that it uses.
    pub fn uses(&self) -> impl Iterator<Item = &str> {
        let is_use = !matches!(self.op, Op::Note);
        scan::locals(&self.text).skip(self.result.iter().count()).filter(move |_| is_use)
    }

    /// The blocks that it may go to.
    pub fn successors(&self) -> impl Iterator<Item = &str> {
        let is_label =
            |name: &&str| self.text[..scan::offset(&self.text, name)].ends_with("label ");
        self.uses().filter(is_label)
    }

    /// Its place in the source, such as `!12`.
    pub fn location(&self) -> Option<&str> {
        Some(scan::leading_name(self.text.rsplit_once(", !dbg ")?.1))
    }

    /// The suffix that gives another instruction the same place in the source.
    pub fn same_location(&self) -> String {
        self.location().map(|location| format!(", !dbg {location}")).unwrap_or_default()
    }

    /// This call, to another function with other arguments, and with no claim or attributes.
    pub fn redirected(&self, callee: &str, arguments: &[String]) -> Self {
        let call = self.call().expect("only a call is redirected");
        let result = self.result.as_ref().map(|name| format!("{name} = ")).unwrap_or_default();
        let (opcode, edges) = call.edges.as_deref().map_or(("call", ""), |edges| ("invoke", edges));
        let (returns, arguments, location) =
            (&call.returns, arguments.join(", "), self.same_location());
        Self::parse(format!("{result}{opcode} {returns} {callee}({arguments}){edges}{location}"))
    }
}

impl fmt::Display for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let indent = if matches!(self.op, Op::Label(_)) { "" } else { "  " };
        write!(f, "{indent}{}", self.text)
    }
}

/// The address, and the ordering, of a load or a store whose other operand is `first`.
fn parse_access(first: &str, second: &str) -> Option<(String, Ordering)> {
    let is_atomic = first.starts_with("atomic ");
    let (address, ordering) = if is_atomic { second.rsplit_once(' ')? } else { (second, "") };
    let address = address.split(" syncscope(").next()?;
    let ordering = match ordering {
        _ if scan::words(first).any(|word| word == "volatile") => Ordering::Synchronising,
        "" => Ordering::Plain,
        "unordered" | "monotonic" => Ordering::Relaxed,
        _ => Ordering::Synchronising,
    };
    Some((Operand::parse(address).value, ordering))
}

fn parse_load(rest: &str) -> Option<Op> {
    let mut items = scan::items(rest);
    let (address, ordering) = parse_access(items.next()?, items.next()?)?;
    Some(Op::Load { address, ordering })
}

fn parse_store(rest: &str) -> Option<Op> {
    let mut items = scan::items(rest);
    let stored = items.next()?;
    let (address, ordering) = parse_access(stored, items.next()?)?;
    Some(Op::Store { value: Operand::parse(stored).value, address, ordering })
}

fn parse_phi(rest: &str) -> Option<Op> {
    let pairs = scan::items(rest).filter(|item| !item.starts_with('!'));
    let parse_pair = |item: &str| {
        let (value, block) = scan::bracketed(scan::words(item).last()?)?.0.rsplit_once(", ")?;
        Some((value.trim().into(), block.trim().into()))
    };
    pairs.map(parse_pair).collect::<Option<_>>().map(Op::Phi)
}

fn parse_return(rest: &str) -> Op {
    let operand = scan::items(rest).next().filter(|&operand| operand != "void");
    Op::Return(operand.map(|operand| Operand::parse(operand).value))
}

impl Operand {
    pub fn parse(text: &str) -> Self {
        const EXPRESSIONS: [&str; 12] = [
            "getelementptr",
            "inttoptr",
            "ptrtoint",
            "bitcast",
            "trunc",
            "splat",
            "select",
            "icmp",
            "add",
            "sub",
            "mul",
            "xor",
        ];
        const PASSING: [&str; 8] =
            ["sret(", "byval(", "byref(", "alignstack(", "signext", "zeroext", "inreg", "swift"];
        let words: Vec<&str> = scan::words(text).collect();
        let last = words.len().saturating_sub(1);
        let start = words.iter().position(|word| EXPRESSIONS.contains(word)).unwrap_or(last);
        let changes_passing = |word: &&str| PASSING.iter().any(|it| word.starts_with(it));
        let attributes = words[..start].iter().copied().skip(1).filter(changes_passing);
        let passed_as = Vec::from_iter(words.first().copied().into_iter().chain(attributes));
        Self { text: text.into(), passed_as: passed_as.join(" "), value: words[start..].join(" ") }
    }

    /// The operand with no attribute that it can do without.
    pub fn plain(&self) -> String {
        format!("{} {}", self.passed_as, self.value)
    }
}

/// Whether one of the words before a function's name gives it another convention than C's.
pub(super) fn names_a_convention(word: &str) -> bool {
    word.ends_with("cc") || word.ends_with("pcs")
}

impl Call {
    fn parse(operation: &str) -> Option<Self> {
        let is_callee = |word: &&str| {
            word.starts_with(['@', '%']) && word[scan::leading_name(word).len()..].starts_with('(')
        };
        let callee = scan::leading_name(scan::words(operation).find(is_callee)?);
        let mut before: Vec<&str> =
            scan::words(&operation[..scan::offset(operation, callee)]).collect();
        let is_variadic = before.pop_if(|word| word.starts_with('(')).is_some();
        let after_callee = &operation[scan::offset(operation, callee) + callee.len()..];
        let (arguments, rest) = scan::bracketed(after_callee)?;
        let rest = scan::items(rest).next().unwrap_or_default();
        let claim = match rest.split_once("\"clang.arc.attachedcall\"") {
            None => Claim::None,
            Some((_, bundle)) if bundle.contains("unsafeClaim") => Claim::Discard,
            Some(_) => Claim::Retain,
        };
        Some(Self {
            callee: callee.into(),
            arguments: scan::items(arguments).map(Operand::parse).collect(),
            returns: before.pop()?.into(),
            is_unusual: is_variadic
                || before.iter().any(|&word| word == "musttail" || names_a_convention(word)),
            is_marked_tail: operation.starts_with("tail "),
            claim,
            edges: rest.find("to label ").map(|at| format!(" {}", &rest[at..])),
        })
    }

    fn into_op(self) -> Op {
        let is_note =
            ["@llvm.dbg.", "@llvm.lifetime."].iter().any(|it| self.callee.starts_with(it));
        if is_note { Op::Note } else { Op::Call(Box::new(self)) }
    }

    pub fn signature(&self) -> Signature {
        Signature::new(&self.returns, &self.arguments)
    }

    pub fn argument(&self, index: usize) -> Option<&str> {
        Some(&self.arguments.get(index)?.value)
    }

    pub fn plain_arguments(&self) -> Vec<String> {
        self.arguments.iter().map(Operand::plain).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_invoke_keeps_its_edges_and_its_place_when_redirected() {
        let invoke = Instruction::parse(
            "%r = invoke noundef ptr @objc_msgSend(ptr noundef %o, ptr noundef %s) \
             [ \"clang.arc.attachedcall\"(ptr @llvm.objc.retainAutoreleasedReturnValue) ] \
             to label %a unwind label %b, !dbg !7, !other !8",
        );
        assert_eq!(invoke.call().unwrap().claim, Claim::Retain);
        assert_eq!(Vec::from_iter(invoke.successors()), ["%a", "%b"]);
        assert_eq!(
            invoke.redirected("@f", &["ptr %o".into()]).text,
            "%r = invoke ptr @f(ptr %o) to label %a unwind label %b, !dbg !7"
        );
    }

    #[test]
    fn an_operand_keeps_what_changes_its_passing() {
        let result = Operand::parse("ptr dead_on_unwind writable sret(%struct.Big) align 8 %x");
        assert_eq!(result.plain(), "ptr sret(%struct.Big) %x");
        let constant = Operand::parse("ptr noundef getelementptr inbounds (i8, ptr @g, i64 4)");
        assert_eq!(constant.value, "getelementptr inbounds (i8, ptr @g, i64 4)");
    }

    #[test]
    fn accesses_know_their_ordering() {
        let ordering = |text: &str| match Instruction::parse(text).op {
            Op::Load { address, ordering } | Op::Store { address, ordering, .. } => {
                assert_eq!(address, "%p");
                ordering
            }
            other => panic!("{other:?}"),
        };
        assert_eq!(ordering("%x = load ptr, ptr %p, align 8"), Ordering::Plain);
        assert_eq!(ordering("%x = load atomic i8, ptr %p unordered, align 1"), Ordering::Relaxed);
        assert_eq!(ordering("store atomic i8 1, ptr %p release, align 1"), Ordering::Synchronising);
        assert_eq!(ordering("store volatile i8 1, ptr %p, align 1"), Ordering::Synchronising);
    }

    #[test]
    fn assembly_and_variadic_calls_are_told_apart() {
        assert!(Instruction::parse(r#"call void asm sideeffect "", "r"(ptr %x)"#).is("call"));
        let printf = Instruction::parse("%n = call i32 (ptr, ...) @printf(ptr @s, i32 1)");
        assert!(printf.call().is_some_and(|call| call.is_unusual && call.returns == "i32"));
    }
}
