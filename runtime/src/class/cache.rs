//! A class's method cache: an open-addressed table that is read with no lock.
//!
//! Invariant: once a bucket has a selector, it has that selector for good. `objc_msgSend` reads a
//! bucket with one `ldp`, which may tear on ARMv8.0, but either half that it sees is then about its
//! own selector: the method, or the routine for a miss, which a bucket holds when it holds no method.
//!
//! Nothing is reclaimed under a reader. Outgrown tables, together smaller than the live one, stay
//! until their class is disposed of.

use core::ptr::{self, NonNull};
use core::sync::atomic::Ordering::{Relaxed, Release};
use core::sync::atomic::{AtomicPtr, AtomicUsize};

use bare_objc_abi::loaded::cache::{ABSENT, BUCKET_SIZE, FORGOTTEN};
pub use bare_objc_abi::loaded::cache::{STEP_MULTIPLIER, TABLE_SHIFT, UNUSED};

use super::class_lock::Locked;
use super::metadata::Imp;
use super::selector::{SELECTOR_ALIGNMENT, Sel};
use crate::platform;
use crate::platform::atomic::load_dependent;

const FIRST_CAPACITY: usize = 8;
/// A table smaller than this grows rather than keep a selector from its first probe.
const ROOMY_CAPACITY: usize = 128;
const MAX_CAPACITY: usize = (1 << TABLE_SHIFT) / size_of::<Bucket>();

unsafe extern "C" {
    /// Finds the method the slow way, with the class in x16, and jumps to it.
    fn bare_objc_cache_miss();
}

const MISS: *mut () = bare_objc_cache_miss as *mut ();

#[repr(C, align(16))]
pub struct Bucket {
    key: AtomicUsize,
    imp: AtomicPtr<()>,
}

const _: () = assert!(size_of::<Bucket>() == BUCKET_SIZE && BUCKET_SIZE == SELECTOR_ALIGNMENT);

impl Bucket {
    const fn unused() -> Self {
        Self { key: AtomicUsize::new(UNUSED), imp: AtomicPtr::new(MISS) }
    }

    fn set(&self, key: usize, imp: *mut ()) {
        self.imp.store(imp, Release);
        self.key.store(key, Release);
    }

    fn forget(&self) {
        self.set(self.key.load(Relaxed) & !ABSENT | FORGOTTEN, MISS);
    }
}

/// Every class starts with this table, so a send needs no test for a missing one.
#[unsafe(export_name = "_objc_empty_cache")]
static EMPTY_TABLE: Bucket = Bucket::unused();

/// Lies just before a table's buckets. Used only under the class lock.
#[repr(C, align(16))]
struct Header {
    outgrown: Option<NonNull<Header>>,
    used: usize,
}

/// A cache word: a table and its mask, which a reader must get together.
#[derive(Clone, Copy)]
struct Table(usize);

impl Table {
    fn allocate(capacity: usize, outgrown: Self) -> Option<Self> {
        let header = platform::allocate(size_of::<Header>() + capacity * size_of::<Bucket>())?
            .cast::<Header>();
        // SAFETY: the block is new, and has room for the header and `capacity` buckets.
        let buckets = unsafe {
            header.write(Header { outgrown: outgrown.header(), used: 0 });
            let buckets = header.add(1).cast::<Bucket>();
            (0..capacity).for_each(|index| buckets.add(index).write(Bucket::unused()));
            buckets
        };
        Some(Self(
            (buckets.as_ptr() as usize) << TABLE_SHIFT | ((capacity - 1) * size_of::<Bucket>()),
        ))
    }

    fn capacity(self) -> usize {
        self.0 % (1 << TABLE_SHIFT) / size_of::<Bucket>() + 1
    }

    /// `None` for the empty table.
    fn header(self) -> Option<NonNull<Header>> {
        NonNull::new(((self.0 >> TABLE_SHIFT) as *mut Header).wrapping_sub(1))
            .filter(|_| self.capacity() > 1)
    }

