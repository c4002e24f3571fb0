//! What an object has no room for: spilled counts, weak slots, associations and its zone.
//!
//! One record holds it all, and lasts until its object is disposed of. Records are chained in a
//! hash table, not stored in one, so that adding one takes a cached block and no call.

use core::ptr::NonNull;

use crate::class::id::Id;
use crate::platform;
use crate::platform::lock::{CacheLine, Lock, STRIPES, scatter};
use crate::platform::memory::{self, allocate_or_stop};
use crate::platform::small_map::SmallMap;

/// How many chains a stripe has without using the heap.
const FIRST_CAPACITY: usize = 4;

static TABLE: [CacheLine<Lock<Stripe>>; STRIPES] = {
    static mut CHAINS: [[Link; FIRST_CAPACITY]; STRIPES] = [[None; _]; _];
    let mut table = [const { CacheLine(Lock::new(Stripe::new(NonNull::dangling()))) }; _];
    let mut index = 0;
    while index < STRIPES {
        let chains = (&raw mut CHAINS).cast::<Link>().wrapping_add(index * FIRST_CAPACITY);
        // SAFETY: it points into a static.
        table[index] = CacheLine(Lock::new(Stripe::new(unsafe { NonNull::new_unchecked(chains) })));
        index += 1;
    }
    table
};

/// The stripe for an object. Nil and tagged pointers have one too.
#[inline(always)]
pub fn stripe(id: Id) -> &'static Lock<Stripe> {
    stripe_at(id.bits())
}

#[inline(always)]
pub fn stripe_at(address: usize) -> &'static Lock<Stripe> {
    &TABLE[scatter(address) % STRIPES].0
}

/// How many of each an object has before they need memory of their own.
const INLINE_WEAK_SLOTS: usize = 4;
const INLINE_ASSOCIATIONS: usize = 2;

#[derive(Clone, Copy, Default)]
pub struct Association {
    pub value: Id,
    pub policy: usize,
}

impl Association {
    /// Nil reads as no association.
    pub const NONE: Self = Self { value: Id::NIL, policy: 0 };
}

pub type WeakSlots = SmallMap<(), INLINE_WEAK_SLOTS>;
pub type Associations = SmallMap<Association, INLINE_ASSOCIATIONS>;

pub struct Record {
    object: usize,
    next: Link,
    /// The slots that point at the object weakly.
    pub weak_slots: WeakSlots,
    pub associations: Associations,
    /// Counts spilled from a packed isa, or all but one of a raw-isa object's.
    pub retains: u64,
    /// For a raw isa, what the `deallocating` bit says for a packed one.
    pub deallocating: bool,
    /// The zone that the object's memory came from.
    pub zone: Option<NonNull<()>>,
}

type Link = Option<NonNull<Record>>;

pub struct Stripe {
    /// `mask + 1` chains.
    chains: NonNull<Link>,
    mask: usize,
    /// How many more records there may be before the table grows.
    room: usize,
    /// The chains for when there are few records, so that an idle stripe holds no heap.
    first_chains: NonNull<Link>,
}

// SAFETY: a stripe owns its chains and records.
unsafe impl Send for Stripe {}

impl Stripe {
    const fn new(first_chains: NonNull<Link>) -> Self {
        Self { chains: first_chains, mask: FIRST_CAPACITY - 1, room: FIRST_CAPACITY, first_chains }
    }

    #[inline(always)]
    fn chain(&self, object: usize) -> NonNull<Link> {
        // SAFETY: the mask keeps the index inside the array.
        unsafe { self.chains.add((scatter(object) / STRIPES) & self.mask) }
    }

    /// The link that points at the object's record, and that record.
    #[inline(always)]
    fn search(&self, object: usize) -> Option<(NonNull<Link>, NonNull<Record>)> {
        let mut link = self.chain(object);
        // SAFETY: each link is in the array or in a record, and points at a record of this stripe.
        unsafe {
            loop {
                let record = link.read()?;
                if record.as_ref().object == object {
                    return Some((link, record));
                }
                link = NonNull::new_unchecked(&raw mut (*record.as_ptr()).next);
            }
        }
    }

    #[inline(always)]
    pub fn find(&mut self, object: Id) -> Option<&mut Record> {
        self.find_at(object.bits())
    }

