//! Makes selectors unique: one aligned copy of each name, packed in the order of first use.

use core::ptr::NonNull;

use super::name::Name;
use super::name_table::NameTable;
use super::selector::{SELECTOR_ALIGNMENT, Sel};
use super::text::Text;
use crate::platform::lock::Lock;
use crate::platform::memory::allocate_or_stop;

const CHUNK_SIZE: usize = 4096;

static SELECTORS: Lock<Selectors> =
    Lock::new(Selectors { by_name: NameTable::new(), spare: &mut [] });

struct Selectors {
    by_name: NameTable<Sel>,
    /// Zeroed, aligned room for the next names.
    spare: &'static mut [u8],
}

impl Selectors {
    #[inline(never)]
    fn add(&mut self, name: Name) -> Sel {
        let bytes = name.bytes();
        let size = (bytes.len() + 1).next_multiple_of(SELECTOR_ALIGNMENT);
        if size > self.spare.len() {
            let size = size.max(CHUNK_SIZE);
            // SAFETY: the block is new, zeroed, `size` long and never freed.
            self.spare =
                unsafe { NonNull::slice_from_raw_parts(allocate_or_stop(size), size).as_mut() };
        }
        let (copy, spare) = core::mem::take(&mut self.spare).split_at_mut(size);
        self.spare = spare;
        copy[..bytes.len()].copy_from_slice(bytes);
        // SAFETY: the copy has the name's bytes and a zero, and is the table's from here on.
        unsafe {
            let selector = Sel::from_unique(NonNull::from(copy).cast());
            self.by_name.add(name.moved_to(selector.text()), selector);
            selector
        }
    }
}

/// Enters the runtime's own selectors, and makes room for `expected` more. Comes first of all.
pub fn start(expected: usize) {
    let mut selectors = SELECTORS.lock();
    selectors.by_name.reserve(Sel::ALL_KNOWN.len() + expected);
    for &selector in Sel::ALL_KNOWN {
        selectors.by_name.add(Name::new(selector.text()), selector);
    }
}

/// The selector for a name, which is made if it is new.
#[doc(alias = "sel_registerName")]
#[inline(never)]
pub fn register(name: Text) -> Sel {
    let name = Name::new(name);
    let mut selectors = SELECTORS.lock();
    selectors.by_name.find(name).unwrap_or_else(|| selectors.add(name))
}

/// The selector for a name, if there is one already.
pub fn find(name: Text) -> Option<Sel> {
    let name = Name::new(name);
    SELECTORS.lock().by_name.find(name)
}
