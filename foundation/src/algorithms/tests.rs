//! The algorithms, against the host's C library and against simple models.
#![allow(unsafe_code)]

use std::collections::BTreeSet;
use std::ffi::{CStr, CString};

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::format::{Arguments, Kind, format};
use super::memo::Memo;
use super::ranges::Ranges;
use super::runs::Runs;
use super::scalar::Scalar;
use super::table::{Hash, Table};
use super::text::Buffer;
use super::{parse, sort};

/// One argument, as often as it is asked for.
struct Repeating(u64);

impl Arguments for Repeating {
    type Error = ();

    fn next(&mut self, _: Kind) -> u64 {
        self.0
    }

    fn push_description(&mut self, _: &mut Buffer, _: usize) -> Result<(), ()> {
        Err(())
    }

    fn terminated<T: Copy + Default + PartialEq>(&self, _: usize, _: usize) -> &[T] {
        &[]
    }
}

fn formatted(template: &str, bits: u64) -> String {
    let mut out = Buffer::default();
    format(&mut out, Buffer::from(template).text(), &mut Repeating(bits)).unwrap();
    out.text().to_utf8().into()
}

macro_rules! printed_by_c {
    ($template:expr, $value:expr) => {{
        let (template, mut out) = (CString::new($template.as_str()).unwrap(), [0u8; 512]);
        // SAFETY: the template has one conversion, of the value's type.
        unsafe { libc::snprintf(out.as_mut_ptr().cast(), out.len(), template.as_ptr(), $value) };
        CStr::from_bytes_until_nul(&out).unwrap().to_str().unwrap().to_owned()
    }};
}

fn pick(choices: &'static [&'static str]) -> impl Strategy<Value = &'static str> {
    proptest::sample::select(choices)
}

pub fn joined(choices: &'static [&'static str], most: usize) -> impl Strategy<Value = String> {
    vec(pick(choices), 0..most).prop_map(|pieces| pieces.concat())
}

/// Flags, a width and a precision.
fn layouts() -> impl Strategy<Value = String> {
    let flags = joined(&["-", "+", " ", "0", "#"], 3);
    (flags, pick(&["", "1", "9", "30"]), pick(&["", ".", ".1", ".4", ".6", ".16", ".17", ".40"]))
        .prop_map(|(flags, width, precision)| format!("%{flags}{width}{precision}"))
}

fn doubles() -> impl Strategy<Value = f64> {
    use proptest::num::f64::{INFINITE, NEGATIVE, NORMAL, POSITIVE, ZERO};
    let eighths = (-99_999..99_999).prop_map(|count| f64::from(count) / 8.0);
    prop_oneof![
        POSITIVE | NEGATIVE | NORMAL | ZERO | INFINITE,
        eighths,
        -1.0..1.0,
        -1e7..1e7,
        -0.002..0.002
    ]
}

