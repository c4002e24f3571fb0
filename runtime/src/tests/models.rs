//! loom runs the real counting and weak-slot code through every interleaving of a few threads.

use core::ptr;
use core::sync::atomic::Ordering::Relaxed;
use std::sync::Arc;

use loom::cell::UnsafeCell;
use loom::thread::{self, JoinHandle};

use super::host_platform::{FRESH, clear_record, new_block};
use crate::class::id::{Id, Obj};
use crate::platform::pace::Full;
use crate::refcount::count;
use crate::refcount::side_table;
use crate::refcount::weak_slot::{Target, WeakSlot};
use bare_objc_abi::isa::{EXTRA_RC, HAS_SIDETABLE_RC, Isa, RC_HALF, Released};

/// An object with an ivar. loom fails the model if two threads' uses of that are not ordered.
struct Subject {
    object: Obj,
    is_alive: UnsafeCell<bool>,
}

// SAFETY: loom itself checks each access to the cell.
unsafe impl Send for Subject {}
// SAFETY: as for `Send`.
unsafe impl Sync for Subject {}

impl Subject {
    fn new(isa: Isa) -> Arc<Self> {
        Self::in_stripe(isa, true)
    }

    /// Each run of a model must take the same locks, wherever the host's heap puts an object.
    fn in_stripe(isa: Isa, is_nils: bool) -> Arc<Self> {
        let fits = |object: &Obj| {
            ptr::eq(side_table::stripe(object.id()), side_table::stripe(Id::NIL)) == is_nils
        };
        // SAFETY: only the address is used, until the isa is installed.
        let mut blocks = core::iter::repeat_with(|| unsafe { Obj::from_block(new_block()) });
        // SAFETY: the block is new.
        let object = unsafe { Obj::install(blocks.find(fits).unwrap().block(), isa) };
        Arc::new(Self { object, is_alive: UnsafeCell::new(true) })
    }

    fn is_alive(&self) -> bool {
        // SAFETY: loom checks it.
        self.is_alive.with(|is_alive| unsafe { *is_alive })
    }

    fn retain(&self) {
        count::retain::<Full>(self.object).unwrap();
    }

    /// Uses the object, then releases it. Returns how many times it died.
    fn release(&self) -> usize {
        assert!(self.is_alive());
        let isa = count::load_for_release(self.object);
        match count::release::<Full>(self.object, isa).unwrap() {
            Released::Shared => return 0,
            Released::TooOften => panic!("over-release"),
            Released::Last => {}
        }
        // SAFETY: loom checks it.
        self.is_alive.with_mut(|is_alive| unsafe { *is_alive = false });
        if self.object.isa().load(Relaxed).may_have_record() {
            clear_record(self.object);
        }
        // The heap hands the block out again at once, so a late retain would succeed.
        self.object.isa().overwrite(FRESH);
        1
    }

    fn spawn<T: 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Self) -> T + 'static,
    ) -> JoinHandle<T> {
        let subject = Arc::clone(self);
        thread::spawn(move || work(&subject))
    }

    fn load(&self, slot: &WeakSlot) -> bool {
        match slot.lock_target::<Full>().unwrap() {
            Target::Value(_) => false,
            Target::Object(object, mut stripe) => {
                count::try_retain::<Full>(object, &mut stripe).unwrap()
            }
        }
    }

    fn weak_slot(&self) -> Arc<WeakSlot> {
        let slot = Arc::new(WeakSlot::default());
        assert!(slot.initialize::<Full>(self.object.id()).unwrap().is_ok());
        slot
    }
}

const RAW: Isa = Isa(FRESH.class_address());

#[test]
fn exactly_one_of_two_releases_is_last_and_sees_the_other_owners_work() {
    for isa in [FRESH, RAW] {
        loom::model(move || {
            let subject = Subject::new(isa);
            subject.retain();
            let other = subject.spawn(Subject::release);
            assert_eq!(subject.release() + other.join().unwrap(), 1);
        });
    }
}

#[test]
fn exactly_one_of_three_releases_is_last() {
    loom::model(|| {
        let subject = Subject::new(FRESH.with(EXTRA_RC, 2));
        let others = [subject.spawn(Subject::release), subject.spawn(Subject::release)];
        assert_eq!(
            subject.release() + others.map(|other| other.join().unwrap()).iter().sum::<usize>(),
            1
        );
    });
}

#[test]
fn no_count_is_lost_when_retains_and_a_release_race_at_the_spill() {
    loom::model(|| {
        let full = 2 * RC_HALF - 1;
        let subject = Subject::new(FRESH.with(EXTRA_RC, full));
        let other = subject.spawn(|subject| {
            subject.retain();
            subject.release()
        });
        subject.retain();
        assert_eq!(other.join().unwrap(), 0);
        assert_eq!(count::count(subject.object), full + 2);
    });
}

#[test]
fn no_count_is_lost_when_releases_race_to_borrow() {
    loom::model(|| {
        let subject = Subject::new(FRESH.with(HAS_SIDETABLE_RC, 1));
        let stripe = side_table::stripe(subject.object.id());
        count::record_of(subject.object, &mut stripe.lock()).retains = RC_HALF;
        let other = subject.spawn(|subject| {
            subject.retain();
            subject.release() + subject.release()
        });
        assert_eq!(subject.release() + other.join().unwrap(), 0);
        assert_eq!(count::count(subject.object), RC_HALF - 1);
    });
}

#[test]
fn a_weak_load_racing_the_last_release_gets_a_live_object_or_nil() {
    for isa in [FRESH, RAW] {
        loom::model(move || {
            let subject = Subject::new(isa);
            let slot = subject.weak_slot();
            let same_slot = Arc::clone(&slot);
            let loader = subject
                .spawn(move |subject| if subject.load(&same_slot) { subject.release() } else { 0 });
            assert_eq!(subject.release() + loader.join().unwrap(), 1);
            assert!(!subject.load(&slot));
        });
    }
}

#[test]
fn a_weak_reference_made_by_another_owner_is_seen_by_the_last_release() {
    loom::model(|| {
        let subject = Subject::new(FRESH.with(EXTRA_RC, 1));
        let other = subject.spawn(|subject| (subject.weak_slot(), subject.release()));
        let deaths = subject.release();
        let (slot, other_deaths) = other.join().unwrap();
        assert_eq!(deaths + other_deaths, 1);
        assert!(!subject.load(&slot));
    });
}

#[test]
fn a_store_racing_the_old_targets_death_is_kept() {
    loom::model(|| {
        let (old, new) = (Subject::new(FRESH), Subject::in_stripe(FRESH, false));
        let slot = old.weak_slot();
        let killer = old.spawn(Subject::release);
        assert!(slot.store::<Full>(new.object.id()).unwrap().is_ok());
        assert_eq!(killer.join().unwrap(), 1);
        assert!(new.load(&slot));
        assert_eq!(new.release() + new.release(), 1);
        assert!(!new.load(&slot));
    });
}
