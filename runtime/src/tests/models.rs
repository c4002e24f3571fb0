//! loom runs the runtime's own retain, release, weak references and `dealloc` through every
//! interleaving of a few threads.

use std::rc::Rc;

use bare_objc_abi::isa::{EXTRA_RC, HAS_SIDETABLE_RC, RC_HALF};

use super::subject::{Kind, Subject, check};
use crate::refcount::weak_slot::WeakSlot;
use crate::refcount::{count, side_table};

const KINDS: [Kind; 3] = [Kind::Plain, Kind::Mortal, Kind::Raw];

#[test]
fn exactly_one_of_two_releases_is_last_and_sees_the_other_owners_work() {
    for kind in KINDS {
        check(move |run| {
            let subject = run.subject(kind);
            subject.retain();
            let other = subject.spawn(Subject::release);
            subject.release();
            other.join().unwrap();
            assert_eq!(subject.deaths(), 1);
        });
    }
}

#[test]
fn exactly_one_of_three_releases_is_last() {
    check(|run| {
        let subject = run.subject_with(Kind::Plain, |isa| isa.with(EXTRA_RC, 2));
        let others = [subject.spawn(Subject::release), subject.spawn(Subject::release)];
        subject.release();
        others.into_iter().for_each(|other| other.join().unwrap());
        assert_eq!(subject.deaths(), 1);
    });
}

/// Leaves the side table as the next run expects to find it.
fn forget(subject: &Rc<Subject>) {
    let id = subject.object.id();
    if let Some(entry) = side_table::stripe(id).lock().entry(id) {
        entry.remove();
    }
}

#[test]
fn no_count_is_lost_when_retains_and_a_release_race_at_the_spill() {
    check(|run| {
        let full = 2 * RC_HALF - 1;
        let subject = run.subject_with(Kind::Plain, |isa| isa.with(EXTRA_RC, full));
        let other = subject.spawn(|subject| {
            subject.retain();
            subject.release();
        });
        subject.retain();
        other.join().unwrap();
        assert_eq!((count::count(subject.object), subject.deaths()), (full + 2, 0));
        forget(&subject);
    });
}

#[test]
fn no_count_is_lost_when_releases_race_to_borrow() {
    check(|run| {
        let subject = run.subject_with(Kind::Plain, |isa| isa.with(HAS_SIDETABLE_RC, 1));
        let id = subject.object.id();
        side_table::stripe(id).lock().find_or_add(id).retains = RC_HALF;
        let other = subject.spawn(|subject| {
            subject.retain();
            subject.release();
            subject.release();
        });
        subject.release();
        other.join().unwrap();
        assert_eq!((count::count(subject.object), subject.deaths()), (RC_HALF - 1, 0));
        forget(&subject);
    });
}

#[test]
fn a_weak_load_racing_the_last_release_gets_a_live_object_or_nil() {
    for kind in KINDS {
        check(move |run| {
            let subject = run.subject(kind);
            let slot = subject.weak_slot();
            let loader = subject.spawn(move |subject| {
                if !run.load(slot).is_nil() {
                    subject.release();
                }
            });
            subject.release();
            loader.join().unwrap();
            assert_eq!(subject.deaths(), 1);
            assert!(run.load(slot).is_nil());
        });
    }
}

#[test]
fn a_weak_reference_made_by_another_owner_is_seen_by_the_last_release() {
    check(|run| {
        let subject = run.subject_with(Kind::Plain, |isa| isa.with(EXTRA_RC, 1));
        let other = subject.spawn(|subject| (subject.weak_slot(), subject.release()));
        subject.release();
        let (slot, ()) = other.join().unwrap();
        assert_eq!(subject.deaths(), 1);
        assert!(run.load(slot).is_nil());
    });
}

#[test]
fn a_store_racing_the_old_targets_death_is_kept() {
    check(|run| {
        let (old, new) = (run.subject(Kind::Plain), run.subject_in_other_stripe(Kind::Plain));
        let slot = old.weak_slot();
        let killer = old.spawn(Subject::release);
        new.store_in(slot);
        killer.join().unwrap();
        assert_eq!((old.deaths(), run.load(slot)), (1, new.object.id()));
        new.release();
        new.release();
        assert_eq!(new.deaths(), 1);
        assert!(run.load(slot).is_nil());
    });
}

#[test]
fn of_two_stores_over_nil_only_the_last_is_listed() {
    check(|run| {
        let (one, other) = (run.subject(Kind::Plain), run.subject_in_other_stripe(Kind::Plain));
        let slot = &*Box::leak(Box::<WeakSlot>::default());
        crate::platform::shadow::watch(slot.address(), 0);
        let rival = other.spawn(move |other| other.store_in(slot));
        one.store_in(slot);
        rival.join().unwrap();
        run.destroy(slot);
        for subject in [one, other] {
            let id = subject.object.id();
            let mut stripe = side_table::stripe(id).lock();
            assert!(stripe.find(id).is_none_or(|record| record.weak_slots.is_empty()));
            drop(stripe);
            subject.release();
        }
    });
}

/// The table holds no count, so the isa shows one owner though two threads can reach the object.
#[test]
fn an_object_found_in_a_table_that_its_dealloc_clears_is_alive_or_nil() {
    for kind in [Kind::Mortal, Kind::Raw] {
        check(move |run| {
            let subject = run.subject(kind);
            let is_listed = Rc::new(loom::sync::Mutex::new(true));
            let listing = Rc::clone(&is_listed);
            subject.on_dealloc.replace(Some(Box::new(move || *listing.lock().unwrap() = false)));
            let finder = subject.spawn(move |subject| {
                let is_listed = is_listed.lock().unwrap();
                let is_found = *is_listed && {
                    let slot = subject.weak_slot();
                    let found = run.load(slot);
                    run.destroy(slot);
                    !found.is_nil()
                };
                drop(is_listed);
                if is_found {
                    subject.release();
                }
            });
            subject.release();
            finder.join().unwrap();
            assert_eq!(subject.deaths(), 1);
        });
    }
}