    /// The bucket at an offset, wrapped round.
    #[inline(always)]
    fn bucket(self, offset: usize) -> &'static Bucket {
        // The table's alignment leaves zeros between the mask and bit 32.
        let offset = (offset as u32 & self.0 as u32) as usize;
        // SAFETY: the mask keeps the offset inside the table, which lives as long as its class.
        unsafe { &*(((self.0 >> TABLE_SHIFT) + offset) as *const Bucket) }
    }

    fn buckets(self) -> impl Iterator<Item = &'static Bucket> {
        (0..self.capacity()).map(move |index| self.bucket(index * size_of::<Bucket>()))
    }

    /// The selector's bucket, or the unused one that it would take. A table is never full.
    #[inline(always)]
    fn search(self, selector: usize) -> (&'static Bucket, usize) {
        let key = self.bucket(selector).key.load(Relaxed);
        if ends_search(key, selector) {
            (self.bucket(selector), key)
        } else {
            self.search_on(selector)
        }
    }

    /// The same, from the second probe on.
    #[inline(always)]
    fn search_on(self, selector: usize) -> (&'static Bucket, usize) {
        // Selectors lie in runs, and so do their buckets, so a search must not walk along them.
        // An odd number of buckets at a time reaches every one.
        let hash = ((selector as u64).wrapping_mul(STEP_MULTIPLIER) >> 32) as usize;
        let (mut offset, step) = (selector, hash & !(BUCKET_SIZE - 1) | BUCKET_SIZE);
        loop {
            offset = offset.wrapping_add(step);
            let key = self.bucket(offset).key.load(Relaxed);
            if ends_search(key, selector) {
                return (self.bucket(offset), key);
            }
        }
    }

    /// How many buckets are used, plus `more`.
    fn count_used(self, more: usize, _: &mut Locked) -> usize {
        self.header().map_or(0, |mut header| {
            // SAFETY: the class lock guards the header.
            let header = unsafe { header.as_mut() };
            header.used += more;
            header.used
        })
    }
}

#[inline(always)]
fn ends_search(key: usize, selector: usize) -> bool {
    key ^ selector < SELECTOR_ALIGNMENT || key == UNUSED
}

/// What a cache knows about a selector.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Answer {
    Method(Imp),
    /// The class has no such method, and its resolver has had its chance.
    Absent,
}

impl Answer {
    pub fn imp(self) -> Option<Imp> {
        match self {
            Self::Method(imp) => Some(imp),
            Self::Absent => None,
        }
    }
}

/// What a bucket's key says of whether the selector has a method.
#[inline(always)]
fn presence(key: usize, selector: usize) -> Option<bool> {
    (key ^ selector <= ABSENT).then_some(key ^ selector != ABSENT)
}

#[repr(transparent)]
pub struct Cache(AtomicUsize);

impl Cache {
    pub fn empty() -> Self {
        Self(AtomicUsize::new((ptr::from_ref(&EMPTY_TABLE) as usize) << TABLE_SHIFT))
    }

    #[inline(always)]
    fn table(&self) -> Table {
        Table(load_dependent!(self.0))
    }

    #[inline(always)]
    pub fn get(&self, selector: Sel) -> Option<Answer> {
        let (bucket, key) = self.table().search(selector.address());
        match key ^ selector.address() {
            0 => Some(bucket.imp.load(Relaxed))
                .filter(|&imp| imp != MISS && !imp.is_null()) // never null, but this spares a panic
                .map(|imp| Answer::Method(Imp::new(imp))),
            ABSENT => Some(Answer::Absent),
            _ => None,
        }
    }

    /// Whether there is a method, if the cache says. No selector is never cached.
    #[inline(always)]
    pub fn responds(&self, selector: Option<Sel>) -> Option<bool> {
        self.responds_at_once(selector).or_else(|| self.responds_further_on(selector))
    }

    /// What the first probe says.
    #[inline(always)]
    pub fn responds_at_once(&self, selector: Option<Sel>) -> Option<bool> {
        let selector = selector.map_or(0, Sel::address);
        presence(self.table().bucket(selector).key.load(Relaxed), selector)
    }

