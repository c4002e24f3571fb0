//! The order of a dictionary or a list of names, in the three levels of Unicode's collation: by
//! letter, then by accent, then by case. Within a script, letters keep the order of their codes.

use core::cmp::Ordering;

use super::compare::compare_numerically;
use super::fold::{Options, is_diacritic};
use super::text::Text;

/// ASCII's spaces, punctuation and symbols, in the order of the root locale.
const SIGNS: &[u8] = b"\t\n\x0b\x0c\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$";

const OTHER_SIGNS: u32 = 1 << 22;
const DIGITS: u32 = 2 << 22;
const LETTERS: u32 = 3 << 22;

/// The first-level weight of each ASCII character. A control character has none.
const ASCII_WEIGHTS: [u32; 128] = {
    let (mut weights, mut byte) = ([0; 128], 0u8);
    while byte < 128 {
        if byte.is_ascii_digit() {
            weights[byte as usize] = DIGITS + (byte - b'0') as u32;
        } else if byte.is_ascii_alphabetic() {
            weights[byte as usize] = letter(byte.to_ascii_lowercase() as char);
        }
        byte += 1;
    }
    let mut at = 0;
    while at < SIGNS.len() {
        weights[SIGNS[at] as usize] = at as u32 + 1;
        at += 1;
    }
    weights
};

/// There is room after each letter for one that sorts next to it.
const fn letter(character: char) -> u32 {
    LETTERS + 2 * character as u32
}

/// `options` may ask for numbers by value, and for no third level.
pub fn collate(left: Text, right: Text, options: Options) -> Ordering {
    let digit = |weight: &u32| {
        weight.checked_sub(DIGITS).filter(|&it| it < 10 && options.contains(Options::NUMERIC))
    };
    let by_letter = match (left, right) {
        (Text::Ascii(left), Text::Ascii(right)) => {
            compare_numerically(ascii_weights(left), ascii_weights(right), digit)
        }
        _ => compare_numerically(weights(left), weights(right), digit),
    };
    let by_case = || cases(left).cmp(cases(right));
    by_letter.then_with(|| accents(left).cmp(accents(right))).then_with(|| {
        if options.contains(Options::CASE_INSENSITIVE) { Ordering::Equal } else { by_case() }
    })
}

fn ascii_weights(bytes: &[u8]) -> impl Iterator<Item = u32> {
    bytes.iter().map(|&byte| ASCII_WEIGHTS[usize::from(byte & 0x7f)]).filter(|&weight| weight != 0)
}

fn characters(text: Text<'_>, options: Options) -> impl Iterator<Item = char> {
    let decoded = char::decode_utf16((options | Options::WIDTH_INSENSITIVE).folded(text));
    decoded.map(|it| it.unwrap_or(char::REPLACEMENT_CHARACTER))
}

fn weights(text: Text<'_>) -> impl Iterator<Item = u32> {
    let mut all = characters(text, Options::CASE_INSENSITIVE).peekable();
    let next = move || {
        let character = all.next()?;
        // The letters that Unicode does not decompose, and one that it does though it is a letter.
        Some(match character {
            _ if character.is_ascii() => [ASCII_WEIGHTS[character as usize], 0],
            'æ' => [letter('a'), letter('e')],
            'œ' => [letter('o'), letter('e')],
            'ø' => [letter('o'), 0],
            'đ' | 'ð' => [letter('d'), 0],
            'ħ' => [letter('h'), 0],
            'ł' => [letter('l'), 0],
            'ґ' => [letter('г'), 0],
            'ı' => [letter('i') + 1, 0],
            'ŋ' => [letter('n') + 1, 0],
            'ə' => [letter('e') + 1, 0],
            'є' => [letter('е') + 1, 0],
            'і' => [letter('и') + 1, 0],
            'и' if all.next_if_eq(&'\u{306}').is_some() => [letter('й'), 0],
            // Katakana sorts with hiragana.
            '\u{30a1}'..='\u{30f6}' => [letter(character) - 2 * 0x60, 0],
            '‘' | '’' => [ASCII_WEIGHTS[usize::from(b'\'')], 0],
            _ if is_diacritic(character) => [0, 0],
            _ if character.is_alphanumeric() => [letter(character), 0],
            _ => [OTHER_SIGNS + u32::from(character), 0],
        })
    };
    core::iter::from_fn(next).flatten().filter(|&weight| weight != 0)
}

/// A plain letter comes first, and then each accent in the root locale's order.
fn accents(text: Text<'_>) -> impl Iterator<Item = u32> {
    const COMMON: &str = "\u{301}\u{300}\u{306}\u{302}\u{30c}\u{30a}\u{308}\u{30b}\u{303}\u{307}\u{327}\u{328}\u{304}";
    characters(text, Options::CASE_INSENSITIVE).map(|character| match character {
        _ if character.is_ascii() => 0,
        _ => COMMON.find(character).map_or(character.into(), |place| place as u32 + 1),
    })
}

/// Small letters come first.
fn cases(text: Text<'_>) -> impl Iterator<Item = (bool, char)> {
    characters(text, Options::empty()).map(|character| (character.is_uppercase(), character))
}
