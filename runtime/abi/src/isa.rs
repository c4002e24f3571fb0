//! The first word of every object: its class, its flags and most of its retain count.
//!
//! An [`Isa`] is a value and its transitions are pure, so they run on the host too.

use core::ops::RangeInclusive;

/// A run of bits in the isa.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    /// The name that objc4 gives it.
    pub name: &'static str,
    /// Its lowest bit.
    pub shift: u32,
    /// How many bits it has.
    pub width: u32,
}

impl Field {
    const fn new(name: &'static str, bits: RangeInclusive<u32>) -> Self {
        Self { name, shift: *bits.start(), width: *bits.end() - *bits.start() + 1 }
    }

    /// Its bits, in place.
    pub const fn mask(self) -> u64 {
        (u64::MAX >> (64 - self.width)) << self.shift
    }
}

/// Clear when the whole word is a class pointer.
pub const NONPOINTER: Field = Field::new("nonpointer", 0..=0);
/// The object has, or once had, associated objects.
pub const HAS_ASSOC: Field = Field::new("has_assoc", 1..=1);
/// The object has a C++ or ARC ivar destructor.
pub const HAS_CXX_DTOR: Field = Field::new("has_cxx_dtor", 2..=2);
/// The class's address, shifted right by 3.
pub const SHIFTCLS: Field = Field::new("shiftcls", 3..=35);
/// Always [`MAGIC_VALUE`], which tells an object from uninitialised memory.
pub const MAGIC: Field = Field::new("magic", 36..=41);
/// The object is, or once was, the target of a weak reference.
pub const WEAKLY_REFERENCED: Field = Field::new("weakly_referenced", 42..=42);
/// The last release has happened.
pub const DEALLOCATING: Field = Field::new("deallocating", 43..=43);
/// Part of the retain count is in the side table.
pub const HAS_SIDETABLE_RC: Field = Field::new("has_sidetable_rc", 44..=44);
/// The retain count, less one and less the side table's share.
pub const EXTRA_RC: Field = Field::new("extra_rc", 45..=63);

/// Every field, from bit 0 up.
pub const FIELDS: [Field; 9] = [
    NONPOINTER,
    HAS_ASSOC,
    HAS_CXX_DTOR,
    SHIFTCLS,
    MAGIC,
    WEAKLY_REFERENCED,
    DEALLOCATING,
    HAS_SIDETABLE_RC,
    EXTRA_RC,
];

/// What [`MAGIC`] holds in a packed isa.
pub const MAGIC_VALUE: u64 = 0x1a;

/// How many counts move to or from the side table at a time.
pub const RC_HALF: u64 = 1 << (EXTRA_RC.width - 1);

/// A snapshot of an object's first word, in objc4-781's arm64 layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct Isa(pub u64);

/// What a release did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Released {
    /// Others still own the object.
    Shared,
    /// The caller was the last owner, and must now deallocate the object.
    Last,
    /// The object had no owner left to release it.
    TooOften,
}

impl Isa {
    /// The packed isa of a new object, or `None` if `shiftcls` cannot hold the class's address.
    pub const fn packed(class_address: u64, has_cxx_dtor: bool) -> Option<Self> {
        if class_address & !SHIFTCLS.mask() != 0 {
            return None;
        }
        let isa = Self(class_address).with(NONPOINTER, 1).with(MAGIC, MAGIC_VALUE);
        Some(isa.with(HAS_CXX_DTOR, has_cxx_dtor as u64))
    }

    /// The value of one field.
    #[inline(always)]
    pub const fn get(self, field: Field) -> u64 {
        (self.0 & field.mask()) >> field.shift
    }

    /// Whether a field is not zero.
    #[inline(always)]
    pub const fn has(self, field: Field) -> bool {
        self.0 & field.mask() != 0
    }

    /// This word with one field replaced by the low bits of `value`.
    #[inline(always)]
    #[must_use]
    pub const fn with(self, field: Field, value: u64) -> Self {
        Self(self.0 & !field.mask() | (value << field.shift) & field.mask())
    }

    /// The class's address. One mask serves both forms, as classes are 8-aligned and below 2^36.
    #[inline(always)]
    pub const fn class_address(self) -> u64 {
        self.0 & SHIFTCLS.mask()
    }

    /// Whether this looks like a packed isa, and not like a pointer or uninitialised memory.
    pub const fn has_magic(self) -> bool {
        self.has(NONPOINTER) && self.get(MAGIC) == MAGIC_VALUE
    }

    /// Whether exactly one reference exists and nobody can make another without holding it.
    #[inline(always)]
    pub const fn is_sole_owner(self) -> bool {
        self.has(NONPOINTER) && self.0 >> WEAKLY_REFERENCED.shift == 0
    }

    /// Whether exactly one reference exists, though a weak one might yet make another.
    #[inline(always)]
    pub const fn is_last_owner(self) -> bool {
        self.has(NONPOINTER) && self.0 >> DEALLOCATING.shift == 0
    }

    /// Whether the side table may hold something for the object.
    #[inline(always)]
    pub const fn may_have_record(self) -> bool {
        let recorded = HAS_ASSOC.mask() | WEAKLY_REFERENCED.mask() | HAS_SIDETABLE_RC.mask();
        self.0 & (NONPOINTER.mask() | recorded) != NONPOINTER.mask()
    }

    /// Whether freeing the memory is all there is to disposing of the object.
    #[inline(always)]
    pub const fn needs_no_cleanup(self) -> bool {
        !self.may_have_record() && !self.has(HAS_CXX_DTOR)
    }

    /// The word after one retain, if it is packed and has room.
    #[inline(always)]
    pub const fn incremented(self) -> Option<Self> {
        // `extra_rc` is the topmost field, so it is full exactly when the addition carries.
        let (next, is_full) = self.0.overflowing_add(1 << EXTRA_RC.shift);
        if !self.has(NONPOINTER) || is_full { None } else { Some(Self(next)) }
    }

    /// The word after one release, if `extra_rc` has a count to spare and is at most half full.
    /// The sign then tells all.
    #[inline(always)]
    pub const fn decremented(self) -> Option<Self> {
        let next = self.0.wrapping_sub(1 << EXTRA_RC.shift);
        if next.cast_signed() < 0 { None } else { Some(Self(next)) }
    }

    /// The word after one retain, and how many counts the side table must take over.
    pub const fn retained(self) -> (Self, u64) {
        match self.incremented() {
            Some(next) => (next, 0),
            None if !self.has(NONPOINTER) => (self, 1),
            None => (self.with(EXTRA_RC, RC_HALF).with(HAS_SIDETABLE_RC, 1), RC_HALF),
        }
    }

    /// The word after one release, or `None` if the side table must be asked.
    #[inline(always)]
    pub const fn released(self) -> Option<(Self, Released)> {
        if let Some(next) = self.0.checked_sub(1 << EXTRA_RC.shift) {
            Some((Self(next), Released::Shared))
        } else if !self.has(NONPOINTER) || self.has(HAS_SIDETABLE_RC) {
            None
        } else if self.has(DEALLOCATING) {
            Some((self, Released::TooOften))
        } else {
            Some((self.with(DEALLOCATING, 1), Released::Last))
        }
    }

    /// For an empty `extra_rc`: the word after a release that borrows from the side table's
    /// `spilled` counts, of which there is at least one, and how many stay there.
    pub const fn released_borrowing(self, spilled: u64) -> (Self, u64) {
        let left = spilled.saturating_sub(RC_HALF);
        (self.with(EXTRA_RC, spilled - left - 1).with(HAS_SIDETABLE_RC, (left > 0) as u64), left)
    }
}