    /// What the other probes say.
    #[inline(always)]
    pub fn responds_further_on(&self, selector: Option<Sel>) -> Option<bool> {
        let selector = selector.map_or(0, Sel::address);
        presence(self.table().search_on(selector).1, selector)
    }

    #[cfg(feature = "inspect")]
    pub fn capacity(&self) -> usize {
        self.table().capacity()
    }

    /// The index of the selector's bucket, and whether that is its first probe.
    #[cfg(feature = "inspect")]
    pub fn place_of(&self, selector: Sel) -> Option<(usize, bool)> {
        let (table, selector) = (self.table(), selector.address());
        let (bucket, key) = table.search(selector);
        let index =
            (ptr::from_ref(bucket).addr() - ptr::from_ref(table.bucket(0)).addr()) / BUCKET_SIZE;
        (key != UNUSED).then(|| (index, ptr::eq(bucket, table.bucket(selector))))
    }

    /// Does nothing if there is no memory for it.
    #[doc(alias = "cache_fill")]
    pub fn fill(&self, selector: Sel, answer: Answer, locked: &mut Locked) {
        let selector = selector.address();
        if !selector.is_multiple_of(SELECTOR_ALIGNMENT) {
            return; // a C string cast to `SEL`, whose low bits would read as a state
        }
        let mut table = self.table();
        if table.search(selector).1 == UNUSED {
            let Some(roomy) = self.make_room(selector, locked) else { return };
            table = roomy;
            table.count_used(1, locked);
        }
        let (bucket, _) = table.search(selector);
        match answer {
            Answer::Method(imp) => bucket.set(selector, imp.as_ptr()),
            Answer::Absent => bucket.set(selector | ABSENT, MISS),
        }
    }

    #[doc(alias = "reallocate")]
    fn make_room(&self, selector: usize, locked: &mut Locked) -> Option<Table> {
        let old = self.table();
        let (capacity, needed) = (old.capacity(), old.count_used(0, locked) + 1);
        let collides = |capacity: usize| {
            let shares_home =
                |key: usize| ((key ^ selector) / size_of::<Bucket>()).is_multiple_of(capacity);
            let key = old.bucket(selector).key.load(Relaxed);
            key != UNUSED && (capacity == old.capacity() || shares_home(key))
        };
        let mut wanted = capacity.max(FIRST_CAPACITY);
        while wanted < 2 * needed || (wanted < ROOMY_CAPACITY.min(16 * needed) && collides(wanted))
        {
            wanted *= 2;
        }
        if wanted == capacity {
            return Some(old);
        }
        let new = Table::allocate(Some(wanted).filter(|&wanted| wanted <= MAX_CAPACITY)?, old)?;
        inspect!(cache_growing(self, capacity, wanted));
        if wanted >= ROOMY_CAPACITY {
            // A question about any other selector is a send of this one, so it keeps its first probe.
            let question = Sel::RESPONDS_TO_SELECTOR.address();
            new.bucket(question).set(question | FORGOTTEN, MISS);
        }
        for bucket in old.buckets() {
            let key = bucket.key.load(Relaxed);
            if key & FORGOTTEN == 0 {
                new.search(key & !ABSENT).0.set(key, bucket.imp.load(Relaxed));
                new.count_used(1, locked);
            }
        }
        self.0.store(new.0, Release);
        Some(new)
    }

    /// Makes the next send of `selector` look it up again.
    pub fn forget(&self, selector: Sel, _: &mut Locked) {
        let (bucket, key) = self.table().search(selector.address());
        if key != UNUSED {
            bucket.forget();
        }
    }

    pub fn forget_all(&self, _: &mut Locked) {
        self.table()
            .buckets()
            .filter(|bucket| bucket.key.load(Relaxed) != UNUSED)
            .for_each(Bucket::forget);
    }

    /// # Safety
    /// The cache is not used again, by any core.
    pub unsafe fn free(&self) {
        let mut next = self.table().header();
        while let Some(header) = next {
            // SAFETY: each table came from `allocate`, and the caller is done with them all.
            unsafe {
                next = header.as_ref().outgrown;
                platform::free(header.cast());
            }
        }
    }
}
