//! Decides which retains to put off, and where to do them after all.
//!
//! A retain that is put off only notes its value in a *slot*. A release of that value empties the
//! slot, and the two have cancelled. Whatever may release, or tell another thread that it may, first
//! *settles* the slots: it does the retains that they hold. No release ever moves, so every object
//! dies where it did.
//!
//! A slot holds its own value or nil. It is tested at run time, so the plan is right as long as it settles each one that *may* be
//! full. What it knows for sure, and what it thinks worth while, only save work.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::flow::{Event, Flow};

/// How many retains of one value may be put off at once, and how many in all. Each real release
/// has code to settle the others.
const MOST_OF_ONE: u8 = 3;
const MOST_IN_ALL: usize = 8;

/// A value, and which of its slots, which are used as a stack.
pub type Slot<'a> = (&'a str, u8);

pub enum Step<'a> {
    /// In place of a retain. The slot may be that of a value which the retained one only might be.
    Note(Slot<'a>),
    /// In place of a release, whose slot is sure to be full.
    Cancel(Slot<'a>),
    /// A release that its `own` slot may cancel. If not, it may have to settle the `others`.
    Release { own: Option<Slot<'a>>, others: Vec<Slot<'a>> },
    /// Before an instruction.
    Settle(Vec<Slot<'a>>),
}

/// What happens between two blocks.
#[derive(Default)]
pub struct Edge<'a> {
    pub settles: Vec<Slot<'a>>,
    /// From and to, all at once, as phis give values new names.
    pub moves: Vec<(Slot<'a>, Slot<'a>)>,
}

#[derive(Default)]
pub struct Plan<'a> {
    /// By place in the function's body.
    pub steps: HashMap<usize, Step<'a>>,
    /// By the indices of two blocks.
    pub edges: BTreeMap<(usize, usize), Edge<'a>>,
    /// Whether the function is sure to release nothing, and not to synchronise.
    pub is_quiet: bool,
}

/// For each value, how many of its releases may come before any barrier does.
type Wanted<'a> = BTreeMap<&'a str, u8>;

/// The slots that may be full, each with whether it is sure to hold its value.
#[derive(Clone, Default, PartialEq)]
struct Noted<'a>(BTreeMap<Slot<'a>, bool>);

impl<'a> Noted<'a> {
    fn depth(&self, value: &'a str) -> u8 {
        self.0.range((value, 0)..=(value, u8::MAX)).next_back().map_or(0, |(slot, _)| slot.1 + 1)
    }

    fn take_where(&mut self, is_taken: impl Fn(&str) -> bool) -> Vec<Slot<'a>> {
        self.0.extract_if(.., |slot, _| is_taken(slot.0)).map(|(slot, _)| slot).collect()
    }

    fn join(&self, other: &Self) -> Self {
        let is_sure = |noted: &Self, slot| noted.0.get(slot) == Some(&true);
        let slots = self.0.keys().chain(other.0.keys());
        Self(slots.map(|slot| (*slot, is_sure(self, slot) && is_sure(other, slot))).collect())
    }
}

pub struct Planner<'a, 'b> {
    pub flow: &'b Flow<'a>,
    pub handed_on: &'b HashSet<&'a str>,
    /// Whether a function of the module is quiet.
    pub is_quiet: &'b dyn Fn(&str) -> bool,
}

