//! Makes selectors unique: one aligned copy of each name, packed in the order of first use.

use core::ptr::NonNull;

use crate::class::selector::{SELECTOR_ALIGNMENT, Sel};
use crate::class::text::Text;
use crate::platform::literal_memo::LiteralMemo;
use crate::platform::lock::Lock;
use crate::platform::memory::allocate_or_stop;
use crate::platform::name::Name;
use crate::platform::table::Table;

const CHUNK_SIZE: usize = 4096;

static SELECTORS: Lock<Selectors> = Lock::new(Selectors { by_name: Table::new(), spare: &mut [] });
static LITERALS: LiteralMemo = LiteralMemo::new();

struct Selectors {
    by_name: Table<Sel>,
    /// Zeroed, aligned room for the next names.
    spare: &'static mut [u8],
}

impl Selectors {
    fn find(&self, name: Name<'_>, key: usize) -> Option<Sel> {
        // SAFETY: the table shows only selectors with this key.
        self.by_name.find(key, |selector| unsafe { name.is(selector.text()) })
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

/// Enters the runtime's own selectors, and makes room for `expected` more. Comes first of all.
pub fn start(expected: usize) {
    let mut selectors = SELECTORS.lock();
    selectors.by_name.reserve(Sel::ALL_KNOWN.len() + expected);
    for &selector in Sel::ALL_KNOWN {
        selectors.by_name.add(Name::new(selector.text()).key(), selector);
    }
}

/// The selector for a name that metadata gives once, and that is not worth remembering.
#[inline(never)]
pub fn intern(name: Text) -> Sel {
    let name = Name::new(name);
    let key = name.key();
    let mut selectors = SELECTORS.lock();
    selectors.find(name, key).unwrap_or_else(|| {
        let selector = selectors.copy_name(name.bytes());
        *selectors.by_name.add(key, selector)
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
    let name = Name::new(name);
    let key = name.key();
    SELECTORS.lock().find(name, key)
}
