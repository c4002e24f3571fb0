//! Blocks and their `__block` variables, as clang's block ABI lays them out.
//!
//! A block on the heap is an ordinary object, with a packed isa. So counting it, weak references
//! to it and associations on it all take the same paths as for any other.

pub mod trampoline;

use core::cell::Cell;
use core::mem::MaybeUninit;
use core::ptr::NonNull;
use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::{AcqRel, Relaxed};

use crate::class::class_object::Class;
use crate::class::id::{Id, Obj};
use crate::class::metadata::{EmittedClass, Imp};
use crate::message::call::call;
use crate::object::dispose;
use crate::platform;
use crate::platform::memory::allocate_or_stop;
use crate::platform::pace::{Pace, Thrown};
use crate::refcount::arc;

/// Flags of a block, and of a `__block` variable.
pub const ON_HEAP: u32 = 1 << 24;
pub const HAS_HELPERS: u32 = 1 << 25;
pub const IS_GLOBAL: u32 = 1 << 28;
const RETURNS_STRUCT: u32 = 1 << 29;
const HAS_SIGNATURE: u32 = 1 << 30;

/// What a helper says that a captured field is.
const FIELD_OBJECT: u32 = 3;
const FIELD_BLOCK: u32 = 7;
const FIELD_VARIABLE: u32 = 8;
const FIELD_WEAK_VARIABLE: u32 = FIELD_VARIABLE | 16;

unsafe extern "C" {
    static _NSConcreteMallocBlock: EmittedClass;
}

#[repr(C)]
pub struct Block {
    pub isa: usize,
    pub flags: u32,
    pub reserved: u32,
    pub invoke: Imp,
    pub descriptor: *const Descriptor,
}

/// The helpers are there only if the block's flags say so.
#[repr(C)]
pub struct Descriptor {
    pub reserved: usize,
    pub size: usize,
    pub copy: Imp,
    pub dispose: Imp,
}

/// An `id` that is a block.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct BlockRef(pub Obj);

impl BlockRef {
    #[inline(always)]
    fn flags(self) -> u32 {
        // SAFETY: the type's invariant. Flags do not change once a block is shared.
        unsafe { (*self.0.block().cast::<Block>().as_ptr()).flags }
    }

    #[inline(always)]
    fn descriptor(self) -> *const Descriptor {
        // SAFETY: as in `flags`.
        unsafe { (*self.0.block().cast::<Block>().as_ptr()).descriptor }
    }

    pub(crate) fn invoke(self) -> Imp {
        // SAFETY: as in `flags`.
        unsafe { (*self.0.block().cast::<Block>().as_ptr()).invoke }
    }

    pub(crate) fn returns_struct(self) -> bool {
        self.flags() & (RETURNS_STRUCT | HAS_SIGNATURE) == RETURNS_STRUCT | HAS_SIGNATURE
    }
}

/// A block that outlives its frame, with a count for the caller.
#[inline(always)]
pub fn copy<P: Pace>(block: Option<BlockRef>) -> Result<Id, P::Stop> {
    let Some(block) = block else { return Ok(Id::NIL) };
    let flags = block.flags();
    if flags & (ON_HEAP | IS_GLOBAL) != 0 {
        return if flags & ON_HEAP != 0 {
            arc::retain::<P>(block.0.id())
        } else {
            Ok(block.0.id())
        };
    }
    P::detour()?;
    // SAFETY: the descriptor gives the block's size, and its helper if the flags say so. The helper
    // takes the copy and the original. The class is in the image, which is loaded before any code runs.
    unsafe {
        let descriptor = block.descriptor();
        let memory = copy_to_heap(block.0.block(), (*descriptor).size);
        (*memory.cast::<Block>().as_ptr()).flags = flags | ON_HEAP;
        let copy = Obj::install(memory, Class::from_emitted(&_NSConcreteMallocBlock).fresh_isa());
        inspect!(block_made(memory));
        if flags & HAS_HELPERS != 0 {
            // A helper that throws has undone its own work.
            call((*descriptor).copy, [copy.address(), block.0.address()])
                .inspect_err(|_| platform::free(memory))?;
        }
        Ok(copy.id())
    }
}

/// # Safety
/// `from` is 8-aligned, and is a block or a `__block` variable of `size` bytes.
#[inline(always)]
unsafe fn copy_to_heap(from: NonNull<u8>, size: usize) -> NonNull<u8> {
    // A block's header, or a variable's header and its first byte.
    const FEWEST_WORDS: usize = 4;
    let to = allocate_or_stop::<u8>(size);
    inspect!(filling_padding(to));
    // SAFETY: both are aligned, so a word that starts inside one ends inside its padding.
    unsafe {
        let (from, to) = (from.cast::<MaybeUninit<u64>>(), to.cast::<MaybeUninit<u64>>());
        from.copy_to_nonoverlapping(to, FEWEST_WORDS);
        // Volatile keeps this from becoming a call to `memcpy`, which is dear for a few words.
        let mut word = FEWEST_WORDS;
        while word * 8 < size {
            to.add(word).write(from.add(word).read_volatile());
            word += 1;
        }
    }
    to
}