impl<'a> Planner<'a, '_> {
    fn is_barrier(&self, event: Event) -> bool {
        event == Event::Barrier || matches!(event, Event::Call(callee) if !(self.is_quiet)(callee))
    }

    /// Works backwards. Returns what is wanted at the start of each block, and after each retain.
    fn wanted(&self) -> (Vec<Wanted<'a>>, HashMap<usize, (&'a str, u8)>) {
        let blocks = &self.flow.blocks;
        let (mut at_start, mut after_retain) = (vec![Wanted::new(); blocks.len()], HashMap::new());
        let mut work: BTreeSet<usize> = (0..blocks.len()).collect();
        while let Some(index) = work.pop_last() {
            let block = &blocks[index];
            let mut wanted = Wanted::new();
            for &next in &block.successors {
                let phis: HashMap<&str, &str> = blocks[next].phis(block.label).collect();
                let mut over_edge = Wanted::new();
                for (&value, &count) in &at_start[next] {
                    *over_edge.entry(phis.get(value).copied().unwrap_or(value)).or_default() +=
                        count;
                }
                for (value, count) in over_edge.into_iter().filter(|it| it.0.starts_with('%')) {
                    let most = wanted.entry(value).or_default();
                    *most = count.min(MOST_OF_ONE).max(*most);
                }
            }
            for (offset, instruction) in block.instructions.iter().enumerate().rev() {
                match block.events[offset] {
                    Some(event) if self.is_barrier(event) => wanted.clear(),
                    Some(Event::Call(_) | Event::Throw) => {
                        wanted.retain(|it, _| !self.handed_on.contains(it))
                    }
                    Some(Event::Release(value)) if value.starts_with('%') => {
                        let count = wanted.entry(value).or_default();
                        *count = MOST_OF_ONE.min(*count + 1);
                    }
                    Some(Event::Retain(value)) => {
                        let mut names = std::iter::once(value).chain(self.flow.choices_of(value));
                        let name = names.find(|name| wanted.contains_key(name)).unwrap_or(value);
                        let count = wanted.remove(name).unwrap_or(0);
                        after_retain.insert(block.start + 1 + offset, (name, count));
                        wanted.extend((count > 1).then(|| (name, count - 1)));
                    }
                    _ => {}
                }
                if let Some(result) = instruction.result.as_deref()
                    && !matches!(instruction.op, crate::ir::Op::Phi(_))
                {
                    wanted.remove(result);
                }
            }
            if wanted != at_start[index] {
                at_start[index] = wanted;
                work.extend(&block.predecessors);
            }
        }
        (at_start, after_retain)
    }

    /// Works forwards, until what is noted at the start of each block no longer changes.
    pub fn plan(&self) -> Plan<'a> {
        let (blocks, (wanted, after_retain)) = (&self.flow.blocks, self.wanted());
        let mut plan = Plan::default();
        let mut at_start: Vec<Option<Noted>> = vec![None; blocks.len()];
        let mut is_noisy = vec![false; blocks.len()];
        at_start[0] = Some(Noted::default());
        let mut work = BTreeSet::from([0]);
        while let Some(index) = work.pop_first() {
            let block = &blocks[index];
            let mut noted = at_start[index].clone().unwrap_or_default();
            is_noisy[index] = false;
            for (at, &event) in (block.start + 1..).zip(&block.events) {
                let Some(event) = event else { continue };
                let step = self.step(
                    event,
                    &mut noted,
                    after_retain.get(&at).copied().unwrap_or_default(),
                );
                let returns = matches!(self.flow.function.body[at].op, crate::ir::Op::Return(_));
                is_noisy[index] |= matches!(step, Some(Step::Release { .. }))
                    || self.is_barrier(event) && !returns;
                plan.steps.remove(&at);
                plan.steps.extend(step.map(|step| (at, step)));
            }
            for &next in &block.successors {
                let (edge, arriving) = self.cross(index, next, &noted, &wanted[next]);
                plan.edges.insert((index, next), edge);
                let joined =
                    at_start[next].as_ref().map_or(arriving.clone(), |it| it.join(&arriving));
                if at_start[next].replace(joined.clone()) != Some(joined) {
                    work.insert(next);
                }
            }
        }
        plan.edges.retain(|_, edge| !edge.settles.is_empty() || !edge.moves.is_empty());
        Plan { is_quiet: !is_noisy.contains(&true), ..plan }
    }

    /// `wanted` is for a retain: the value whose releases may cancel it, and how many there are.
    fn step(
        &self,
        event: Event<'a>,
        noted: &mut Noted<'a>,
        wanted: (&'a str, u8),
    ) -> Option<Step<'a>> {
        match event {
            Event::Retain(value) => {
                let (name, count) = wanted;
                let slot = (name, noted.depth(name));
                let is_worth_it = slot.1 < count && noted.0.len() < MOST_IN_ALL;
                noted.0.extend(is_worth_it.then_some((slot, name == value)));
                is_worth_it.then_some(Step::Note(slot))
            }
            Event::Release(value) => {
                let own = noted.depth(value).checked_sub(1).map(|level| (value, level));
                if let Some(own) = own.filter(|own| noted.0.remove(own) == Some(true)) {
                    return Some(Step::Cancel(own));
                }
                noted.0.values_mut().for_each(|is_sure| *is_sure = false);
                Some(Step::Release { own, others: noted.0.keys().copied().collect() })
            }
            _ if self.is_barrier(event) => Some(Step::Settle(noted.take_where(|_| true))),
            _ => Some(Step::Settle(noted.take_where(|value| self.handed_on.contains(value)))),
        }
    }

    /// Gives each slot a place in the next block if a release there may want it, and else settles it.
    fn cross(
        &self,
        from: usize,
        to: usize,
        noted: &Noted<'a>,
        wanted: &Wanted<'a>,
    ) -> (Edge<'a>, Noted<'a>) {
        let (label, next) = (self.flow.blocks[from].label, &self.flow.blocks[to]);
        let phis: Vec<(&str, &str)> =
            next.phis(label).filter(|it| wanted.contains_key(it.0)).collect();
        let (mut edge, mut arriving) = (Edge::default(), Noted::default());
        for (&slot, &is_sure) in &noted.0 {
            let value = slot.0;
            let own_name = (!phis.iter().any(|it| it.0 == value)).then_some(value);
            let new_names = phis.iter().filter(|it| it.1 == value).map(|it| it.0);
            let has_room =
                |name: &&'a str| arriving.depth(name) < wanted.get(name).copied().unwrap_or(0);
            match own_name.into_iter().chain(new_names).find(has_room) {
                Some(name) => {
                    let new = (name, arriving.depth(name));
                    edge.moves.extend((new != slot).then_some((slot, new)));
                    arriving.0.insert(new, is_sure);
                }
                None if next.only_throws() && !self.handed_on.contains(value) => {}
                None => edge.settles.push(slot),
            }
        }
        // An empty slot holds nil, so it is sure to hold the value of a phi that is nil.
        for &(phi, _) in phis.iter().filter(|it| ["null", "undef", "poison"].contains(&it.1)) {
            arriving.0.extend((0..wanted[phi]).map(|level| ((phi, level), true)));
        }
        (edge, arriving)
    }
}
