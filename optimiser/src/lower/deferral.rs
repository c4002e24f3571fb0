//! Puts retains off throughout the module: plans each function, and then rewrites it.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::counting::Counting;
use super::flow::{Event, Flow};
use super::plan::{Edge, Plan, Planner, Slot, Step};
use super::{handed_on, without_call};
use crate::ir::{Function, Instruction, Op, scan};

pub fn put_retains_off(functions: &mut [Function], counting: &mut Counting) {
    let reliable = functions.iter().enumerate().filter(|(_, it)| !it.is_replaceable());
    let index: HashMap<&str, usize> = reliable.map(|(at, it)| (&*it.name, at)).collect();
    let defined: HashSet<&str> = index.keys().copied().collect();
    let flows: Vec<Flow> = functions.iter().map(|function| Flow::of(function, &defined)).collect();
    let plans = plan_all(&flows, &index);
    let rewrite =
        |(flow, plan)| Rewriter { flow, plan, slots: BTreeMap::new(), counting }.rewrite();
    let bodies: Vec<_> = flows.iter().zip(&plans).map(rewrite).collect();
    functions.iter_mut().zip(bodies).for_each(|(function, body)| function.body = body);
}

/// Takes every function to be quiet, and plans its callers again when one turns out not to be.
fn plan_all<'a>(flows: &[Flow<'a>], index: &HashMap<&str, usize>) -> Vec<Plan<'a>> {
    let handed_on = handed_on::find(flows, index);
    let mut callers = vec![BTreeSet::new(); flows.len()];
    for (caller, flow) in flows.iter().enumerate() {
        for event in flow.blocks.iter().flat_map(|block| block.events.iter().flatten()) {
            if let Event::Call(callee) = event {
                callers[index[callee]].insert(caller);
            }
        }
    }
    let mut is_quiet = vec![true; flows.len()];
    let plan = |at: usize, is_quiet: &[bool]| {
        let is_quiet = &|name: &str| is_quiet[index[name]];
        Planner { flow: &flows[at], handed_on: &handed_on[at], is_quiet }.plan()
    };
    let mut work: BTreeSet<usize> = (0..flows.len()).collect();
    while let Some(at) = work.pop_last() {
        if is_quiet[at] && !plan(at, &is_quiet).is_quiet {
            is_quiet[at] = false;
            work.extend(&callers[at]);
        }
    }
    (0..flows.len()).map(|at| plan(at, &is_quiet)).collect()
}

struct Rewriter<'a, 'b> {
    flow: &'b Flow<'a>,
    plan: &'b Plan<'a>,
    /// The variable for each slot. LLVM keeps them in registers, and folds most away.
    slots: BTreeMap<Slot<'a>, String>,
    counting: &'b mut Counting,
}

fn edge_label(from: usize, to: usize) -> String {
    format!("%.edge{from}.{to}")
}

