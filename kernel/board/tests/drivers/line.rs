//! The line discipline.

use bare_objc_board::{LONGEST_LINE, LineEditor};

/// The lines that a program gets, and what the typist sees.
fn type_in(keys: &str) -> (Vec<String>, String) {
    let (mut editor, mut shown) = (LineEditor::new(), Vec::new());
    let lines =
        keys.bytes().filter_map(|key| editor.press(key, |echo| shown.extend_from_slice(echo)));
    let lines = lines.map(|line| String::from_utf8(line.to_vec()).unwrap()).collect();
    (lines, String::from_utf8(shown).unwrap())
}

#[test]
fn each_way_to_end_a_line_ends_one() {
    assert_eq!(type_in("a\r\nb\rc\n\r\n\rd").0, ["a\n", "b\n", "c\n", "\n", "\n"]);
}

#[test]
fn erased_characters_never_reach_the_program() {
    assert_eq!(
        type_in("\x7faé\x7fb\x08c\r"),
        (vec!["ac\n".into()], "aé\x08 \x08b\x08 \x08c\n".into())
    );
    assert_eq!(type_in("gone\x15one two \x17three\r").0, ["one three\n"]);
    assert_eq!(type_in("a\x1b[D\x1bOP\x1b[15~\x00b\r").0, ["ab\n"]);
}

#[test]
fn control_d_sends_what_there_is_and_a_long_line_loses_nothing() {
    assert_eq!(type_in("ab\x04\x04").0, ["ab", ""]);
    let long = "x".repeat(2 * LONGEST_LINE) + "\n";
    assert_eq!(type_in(&long).0.concat(), long);
}
