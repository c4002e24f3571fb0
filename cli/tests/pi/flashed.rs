//! The image that goes on a card, with no host to talk to.

use std::fs;
use std::io::Write;

use crate::board::{Board, RASPI3B, checkout};

const ENDED: &str = "the program ended with status";

fn boot_source(source: &str, arguments: &[&str]) -> Board {
    Board::boot(RASPI3B, |image| {
        fs::write(image.get_current_dir().unwrap().join("main.c"), source).unwrap();
        image.arg("main.c").args(arguments)
    })
}

/// Which of the screen's 10 by 20 cells have anything in them, as lines of `#` and spaces.
fn inked_cells(ppm: &[u8]) -> Vec<String> {
    let pixels = ppm.strip_prefix(b"P6\n1280 720\n255\n").expect("the screen has our size");
    let line = |row: &[u8]| {
        let is_inked =
            |column| row.chunks(30).skip(column).step_by(128).flatten().any(|&it| it > 0);
        let cells: String = (0..128).map(|at| if is_inked(at) { '#' } else { ' ' }).collect();
        cells.trim_end().to_owned()
    };
    pixels.chunks(3 * 1280 * 20).map(line).collect()
}

#[test]
fn alloc_walk_reaches_the_uart_and_stays_on_the_screen() {
    let source = checkout("tests/programs/alloc_walk.m");
    let mut board = Board::boot(RASPI3B, |image| image.arg("-fno-objc-arc").arg(&source));
    let expected = fs::read_to_string(source.with_extension("expected")).unwrap();
    let expected = format!("{expected}\nbare-objc: {ENDED} 0\n");
    assert_eq!(board.read_through(ENDED), expected.replace('\n', "\r\n"));

    let shape = |line: &str| line.trim_end().replace(|it| it != ' ', "#");
    let expected: Vec<_> = expected.lines().map(shape).collect();
    // The UART has each line a moment before the screen does.
    let is_shown = |_| {
        let mut shown = inked_cells(&board.screen());
        while shown.pop_if(|line| line.is_empty()).is_some() {}
        shown.len() >= expected.len().min(27) && expected.ends_with(&shown)
    };
    assert!((0..20).any(is_shown), "{:#?}", inked_cells(&board.screen()));
}

#[test]
fn a_fault_is_reported_with_no_debugger() {
    let mut board = boot_source("int main(void) { return *(volatile int *)0; }", &[]);
    let said = board.read_through(ENDED);
    assert!(said.contains("fatal: null") && said.ends_with("status 139\r\n"), "{said}");
}

#[test]
fn arguments_come_from_the_image_and_input_from_a_terminal() {
    let source = r#"
        #include <stdio.h>
        #include <stdlib.h>
        int main(int argc, char **argv) {
            printf("%s %s?\n", argv[1], getenv("WHO"));
            int number = 0;
            return scanf("%d", &number) == 1 ? number : 1;
        }"#;
    let mut board = boot_source(source, &["--env", "WHO=é", "--", "a b"]);
    assert_eq!(board.read_through("?"), "a b é?\r\n");
    board.qemu.stdin.as_mut().unwrap().write_all(b"42\r").unwrap();
    assert_eq!(board.read_through(ENDED), format!("42\r\n\r\nbare-objc: {ENDED} 42\r\n"));
}

#[test]
fn lines_are_edited_before_they_are_read_until_the_program_asks_for_keys() {
    let source = r#"
        #include <bare/console.h>
        #include <stdio.h>
        int main(void) {
            char one[20], two[20];
            printf("%d?\n", bare_console_poll());
            printf("[%s%s]\n", one, (fgets(one, 20, stdin), fgets(two, 20, stdin)));
            bare_console_set_raw(true);
            puts("keys?");
            for (int key; (key = bare_console_poll()) != 'q';) if (key >= 0) printf("%02x", key);
            return 0;
        }"#;
    let mut board = boot_source(source, &[]);
    assert_eq!(board.read_through("?"), "-1?\r\n");
    board.qemu.stdin.as_mut().unwrap().write_all(b"ax\x7fb\r\nc\r").unwrap();
    assert_eq!(board.read_through("?"), "ax\x08 \x08b\r\nc\r\n[ab\r\nc\r\n]\r\nkeys?\r\n");
    board.qemu.stdin.as_mut().unwrap().write_all(b"\x7f\x1b[A\rq").unwrap();
    assert!(board.read_through(ENDED).starts_with("7f1b5b410d\r\n"));
}

#[test]
fn reboot_starts_the_program_again() {
    let source = r#"
        #include <bare/board.h>
        #include <stdio.h>
        int main(void) { printf("up\n"); bare_reboot(); }"#;
    assert_eq!(boot_source(source, &[]).read_through("up\r\nup\r\n"), "up\r\nup\r\n");
}

#[test]
fn the_blinker_blinks() {
    let mut board = Board::boot(RASPI3B, |image| image.arg(checkout("examples/blinker.m")));
    assert_eq!(board.read_through("off"), "on\r\noff\r\n");
}