impl<'a> Rewriter<'a, '_> {
    fn rewrite(mut self) -> Vec<Instruction> {
        let (flow, plan) = (self.flow, self.plan);
        let mut body = Vec::new();
        for (index, block) in flow.blocks.iter().enumerate() {
            body.push(flow.function.body[block.start].clone());
            for (at, instruction) in (block.start + 1..).zip(block.instructions) {
                match plan.steps.get(&at) {
                    Some(step) => body.extend(self.take(step, instruction)),
                    None => body.push(self.through_edges(instruction, index)),
                }
            }
            for (&(_, to), _) in plan.edges.range((index, 0)..(index + 1, 0)) {
                let (old, new) = (flow.blocks[to].label, edge_label(index, to));
                let branch = body.last_mut().expect("a block ends with a branch");
                let text = scan::rename_locals(&branch.text, |it| (it == old).then(|| new.clone()));
                *branch = Instruction::parse(text);
            }
        }
        for (&(from, to), edge) in &plan.edges {
            body.extend(self.edge_block(from, to, edge));
        }
        let variable = |it| [format!("{it} = alloca ptr"), format!("store ptr null, ptr {it}")];
        body.splice(1..1, self.slots.values().flat_map(variable).map(Instruction::parse));
        body
    }

    fn slot(&mut self, slot: Slot<'a>) -> String {
        let next = self.slots.len();
        self.slots.entry(slot).or_insert_with(|| format!("%.slot{next}")).clone()
    }

    fn settle(&mut self, slots: &[Slot<'a>], location: &str) -> Vec<Instruction> {
        let settle =
            |&slot| format!("call void {}(ptr {}){location}", Counting::SETTLE, self.slot(slot));
        slots.iter().map(settle).map(Instruction::parse).collect()
    }

    /// What takes the instruction's place.
    fn take(&mut self, step: &Step<'a>, instruction: &Instruction) -> Vec<Instruction> {
        let location = instruction.same_location();
        let object = instruction.call().and_then(|call| call.argument(0)).unwrap_or_default();
        match *step {
            Step::Note(slot) => {
                let (value, slot) = (slot.0, self.slot(slot));
                let note = if object == value {
                    format!("store ptr {value}, ptr {slot}")
                } else {
                    format!(
                        "call void {}(ptr {object}, ptr {value}, ptr {slot}){location}",
                        Counting::NOTE_IF_SAME
                    )
                };
                [vec![Instruction::parse(note)], without_call(instruction)].concat()
            }
            Step::Cancel(slot) => {
                vec![Instruction::parse(format!("store ptr null, ptr {}", self.slot(slot)))]
            }
            // Its release is most likely its last, for which the runtime has the shortest way.
            Step::Release { own: None, ref others } if self.flow.is_librarys_own(object) => {
                let release = format!("call void @objc_release(ptr {object}) nounwind{location}");
                [self.settle(others, &location), vec![Instruction::parse(release)]].concat()
            }
            Step::Release { own, ref others } => {
                let release = self.counting.release(own.is_some(), others.len());
                let mut arguments = instruction.call().expect("it is a release").plain_arguments();
                arguments
                    .extend(own.iter().chain(others).map(|&it| format!("ptr {}", self.slot(it))));
                let call =
                    format!("call void {release}({}) nounwind{location}", arguments.join(", "));
                vec![Instruction::parse(call)]
            }
            Step::Settle(ref slots) => {
                [self.settle(slots, &location), vec![instruction.clone()]].concat()
            }
        }
    }

    /// A phi must name the block that now lies on an edge, and only once.
    fn through_edges(&self, instruction: &Instruction, to: usize) -> Instruction {
        let Op::Phi(incoming) = &instruction.op else { return instruction.clone() };
        let blocks = &self.flow.blocks;
        let split =
            blocks[to].predecessors.iter().filter(|&&it| self.plan.edges.contains_key(&(it, to)));
        let split: HashMap<&str, usize> = split.map(|&from| (blocks[from].label, from)).collect();
        if split.is_empty() {
            return instruction.clone();
        }
        let mut seen = HashSet::new();
        let pair = |(value, block): &(String, String)| match split.get(&**block) {
            Some(&from) => {
                seen.insert(from).then(|| format!("[ {value}, {} ]", edge_label(from, to)))
            }
            None => Some(format!("[ {value}, {block} ]")),
        };
        let pairs = Vec::from_iter(incoming.iter().filter_map(pair)).join(", ");
        let first = scan::items(&instruction.text).next().and_then(|it| scan::words(it).last());
        let head =
            &instruction.text[..scan::offset(&instruction.text, first.expect("it has pairs"))];
        Instruction::parse(format!("{head}{pairs}{}", instruction.same_location()))
    }

    fn edge_block(&mut self, from: usize, to: usize, edge: &Edge<'a>) -> Vec<Instruction> {
        let label = edge_label(from, to);
        let mut block = vec![Instruction::parse(format!("{}:", &label[1..]))];
        block.extend(self.settle(&edge.settles, ""));
        let (mut emptying, mut filling) = (Vec::new(), Vec::new());
        for (index, &(old, new)) in edge.moves.iter().enumerate() {
            let (old, new) = (self.slot(old), self.slot(new));
            emptying.push(format!("{label}.{index} = load ptr, ptr {old}"));
            emptying.push(format!("store ptr null, ptr {old}"));
            filling.push(format!("store ptr {label}.{index}, ptr {new}"));
        }
        let branch = format!("br label {}", self.flow.blocks[to].label);
        block.extend(emptying.into_iter().chain(filling).chain([branch]).map(Instruction::parse));
        block
    }
}
