//! Blocks as methods, with no code ever written.
//!
//! The image has one page of identical trampolines. The platform maps that page again and again,
//! each time just after a page of data, and a trampoline finds its block one page before itself.

use alloc::vec::Vec;
use core::arch::global_asm;
use core::mem::offset_of;
use core::ptr::NonNull;
use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::{Relaxed, Release};

use crate::block::Block;
use crate::class::id::Id;
use crate::class::metadata::Imp;
use crate::platform::lock::Lock;
use crate::platform::table::Table;
use crate::platform::{self, PAGE_SIZE, stop};

const SHARED_CODE_SIZE: usize = 16;
const TRAMPOLINE_SIZE: usize = 8;

global_asm!(
    ".pushsection .text.bare_objc_trampolines, \"ax\"",
    ".balign {page}",
    ".globl bare_objc_trampolines",
    "bare_objc_trampolines:",
    // A block takes itself and then the receiver, and has no use for the selector.
    "2: mov x1, x0",
    "   ldr x0, [x17]",
    "   ldr x16, [x0, #{invoke}]",
    "   br x16",
    ".rept {count}",
    "   adr x17, . - {page}",
    "   b 2b",
    ".endr",
    ".popsection",
    page = const PAGE_SIZE,
    invoke = const offset_of!(Block, invoke),
    count = const (PAGE_SIZE - SHARED_CODE_SIZE) / TRAMPOLINE_SIZE,
);

unsafe extern "C" {
    static bare_objc_trampolines: u8;
}

struct Trampolines {
    /// The code pages that have been mapped.
    pages: Table<()>,
    unused: Vec<usize>,
}

static TRAMPOLINES: Lock<Trampolines> =
    Lock::new(Trampolines { pages: Table::new(), unused: Vec::new() });

impl Trampolines {
    /// The word that holds the block of the trampoline at `address`, if there is one there.
    fn block_word(&self, address: usize) -> Option<&AtomicUsize> {
        let offset = address % PAGE_SIZE;
        let is_trampoline = offset >= SHARED_CODE_SIZE && offset.is_multiple_of(TRAMPOLINE_SIZE);
        // SAFETY: each code page comes after a data page, which is mapped for good.
        (is_trampoline && self.pages.get(address - offset).is_some())
            .then(|| unsafe { &*((address - PAGE_SIZE) as *const AtomicUsize) })
    }

    fn add_page(&mut self) {
        let template = NonNull::new((&raw const bare_objc_trampolines).cast_mut());
        let Some(data) = template.and_then(platform::map_trampolines) else {
            stop!("out of memory: no page could be mapped for imp_implementationWithBlock");
        };
        inspect!(trampolines_mapped(data));
        let code = data.as_ptr() as usize + PAGE_SIZE;
        self.pages.add(code, ());
        self.unused.extend((code + SHARED_CODE_SIZE..code + PAGE_SIZE).step_by(TRAMPOLINE_SIZE));
    }
}

/// An implementation that calls `block`, and takes over a count of it.
pub fn create(block: Id) -> Imp {
    let mut trampolines = TRAMPOLINES.lock();
    if trampolines.unused.is_empty() {
        trampolines.add_page();
    }
    let address = trampolines.unused.pop().expect("a page has just been added");
    trampolines.block_word(address).expect("it is on a known page").store(block.bits(), Release);
    Imp::new(address as *const ())
}

/// Nil if `imp` is not a trampoline in use.
pub fn block_of(imp: Imp) -> Id {
    let bits =
        TRAMPOLINES.lock().block_word(imp.as_ptr() as usize).map_or(0, |word| word.load(Relaxed));
    // SAFETY: the word is 0, or a block that the trampoline owns.
    unsafe { Id::from_bits(bits) }
}

/// Frees the trampoline, and returns its block with the count that it had. Nil as for [`block_of`].
pub fn remove(imp: Imp) -> Id {
    let (mut trampolines, address) = (TRAMPOLINES.lock(), imp.as_ptr() as usize);
    let bits = trampolines.block_word(address).map_or(0, |word| word.swap(0, Relaxed));
    if bits != 0 {
        trampolines.unused.push(address);
    }
    // SAFETY: as in `block_of`.
    unsafe { Id::from_bits(bits) }
}
