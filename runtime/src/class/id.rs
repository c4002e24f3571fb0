//! References to objects, and the atomic word that each object starts with.

use core::fmt;
use core::ptr::NonNull;
use core::sync::atomic::Ordering::{self, Relaxed};

use crate::platform::atomic::{self, AtomicU64};
use bare_objc_abi::isa::{DEALLOCATING, EXTRA_RC, Field, Isa, NONPOINTER};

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

/// What a class has `objc_retain` add to its instances' isas, and `objc_release` subtract.
///
/// Both must test for overflow anyway. A class that overrides counting supplies a step that always
/// overflows, so that same test sends it the slow way, and ordinary classes pay for no other.
#[derive(Clone, Copy)]
pub struct CountStep(pub i64);

impl CountStep {
    /// A step is kept in a signed byte.
    const SHIFT: u32 = EXTRA_RC.shift - 6;
    pub const ONE: Self = Self(1 << 6);
    /// Sets bits 39 to 63. Adding it carries, as `magic` has bit 40 set. Subtracting it borrows,
    /// as `magic` has bit 41 clear.
    pub const OVERFLOW: Self = Self(-1);
}

#[repr(transparent)]
pub struct AtomicIsa(AtomicU64);

impl AtomicIsa {
    #[inline(always)]
    pub fn load(&self, order: Ordering) -> Isa {
        Isa(self.0.load(order))
    }

    /// Right only while no other thread can reach the object.
    #[inline(always)]
    pub fn overwrite(&self, isa: Isa) {
        self.0.store(isa.0, Relaxed);
    }

    /// Replaces `seen` with `next`. May fail for no reason, and so belongs in a loop.
    #[inline(always)]
    pub fn try_replace(&self, seen: Isa, next: Isa, order: Ordering) -> bool {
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

    /// Adds a count, if the isa is packed and has room.
    #[inline(always)]
    pub fn retain_inline(&self, step: CountStep) -> bool {
        inspect!(retaining(self, step));
        // Relaxed: the caller already keeps the object alive, and a retain publishes nothing.
        atomic::add_unless_carry::<{ CountStep::SHIFT }, 0>(&self.0, step.0)
    }

    /// As [`retain_inline`](Self::retain_inline), and only before the last release.
    #[inline(always)]
    pub fn retain_inline_if_alive(&self, step: CountStep) -> bool {
        const VETO: u32 = DEALLOCATING.shift;
        inspect!(retaining_if_alive(self, step));
        atomic::add_unless_carry::<{ CountStep::SHIFT }, VETO>(&self.0, step.0)
    }

    /// Takes a count from `extra_rc`, if it has one. A raw isa is too small a number to have any.
    #[inline(always)]
    pub fn release_inline(&self, step: CountStep) -> bool {
        inspect!(releasing(self, step));
        // Release: whoever releases last must see this owner's writes.
        atomic::subtract_unless_borrow::<{ CountStep::SHIFT }>(&self.0, step.0)
    }
}
