//! Blocks, and blocks as methods.

use core::cell::Cell;

use super::{aliases, export, export_quick, export_throwing};
use crate::block::trampoline;
use crate::block::{self, BlockRef};
use crate::class::id::Id;
use crate::class::metadata::Imp;
use crate::platform::pace::Full;

export_quick!(
    fn objc_retainBlock<P>(block: Option<BlockRef>) -> Id {
        block::copy::<P>(block)
    }

    fn _Block_release<P>(block: Option<BlockRef>) {
        // SAFETY: the program gives up a count.
        unsafe { block::release::<P>(block) }
    }

    fn _Block_object_assign<P>(field: &Cell<usize>, value: usize, kind: u32) {
        // SAFETY: the compiler says what the value is.
        unsafe { block::assign_field::<P>(field, value, kind) }
    }

    fn _Block_object_dispose<P>(value: usize, kind: u32) {
        // SAFETY: the compiler says what the value is, and is done with it.
        unsafe { block::dispose_field::<P>(value, kind) }
    }
);

aliases! {
    _Block_copy = objc_retainBlock,
}

export_throwing!(
    fn imp_implementationWithBlock(block: Option<BlockRef>) -> Option<Imp> {
        let copy = block::copy::<Full>(block)?;
        Ok((!copy.is_nil()).then(|| trampoline::create(copy)))
    }

    fn imp_removeBlock(imp: Option<Imp>) -> bool {
        let block = imp.and_then(|imp| trampoline::remove(imp).as_object()).map(BlockRef);
        // SAFETY: the trampoline's count is ours now.
        unsafe { block::release::<Full>(block) }.map(|()| block.is_some())
    }
);

export!(
    fn imp_getBlock(imp: Option<Imp>) -> Id {
        imp.map_or(Id::NIL, trampoline::block_of)
    }

    fn _Block_use_stret(block: Option<BlockRef>) -> bool {
        block.is_some_and(BlockRef::returns_struct)
    }
);