fn scalars() -> impl Strategy<Value = Scalar> {
    let near_a_power = (0..65u32, -2..3i128).prop_map(|(power, step)| (1 << power) + step);
    (near_a_power, 0..4).prop_map(|(value, kind)| match kind {
        0 => (value as i64).into(),
        1 => (value as u64).into(),
        2 => (value as f64).into(),
        _ => (-value as f32).into(),
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn integers_print_as_in_c(
        layout in layouts(),
        length in pick(&["hh", "h", "", "l", "z"]),
        conversion in pick(&["d", "i", "u", "o", "x", "X"]),
        value in prop_oneof![any::<u64>(), 0..3u64],
    ) {
        let template = format!("{layout}{length}{conversion}");
        prop_assert_eq!(formatted(&template, value), printed_by_c!(template, value));
    }

    #[test]
    fn floats_print_as_in_c(
        layout in layouts(),
        conversion in pick(&["f", "F", "e", "E", "g", "G", "a", "A"]),
        value in doubles(),
    ) {
        let template = format!("{layout}{conversion}");
        prop_assert_eq!(formatted(&template, value.to_bits()), printed_by_c!(template, value));
    }

    #[test]
    fn any_template_is_formatted(template in joined(&["%", "$", "*", ".", "2", "l", "d", "é"], 9)) {
        prop_assert!(formatted(&template, 3).matches('é').count() == template.matches('é').count());
    }

    #[test]
    fn numbers_are_read_back(integer: i64, double in -1e300..1e300, rest in pick(&["", "x", "e", " 1"])) {
        prop_assert_eq!(parse::integer(Buffer::from(&*format!(" {integer}{rest}")).text()), integer);
        prop_assert_eq!(parse::float(Buffer::from(&*format!("{double:e}{rest}")).text()), double);
    }

    #[test]
    fn numbers_compare_exactly_and_hash_alike(first in scalars(), second in scalars()) {
        let exact = |scalar: Scalar| match scalar {
            Scalar::Float(_) | Scalar::Double(_) => scalar.double() as i128,
            _ => scalar.integer(),
        };
        prop_assert_eq!(first.compare(second), exact(first).cmp(&exact(second)));
        prop_assert!(exact(first) != exact(second) || first.hash() == second.hash());
    }

    #[test]
    fn the_sort_is_stable(mut items in vec((0..8u8, any::<u8>()), 0..80)) {
        let mut expected = items.clone();
        expected.sort_by_key(|item| item.0);
        sort::sort(&mut items, &mut |a, b| Ok::<_, ()>(a.0 > b.0)).unwrap();
        prop_assert_eq!(items, expected);
    }

    #[test]
    fn a_contradictory_order_loses_nothing(count in 0..80, answers in vec(any::<bool>(), 1..50)) {
        let (mut items, mut answers) = (Vec::from_iter(0..count), answers.into_iter().cycle());
        sort::sort(&mut items, &mut |_, _| answers.next().ok_or(())).unwrap();
        items.sort();
        prop_assert_eq!(items, Vec::from_iter(0..count));
    }

    #[test]
    fn the_table_holds_what_a_set_would(keys in vec(0..40usize, 0..120)) {
        let (mut table, mut model) = (Table::default(), BTreeSet::new());
        for key in keys {
            let hash = Hash::of(key / 4);
            let mut same = std::iter::successors(table.first(hash), |&(at, _)| table.next(at));
            let found = same.find(|&(_, &item)| item == key).map(|(at, _)| at);
            prop_assert_eq!(table.first(hash).is_some(), model.iter().any(|it| it / 4 == key / 4));
            prop_assert_eq!(found.is_some(), model.remove(&key));
            match found {
                Some(position) => prop_assert_eq!(table.remove(position), key),
                None => (table.push(hash, key), model.insert(key)).0,
            }
        }
        prop_assert_eq!(BTreeSet::from_iter((0..table.len()).map(|at| *table.get(at).unwrap())), model);
    }

    #[test]
    fn runs_hold_what_a_vector_would(steps in vec((0..30usize, 0..9usize, 0..9usize), 0..20)) {
        let (mut runs, mut model) = (Runs::default(), Vec::new());
        for (value, (start, removed, added)) in steps.into_iter().enumerate() {
            let range = start.min(model.len())..(start + removed).min(model.len());
            runs.replace(range.clone(), added, value);
            model.splice(range, vec![value; added]);
        }
        prop_assert_eq!((runs.len(), runs.at(model.len())), (model.len(), None));
        for index in 0..model.len() {
            let (run, value) = runs.at(index).unwrap();
            prop_assert!(run.contains(&index) && model[run].iter().all(|it| it == value));
        }
    }

    #[test]
    fn ranges_hold_what_a_set_would(steps in vec((any::<bool>(), 0..40usize, 0..9usize), 0..20), from in 0..50usize, distance in -20..20isize) {
        let (mut ranges, mut model) = (Ranges::default(), BTreeSet::new());
        for (adds, start, length) in steps {
            let range = start..start + length;
            if adds {
                ranges.insert(range.clone());
                model.extend(range);
            } else {
                ranges.remove(range.clone());
                model.retain(|index| !range.contains(index));
            }
            let probe = start / 2..start + 3;
            prop_assert!(ranges.within(probe.clone()).flatten().eq(model.range(probe).copied()));
            prop_assert_eq!(ranges.at_least(start), model.range(start..).next().copied());
            prop_assert_eq!(ranges.at_most(start), model.range(..=start).last().copied());
        }
        ranges.shift(from, distance);
        let kept = model.range(..from).copied().filter(|&it| (it as isize) < from as isize + distance);
        let moved = model.range(from..).filter_map(|it| it.checked_add_signed(distance));
        let model: BTreeSet<usize> = kept.chain(moved).collect();
        prop_assert_eq!(ranges.count(), model.len());
        prop_assert!(ranges.iter().all(|range| !model.contains(&range.end)));
        prop_assert!(ranges.iter().flatten().eq(model));
    }

}

#[test]
fn a_memo_works_each_text_out_once_while_it_has_room() {
    static NUMBERS: Memo<usize> = Memo::new();
    assert_eq!(NUMBERS.get(b"first", || None).as_deref(), None);
    assert_eq!(NUMBERS.get(b"first", || Some(5)).as_deref(), Some(&5));
    for number in (0..5000).chain(0..5000) {
        let found = NUMBERS.get(number.to_string().as_bytes(), || Some(number));
        assert_eq!(found.as_deref(), Some(&number));
    }
    assert_eq!(NUMBERS.get(b"first", || None).as_deref(), Some(&5));
}

#[test]
fn keys_of_any_stride_spread_over_the_buckets() {
    for (shift, step) in (0..52).flat_map(|shift| [1, 3, 1000].map(|step| (shift, step))) {
        let keys = (0..4096u64).map(|key| (key * step).rotate_left(shift));
        let buckets = BTreeSet::from_iter(keys.map(|key| super::bytes::mix(key) % 8192));
        assert!(buckets.len() > 3000, "steps of {step} << {shift} fill {} buckets", buckets.len());
    }
}
