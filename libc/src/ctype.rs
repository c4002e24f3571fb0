//! The table behind `isalpha` and its family. picolibc's header wants this one when `char` is
//! signed, as it is on Apple's arm64, but the library was built with it unsigned and has none.

/// The classes of the characters -128 to 255. The header adds 128 to find one.
#[unsafe(export_name = "_ctype_b")]
static CLASSES: [u8; 128 + 256] = {
    let mut table = [0; _];
    let mut character = 0;
    while character < 128 {
        table[128 + character as usize] = classes(character);
        character += 1;
    }
    table
};

/// The bits are `_U`, `_L`, `_N`, `_S`, `_P`, `_C`, `_X` and `_B` of picolibc's `ctype.h`.
const fn classes(character: u8) -> u8 {
    character.is_ascii_uppercase() as u8
        | (character.is_ascii_lowercase() as u8) << 1
        | (character.is_ascii_digit() as u8) << 2
        | (matches!(character, b'\t'..=b'\r' | b' ') as u8) << 3
        | (character.is_ascii_punctuation() as u8) << 4
        | (character.is_ascii_control() as u8) << 5
        | (matches!(character, b'A'..=b'F' | b'a'..=b'f') as u8) << 6
        | ((character == b' ') as u8) << 7
}
