//! At exit: the objects that nothing can reach any more, and the retain cycles among them.
//!
//! Any word that points into a block keeps it reachable, so a singleton is no leak and a leak may
//! be missed, but none is invented. Weak references do not count.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};
use core::ops::Range;
use core::ptr::{self, NonNull};
use core::sync::atomic::Ordering::Relaxed;

use bare_objc_abi::attributes;

use super::ledger::{self, BLOCK_CLASS, Block};
use super::report::{Calls, as_str, tell};
use crate::class::class_lock;
use crate::class::id::Obj;
use crate::class::info::Info;
use crate::class::lookup::ManagedIvars;
use crate::class::metadata::{ClassFlags, Ivar};
use crate::class::text::Text;
use crate::platform::context::Context;
use crate::refcount::side_table;
use crate::refcount::weak_slot::WeakSlot;

/// How many blocks of one cycle are named.
const LONGEST_CYCLE: usize = 12;

struct Node<'a> {
    address: usize,
    block: &'a Block,
    /// Each associated object, and whether this one owns it.
    associated: Vec<(usize, bool)>,
    state: State,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Lost,
    Reachable,
    /// Lost, and at this depth in the search for cycles.
    OnPath(usize),
    /// Lost, and searched.
    Done,
}

/// A reference that owns its target, or that may.
struct Edge {
    target: usize,
    /// How the owner is named in a cycle. Plain memory is not.
    label: Option<String>,
    is_certain: bool,
}

/// The live blocks, by address.
struct Heap<'a>(Vec<Node<'a>>);

/// Checks every block, and lists the leaks. Nothing may use an object afterwards.
///
/// # Safety
/// No other core is running. `roots` are readable, and are all the memory outside the heap that
/// the program might still have used.
pub unsafe fn report_leaks(roots: &mut dyn Iterator<Item = Range<usize>>) {
    ledger::with(|ledger| {
        ledger::IS_CLOSED.store(true, Relaxed);
        ledger.blocks.iter().for_each(|(&address, block)| block.check(address));
        let live = ledger.blocks.iter().filter(|(_, block)| block.freed.is_none());
        let nodes = live.map(|(&address, block)| Node {
            address,
            block,
            associated: Vec::new(),
            state: State::Lost,
        });
        let mut heap = Heap(nodes.collect());
        heap.forget_what_owns_nothing();
        roots.chain(ledger.roots.iter().cloned()).for_each(|root| heap.mark_from(root));
        heap.report();
        Some(())
    });
}

impl Node<'_> {
    fn object(&self) -> Option<Obj> {
        let start = NonNull::new(self.address as *mut u8).filter(|_| self.block.class.is_some())?;
        // SAFETY: the block is live, and was made an object.
        Some(unsafe { Obj::from_block(start) })
    }

    fn words(&self) -> impl Iterator<Item = usize> + use<> {
        words(self.address..self.address + self.block.size)
    }
}

