//! Makes selectors unique: one aligned copy of each name, packed in the order of first use.

use core::hash::BuildHasher;
use core::ptr::NonNull;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::literal_memo::LiteralMemo;
use super::selector::{SELECTOR_ALIGNMENT, Sel};
use super::text::Text;
use crate::base::lock::Lock;
use crate::base::memory::allocate_or_stop;

const CHUNK_SIZE: usize = 4096;

static TABLE: Lock<Table> = Lock::new(Table { entries: HashTable::new(), spare: &mut [] });
static LITERALS: LiteralMemo = LiteralMemo::new();

struct Table {
    entries: HashTable<Entry>,
    /// Zeroed, aligned room for the next names.
    spare: &'static mut [u8],
}

struct Entry {
    selector: Sel,
    /// Kept so that growing the table reads no names.
    hash: u64,
}

impl Table {
    #[inline]
    fn find(&self, name: Text, hash: u64) -> Option<Sel> {
        let found =
            self.entries.find(hash, |entry| entry.hash == hash && entry.selector.text() == name);
        found.map(|entry| entry.selector)
    }

    fn insert(&mut self, selector: Sel, hash: u64) -> Sel {
        self.entries.insert_unique(hash, Entry { selector, hash }, |entry| entry.hash);
        selector
    }

    fn copy_name(&mut self, name: &[u8]) -> Sel {
        let size = (name.len() + 1).next_multiple_of(SELECTOR_ALIGNMENT);
        if size > self.spare.len() {
            let size = size.max(CHUNK_SIZE);
            // SAFETY: the block is new, zeroed, `size` long and never freed.
            self.spare =
                unsafe { NonNull::slice_from_raw_parts(allocate_or_stop(size), size).as_mut() };
        }
        let (copy, spare) = core::mem::take(&mut self.spare).split_at_mut(size);
        self.spare = spare;
        copy[..name.len()].copy_from_slice(name);
        // SAFETY: the copy is aligned and ends in a zero, and the caller enters it in the table.
        unsafe { Sel::from_unique(NonNull::from(copy).cast()) }
    }
}

#[inline]
fn hash(name: &[u8]) -> u64 {
    FxBuildHasher.hash_one(name)
}

/// Enters the runtime's own selectors, and makes room for `expected` more. Comes first of all.
pub fn start(expected: usize) {
    let mut table = TABLE.lock();
    table.entries.reserve(Sel::ALL_KNOWN.len() + expected, |entry| entry.hash);
    for &selector in Sel::ALL_KNOWN {
        table.insert(selector, hash(selector.text().bytes()));
    }
}

/// The selector for a name that metadata gives once, and that is not worth remembering.
#[inline(never)]
pub fn intern(name: Text) -> Sel {
    let bytes = name.bytes();
    let hash = hash(bytes);
    let mut table = TABLE.lock();
    table.find(name, hash).unwrap_or_else(|| {
        let selector = table.copy_name(bytes);
        table.insert(selector, hash)
    })
}

/// The selector for a name that the program gives.
#[inline(always)]
pub fn register(name: Text) -> Sel {
    #[inline(never)]
    fn intern_and_remember(name: Text) -> Sel {
        let selector = intern(name);
        LITERALS.remember(name, selector.address());
        selector
    }

    match LITERALS.get(name) {
        // SAFETY: only selectors are remembered there.
        Some(unique) => unsafe { Sel::from_unique(unique) },
        None => intern_and_remember(name),
    }
}

/// The selector for a name, if there is one already.
pub fn find(name: Text) -> Option<Sel> {
    let hash = hash(name.bytes());
    TABLE.lock().find(name, hash)
}
