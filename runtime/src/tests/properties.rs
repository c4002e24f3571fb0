//! Seeded property tests of counts, names and the side table.

use std::collections::HashMap;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::host_platform::{FRESH, clear_record, new_block};
use crate::class::id::{CountStep, Obj};
use crate::class::text::Text;
use crate::platform::name::Name;
use crate::platform::pace::Full;
use crate::platform::small_map::SmallMap;
use crate::refcount::count;
use crate::refcount::side_table;
use bare_objc_abi::isa::*;
use proptest::sample::Index;

fn new_object(isa: Isa) -> Obj {
    // SAFETY: the block is new.
    unsafe { Obj::install(new_block(), isa) }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(781),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_overflow_step_changes_no_isa(flags: u64, is_packed: bool) {
        let packed = Isa(flags).with(NONPOINTER, 1).with(MAGIC, MAGIC_VALUE);
        let object = new_object(if is_packed { packed } else { Isa(packed.class_address()) });
        prop_assert!(!object.isa().retain_inline(CountStep::OVERFLOW));
        prop_assert!(!object.isa().release_inline(CountStep::OVERFLOW));
    }

    #[test]
    fn a_small_map_behaves_as_a_hash_map(steps in vec((any::<bool>(), 0..5usize, any::<u8>()), 0..60)) {
        let (mut map, mut model) = (SmallMap::default(), HashMap::new());
        for (inserts, key, value) in steps {
            let key = key.wrapping_sub(1); // null and all ones are keys too
            if inserts {
                prop_assert_eq!(map.entry::<Full>(key, value).unwrap(), model.entry(key).or_insert(value));
            } else {
                prop_assert_eq!(map.remove::<Full>(key).unwrap(), model.remove(&key));
            }
            prop_assert_eq!(map.get::<Full>(key).unwrap(), model.get(&key).copied());
            prop_assert_eq!(map.is_empty(), model.is_empty());
        }
        let mut drained = HashMap::new();
        map.drain::<Full>(|key, value| {
            drained.insert(key, value);
            Ok(())
        }).unwrap();
        prop_assert_eq!(drained, model);
        prop_assert!(map.is_empty());
    }

    #[test]
    fn names_of_one_length_are_equal_only_if_every_byte_is(name in vec(1..=255u8, 1..40), place: Index, byte in 1..=255u8) {
        let mut other = name.clone();
        *place.get_mut(&mut other) = byte;
        let [one, two] = [&name, &other].map(|bytes| Text::copy_of(bytes));
        // SAFETY: they have one length.
        prop_assert_eq!(unsafe { Name::new(one).is(two) }, name == other);
        prop_assert_eq!(Name::new(one).key() == Name::new(two).key(), name == other);
    }
}

#[test]
fn a_count_is_exact_all_the_way_up_and_down() {
    for isa in [FRESH, Isa(FRESH.class_address())] {
        let (object, top) = (new_object(isa), 5 * RC_HALF);
        let release = || count::release::<Full>(object, count::load_for_release(object)).unwrap();
        for count in 2..=top {
            count::retain::<Full>(object).unwrap();
            assert_eq!(count::count(object), count);
        }
        for count in (1..top).rev() {
            assert_eq!((release(), count::count(object)), (Released::Shared, count));
        }
        assert_eq!([release(), release()], [Released::Last, Released::TooOften]);
    }
}

#[test]
fn the_side_table_keeps_each_record_as_it_grows_and_shrinks() {
    let objects: Vec<_> = (0..20_000).map(|number| (new_object(FRESH), number)).collect();
    let retains = |id| side_table::stripe(id).lock().find(id).map(|record| record.retains);
    for &(object, number) in &objects {
        count::record_of(object, &mut side_table::stripe(object.id()).lock()).retains = number;
    }
    for kept_one_in in [2, 40, 20_000] {
        objects
            .iter()
            .filter(|(_, number)| number % kept_one_in != 0)
            .for_each(|&(object, _)| clear_record(object));
        for &(object, number) in &objects {
            assert_eq!(retains(object.id()), (number % kept_one_in == 0).then_some(number));
        }
    }
}

#[test]
#[should_panic(expected = "class Lofty is at 0x")]
fn a_class_at_or_above_2_to_the_36_is_refused_by_name() {
    // The host's stack lies far above that.
    let mut block = core::mem::MaybeUninit::<crate::class::metadata::EmittedClass>::zeroed();
    let name = crate::class::text::Text::new(c"Lofty");
    // SAFETY: the block has room for a class, and is this test's own.
    unsafe {
        crate::class::class_object::Class::install(
            core::ptr::NonNull::from(&mut block).cast(),
            name,
        )
    };
}
