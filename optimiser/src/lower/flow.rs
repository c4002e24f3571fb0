//! A function as a graph of blocks, and what each instruction means to a retain that is put off.

use std::collections::{HashMap, HashSet};

use crate::bind::FENCE;
use crate::glue::{RELEASE, RETAIN, stand_in};
use crate::ir::{Call, Claim, Function, Instruction, Op, Ordering};

/// Functions of the C library that release nothing, run none of the program's code, and give no
/// other thread a reason to release anything.
#[rustfmt::skip]
const HARMLESS: &[&str] = &[
    "malloc", "calloc", "realloc", "free", "memcpy", "memmove", "memset", "memcmp", "bcmp", "memchr",
    "strlen", "strnlen", "strcmp", "strncmp", "strcpy", "strncpy", "strchr", "strrchr", "strstr",
    "strdup", "strtol", "strtod", "atoi", "abs", "sqrt", "sqrtf", "cbrt", "hypot", "sin", "sinf",
    "cos", "cosf", "tan", "tanh", "asin", "acos", "atan", "atan2", "pow", "powf", "exp", "expf",
    "log", "logf", "log2", "log10", "fmod", "fmodf",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event<'a> {
    Retain(&'a str),
    Release(&'a str),
    /// A call of one of the module's functions, which may turn out to release nothing.
    Call(&'a str),
    /// A call that can only throw, or stop the program.
    Throw,
    /// It may release, or synchronise with a thread that does, or it leaves the function.
    Barrier,
}

pub struct Block<'a> {
    pub label: &'a str,
    /// The place of its label in the function's body.
    pub start: usize,
    /// Each instruction after the label.
    pub instructions: &'a [Instruction],
    pub events: Vec<Option<Event<'a>>>,
    pub successors: Vec<usize>,
    pub predecessors: Vec<usize>,
}

pub struct Flow<'a> {
    pub function: &'a Function,
    /// The first is the entry.
    pub blocks: Vec<Block<'a>>,
    definitions: HashMap<&'a str, &'a Instruction>,
    /// By address.
    last_stored: HashMap<&'a str, &'a str>,
}

impl<'a> Flow<'a> {
    /// `defined` names the functions whose bodies can be relied on.
    pub fn of(function: &'a Function, defined: &HashSet<&str>) -> Self {
        let mut blocks = Vec::new();
        let mut start = 0;
        for chunk in function.body.chunk_by(|_, next| !matches!(next.op, Op::Label(_))) {
            let Op::Label(label) = &chunk[0].op else { unreachable!("a body starts with a label") };
            let (instructions, successors, predecessors) = (&chunk[1..], Vec::new(), Vec::new());
            let events = instructions.iter().map(|it| event(it, defined)).collect();
            blocks.push(Block { label, start, instructions, events, successors, predecessors });
            start += chunk.len();
        }
        let index: HashMap<&str, usize> =
            blocks.iter().enumerate().map(|(at, it)| (it.label, at)).collect();
        for from in 0..blocks.len() {
            let labels =
                blocks[from].instructions.last().into_iter().flat_map(Instruction::successors);
            let mut successors = Vec::from_iter(labels.map(|label| index[label]));
            successors.sort_unstable();
            successors.dedup();
            successors.iter().for_each(|&to| blocks[to].predecessors.push(from));
            blocks[from].successors = successors;
        }
        let definitions =
            function.body.iter().filter_map(|it| Some((it.result.as_deref()?, it))).collect();
        let stores = function.body.iter().filter_map(|instruction| match &instruction.op {
            Op::Store { value, address, .. } => Some((&**address, &**value)),
            _ => None,
        });
        Self { function, blocks, definitions, last_stored: stores.collect() }
    }

    /// If a value is chosen from among others, the locals that the choice uses.
    pub fn choices_of(&self, value: &str) -> impl Iterator<Item = &'a str> {
        let is_choice = |it: &&&Instruction| matches!(it.op, Op::Phi(_)) || it.is("select");
        self.definitions.get(value).filter(is_choice).into_iter().flat_map(|choice| choice.uses())
    }

    /// Whether a value is most likely one of the library's objects with a single owner: it is new,
    /// or it is what a new one replaces in a variable.
    pub fn is_librarys_own(&self, value: &str) -> bool {
        let Some(Op::Load { address, .. }) = self.definitions.get(value).map(|it| &it.op) else {
            return self.is_librarys_new(value);
        };
        self.last_stored.get(&**address).is_some_and(|stored| self.is_librarys_new(stored))
    }

    fn is_librarys_new(&self, value: &str) -> bool {
        const MAKERS: [&str; 4] =
            ["@objc_alloc", "@objc_msgSend", "@class_createInstance", "@llvm.objc.retainBlock"];
        let call = self.definitions.get(value).and_then(|it| it.call());
        call.is_some_and(|it| {
            it.claim == Claim::None && MAKERS.iter().any(|name| it.callee.starts_with(name))
        })
    }
}

impl<'a> Block<'a> {
    /// Each phi, with the value that it takes on the edge from the block `from`.
    pub fn phis(&self, from: &str) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.instructions.iter().map_while(move |instruction| {
            let Op::Phi(incoming) = &instruction.op else { return None };
            let (value, _) = incoming.iter().find(|(_, block)| block == from)?;
            Some((instruction.result.as_deref()?, &**value))
        })
    }

    /// Whether all that it does that matters is to throw.
    pub fn only_throws(&self) -> bool {
        self.events.iter().flatten().next() == Some(&Event::Throw)
    }
}

fn event<'a>(instruction: &'a Instruction, defined: &HashSet<&str>) -> Option<Event<'a>> {
    const BARRIERS: [&str; 7] =
        ["call", "callbr", "indirectbr", "resume", "fence", "atomicrmw", "cmpxchg"];
    match &instruction.op {
        Op::Call(call) => call_event(call, defined),
        // A relaxed load tells no other thread anything.
        Op::Load { ordering: Ordering::Synchronising, .. }
        | Op::Store { ordering: Ordering::Relaxed | Ordering::Synchronising, .. }
        | Op::Return(_) => Some(Event::Barrier),
        Op::Other(_) if instruction.text.starts_with(FENCE) => None,
        Op::Other(opcode) => BARRIERS.contains(&&**opcode).then_some(Event::Barrier),
        _ => None,
    }
}

fn call_event<'a>(call: &'a Call, defined: &HashSet<&str>) -> Option<Event<'a>> {
    match &*call.callee {
        // The function goes on after an exception, so its counts must be right.
        _ if call.edges.is_some() || call.claim == Claim::Discard => Some(Event::Barrier),
        RETAIN => Some(Event::Retain(call.argument(0)?)),
        RELEASE => Some(Event::Release(call.argument(0)?)),
        stand_in::UNRECOGNISED => Some(Event::Throw),
        stand_in::NUMBER | stand_in::BIRTH | stand_in::PEEK | "@llvm.objc.clang.arc.noop.use" => {
            None
        }
        callee if defined.contains(callee) => Some(Event::Call(callee)),
        callee if callee.starts_with("@llvm.") && !callee.starts_with("@llvm.objc.") => None,
        callee if callee.strip_prefix('@').is_some_and(|it| HARMLESS.contains(&it)) => None,
        _ => Some(Event::Barrier),
    }
}
