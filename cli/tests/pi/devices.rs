//! Buses, pins and the screen, on QEMU's Pi 3 and Pi 4.

use std::fs::{self, File};
use std::io::BufReader;

use crate::board::Desk;

const PIS: [&str; 2] = ["raspi3b", "raspi4b"];
const BUSY: &str = "Resource busy";

/// How many pixels of a PNG file are within a little of this colour.
fn count_pixels(desk: &Desk, name: &str, colour: [u8; 3]) -> usize {
    let file = BufReader::new(File::open(desk.path(name)).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let about = reader.next_frame(&mut pixels).unwrap();
    assert_eq!((about.width, about.height, about.color_type), (1280, 720, png::ColorType::Rgb));
    let is_near = |pixel: &&[u8; 3]| (0..3).all(|at| pixel[at].abs_diff(colour[at]) < 9);
    pixels.as_chunks().0.iter().filter(is_near).count()
}

#[test]
fn the_logger_charts_its_readings_and_finds_them_again() {
    let desk = Desk::new();
    desk.succeeds("$B image $ROOT/examples/logger.m -o logger.img -- 2");
    for board in PIS {
        desk.succeeds("rm -f card.img && mkfs.fat -C card.img 65536");
        let run = format!("$B run --timeout 120 --board {board} --card card.img logger.img");
        let with_sensor =
            |more| desk.succeeds(&format!("{run} --device tmp105,address=0x48,{more}"));
        assert_eq!(
            with_sensor("temperature=21500"),
            "found 0 earlier readings\n21.5 °C\n21.5 °C\n"
        );
        assert_eq!(
            with_sensor("temperature=30000 --screenshot chart.png -- 1"),
            "found 2 earlier readings\n30.0 °C\n"
        );
        assert_eq!(desk.succeeds("mtype -i card.img ::temperatures.txt"), "21.50\n21.50\n30.00\n");
        assert!((3 * 49 + 150..500).contains(&count_pixels(&desk, "chart.png", [0xff, 0x80, 0])));
        desk.succeeds("fsck.fat -n card.img");
        desk.fails(&run, "the thermometer: No such device or address");
    }
}

#[test]
fn a_driver_from_crates_io_reads_the_thermometer() {
    let options = "--board raspi4b --device tmp105,address=0x48,temperature=-4500";
    let line = format!(
        "cd $ROOT && BARE_OBJC_OPTIONS='{options}' {} run --example thermometer",
        env!("CARGO")
    );
    assert!(Desk::new().succeeds(&line).ends_with("\n-4.5 °C\n"));
}

#[test]
fn buses_carry_bytes_and_refusals_name_their_cause() {
    let desk = Desk::new();
    desk.succeeds("$B image $ROOT/cli/tests/pi/programs/buses.c");
    let expected = format!(
        "absent: No such device or address\nprobe: ok\nwrite: ok\nread: ok\n\
         wide address: Invalid argument\nflash: ok\n1280 ef4016\nselect on a bus's pin: {BUSY}\n\
         a bus's pin: {BUSY}\nthe console's pin: {BUSY}\nanother pin's edge: ok\n\
         the same pin's edge: {BUSY}\nonce it is free: ok\nan edge off the header: No such device\n\
         screen: ok\n"
    );
    for board in PIS {
        let parts = "--device tmp105,address=0x48 --device w25q32,bus=spi";
        assert_eq!(
            desk.succeeds(&format!("$B run --timeout 120 --board {board} {parts} kernel8.img")),
            expected
        );
    }
    let on_virt = desk.succeeds("$B run --timeout 120 kernel8.img");
    assert_eq!(on_virt.matches(": No such device\n").count(), 14, "{on_virt}");
}

#[test]
fn a_screenshot_has_the_consoles_colours_and_is_taken_after_a_timeout_or_a_fault() {
    let desk = Desk::new();
    let source = r#"
        #include <bare/screen.h>
        #include <stdio.h>
        #include <unistd.h>
        int main(int argc, char **argv) {
            puts("gone\033[2J\033[5;5H\033[48;2;0;255;0m  \033[m");
            if (argc > 1) bare_screen_fill(0, 0, 9999, 9999, 0x00ff00), *(volatile int *)0 = 0;
            for (;;) sleep(1);
        }"#;
    fs::write(desk.path("main.c"), source).unwrap();
    let run = "$B run --board raspi3b --screenshot out.png main.c";
    let inks = || [[0, 0xff, 0], [0xff; 3]].map(|colour| count_pixels(&desk, "out.png", colour));
    assert_eq!(desk.shell(&format!("{run} --timeout 10")).0, 124);
    assert_eq!(inks(), [2 * 10 * 20, 0]);
    assert_eq!(desk.shell(&format!("{run} -- fault")).0, 139);
    assert!(matches!(inks(), [0, (1000..)]), "the console has the screen back");
}

#[test]
fn the_command_names_what_it_lacks() {
    let desk = Desk::new();
    desk.succeeds("echo 'int main(void) { return 0; }' > main.c && $B image main.c");
    desk.succeeds("printf '#!/bin/sh\necho QEMU emulator version 7.2.22' > old && chmod +x old");
    for (options, cause) in [
        ("--card card.img", "add --board raspi3b"),
        ("--board raspi4b --card card.img", "there is no such file"),
        ("--board raspi4b --card main.c", "a power of two"),
        ("--board raspi4b --screenshot main.c", "is not a PNG file"),
        ("--board raspi4b --device nothing,temperature=1", "'nothing' is not a valid device"),
    ] {
        desk.fails(&format!("$B run kernel8.img {options}"), cause);
    }
    for options in ["--board raspi4b", "--board raspi3b --device tmp105,address=0x48"] {
        desk.fails(
            &format!("BARE_OBJC_QEMU=./old $B run kernel8.img {options}"),
            "needs QEMU 9 or later, and this is 7.2.22",
        );
    }
}
