//! Text in both of its forms, against plain models made of Rust's own strings.

use std::ops::Range;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

use super::collate::collate;
use super::compare::{common_prefix, compare};
use super::encoding::Encoding;
use super::fold::Options;
use super::points::Points;
use super::segments::{Kind, Segment};
use super::tests::joined;
use super::text::Buffer;
use super::{case, search, segments};

const ASCII: &[&str] = &["a", "b", "A", "ab", "aaaaaaa", "\0"];
const MIXED: &[&str] = &[
    "a",
    "e",
    "E",
    "s",
    "K",
    "é",
    "É",
    "\u{301}",
    "\u{323}",
    "ß",
    "\u{212a}",
    "😀",
    "Ж",
    "ж",
    "й",
    "한",
    "\u{1112}\u{1161}",
];
const PROSE: &[&str] =
    &["ab", "é", " ", ", ", "'", "3.5", "\n", "\r", "。", "漢", "\u{301}", "🇩", "👩", "\u{200d}"];

fn texts(most: usize) -> impl Strategy<Value = String> {
    prop_oneof![joined(ASCII, most), joined(MIXED, most)]
}

fn units(text: &str) -> Vec<u16> {
    text.encode_utf16().collect()
}

/// The narrowest form, and the wide one.
fn forms(text: &str) -> [Buffer; 2] {
    [text.into(), Buffer::Wide(units(text))]
}

fn pairs(left: &str, right: &str) -> impl Iterator<Item = (Buffer, Buffer)> {
    forms(left).into_iter().flat_map(|left| forms(right).map(|right| (left.clone(), right)))
}

fn options() -> impl Strategy<Value = Options> {
    (0..16usize).prop_map(Options::from_bits_truncate)
}

fn key(text: &str, options: Options) -> Vec<u16> {
    let text =
        if options.contains(Options::LITERAL) { text.to_owned() } else { text.nfd().collect() };
    units(&if options.contains(Options::CASE_INSENSITIVE) {
        text.to_uppercase().to_lowercase()
    } else {
        text
    })
}

/// Tries every stretch of whole characters.
fn find_slowly(text: &str, part: &str, options: Options) -> Option<Range<usize>> {
    let is_whole = |&at: &usize| {
        let joins = text[at..].starts_with(['\u{301}', '\u{323}', '\u{1161}']);
        at == 0 || !joins || options.contains(Options::LITERAL)
    };
    let ends: Vec<_> =
        (0..=text.len()).filter(|&at| text.is_char_boundary(at)).filter(is_whole).collect();
    let stretches = ends.iter().flat_map(|&start| ends.iter().map(move |&end| start..end));
    let backwards = options.contains(Options::BACKWARDS);
    let mut found = stretches.filter(|it| {
        let is_at_edge = if backwards { it.end == text.len() } else { it.start == 0 };
        !it.is_empty()
            && (is_at_edge || !options.contains(Options::ANCHORED))
            && key(&text[it.clone()], options) == key(part, options)
    });
    let found = if backwards { found.next_back() } else { found.next() }?;
    Some(units(&text[..found.start]).len()..units(&text[..found.end]).len())
}

