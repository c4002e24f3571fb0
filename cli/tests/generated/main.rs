//! Random programs must print the same with the optimiser as at `-O0`.
//!
//! `BARE_OBJC_SEEDS=FIRST..END` runs those seeds in place of the quick batch.

mod program;

use std::ops::Range;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

use program::Features;

/// The survey covers a whole image, so the programs in one all have the same features.
const PROGRAMS_IN_AN_IMAGE: u64 = 5;

/// `-O0` leaves a result in the pool whenever its call has a cleanup, so objects die later there.
/// This is what `-O2` starts from, where each must die at just the same point.
const UNOPTIMISED: &[&str] =
    &["-O2", "-fno-whole-program", "-Xclang", "-disable-llvm-passes", "-DUNOPTIMISED"];

fn kinds() -> Vec<Features> {
    let none = Features::default();
    vec![
        none,
        Features { threads: true, ..none },
        Features { throws: true, ..none },
        Features { throws: true, leaks: true, ..none },
        Features { unrecognised: true, leaks: true, ..none },
        Features { swizzles: true, initialises: true, ..none },
        Features { reclasses: true, swizzles: true, ..none },
        Features { forwards: true, initialises: true, threads: true, throws: true, ..none },
        Features { open: true, reclasses: true, swizzles: true, threads: true, ..none },
        Features { open: true, throws: true, leaks: true, ..none },
    ]
}

fn source(seeds: Range<u64>, features: Features) -> String {
    let import = if features.unrecognised { "#import <Foundation/Foundation.h>\n" } else { "" };
    let programs: String = seeds.clone().map(|seed| program::write(seed, features)).collect();
    let calls: String = seeds.map(|seed| format!("run{seed}(); ")).collect();
    format!("{import}{}{programs}int main(void) {{ {calls}}}\n", include_str!("prelude.h"))
}

fn run(file: &Path, features: Features, level: &[&str]) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_bare-objc"));
    command.args(["run", "--timeout", "120", "-w"]).args(level).arg(file).stdin(Stdio::null());
    let output = command
        .args((features.throws && !features.leaks).then_some("-fobjc-arc-exceptions"))
        .output()
        .unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    let messages =
        Vec::from_iter(stderr.lines().filter(|it| !it.contains("unrecognized selector")));
    assert!(
        output.status.success() && !stderr.contains("building file by file"),
        "{} with {level:?}: {}\n{}",
        file.display(),
        output.status,
        messages.join("\n")
    );
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn random_programs_print_the_same_with_the_optimiser() {
    let kinds = kinds();
    let chosen = env::var("BARE_OBJC_SEEDS").ok().map(|range| {
        let (first, end) = range.split_once("..").expect("BARE_OBJC_SEEDS is FIRST..END");
        first.parse().unwrap()..end.parse().unwrap()
    });
    let seeds = chosen.unwrap_or(0..PROGRAMS_IN_AN_IMAGE * kinds.len() as u64);
    for image in seeds.start / PROGRAMS_IN_AN_IMAGE..seeds.end.div_ceil(PROGRAMS_IN_AN_IMAGE) {
        let features = kinds[image as usize % kinds.len()];
        let seeds = image * PROGRAMS_IN_AN_IMAGE..(image + 1) * PROGRAMS_IN_AN_IMAGE;
        // It is left there if the test fails.
        let file =
            Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("generated-{}.m", seeds.start));
        fs::write(&file, source(seeds.clone(), features)).unwrap();
        let optimised = run(&file, features, &["-O2"]);
        assert_eq!(optimised.lines().count(), seeds.count());
        let agrees_with = |level: &[&str], fields: usize| {
            let cut = |text: &str| {
                Vec::from_iter(
                    text.lines().map(|it| Vec::from_iter(it.split(',').take(fields)).join(",")),
                )
            };
            let plain = run(&file, features, level);
            assert_eq!(cut(&optimised), cut(&plain), "{}, against {level:?}", file.display());
        };
        agrees_with(&["-O0"], if features.leaks { 1 } else { 2 });
        if !features.leaks {
            agrees_with(UNOPTIMISED, 3);
        }
        fs::remove_file(file).unwrap();
    }
}
