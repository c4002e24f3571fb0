//! Seeded property tests of counts, names and the side table.

use std::collections::HashMap;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::host_platform::new_block;
use crate::class::id::Obj;
use crate::class::name::Name;
use crate::class::name_table::NameTable;
use crate::class::text::Text;
use crate::object::dealloc::destruct_instance;
use crate::platform::small_map::SmallMap;
use crate::refcount::count;
use crate::refcount::retain::root_retain;
use crate::refcount::side_table;
use bare_objc_abi::isa::*;
use proptest::sample::Index;

/// Nothing here reads a class, so any address will do.
const FRESH: Isa = Isa::packed(0xf_c008_0000, false).unwrap();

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
    fn a_small_map_behaves_as_a_hash_map(steps in vec((prop::bool::weighted(0.7), 0..30usize, any::<u8>()), 0..120)) {
        let (mut map, mut model) = (SmallMap::<u8, 2>::new(), HashMap::new());
        for (inserts, key, value) in steps {
            let key = key.wrapping_sub(1); // null and all ones are keys too
            if inserts {
                prop_assert_eq!(map.entry(key, value), model.entry(key).or_insert(value));
            } else {
                prop_assert_eq!(map.remove(key), model.remove(&key));
            }
            prop_assert_eq!(map.get(key), model.get(&key).copied());
            prop_assert_eq!(map.is_empty(), model.is_empty());
        }
        let mut drained = HashMap::new();
        map.drain(|key, value| _ = drained.insert(key, value));
        prop_assert_eq!(drained, model);
        prop_assert!(map.is_empty());
    }

    #[test]
    fn a_name_table_behaves_as_a_hash_map(steps in vec((any::<bool>(), "[ab]{0,5}"), 0..200)) {
        let (mut table, mut model) = (NameTable::new(), HashMap::new());
        for (number, (adds, text)) in steps.into_iter().enumerate() {
            let name = Name::new(Text::copy_of(text.as_bytes()));
            prop_assert_eq!(table.find(name), model.get(&text).copied());
            if adds && !model.contains_key(&text) {
                table.add(name, number);
                model.insert(text, number);
            } else {
                table.remove(name);
                model.remove(&text);
            }
            prop_assert_eq!(table.values().count(), model.len());
        }
    }

    #[test]
    fn names_of_one_length_are_equal_only_if_every_byte_is(name in vec(1..=255u8, 1..40), place: Index, byte in 1..=255u8) {
        let mut other = name.clone();
        *place.get_mut(&mut other) = byte;
        let [one, two] = [&name, &other].map(|bytes| Text::copy_of(bytes));
        prop_assert_eq!(Name::new(one).is(Name::new(two)), name == other);
        prop_assert_eq!(Name::new(one).hash() == Name::new(two).hash(), name == other);
    }
}

#[test]
fn a_count_is_exact_all_the_way_up_and_down() {
    for isa in [FRESH, Isa(FRESH.class_address())] {
        let (object, top) = (new_object(isa), 5 * RC_HALF);
        // SAFETY: the block is never freed, however often it is released.
        let release = || unsafe { count::decrement(object) };
        for count in 2..=top {
            root_retain(object);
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
        side_table::stripe(object.id()).lock().find_or_add(object.id()).retains = number;
    }
    for kept_one_in in [2, 40, 20_000] {
        objects
            .iter()
            .filter(|(_, number)| number % kept_one_in != 0)
            // SAFETY: it has no ivars.
            .for_each(|&(object, _)| unsafe { destruct_instance(object) }.unwrap());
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