fn forwards(kind: Kind, buffer: &Buffer) -> Vec<Segment> {
    let first = kind.next(buffer.text(), 0);
    std::iter::successors(first, |it| kind.next(buffer.text(), it.enclosing.end)).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn equality_hash_and_order_ignore_the_form(left in texts(5), right in texts(5), options in options()) {
        for (one, other) in pairs(&left, &right).chain(pairs(&left, &left)) {
            let (one, other) = (one.text(), other.text());
            prop_assert_eq!(one == other, one.to_utf8() == other.to_utf8());
            prop_assert!(one != other || one.hash() == other.hash());
            let expected = key(&one.to_utf8(), options).cmp(&key(&other.to_utf8(), options));
            prop_assert_eq!(compare(one, other, options), expected);
            let shared = one.slice(0..common_prefix(one, other, options));
            prop_assert!(key(&other.to_utf8(), options).starts_with(&key(&shared.to_utf8(), options)));
            prop_assert!(expected.is_ne() || shared == one);
        }
    }

    #[test]
    fn a_search_finds_what_trying_every_place_does(
        (text, part) in prop_oneof![(joined(ASCII, 7), joined(ASCII, 4)), (joined(MIXED, 9), joined(MIXED, 3))],
        options in options(),
    ) {
        let expected = find_slowly(&text, &part, options);
        for (text, part) in pairs(&text, &part) {
            prop_assert_eq!(search::find(text.text(), part.text(), options), expected.clone());
        }
    }

    #[test]
    fn text_splits_as_in_rust(text in joined(&["a", ",", "aaaaaaaaa"], 30), part in ",|a,|aa") {
        let expected: Vec<_> = text.match_indices(&part).map(|(at, it)| at..at + it.len()).collect();
        for (text, part) in pairs(&text, &part) {
            let mut found = Vec::new();
            let note = |place| {
                found.push(place);
                Ok::<_, ()>(())
            };
            search::find_each(text.text(), part.text(), Options::empty(), note).unwrap();
            prop_assert_eq!(&found, &expected);
        }
    }

    #[test]
    fn a_buffer_holds_what_a_vector_would(edits in prop::collection::vec((0..40usize, 0..5usize, texts(8)), 0..12)) {
        let (mut buffer, mut model) = (Buffer::with_capacity(40), Vec::new());
        for (start, length, text) in edits {
            let new = &forms(&text)[length % 2];
            if start + length <= model.len() {
                buffer.replace(start..start + length, new.text());
                model.splice(start..start + length, units(&text));
            } else {
                buffer.push(new.text());
                model.extend(units(&text));
            }
            prop_assert_eq!(&*buffer.text().to_wide(), &model);
        }
    }

    #[test]
    fn every_encoding_gives_its_text_back(text in texts(8)) {
        for number in [4, 10, 0x9000_0100, 0x9400_0100, 0x8c00_0100, 0x9800_0100, 0x9c00_0100] {
            let (encoding, mut bytes) = (Encoding::numbered(number).unwrap(), Vec::new());
            encoding.push_mark(&mut bytes);
            bytes.extend(encoding.encode(Buffer::from(&*text).text()).unwrap());
            let decoded = encoding.decode(&bytes).unwrap();
            prop_assert_eq!(decoded.text().to_utf8(), &*text);
        }
    }

    #[test]
    fn segments_found_nearby_are_those_of_the_whole_text(text in joined(PROSE, 40)) {
        for buffer in forms(&text) {
            let pieces = |kind| -> Vec<String> {
                forwards(kind, &buffer).into_iter().map(|it| buffer.text().slice(it.piece).to_utf8().into()).collect()
            };
            prop_assert_eq!(pieces(Kind::Character), Vec::from_iter(text.graphemes(true)));
            prop_assert_eq!(pieces(Kind::Word), Vec::from_iter(text.unicode_words()));
            let with_line_feeds = text.replace("\r\n", "\n").replace('\r', "\n");
            prop_assert_eq!(pieces(Kind::Line), Vec::from_iter(with_line_feeds.lines()));
            for kind in [Kind::Line, Kind::Character, Kind::Word, Kind::Sentence] {
                let (mut found, mut end) = (Vec::new(), buffer.text().len());
                while let some @ [first, ..] = &kind.previous(buffer.text(), end)[..] {
                    end = first.enclosing.start;
                    found.splice(..0, some.iter().cloned());
                }
                prop_assert_eq!(found, forwards(kind, &buffer));
            }
            for segment in forwards(Kind::Character, &buffer) {
                for index in segment.piece.clone() {
                    prop_assert_eq!(segments::character_at(buffer.text(), index), segment.piece.clone());
                }
            }
        }
    }

    #[test]
    fn points_hold_what_a_list_would(steps in prop::collection::vec((0..5, 0..200u32, 0..40u32), 0..8)) {
        let (mut points, mut model) = (Points::default(), [false; 250]);
        for (step, start, length) in steps {
            let range = start..start + length;
            match step {
                0 => points.add(&Points::range(range.clone())),
                1 => points.remove(&Points::range(range.clone())),
                2 => points.keep(&Points::range(range.clone())),
                3 => points.add(&Points::passing(|point| point % 3 == 0)),
                _ => points.invert(),
            }
            for (point, is_in) in (0..).zip(&mut model) {
                let named = range.contains(&point);
                *is_in = [*is_in || named, *is_in && !named, *is_in && named, *is_in || point % 3 == 0, !*is_in][step as usize];
                prop_assert_eq!(points.contains(point), *is_in);
                prop_assert!(point >= 128 || *is_in == (points.ascii()[point as usize / 64] >> (point % 64) & 1 != 0));
            }
        }
    }
}

#[test]
fn names_collate_by_letter_then_accent_then_case() {
    let in_order = [
        "_x",
        "1",
        "a b",
        "ab",
        "Ab",
        "Æble",
        "cote",
        "Cote",
        "coté",
        "côte",
        "Émile",
        "Łódź",
        "Lyon",
        "Straße",
        "Strasser",
        "zoe",
        "Zoë",
        "Ωμέγα",
        "ёж",
        "жук",
        "иск",
        "йод",
    ];
    for pair in in_order.windows(2) {
        for (first, second) in pairs(pair[0], pair[1]) {
            assert!(collate(first.text(), second.text(), Options::empty()).is_lt(), "{pair:?}");
        }
    }
    let [two, ten] = ["file2", "File10"].map(Buffer::from);
    assert!(collate(two.text(), ten.text(), Options::NUMERIC).is_lt());
}

#[test]
fn capitals_may_change_a_length() {
    let capitalized = case::capitalized(Buffer::from("ΟΔΟΣ ﬁn ǆem o'NEIL").text());
    assert_eq!(capitalized.text().to_utf8(), "Οδος Fin ǅem O'neil");
    assert_eq!(case::uppercase(Buffer::from("straße").text()).text().to_utf8(), "STRASSE");
}

#[test]
fn each_code_page_gives_every_byte_back() {
    let bytes = Vec::from_iter(0..=255);
    for encoding in [5, 12, 30].map(|number| Encoding::numbered(number).unwrap()) {
        assert_eq!(encoding.encode(encoding.decode(&bytes).unwrap().text()).unwrap(), bytes);
    }
}
