//! The C library's conversions, against those of the host's.

use std::ffi::{CStr, CString};
use std::fs;
use std::process::{Command, Stdio};

use tempfile::TempDir;

const VALUES: usize = 100_000;

/// For each line of its input, prints a double in a format, and the bits that a text parses to.
const CONVERTER: &str = r#"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int main(int count, char **arguments) {
    static char line[4096], buffer[1 << 16];
    FILE *input = fopen(arguments[1], "r");
    setvbuf(input, buffer, _IOFBF, sizeof buffer);
    while (fgets(line, sizeof line, input)) {
        char *format = strtok(line, "|"), *bits = strtok(0, "|"), *text = strtok(0, "\n"), *end;
        union { unsigned long bits; double value; } given = {strtoul(bits, 0, 16)}, parsed;
        union { float value; unsigned bits; } narrow = {strtof(text, 0)};
        parsed.value = strtod(text, &end);
        printf(format, given.value);
        printf("|%lx|%x|%td\n", parsed.bits, narrow.bits, end - text);
    }
}"#;

/// Anything at all, a number as people write them, or one that lies half way between two roundings.
fn any_double(random: &mut fastrand::Rng) -> f64 {
    let magnitude = match random.u8(..8) {
        0 | 1 => f64::from_bits(random.u64(..f64::INFINITY.to_bits())),
        2 => f64::from_bits(random.u64(..1 << 52) >> random.u8(..52)),
        3 => f64::from(random.u32(..100_000)) / f64::from(1 << random.u8(..12)),
        4 => 10f64.powi(random.i32(-20..23)).next_down(),
        _ => f64::from(random.u32(..10_000_000)) / 10f64.powi(random.i32(0..9)),
    };
    if random.bool() { magnitude } else { -magnitude }
}

fn any_format(random: &mut fastrand::Rng) -> String {
    let conversion = random.choice(['e', 'E', 'f', 'f', 'g', 'G']).unwrap();
    // glibc drops a zero from `%#g` when rounding moves the point.
    let flags = if "gG".contains(conversion) { "-+ 0" } else { "-+ 0#" };
    let flags: String = flags.chars().filter(|_| random.u8(..6) == 0).collect();
    let precision = if random.u8(..50) == 0 { random.usize(..400) } else { random.usize(..22) };
    match random.u8(..4) {
        0 => format!("%{flags}{conversion}"),
        1 => format!("%{flags}{}.{precision}{conversion}", random.u8(1..30)),
        _ => format!("%{flags}.{precision}{conversion}"),
    }
}

fn any_text(random: &mut fastrand::Rng) -> String {
    let value = any_double(random);
    match random.u8(..8) {
        0 => format!("{value:e}"),
        1 => format!("{value:.*e}junk", random.usize(..40)),
        2 => format!(" 0x{:x}.{:x}p{}", random.u8(..), random.u64(..), random.i32(-1100..1030)),
        3 => format!("{}e{}", random.u64(..), random.i32(-345..310)),
        // Exactly half way between two doubles, or just past that.
        4 => {
            let tie = (u128::from(random.u64(1 << 52..1 << 53)) * 2 + 1) << random.u8(..70);
            format!("{tie}.{}{}", "0".repeat(random.usize(..30)), random.u8(..2))
        }
        // And between two floats.
        5 => {
            let float = f32::from_bits(random.u32(..f32::MAX.to_bits()));
            format!("{:.120e}", f64::from(float).midpoint(float.next_up().into()))
        }
        _ => format!("{value:.*}", random.usize(..12)),
    }
}

fn on_the_host(format: &str, value: f64, text: &str) -> String {
    let [format, text] = [format, text].map(|it| CString::new(it).unwrap());
    let (mut printed, mut end) = ([0; 1024], std::ptr::null_mut());
    // SAFETY: the format takes one double, the buffer's size goes with it, and `end` is left
    // pointing into `text`.
    unsafe {
        libc::snprintf(printed.as_mut_ptr(), printed.len(), format.as_ptr(), value);
        let narrow = libc::strtof(text.as_ptr(), &mut end).to_bits();
        let parsed = libc::strtod(text.as_ptr(), &mut end).to_bits();
        let printed = CStr::from_ptr(printed.as_ptr()).to_string_lossy();
        format!("{printed}|{parsed:x}|{narrow:x}|{}", end.offset_from(text.as_ptr()))
    }
}

#[test]
fn printf_and_strtod_agree_with_the_hosts() {
    let random = &mut fastrand::Rng::with_seed(1984);
    let case = |_| {
        let (format, value, text) = (any_format(random), any_double(random), any_text(random));
        (format!("{format}|{:x}|{text}\n", value.to_bits()), on_the_host(&format, value, &text))
    };
    let (questions, answers): (Vec<_>, Vec<_>) = (0..VALUES).map(case).unzip();
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("converter.c"), CONVERTER).unwrap();
    fs::write(folder.path().join("questions"), questions.concat()).unwrap();

    let mut run = Command::new(env!("CARGO_BIN_EXE_bare-objc"));
    run.current_dir(&folder).env_remove("BARE_OBJC_OPTIONS").stdin(Stdio::null());
    let output = run.args(["run", "--timeout", "600", "converter.c", "--", "questions"]).output();
    let output = output.unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let printed = String::from_utf8(output.stdout).unwrap();
    assert_eq!(printed.lines().count(), VALUES);
    let all = printed.lines().zip(&answers).zip(&questions);
    let wrong: Vec<_> = all.filter(|((ours, theirs), _)| ours != theirs).collect();
    assert!(
        wrong.is_empty(),
        "{} differ, such as {:#?}",
        wrong.len(),
        &wrong[..wrong.len().min(9)]
    );
}
