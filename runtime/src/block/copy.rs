//! A block, and its move from the stack to the heap.
//!
//! A block on the heap is an ordinary object, with a packed isa. So counting it, weak references
//! to it and associations on it all take the same paths as for any other.

use core::mem::{MaybeUninit, offset_of};
use core::ptr::NonNull;

use crate::class::class_object::Class;
use crate::class::id::{Id, Obj};
use crate::class::metadata::{EmittedClass, Imp};
use crate::message::call::call;
use crate::message::thrown::Thrown;
use crate::object::dealloc;
use crate::platform;
use crate::platform::memory::{allocate_or_stop, try_allocate};
use crate::refcount::retain::retain;

/// Flags of a block, and of a `__block` variable.
pub const ON_HEAP: u32 = 1 << 24;
pub const HAS_HELPERS: u32 = 1 << 25;
pub const IS_GLOBAL: u32 = 1 << 28;
const RETURNS_STRUCT: u32 = 1 << 29;
const HAS_SIGNATURE: u32 = 1 << 30;
const HAS_EXTENDED_LAYOUT: u32 = 1 << 31;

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
pub struct BlockRef(Obj);

impl BlockRef {
    /// # Safety
    /// `id` is nil or a block.
    #[inline(always)]
    pub unsafe fn new(id: Id) -> Option<Self> {
        id.as_object().map(Self)
    }

    #[inline(always)]
    pub fn address(self) -> usize {
        self.0.address()
    }

    #[inline(always)]
    fn flags(self) -> u32 {
        // SAFETY: a block starts with this header. Flags do not change once a block is shared.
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

    pub(crate) fn size(self) -> usize {
        // SAFETY: every descriptor has a size.
        unsafe { (*self.descriptor()).size }
    }

    /// The words that follow the descriptor's helpers, or take their place if there are none.
    fn described(self, word: usize) -> Option<usize> {
        let start = match self.flags() & HAS_HELPERS {
            0 => offset_of!(Descriptor, copy),
            _ => size_of::<Descriptor>(),
        };
        // SAFETY: with that flag, a signature and a layout are there, and `word` is 0 or 1.
        (self.flags() & HAS_SIGNATURE != 0)
            .then(|| unsafe { self.descriptor().byte_add(start).cast::<usize>().add(word).read() })
    }

    /// The address of its `@encode` string, or 0.
    pub(crate) fn signature(self) -> usize {
        self.described(0).unwrap_or(0)
    }

    /// Which of its captures are objects, if it says so in this form: an address or a small number.
    pub(crate) fn layout(self, is_extended: bool) -> Option<usize> {
        self.described(1).filter(|_| (self.flags() & HAS_EXTENDED_LAYOUT != 0) == is_extended)
    }

    pub(crate) fn returns_struct(self) -> bool {
        self.flags() & (RETURNS_STRUCT | HAS_SIGNATURE) == RETURNS_STRUCT | HAS_SIGNATURE
    }
}

/// A block that outlives its frame, with a count for the caller.
#[doc(alias = "_Block_copy")]
#[inline]
pub fn copy(block: Option<BlockRef>) -> Result<Id, Thrown> {
    let Some(block) = block else { return Ok(Id::NIL) };
    let flags = block.flags();
    if flags & ON_HEAP != 0 {
        inspect!(block_kept(block.address(), true));
        return retain(block.0.id());
    } else if flags & IS_GLOBAL != 0 {
        inspect!(block_kept(block.address(), false));
        return Ok(block.0.id());
    }
    // SAFETY: the descriptor gives the block's size, and its helper if the flags say so. The helper
    // takes the copy and the original. The class is in the image, which is loaded before any code runs.
    unsafe {
        let descriptor = block.descriptor();
        let memory = copy_to_heap(block.0.block(), (*descriptor).size);
        (*memory.cast::<Block>().as_ptr()).flags = flags | ON_HEAP;
        let copy = Obj::install(memory, Class::from_emitted(&_NSConcreteMallocBlock).fresh_isa());
        inspect!(block_made(memory));
        inspect!(block_copied(block.address(), copy.address(), block.size()));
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
pub(super) unsafe fn copy_to_heap(from: NonNull<u8>, size: usize) -> NonNull<u8> {
    // A block's header, or a variable's header and its first byte.
    const FEWEST_WORDS: usize = 4;
    let to = try_allocate(size).unwrap_or_else(|| allocate_or_stop::<u8>(size));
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

/// The block if it has a count, and otherwise nil.
#[inline(always)]
pub fn counted(block: Option<BlockRef>) -> Id {
    block.filter(|block| block.flags() & ON_HEAP != 0).map_or(Id::NIL, |block| block.0.id())
}

/// The `-dealloc` of a block on the heap.
///
/// # Safety
/// The block is not used again.
#[inline(always)]
pub unsafe fn dealloc(block: BlockRef) -> Result<(), Thrown> {
    inspect!(block_dying(block.address()));
    // SAFETY: the helper is there if the flags say so, and takes the block.
    unsafe {
        if block.flags() & HAS_HELPERS != 0 {
            call((*block.descriptor()).dispose, [block.0.address()])?;
        }
        dealloc::discard(block.0)
    }
}