    #[inline(always)]
    pub fn find_at(&mut self, address: usize) -> Option<&mut Record> {
        // SAFETY: the stripe owns the record, and is borrowed for as long as it is.
        self.search(address).map(|(_, mut record)| unsafe { record.as_mut() })
    }

    #[inline]
    pub fn find_or_add(&mut self, object: Id) -> &mut Record {
        let mut record = self.search(object.bits()).map_or_else(|| self.add(object), |it| it.1);
        // SAFETY: as in `find_at`.
        unsafe { record.as_mut() }
    }

    /// The same, unless a new record would take a call.
    #[inline(always)]
    pub fn try_find_or_add(&mut self, object: Id) -> Option<&mut Record> {
        let mut record = match self.search(object.bits()) {
            Some((_, record)) => record,
            None if self.room == 0 => return None,
            // SAFETY: there is room, and the block is new.
            None => unsafe { self.add_in(memory::try_allocate(size_of::<Record>())?, object) },
        };
        // SAFETY: as in `find_at`.
        Some(unsafe { record.as_mut() })
    }

    #[inline(never)]
    fn add(&mut self, object: Id) -> NonNull<Record> {
        if self.room == 0 {
            self.resize(2 * (self.mask + 1));
        }
        // SAFETY: there is room now, and the block is new.
        unsafe { self.add_in(allocate_or_stop(size_of::<Record>()), object) }
    }

    /// # Safety
    /// The table has room, and the caller gives up the block, which is from the heap.
    #[inline(always)]
    unsafe fn add_in(&mut self, block: NonNull<Record>, object: Id) -> NonNull<Record> {
        self.room -= 1;
        // SAFETY: the block is ours, and is in no chain yet.
        unsafe {
            block.write(Record {
                object: object.bits(),
                next: None,
                weak_slots: SmallMap::new(),
                associations: SmallMap::new(),
                retains: 0,
                deallocating: false,
                zone: None,
            });
            self.push(block);
        }
        block
    }

    /// # Safety
    /// The record is in no chain.
    #[inline(always)]
    unsafe fn push(&mut self, record: NonNull<Record>) {
        let record = record.as_ptr();
        // SAFETY: the caller owns the record, and the stripe its chains.
        unsafe { (*record).next = self.chain((*record).object).replace(NonNull::new(record)) };
    }

    #[inline(always)]
    pub fn entry(&mut self, object: Id) -> Option<Entry<'_>> {
        self.search(object.bits()).map(|(link, record)| Entry { stripe: self, link, record })
    }

    #[cold]
    #[inline(never)]
    fn resize(&mut self, capacity: usize) {
        let (old_chains, old_capacity) = (self.chains, self.mask + 1);
        self.chains = if capacity == FIRST_CAPACITY {
            self.first_chains
        } else {
            allocate_or_stop(capacity * size_of::<Link>())
        };
        (self.mask, self.room) = (capacity - 1, capacity);
        // SAFETY: the old array is the stripe's, and each record leaves it before it is chained anew.
        unsafe {
            for chain in (0..old_capacity).map(|index| old_chains.add(index)) {
                while let Some(record) = chain.read() {
                    chain.write(record.as_ref().next);
                    self.push(record);
                    self.room -= 1;
                }
            }
            if old_chains != self.first_chains {
                platform::free(old_chains.cast());
            }
        }
    }
}

/// A record, and its place in its stripe.
pub struct Entry<'a> {
    stripe: &'a mut Stripe,
    link: NonNull<Link>,
    record: NonNull<Record>,
}

impl Entry<'_> {
    #[inline(always)]
    pub fn record(&mut self) -> &mut Record {
        // SAFETY: the stripe owns the record, and is borrowed for as long as it is.
        unsafe { self.record.as_mut() }
    }

    /// The record's maps are empty, and its weak slots have been drained.
    #[inline(always)]
    pub fn remove(mut self) {
        self.record().associations.drain(|_, _| {});
        // SAFETY: only the link points at the record, which is freed once it does not.
        unsafe {
            self.link.write(self.record.as_ref().next);
            memory::free(self.record.cast());
        }
        self.stripe.room += 1;
        let capacity = self.stripe.mask + 1;
        if capacity > FIRST_CAPACITY && capacity - self.stripe.room <= capacity / 8 {
            self.stripe.resize(FIRST_CAPACITY.max(capacity / 4));
        }
    }
}
