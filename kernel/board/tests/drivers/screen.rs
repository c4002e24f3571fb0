//! Text on a framebuffer of 10 columns and 4 rows, with padding after each row of pixels.

use bare_objc_board::{Framebuffer, Screen};

fn show(pieces: &[&[u8]]) -> Vec<u8> {
    let layout = Framebuffer { base: 0, width: 105, height: 85, pitch: 256, pixel_size: 2 };
    let mut pixels = vec![0x55; layout.size()];
    let mut screen = Screen::new(&mut pixels, layout).unwrap();
    pieces.iter().for_each(|piece| screen.write(piece));
    pixels
}

fn looks_same(one: &str, other: &str) -> bool {
    show(&[one.as_bytes()]) == show(&[other.as_bytes()])
}

#[test]
fn a_letter_lights_only_its_own_cell() {
    let pixels = show(&[b"\n  W"]);
    let lit: Vec<_> = (0..pixels.len()).filter(|&at| pixels[at] != 0).collect();
    assert!(lit.len() > 40);
    assert!(lit.iter().all(|at| (20..40).contains(&(at / 256)) && (40..60).contains(&(at % 256))));
}

#[test]
fn lines_wrap_and_scroll() {
    assert!(looks_same("0123456789ab", "0123456789\nab"));
    assert!(looks_same("a\nb\nc\nd\ne", "b\nc\nd\ne"));
    assert!(!looks_same("a\nb\nc\nd", "b\nc\nd"));
}

#[test]
fn controls_move_the_cursor_and_escape_sequences_show_nothing() {
    assert!(looks_same("xx\ra\tb\r\nW\x08c", "ax      b\nc"));
    assert!(looks_same("\x1b[1;31mred\x1b[0m\x1b]0;title\x07", "red"));
}

#[test]
fn a_character_may_arrive_in_pieces() {
    assert_eq!(show(&[b"\xc3", b"\xa9"]), show(&["é".as_bytes()]));
    assert!(!looks_same("é", "?"));
}
