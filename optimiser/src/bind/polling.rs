//! Keeps a loop that waits for another thread reading memory each time round.
//!
//! `while (!job.finished) {}` ends without the optimiser, because LLVM cannot see into a send. With
//! the getter inlined, it would read the ivar once. A fence for the compiler alone, which is no
//! instruction, goes in each loop that holds a call which only the optimiser lets LLVM see into.

use std::collections::{HashMap, HashSet};

use super::Edits;
use crate::ir::{Instruction, Op, Ordering};
use crate::program::{Body, Program};

pub const FENCE: &str = "fence syncscope(\"singlethread\") seq_cst";

pub fn edits(program: &Program) -> Vec<Edits> {
    let opaque = opaque_until_now(program);
    program.bodies().map(|body| edit(body, &opaque)).collect()
}

fn is_runtimes(callee: &str) -> bool {
    callee.starts_with("@objc_") || callee.starts_with("@llvm.objc.")
}

/// The functions that may be in another file than their caller, or that lead to the runtime.
fn opaque_until_now(program: &Program) -> HashSet<&str> {
    let mut callers: HashMap<&str, Vec<&str>> = HashMap::new();
    let mut found = Vec::new();
    for function in &program.module.functions {
        for (_, call) in function.calls() {
            callers.entry(&call.callee).or_default().push(&function.name);
        }
        found.extend((function.is_unique() && !function.is_local()).then_some(&*function.name));
    }
    found.extend(callers.keys().filter(|callee| is_runtimes(callee)));
    let mut opaque = HashSet::new();
    while let Some(name) = found.pop() {
        opaque.insert(name);
        found.extend(callers.remove(name).unwrap_or_default());
    }
    opaque
}

fn edit(body: Body, opaque: &HashSet<&str>) -> Edits {
    let (mut edits, instructions) = (Edits::new(), &body.function.body);
    let is_opaque = |it: &Instruction| it.call().is_some_and(|it| opaque.contains(&*it.callee));
    for span in &body.locals.loops {
        if instructions[span.clone()].iter().any(is_opaque) {
            let branch = instructions[*span.end()].clone();
            edits.insert(*span.end(), vec![Instruction::parse(FENCE), branch]);
        }
    }
    // An atomic property's accessor has the weakest ordering, which is only safe behind a call.
    for (at, instruction) in instructions.iter().enumerate() {
        if let Op::Load { ordering, .. } | Op::Store { ordering, .. } = instruction.op
            && ordering == Ordering::Relaxed
        {
            let stronger = instruction.text.replace(" unordered,", " monotonic,");
            edits.insert(at, vec![Instruction::parse(stronger)]);
        }
    }
    edits
}
