//! The `block` topic.

use crate::inspect::Traced;
use core::ptr::NonNull;

use crate::inspect::report::tell;
use crate::inspect::{Topic, ledger};
use crate::platform::PAGE_SIZE;

pub fn block_copied(from: usize, to: usize, size: usize) {
    if Topic::Block.covers_no_class() {
        tell!(
            "block",
            "its {=u64} bytes move from the stack at {=u64:#x} to the heap at {=u64:#x}",
            size as u64,
            from as u64,
            to as u64
        );
    }
}

pub fn block_kept(block: usize, is_on_heap: bool) {
    if Topic::Block.covers_no_class() {
        let why = if is_on_heap {
            "on the heap, so a copy is a retain"
        } else {
            "global, so it is its own copy"
        };
        tell!("block", "{=u64:#x} is {=str}", block as u64, why);
    }
}

pub fn block_dying(block: usize) {
    if Topic::Block.covers_no_class() {
        tell!("block", "{=u64:#x} has no owner left, and lets go of its captures", block as u64);
    }
}

pub fn variable_moved(from: usize, to: usize) {
    if Topic::Block.covers_no_class() {
        tell!(
            "__block",
            "a variable moves from {=u64:#x} to the heap at {=u64:#x}, and forwards there",
            from as u64,
            to as u64
        );
    }
}

pub fn variable_shared(home: usize) {
    if Topic::Block.covers_no_class() {
        tell!(
            "__block",
            "the variable at {=u64:#x} is on the heap already, and is shared",
            home as u64
        );
    }
}

pub fn variable_freed(home: usize) {
    if Topic::Block.covers_no_class() {
        tell!("__block", "the variable at {=u64:#x} has no user left, and is freed", home as u64);
    }
}

pub fn block_made(block: NonNull<u8>) {
    ledger::adopt(block, ledger::BLOCK_CLASS, None);
}

/// The runtime copies whole words, and so may write into the padding.
pub fn filling_padding(block: NonNull<u8>) {
    ledger::usable_size(block.addr().get());
}

pub fn trampolines_mapped(data: NonNull<u8>) {
    ledger::add_root(data.addr().get()..data.addr().get() + PAGE_SIZE);
}
