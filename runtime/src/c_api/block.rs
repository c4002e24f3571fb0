//! Blocks, and blocks as methods.

use core::cell::Cell;

use super::{aliases, export, export_throwing};
use crate::block::trampoline;
use crate::block::variable::{self, FIELD_OBJECT};
use crate::block::{self, BlockRef};
use crate::class::id::Id;
use crate::class::metadata::Imp;
use crate::refcount::fast::try_retain;
use crate::refcount::retain::release;
use crate::root::memory::{_objc_rootIsDeallocating, _objc_rootTryRetain, objc_release};

export_throwing!(
    fn objc_retainBlock(block: Option<BlockRef>) -> Id {
        fast!(Some(block::counted(block)).filter(|&id| !id.is_nil() && try_retain(id)));
        block::copy(block)
    }

    fn _Block_object_assign(field: &Cell<usize>, value: usize, kind: u32) {
        fast!(
            // SAFETY: the compiler says that the value is an object.
            (kind == FIELD_OBJECT && try_retain(unsafe { Id::from_bits(value) }))
                .then(|| field.set(value))
        );
        // SAFETY: the compiler says what the value is.
        unsafe { variable::assign_field(field, value, kind) }
    }

    fn _Block_object_dispose(value: usize, kind: u32) {
        // SAFETY: the compiler says that the value is an object, and gives up the block's count.
        fast!((kind == FIELD_OBJECT).then(|| unsafe { objc_release(Id::from_bits(value)) }));
        // SAFETY: the compiler says what the value is, and is done with it.
        unsafe { variable::dispose_field(value, kind) }
    }
);

aliases! {
    _Block_copy = objc_retainBlock,
}

export_throwing!(
    fn imp_implementationWithBlock(block: Option<BlockRef>) -> Option<Imp> {
        let copy = block::copy(block)?;
        Ok((!copy.is_nil()).then(|| trampoline::create(copy)))
    }

    fn imp_removeBlock(imp: Option<Imp>) -> bool {
        let block = imp.map_or(Id::NIL, trampoline::remove);
        // SAFETY: it is nil or a block, and the trampoline's count is ours now.
        unsafe { release(block::counted(BlockRef::new(block))) }.map(|()| !block.is_nil())
    }
);

export!(
    fn _Block_release(block: Option<BlockRef>) {
        // SAFETY: it is the last act, and the program gives up a count.
        unsafe { objc_release(block::counted(block)) }
    }

    fn imp_getBlock(imp: Option<Imp>) -> Id {
        imp.map_or(Id::NIL, trampoline::block_of)
    }

    fn Block_size(block: Option<BlockRef>) -> usize {
        block.map_or(0, BlockRef::size)
    }

    fn _Block_signature(block: Option<BlockRef>) -> usize {
        block.map_or(0, BlockRef::signature)
    }

    fn _Block_has_signature(block: Option<BlockRef>) -> bool {
        block.is_some_and(|block| block.signature() != 0)
    }

    fn _Block_layout(block: Option<BlockRef>) -> usize {
        block.and_then(|block| block.layout(false)).unwrap_or(0)
    }

    // A block that captures no object has an empty layout, which is not the same as none.
    fn _Block_extended_layout(block: Option<BlockRef>) -> usize {
        match block.and_then(|block| block.layout(true)) {
            Some(0) => c"".as_ptr() as usize,
            layout => layout.unwrap_or(0),
        }
    }

    fn _Block_tryRetain(block: Option<BlockRef>) -> bool {
        _objc_rootTryRetain(block::counted(block))
    }

    fn _Block_isDeallocating(block: Option<BlockRef>) -> bool {
        _objc_rootIsDeallocating(block::counted(block))
    }

    fn _Block_use_stret(block: Option<BlockRef>) -> bool {
        block.is_some_and(BlockRef::returns_struct)
    }
);
