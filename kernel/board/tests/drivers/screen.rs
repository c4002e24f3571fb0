//! Text on a framebuffer of 10 columns and 4 rows, with padding after each row of pixels.

use bare_objc_board::{Canvas, Framebuffer, Screen};
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::Rectangle;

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
fn controls_move_the_cursor_and_other_sequences_show_nothing() {
    assert!(looks_same("xx\ra\tb\r\nW\x08c", "ax      b\nc"));
    assert!(looks_same("\x1b[?25lred\x1b[0m\x1b]0;title\x07", "red"));
}

#[test]
fn a_character_may_arrive_in_pieces() {
    assert_eq!(show(&[b"\xc3", b"\xa9"]), show(&["é".as_bytes()]));
    assert!(!looks_same("é", "?"));
}

#[test]
fn sequences_move_the_cursor_and_clear() {
    assert!(looks_same("\x1b[2;3Ha\x1b[Ab\x1b[2B\x1b[4Dc\x1b[99;99Hd", "   b\n  a\nc\n         d"));
    assert!(looks_same("ab\x1b7\ncd\x1b8e", "abe\ncd"));
    for (erase, left) in [
        ("J", "abc\nd"),
        ("1J", "\n  f\nghi"),
        ("2J", ""),
        ("K", "abc\nd\nghi"),
        ("2K", "abc\n\nghi"),
    ] {
        assert!(looks_same(&format!("abc\ndef\nghi\x1b[2;2H\x1b[{erase}"), left), "{erase}");
    }
}

#[test]
fn colours_are_set_and_reset() {
    let first_pixel =
        |text: &str| u16::from_le_bytes(*show(&[text.as_bytes()]).first_chunk().unwrap());
    assert_eq!(first_pixel("\x1b[48;2;255;0;0m "), 0xf800);
    assert_eq!(first_pixel("\x1b[38;5;46;7m "), 0x07e0);
    assert!(
        looks_same("\x1b[1;31mx\x1b[my", "\x1b[38;5;1mx\x1b[39my") && !looks_same("\x1b[31mx", "x")
    );
}

#[test]
fn drawing_is_clipped_in_every_pixel_format() {
    for (pixel_size, red) in [(2, &[0, 0xf8][..]), (3, &[0, 0, 0xff]), (4, &[0, 0, 0xff, 0xff])] {
        let layout = Framebuffer { base: 0, width: 2, height: 2, pitch: 12, pixel_size };
        let mut pixels = [0; 24];
        let mut canvas = Canvas::new(&mut pixels, layout).unwrap();
        for corner in [(1, 1), (-9, -9), (2, 0)] {
            canvas
                .fill_solid(&Rectangle::new(corner.into(), Size::new(5, 5)), Rgb888::RED)
                .unwrap();
        }
        canvas
            .draw_iter([(-1, 0), (2, 0), (0, 2)].map(|at| Pixel(at.into(), Rgb888::RED)))
            .unwrap();
        let mut expected = [0; 24];
        expected[12 + pixel_size..][..pixel_size].copy_from_slice(red);
        assert_eq!(pixels, expected);
    }
}
