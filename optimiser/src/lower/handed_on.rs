//! Which values a function may leave in memory, and so hand a count to.
//!
//! An exception skips a frame's releases, so the retains that the frame has put off can be dropped
//! with them. Not so a retain whose count now belongs to an ivar: that must be done before anything
//! can throw.

use std::collections::{HashMap, HashSet};

use super::flow::Flow;
use crate::glue::{RELEASE, RETAIN, stand_in};
use crate::ir::{Instruction, Op};

/// A function's index, and one of its values.
type Value<'a> = (usize, &'a str);

/// For each function, those values.
pub fn find<'a>(flows: &[Flow<'a>], index: &HashMap<&str, usize>) -> Vec<HashSet<&'a str>> {
    let mut found: Vec<Value> = Vec::new();
    // If the key is handed on, so is each value that it may be a copy of.
    let mut sources: HashMap<Value, Vec<Value>> = HashMap::new();
    for (own, flow) in flows.iter().enumerate() {
        for instruction in &flow.function.body {
            let result = instruction.result.as_deref().unwrap_or_default();
            let callee = instruction.call().and_then(|it| Some((it, *index.get(&*it.callee)?)));
            if let Some((call, callee)) = callee {
                let parameters = &flows[callee].function.parameters;
                for (at, argument) in call.arguments.iter().enumerate() {
                    if call.returns == "ptr" {
                        sources.entry((own, result)).or_default().push((own, &argument.value));
                    }
                    match parameters.get(at) {
                        Some(it) => sources
                            .entry((callee, &it.value))
                            .or_default()
                            .push((own, &argument.value)),
                        None => found.push((own, &argument.value)),
                    }
                }
            } else if let Op::Store { value, .. } = &instruction.op {
                found.push((own, value));
            } else if copies(instruction) {
                sources
                    .entry((own, result))
                    .or_default()
                    .extend(instruction.uses().map(|it| (own, it)));
            } else if !only_looks(instruction) {
                found.extend(instruction.uses().map(|value| (own, value)));
            }
        }
    }
    let mut handed_on = vec![HashSet::new(); flows.len()];
    while let Some(value) = found.pop() {
        handed_on[value.0].insert(value.1);
        found.extend(sources.remove(&value).unwrap_or_default());
    }
    handed_on
}

fn copies(instruction: &Instruction) -> bool {
    matches!(instruction.op, Op::Phi(_))
        || ["select", "bitcast", "freeze"].iter().any(|opcode| instruction.is(opcode))
        || instruction.call_to(RETAIN).is_some()
}

/// A return, or a call to what the module does not define, finds no retain put off.
fn only_looks(instruction: &Instruction) -> bool {
    match &instruction.op {
        Op::Call(call) => {
            [RELEASE, stand_in::NUMBER, stand_in::UNRECOGNISED].contains(&&*call.callee)
                || !call.callee.starts_with("@llvm.")
        }
        Op::Other(opcode) => ["getelementptr", "icmp"].contains(&&**opcode),
        _ => true,
    }
}
