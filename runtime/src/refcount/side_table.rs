//! What an object has no room for: spilled counts, weak slots, associations and its zone.
//!
//! One record holds it all, and lasts until its object is disposed of. Records are chained in a
//! hash table, not stored in one, so that adding one takes a cached block and no call.

use core::ptr::NonNull;

use crate::class::id::Id;
use crate::platform;
use crate::platform::heap;
use crate::platform::lock::{CacheLine, Lock, STRIPES, scatter};
use crate::platform::memory::allocate_or_stop;
use crate::platform::pace::Pace;
use crate::platform::small_map::SmallMap;

/// How many chains a stripe has without using the heap.
const FIRST_CAPACITY: usize = 4;

#[cfg(not(loom))]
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

#[cfg(loom)]
loom::lazy_static! {
    static ref TABLE: [CacheLine<Lock<Stripe>>; STRIPES] =
        core::array::from_fn(|_| CacheLine(Lock::new(Stripe::new(allocate_or_stop(FIRST_CAPACITY * size_of::<Link>())))));
}

/// The stripe for an object. Nil and tagged pointers have one too.
#[inline(always)]
pub fn stripe(id: Id) -> &'static Lock<Stripe> {
    &TABLE[scatter(id.bits()) % STRIPES].0
}

#[derive(Clone, Copy, Default)]
pub struct Association {
    pub value: Id,
    pub policy: usize,
}

/// A new record is all zeros.
pub struct Record {
    object: usize,
    next: Link,
    /// The slots that point at the object weakly.
    pub weak_slots: SmallMap<()>,
    pub associations: SmallMap<Association>,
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
    fn search(&self, object: Id) -> Option<(NonNull<Link>, NonNull<Record>)> {
        let mut link = self.chain(object.bits());
        // SAFETY: each link is in the array or in a record, and points at a record of this stripe.
        unsafe {
            loop {
                let record = link.read()?;
                if record.as_ref().object == object.bits() {
                    return Some((link, record));
                }
                link = NonNull::new_unchecked(&raw mut (*record.as_ptr()).next);
            }
        }
    }

    #[inline(always)]
    pub fn find(&mut self, object: Id) -> Option<&mut Record> {
        // SAFETY: the stripe owns the record, and is borrowed for as long as it is.
        self.search(object).map(|(_, mut record)| unsafe { record.as_mut() })
    }

    #[inline(always)]
    pub fn find_or_add<P: Pace>(&mut self, object: Id) -> Result<&mut Record, P::Stop> {
        let mut record = match self.search(object) {
            Some((_, record)) => record,
            None => self.add::<P>(object)?,
        };
        // SAFETY: as in `find`.
        Ok(unsafe { record.as_mut() })
    }

    #[inline(always)]
    fn add<P: Pace>(&mut self, object: Id) -> Result<NonNull<Record>, P::Stop> {
        if self.room == 0 {
            P::detour()?;
            self.resize(2 * (self.mask + 1));
        }
        let record = heap::allocate::<P, Record>()?;
        self.room -= 1;
        // SAFETY: the block is new, and a record once its first words are written.
        unsafe {
            (*record.as_ptr()).object = object.bits();
            self.push(record);
        }
        Ok(record)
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
        self.search(object).map(|(link, record)| Entry { stripe: self, link, record })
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

    /// Both of the record's maps have been drained, so it owns no memory.
    #[inline(always)]
    pub fn remove<P: Pace>(mut self) -> Result<(), P::Stop> {
        let (next, capacity) = (self.record().next, self.stripe.mask + 1);
        let shrinks = capacity > FIRST_CAPACITY && capacity - self.stripe.room - 1 <= capacity / 8;
        if shrinks {
            P::detour()?;
        }
        // SAFETY: only the link points at the record, and nobody reads that until it is replaced.
        unsafe {
            heap::free::<P>(self.record.cast())?;
            self.link.write(next);
        }
        self.stripe.room += 1;
        if shrinks {
            self.stripe.resize(FIRST_CAPACITY.max(capacity / 4));
        }
        Ok(())
    }
}
