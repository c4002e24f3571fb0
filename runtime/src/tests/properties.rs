//! Seeded property tests of sizing, the isa, counts, the side table and encodings.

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
use bare_objc_abi::encoding;
use bare_objc_abi::isa::*;
use bare_objc_abi::sizing::*;
use proptest::sample::Index;

fn new_object(isa: Isa) -> Obj {
    // SAFETY: the block is new.
    unsafe { Obj::install(new_block(), isa) }
}

/// Sizes of every magnitude, and those next to overflow.
fn any_size() -> impl Strategy<Value = usize> {
    prop_oneof![
        (any::<usize>(), 0..64u32).prop_map(|(bits, shift)| bits >> shift),
        usize::MAX - 9000..
    ]
}

fn any_type() -> impl Strategy<Value = String> {
    let leaves =
        ["i", "d", "@", "@?", "@\"Box<A>\"", "@?<v@?i>", ":", "^?", "r*", "Vv", "Ai", "jd"];
    proptest::sample::select(leaves.to_vec()).prop_map(String::from).prop_recursive(
        3,
        12,
        3,
        |inner| {
            prop_oneof![
                inner.clone().prop_map(|pointee| format!("^{pointee}")),
                inner.clone().prop_map(|element| format!("[12{element}]")),
                vec(inner, 0..3).prop_map(|fields| format!("{{pair<int>={}b3}}", fields.concat())),
            ]
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(781),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn an_allocation_holds_the_instance_and_never_wraps(ivars in prop_oneof![0..9000u32, any::<u32>()], extra in any_size()) {
        let instance = instance_size(ivars);
        prop_assert_eq!(instance as u64, u64::from(ivars).div_ceil(8) * 8);
        let sum = (instance as u128 + extra as u128).max(16);
        let exact = if instance + 8 < 1 << 13 { sum.div_ceil(16) * 16 } else { sum };
        prop_assert_eq!(allocation_size(instance, extra), usize::try_from(exact).ok());
    }

    #[test]
    fn a_packed_isa_keeps_all_33_bits_of_its_class(shiftcls in 0..1u64 << 33, has_cxx_dtor: bool) {
        let isa = Isa::packed(shiftcls << 3, has_cxx_dtor).unwrap();
        prop_assert_eq!(isa.0, 0x0000_01a0_0000_0001 | shiftcls << 3 | u64::from(has_cxx_dtor) << 2);
        prop_assert_eq!((isa.class_address(), isa.get(SHIFTCLS)), (shiftcls << 3, shiftcls));
        prop_assert!(isa.has_magic() && isa.is_sole_owner() && !isa.may_have_record());
    }

    #[test]
    fn a_class_that_shiftcls_cannot_hold_is_refused(high in 1u64 << 36.., low in 0..1u64 << 36, misalignment in 1..8u64) {
        prop_assert_eq!(Isa::packed(high & !7, false), None);
        prop_assert_eq!(Isa::packed(low | misalignment, false), None);
    }

    #[test]
    fn setting_a_field_changes_no_other(word: u64, value: u64, index in 0..FIELDS.len()) {
        let changed = Isa(word).with(FIELDS[index], value);
        for field in FIELDS {
            let expected = if field == FIELDS[index] { value % (1 << field.width) } else { Isa(word).get(field) };
            prop_assert_eq!(changed.get(field), expected);
        }
    }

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

    #[test]
    fn a_method_encoding_splits_into_its_types(types in vec((any_type(), -99..999i32), 0..6)) {
        let joined: String = types.iter().map(|(spelling, offset)| format!("{spelling}{offset}")).collect();
        let split: Vec<_> = encoding::method_types(joined.as_bytes()).collect();
        prop_assert_eq!(split, types.iter().map(|(spelling, _)| spelling.as_bytes()).collect::<Vec<_>>());
    }

    #[test]
    fn a_malformed_encoding_is_read_to_its_end(text in r#"[\[\]{}()<>@?"^bi0-9]{0,24}"#) {
        prop_assert!(encoding::method_types(text.as_bytes()).map(<[u8]>::len).sum::<usize>() <= text.len());
    }

    #[test]
    fn property_attributes_survive_joining(attributes in vec(("[A-Za-z&]{1,3}", "[a-z_@\"]{0,6}"), 0..5)) {
        let pairs = || attributes.iter().map(|(name, value)| (name.as_bytes(), value.as_bytes()));
        prop_assert!(encoding::property_attributes(&encoding::join_property_attributes(pairs())).eq(pairs()));
    }
}

#[test]
fn the_fields_tile_the_word_as_objc4_does() {
    assert_eq!(FIELDS.map(|field| field.shift), [0, 1, 2, 3, 36, 42, 43, 44, 45]);
    assert_eq!(FIELDS.map(|field| u128::from(field.mask())).iter().sum::<u128>(), u64::MAX.into());
    for bit in 3..36 {
        assert_eq!(Isa::packed(1 << bit, false).unwrap().class_address(), 1 << bit);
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
fn an_ivar_layout_names_its_words() {
    assert!(encoding::layout_words(b"\x02\xf0\x11").eq([0, 1, 18]));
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
