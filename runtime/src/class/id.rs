//! References to objects, and the atomic word that each object starts with.

use core::fmt;
use core::ptr::NonNull;
use core::sync::atomic::Ordering::{self, AcqRel, Relaxed};

use bare_objc_abi::isa::{DEALLOCATING, EXTRA_RC, Field, Isa, NONPOINTER};

use crate::platform::atomic::{self, AtomicU64};

/// C's `id`: nil, a tagged pointer, or an object that stays allocated while the value is used.
///
/// The program vouches for that where it calls in. Inside the runtime, only the functions that
/// give up a count or free an object are `unsafe`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct Id(usize);

impl Id {
    pub const NIL: Self = Self(0);

    /// # Safety
    /// `bits` meets the type's invariant.
    #[inline(always)]
    pub const unsafe fn from_bits(bits: usize) -> Self {
        Self(bits)
    }

    #[inline(always)]
    pub const fn bits(self) -> usize {
        self.0
    }

    #[inline(always)]
    pub const fn is_nil(self) -> bool {
        self.0 == 0
    }

    /// The object, unless this is nil or a tagged pointer. One signed comparison tells both.
    #[inline(always)]
    pub fn as_object(self) -> Option<Obj> {
        if self.0 as isize > 0 { NonNull::new(self.0 as *mut AtomicIsa).map(Obj) } else { None }
    }
}

impl fmt::Pointer for Id {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:#x}", self.0)
    }
}

/// An [`Id`] that is known to be an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct Obj(NonNull<AtomicIsa>);

impl Obj {
    /// # Safety
    /// `block` starts with an isa, and stays allocated while the result is used.
    #[inline(always)]
    pub const unsafe fn from_block(block: NonNull<u8>) -> Self {
        Self(block.cast())
    }

    /// Makes an object of a block, by writing its isa.
    ///
    /// # Safety
    /// `block` is 8-aligned, large enough for the isa's class, and not yet shared.
    #[inline(always)]
    pub unsafe fn install(block: NonNull<u8>, isa: Isa) -> Self {
        // SAFETY: the caller owns the block.
        unsafe { block.cast().write(AtomicIsa(AtomicU64::new(isa.0))) };
        Self(block.cast())
    }

    #[inline(always)]
    pub fn id(self) -> Id {
        Id(self.address())
    }

    #[inline(always)]
    pub fn address(self) -> usize {
        self.0.as_ptr() as usize
    }

    #[inline(always)]
    pub fn block(self) -> NonNull<u8> {
        self.0.cast()
    }

    #[inline(always)]
    pub fn isa(&self) -> &AtomicIsa {
        // SAFETY: the object is allocated, it starts with an 8-aligned isa, `AtomicIsa` is
        // transparent over that, and once the object is shared the isa is written atomically.
        unsafe { self.0.as_ref() }
    }
}

/// One count, in its place in the isa.
const ONE_COUNT: u64 = 1 << EXTRA_RC.shift;

#[repr(transparent)]
pub struct AtomicIsa(AtomicU64);

impl AtomicIsa {
    #[inline(always)]
    pub fn load(&self, order: Ordering) -> Isa {
        Isa(self.0.load(order))
    }

    /// Replaces `seen` with `next`. May fail for no reason, and so belongs in a loop.
    ///
    /// # Safety
    /// `next` names a class whose ivars the object has, and leaves its count true.
    #[inline(always)]
    pub unsafe fn try_replace(&self, seen: Isa, next: Isa, order: Ordering) -> bool {
        self.0.compare_exchange_weak(seen.0, next.0, order, Relaxed).is_ok()
    }

    /// Sets a flag that is never cleared, unless `seen` has it. A raw isa has no flags.
    #[inline(always)]
    pub fn mark(&self, seen: Isa, flag: Field) {
        if !seen.has(flag) && seen.has(NONPOINTER) {
            // Relaxed: the caller owns a count, and its release publishes the flag.
            self.0.fetch_or(flag.mask(), Relaxed);
        }
    }

    /// Adds one to `extra_rc`, if the isa is packed and that has room.
    #[inline(always)]
    pub fn increment(&self) -> bool {
        inspect!(retaining(self));
        // Relaxed: the caller already keeps the object alive, and a retain publishes nothing.
        atomic::add_unless_carry::<0>(&self.0, ONE_COUNT)
    }

    /// As [`increment`](Self::increment), and only before the last release.
    #[inline(always)]
    pub fn increment_if_alive(&self) -> bool {
        inspect!(retaining_if_alive(self));
        atomic::add_unless_carry::<{ DEALLOCATING.shift }>(&self.0, ONE_COUNT)
    }

    /// Takes one from `extra_rc`, if it has any. A raw isa is too small a number to have some.
    ///
    /// # Safety
    /// The caller owns a count, and has given it up if this returns true.
    #[inline(always)]
    pub unsafe fn decrement(&self) -> bool {
        inspect!(releasing(self));
        // Release: whoever releases last must see this owner's writes.
        atomic::subtract_unless_borrow(&self.0, ONE_COUNT)
    }

    /// Sets `deallocating`, if the isa is still `seen` and that has just one count. May fail for no
    /// reason.
    ///
    /// Even a sole owner needs the atomic: until `dealloc` takes the object out of the program's
    /// own tables, another thread may find it there. That sees this flag, or this sees its count.
    ///
    /// # Safety
    /// The caller owns a count, and has given it up if this returns true.
    #[inline(always)]
    pub unsafe fn begin_dealloc(&self, seen: Isa) -> bool {
        // SAFETY: the class stays, and the one count that goes is the caller's.
        seen.is_last_owner()
            && unsafe { self.try_replace(seen, seen.with(DEALLOCATING, 1), AcqRel) }
    }
}
