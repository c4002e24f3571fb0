//! Seeded property tests, and examples worked by hand from the standards.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::encoding::{self, Type};
use crate::isa::*;
use crate::layout::Layout;
use crate::placement::{Place, Registers};
use crate::signature::Signature;
use crate::sizing::*;
use crate::{attributes, ivars};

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
    select(leaves.to_vec()).prop_map(String::from).prop_recursive(3, 12, 3, |inner| {
        prop_oneof![
            inner.clone().prop_map(|pointee| format!("^{pointee}")),
            inner.clone().prop_map(|element| format!("[12{element}]")),
            vec(inner, 0..3).prop_map(|fields| format!("{{pair<int>={}b3}}", fields.concat())),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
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
    fn a_method_encoding_splits_into_its_types(types in vec((any_type(), -99..999i32), 0..6)) {
        let joined: String = types.iter().map(|(spelling, offset)| format!("{spelling}{offset}")).collect();
        let split: Vec<_> = encoding::method_types(joined.as_bytes()).collect();
        prop_assert_eq!(split, types.iter().map(|(spelling, _)| spelling.as_bytes()).collect::<Vec<_>>());
    }

    #[test]
    fn property_attributes_survive_joining(attributes in vec(("[A-Za-z&]{1,3}", "[a-z_@\"]{0,6}"), 0..5)) {
        let pairs = || attributes.iter().map(|(name, value)| (name.as_bytes(), value.as_bytes()));
        prop_assert!(attributes::parse(&attributes::join(pairs())).eq(pairs()));
    }

    #[test]
    fn a_malformed_encoding_is_read_to_its_end(text in r#"[\[\]{}()<>@?"^bi0-9]{0,24}"#) {
        // Each type starts where the last one's offset ended, and nothing is left over.
        let mut rest = text.as_str();
        for piece in encoding::method_types(text.as_bytes()) {
            let after = rest.strip_prefix(str::from_utf8(piece).unwrap());
            prop_assert!(after.is_some() && !piece.is_empty());
            rest = after.unwrap().trim_start_matches(|it: char| it.is_ascii_digit());
        }
        prop_assert_eq!(rest, "");
    }

    #[test]
    fn a_structure_that_is_cut_short_takes_the_rest_and_has_no_layout(field in any_type(), end: Index) {
        let whole = format!("{{S={field}}}");
        prop_assert!(Layout::of(whole.as_bytes()).is_some());
        let cut = &whole.as_bytes()[..end.index(whole.len())];
        prop_assert_eq!(encoding::split_type(cut), (cut, &b""[..]));
        prop_assert_eq!(Layout::of(cut), None);
    }

    #[test]
    fn any_encoding_is_placed_whole_or_refused(
        pieces in vec(select(&["{S=", "}", "(", ")", "[3", "]", "^", "@", "\"", "?", "<", "b9", "d", "t", "v"][..]), 0..12),
    ) {
        let types = pieces.concat();
        if let Some(signature) = Signature::parse(types.as_bytes()) {
            let read: String = signature.slots.iter().map(|slot| slot.encoding.to_str().unwrap()).collect();
            prop_assert_eq!(read, types);
            prop_assert!(signature.slots.iter().all(|slot| slot.offset % 16 == 0));
        }
    }

    #[test]
    fn no_argument_overwrites_another(
        types in vec(select(&["c", "q", "t", "f", "D", "jd", "{R=QQ}", "{V=[3f]}", "{M=fi}", "{B=[5c]}"][..]), 0..24),
    ) {
        let signature = Signature::parse(format!("v{}", types.concat()).as_bytes()).unwrap();
        let (mut registers, mut stack) = (Registers::default(), vec![0; signature.stack_size]);
        let arguments = || signature.slots[1..].iter().zip(1u8..);
        for (slot, mark) in arguments() {
            slot.place.write(&mut registers, &mut stack, &vec![mark; slot.size]);
        }
        for (slot, mark) in arguments() {
            let mut value = vec![0; slot.size];
            slot.place.read(&registers, &stack, &mut value);
            prop_assert_eq!(value, vec![mark; slot.size]);
        }
    }

    #[test]
    fn ivars_slide_no_further_than_they_must(start in 8..200u32, superclass_end in 8..400u32, alignments in vec(0..7u32, 0..5)) {
        let fits = |slide: &u32| start + slide >= superclass_end && alignments.iter().all(|log2| slide.is_multiple_of(1 << log2));
        let strictest = ivars::strictest_alignment(alignments.iter().copied());
        prop_assert_eq!(ivars::slide(start..start + 64, strictest, superclass_end), (0..).find(fits));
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
fn an_ivar_layout_names_its_words() {
    assert!(ivars::layout_words(b"\x02\xf0\x11").eq([0, 1, 18]));
}

#[test]
fn types_have_their_c_layout() {
    let layout = |text: &[u8]| Layout::of(text).map(|it| (it.size, it.alignment));
    assert_eq!(layout(b"{A=cdc}"), Some((24, 8)));
    assert_eq!(layout(b"(B=[5c]s)"), Some((6, 2)));
    assert_eq!(layout(b"{C=\"a\"@\"b\"@\"Name\"\"c\"i}"), Some((24, 8)));
    assert_eq!(layout(b"{D=b3b30c}"), Some((12, 4)));
    assert_eq!(layout(b"[99999999999[99999999999d]]"), None);
    assert_eq!(layout(&[b'^'; 100_000]), None);
}

#[test]
fn a_value_that_does_not_fit_closes_its_registers() {
    let slots = Signature::parse(b"{L=[3q]}@:qqqqq{R=QQ}i{P=dd}").unwrap().slots;
    let places: Vec<_> = slots.iter().map(|slot| slot.place).collect();
    assert!(slots[0].is_indirect && places[0] == Place::Integers(8));
    let vectors = Place::Vectors { first: 0, member_size: 8 };
    assert_eq!(places[8..], [Place::Stack(0), Place::Stack(16), vectors]);
}

#[test]
fn ivars_do_not_slide_past_4_gib() {
    assert_eq!(ivars::slide(8..16, ivars::alignment(u32::MAX), 9), Some(8));
    assert_eq!(ivars::slide(8..u32::MAX - 7, 8, 9), None);
}

#[test]
fn a_templates_tag_need_not_balance_other_brackets() {
    assert_eq!(encoding::split_type(b"{Less<(1>2)>=i}8"), (&b"{Less<(1>2)>=i}"[..], &b"8"[..]));
}

#[test]
fn a_type_says_what_it_holds() {
    assert_eq!(Type::of(b"r^[4c]"), Some(Type::Pointer(b"[4c]")));
    assert_eq!(Type::of(b"[4@\"Box\"]"), Some(Type::Array(4, b"@\"Box\"")));
    assert_eq!(Type::of(b"@?<v@?i>"), Some(Type::Block(b"v@?i")));
    assert_eq!([Type::of(b"ii"), Type::of(b"[i]"), Type::of(b"b"), Type::of(b"%")], [None; 4]);
}

#[test]
fn methods_agree_but_for_qualifiers_and_a_missing_block_signature() {
    assert!(encoding::methods_agree(b"Vv24@0:8r*16@?24", b"v@:*@?<v@?>"));
    assert!(!encoding::methods_agree(b"v@:@?<i@?>", b"v@:@?<v@?>"));
    assert!(!encoding::methods_agree(b"v@:i", b"v@:"));
}
