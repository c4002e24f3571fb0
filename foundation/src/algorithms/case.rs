//! Unicode's full case mappings, which may change a text's length.

use alloc::string::String;

use super::fold::extends;
use super::text::{Buffer, Text};

pub fn uppercase(text: Text) -> Buffer {
    match text {
        Text::Ascii(bytes) => Buffer::Ascii(bytes.to_ascii_uppercase()),
        _ => text.to_utf8().to_uppercase().as_str().into(),
    }
}

pub fn lowercase(text: Text) -> Buffer {
    match text {
        Text::Ascii(bytes) => Buffer::Ascii(bytes.to_ascii_lowercase()),
        _ => text.to_utf8().to_lowercase().as_str().into(),
    }
}

/// Each run of letters gets a capital, and then lower case.
pub fn capitalized(text: Text) -> Buffer {
    let text = text.to_utf8();
    // Of the whole text, as a sigma's small form depends on what is round it.
    let lower = text.to_lowercase();
    let (mut out, mut lower, mut in_word) =
        (String::with_capacity(text.len()), lower.chars(), false);
    for character in text.chars() {
        let small = lower.by_ref().take(character.to_lowercase().len());
        if in_word {
            out.extend(small);
        } else {
            small.for_each(drop);
            push_title_case(&mut out, character);
        }
        in_word = character.is_alphabetic()
            || in_word && (matches!(character, '\'' | '’') || extends(character.into()));
    }
    out.as_str().into()
}

fn push_title_case(out: &mut String, character: char) {
    match character {
        // Each of these digraphs has a form of its own, with one capital.
        'Ǆ'..='ǆ' => out.push('ǅ'),
        'Ǉ'..='ǉ' => out.push('ǈ'),
        'Ǌ'..='ǌ' => out.push('ǋ'),
        'Ǳ'..='ǳ' => out.push('ǲ'),
        // Georgian has capitals, and starts no word with one.
        '\u{10d0}'..='\u{10ff}' => out.push(character),
        _ => {
            let mut capitals = character.to_uppercase();
            out.extend(capitals.next());
            out.extend(capitals.flat_map(char::to_lowercase));
        }
    }
}