/// # Safety
/// The caller gives up a count that it owns, if the block is on the heap.
#[inline(always)]
pub unsafe fn release<P: Pace>(block: Option<BlockRef>) -> Result<(), P::Stop> {
    // SAFETY: the caller's promise.
    block
        .filter(|block| block.flags() & ON_HEAP != 0)
        .map_or(Ok(()), |block| unsafe { arc::release_last::<P>(block.0.id()) })
}

/// The `-dealloc` of a block on the heap.
///
/// # Safety
/// The block is not used again.
#[inline(always)]
pub unsafe fn dealloc(block: BlockRef) -> Result<(), Thrown> {
    // SAFETY: the helper is there if the flags say so, and takes the block.
    unsafe {
        if block.flags() & HAS_HELPERS != 0 {
            call((*block.descriptor()).dispose, [block.0.address()])?;
        }
        dispose::discard(block.0)
    }
}

/// The header of a `__block` variable. The helpers are there only if the flags say so.
#[repr(C)]
struct Variable {
    /// On the heap, how many blocks and frames use it. On the stack, nothing.
    owners: AtomicUsize,
    /// Where the variable lives now: here, until a block that uses it is copied.
    forwarding: *mut Variable,
    flags: u32,
    size: u32,
    keep: Imp,
    destroy: Imp,
}

/// Moves a `__block` variable to the heap if it is not there yet, and adds an owner.
unsafe fn share_variable(variable: *mut Variable) -> Result<usize, Thrown> {
    // SAFETY: the caller passes a variable, whose header says how large it is and what it has.
    unsafe {
        let home = (*variable).forwarding;
        if (*home).flags & ON_HEAP != 0 {
            (*home).owners.fetch_add(1, Relaxed);
            return Ok(home as usize);
        }
        let moved = copy_to_heap(NonNull::new_unchecked(home.cast()), (*home).size as usize)
            .cast::<Variable>()
            .as_ptr();
        // One owner is the block being copied, and the other the frame.
        (*moved).owners = AtomicUsize::new(2);
        (*moved).flags |= ON_HEAP;
        ((*moved).forwarding, (*home).forwarding) = (moved, moved);
        if (*home).flags & HAS_HELPERS != 0 {
            call((*home).keep, [moved as usize, home as usize]).inspect_err(|_| {
                (*home).forwarding = home;
                platform::free(NonNull::new_unchecked(moved.cast()));
            })?;
        }
        Ok(moved as usize)
    }
}

unsafe fn release_variable(variable: *mut Variable) -> Result<(), Thrown> {
    // SAFETY: the caller passes a variable that it is an owner of, and only the last one frees it.
    unsafe {
        let home = (*variable).forwarding;
        if (*home).flags & ON_HEAP == 0 || (*home).owners.fetch_sub(1, AcqRel) != 1 {
            return Ok(());
        }
        if (*home).flags & HAS_HELPERS != 0 {
            call((*home).destroy, [home as usize])?;
        }
        platform::free(NonNull::new_unchecked(home.cast()));
        Ok(())
    }
}

/// What a copy helper calls for each captured field.
///
/// # Safety
/// `value` is what `kind` says.
#[inline(always)]
pub unsafe fn assign_field<P: Pace>(
    field: &Cell<usize>,
    value: usize,
    kind: u32,
) -> Result<(), P::Stop> {
    // SAFETY: the caller's promise.
    let kept = unsafe {
        match kind {
            FIELD_OBJECT => P::midway(arc::retain::<P>(Id::from_bits(value))).map(|_| value)?,
            FIELD_BLOCK => {
                P::midway(copy::<P>(Id::from_bits(value).as_object().map(BlockRef)))?.bits()
            }
            FIELD_VARIABLE | FIELD_WEAK_VARIABLE => {
                P::detour_for(|| share_variable(value as *mut Variable))??
            }
            // Without ARC, a `__block` variable does not own the object in it.
            _ => value,
        }
    };
    field.set(kept);
    Ok(())
}

/// What a dispose helper, or the end of a `__block` variable's scope, calls.
///
/// # Safety
/// `value` is what `kind` says, and the caller gives up its hold on it.
#[inline(always)]
pub unsafe fn dispose_field<P: Pace>(value: usize, kind: u32) -> Result<(), P::Stop> {
    // SAFETY: the caller's promise.
    unsafe {
        match kind {
            FIELD_OBJECT => arc::release_last::<P>(Id::from_bits(value)),
            FIELD_BLOCK => release::<P>(Id::from_bits(value).as_object().map(BlockRef)),
            FIELD_VARIABLE | FIELD_WEAK_VARIABLE => {
                Ok(P::detour_for(|| release_variable(value as *mut Variable))??)
            }
            _ => Ok(()),
        }
    }
}