impl Heap<'_> {
    /// The block that `word` points into.
    fn find(&self, word: usize) -> Option<usize> {
        let after = (word >= self.0.first()?.address)
            .then(|| self.0.partition_point(|it| it.address <= word))?;
        let node = &self.0[after - 1];
        (word <= node.address + node.block.size).then_some(after - 1)
    }

    /// Clears weak references, and the side table's and the pool's own memories of objects.
    fn forget_what_owns_nothing(&mut self) {
        let context = Context::current();
        let (top, end) = (context.pool_top.get(), context.pool_end.get());
        if top != end {
            // SAFETY: that part of the pool's stack is unused.
            unsafe { top.write_bytes(0, end.offset_from_unsigned(top)) };
        }
        for index in 0..self.0.len() {
            let Some(object) = self.0[index].object() else { continue };
            let mut stripe = side_table::stripe(object.id()).lock();
            let Some(record) = stripe.find(object.id()) else { continue };
            WeakSlot::clear_all(object, record);
            record.associations.drain(|_, association| {
                self.0[index]
                    .associated
                    .push((association.value.bits(), association.policy & 1 != 0));
            });
            let start = ptr::from_mut(record).cast::<usize>();
            for word in (0..size_of_val(record) / 8).map(|word| start.wrapping_add(word)) {
                // SAFETY: it is a word of the record, and no code will look for the object again.
                unsafe {
                    if self
                        .find(word.read_volatile())
                        .is_some_and(|it| self.0[it].object().is_some())
                    {
                        word.write(0);
                    }
                }
            }
        }
    }

    fn mark_from(&mut self, root: Range<usize>) {
        let mut pending = Vec::new();
        words(root).for_each(|word| self.mark(word, &mut pending));
        while let Some(index) = pending.pop() {
            let associated = core::mem::take(&mut self.0[index].associated);
            let words = self.0[index].words().chain(associated.into_iter().map(|(word, _)| word));
            words.for_each(|word| self.mark(word, &mut pending));
        }
    }

    fn mark(&mut self, word: usize, pending: &mut Vec<usize>) {
        if let Some(index) = self.find(word).filter(|&index| self.0[index].state == State::Lost) {
            self.0[index].state = State::Reachable;
            pending.push(index);
        }
    }

    fn report(&mut self) {
        let mut leaks = BTreeMap::<_, (u64, u64)>::new();
        let mut cycles = BTreeMap::<_, u64>::new();
        for index in 0..self.0.len() {
            let Node { block, state, .. } = self.0[index];
            let Some(class) = block.class.filter(|_| state != State::Reachable) else { continue };
            let (count, bytes) = leaks.entry((class, block.allocated)).or_default();
            (*count, *bytes) = (*count + 1, *bytes + ledger::padded(block.size) as u64);
            self.find_cycles(index, &mut |cycle| *cycles.entry(cycle).or_default() += 1);
        }
        for ((class, allocated), (count, bytes)) in leaks {
            tell!(from allocated, "leak", "{=u64} {=u64} {=str}", count, bytes, class);
        }
        for (cycle, count) in cycles {
            tell!(from Calls::default(), "cycle", "{=u64} × {=str}", count, cycle);
        }
        tell!("checked", "");
    }

    /// A search in depth, in which each edge back to a block on the path closes a cycle.
    fn find_cycles(&mut self, start: usize, found: &mut dyn FnMut(String)) {
        if self.0[start].state != State::Lost {
            return;
        }
        self.0[start].state = State::OnPath(0);
        // Each block on the path, with the edges that are left. The last is the one being followed.
        let mut path = vec![(start, self.edges(start))];
        while let Some((index, edges)) = path.last_mut() {
            let Some(target) = edges.last().map(|edge| edge.target) else {
                self.0[*index].state = State::Done;
                path.pop();
                continue;
            };
            match self.0[target].state {
                State::Lost => {
                    self.0[target].state = State::OnPath(path.len());
                    path.push((target, self.edges(target)));
                    continue;
                }
                State::OnPath(depth) => describe(&path[depth..]).into_iter().for_each(&mut *found),
                State::Reachable | State::Done => {}
            }
            path.last_mut().and_then(|(_, edges)| edges.pop());
        }
    }

    fn edges(&self, index: usize) -> Vec<Edge> {
        let node = &self.0[index];
        let info = node.object().map(|object| object.class().info());
        let name = node.block.class.map(|class| if class == BLOCK_CLASS { "block" } else { class });
        // Only a pointer to its start can own an object.
        let lost = |word| {
            let target = self.find(word).filter(|&it| self.0[it].state != State::Reachable)?;
            (self.0[target].block.class.is_none() || self.0[target].address == word)
                .then_some(target)
        };
        let inside = node.words().enumerate().filter_map(|(number, word)| {
            let target = lost(word)?;
            let (ivar, owns) = info.map_or((None, Some(true)), |info| ownership(info, 8 * number));
            let label = name.map(|name| match ivar {
                Some(ivar) => format!("`{name}`.{ivar}"),
                None => format!("`{name}`"),
            });
            (owns != Some(false)).then_some(Edge { target, label, is_certain: owns.is_some() })
        });
        let associated =
            node.associated.iter().filter(|(_, owns)| *owns).filter_map(|&(word, _)| {
                let label = name.map(|name| format!("`{name}`'s associated object"));
                Some(Edge { target: lost(word)?, label, is_certain: true })
            });
        inside.chain(associated).collect()
    }
}

/// The cycle that each block's last edge makes, unless no object is part of it.
fn describe(path: &[(usize, Vec<Edge>)]) -> Option<String> {
    let edges = path.iter().take(LONGEST_CYCLE).filter_map(|(_, edges)| edges.last());
    let mut labels: Vec<_> = edges.clone().filter_map(|edge| edge.label.as_deref()).collect();
    // One cycle reads the same wherever the search came into it.
    let first = (0..labels.len()).min_by_key(|&at| labels[at])?;
    let end = if path.len() > LONGEST_CYCLE {
        format!("… ({} in all)", path.len())
    } else {
        labels.rotate_left(first);
        labels[0].split_inclusive('`').take(2).collect()
    };
    let is_certain = edges.clone().all(|edge| edge.is_certain);
    let doubt = if is_certain { "" } else { ", if each of those ivars owns what it holds" };
    Some(format!("{} → {end}{doubt}", labels.join(" → ")))
}

/// The ivar at an offset in an instance, and whether it owns what it holds, if that is known.
fn ownership(class: Info, offset: usize) -> (Option<Text<'static>>, Option<bool>) {
    let holds = |ivar: &&Ivar| offset.wrapping_sub(ivar.offset()) < ivar.size as usize;
    let found = class.lineage().find_map(|info| {
        Some((info, info.members(&class_lock::lock()).ivars.iter().copied().find(holds)?))
    });
    // A block's captures, and all that a class written in Rust holds, are owned.
    let Some((info, ivar)) = found.filter(|(_, ivar)| ivar.types != Some(Text::new(c"{?=}")))
    else {
        return (None, Some(true));
    };
    if info.flags.contains(ClassFlags::COMPILED_WITH_ARC) {
        return (ivar.name, ManagedIvars::of(info).map(|it| it.strong().any(|it| it == offset)));
    }
    let locked = class_lock::lock();
    let owns = info.members(&locked).properties.iter().find_map(|property| {
        let mut attributes = attributes::parse(property.attributes()?.bytes());
        let backing = attributes.clone().find(|(name, _)| *name == b"V")?.1;
        (backing == as_str(ivar.name?).as_bytes())
            .then(|| attributes.any(|(name, _)| matches!(name, b"&" | b"C")))
    });
    (ivar.name, owns)
}

fn words(memory: Range<usize>) -> impl Iterator<Item = usize> {
    let addresses = (memory.start.div_ceil(8)..memory.end / 8).map(|word| 8 * word);
    // SAFETY: the memory is a root or a live block. The read is volatile, as it may be unwritten.
    addresses.map(|address| unsafe { (address as *const usize).read_volatile() })
}
