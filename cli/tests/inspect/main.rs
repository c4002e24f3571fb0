//! `--trace`, `--check`, `layout`, `isa`, `debug` and backtraces, on the programs in this folder.
//!
//! `UPDATE_SNAPSHOTS=1` rewrites the `.txt` files, and the output that the lessons quote.

mod gdb;
mod lessons;
mod project;

use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::{env, fs};

use regex_lite::Regex;
use tempfile::TempDir;

fn here() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/inspect")
}

fn command(line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_bare-objc"));
    command.current_dir(here()).stdin(Stdio::null()).args(shlex::split(line).unwrap());
    command.env("BARE_OBJC_OPTIONS", "--timeout 120 --rubbish");
    command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
    command
}

/// The exit status, and both streams as a terminal would have them.
fn outcome(mut command: Command) -> (i32, String) {
    let file = tempfile::NamedTempFile::new().unwrap();
    let stream = || file.as_file().try_clone().unwrap();
    let status = command.stdout(stream()).stderr(stream()).status().unwrap();
    let text = fs::read_to_string(file.path()).unwrap();
    // The first run of each kind also builds its library.
    let built = Regex::new(r"(?s)bare-objc: building.*Finished[^\n]*\n").unwrap();
    (status.code().unwrap(), built.replace(&text, "").into())
}

#[track_caller]
fn run(line: &str, status: i32) -> String {
    let (actual, text) = outcome(command(line));
    assert_eq!(actual, status, "{line}\n{text}");
    text
}

/// Compares all but the addresses, which move with every change to the runtime.
#[track_caller]
fn assert_snapshot(name: &str, text: &str) {
    let masks = [
        ("0x000001af[0-9a-f]{8}", "0x000001af........"),
        (r"0x[f1][0-9a-f]{8}\b", "0x........."),
        ("011010 111111000000[01]{21}", "011010 111111000000....................."),
    ];
    let mask = |text: String, (from, to)| Regex::new(from).unwrap().replace_all(&text, to).into();
    assert_exact_snapshot(name, &masks.into_iter().fold(text.into(), mask));
}

#[track_caller]
fn assert_exact_snapshot(name: &str, text: &str) {
    let path = here().join(name).with_extension("txt");
    if env::var_os("UPDATE_SNAPSHOTS").is_some() {
        fs::write(&path, text).unwrap();
    }
    assert!(fs::read_to_string(&path).unwrap() == text, "{} differs from:\n{text}", path.display());
}

/// Each pattern matches, somewhere after the one before it.
#[track_caller]
fn assert_in_order(text: &str, patterns: &[&str]) {
    patterns.iter().fold(0, |from, pattern| {
        let found = Regex::new(&format!("(?m){pattern}")).unwrap().find_at(text, from);
        found.unwrap_or_else(|| panic!("no {pattern:?} after byte {from} of:\n{text}")).end()
    });
}

/// A pattern for the place of the line that ends in this comment.
fn place(file: &str, comment: &str) -> String {
    let source = fs::read_to_string(here().join(file)).unwrap();
    let index = source.lines().position(|line| line.ends_with(&format!("// {comment}"))).unwrap();
    format!("at {file}:{}$", index + 1)
}

/// A program that is built once, and run with several arguments.
struct Built(TempDir, &'static str);

impl Built {
    fn new(source: &str, options: &'static str) -> Self {
        let folder = TempDir::new().unwrap();
        let mut build = command(&format!("run -fno-objc-arc {options} {source} -o"));
        outcome({
            build.arg(folder.path().join("elf")).args(["--", "class"]);
            build
        });
        Self(folder, options)
    }

    #[track_caller]
    fn run(&self, arguments: &str, status: i32) -> String {
        run(&format!("run {} {:?} -- {arguments}", self.1, self.0.path().join("elf")), status)
    }
}

#[test]
fn the_trace_shows_each_route_to_an_instance() {
    assert_snapshot("trace-alloc", &run("run --trace alloc routes.m", 0));
}

#[test]
fn the_trace_follows_sends_counts_and_death() {
    assert_snapshot("trace-life", &run("run --trace send,retain,dealloc life.m", 0));
}

#[test]
fn the_trace_keeps_to_its_classes_and_to_stderr() {
    let Output { stdout, stderr, .. } =
        command("run -O2 --trace all --class Pooled routes.m").output().unwrap();
    assert_eq!(stdout, b"+[Pooled allocWithZone:] runs\n");
    let trace = String::from_utf8(stderr).unwrap();
    assert_in_order(&trace, &["^routes.m:32 ", r"objc_alloc\(Pooled\)", "<Pooled: .* heap$"]);
    assert!(!trace.contains("Person"), "{trace}");
}

#[test]
fn a_trace_that_shows_nothing_says_so() {
    assert_in_order(&run("run --trace alloc --class Persn routes.m", 0), &["nothing to trace"]);
}

#[test]
fn the_trace_names_threads_and_reads_files_as_people_save_them() {
    let folder = TempDir::new().unwrap();
    let source = "\u{feff}#import <objc/NSObject.h>\r\n#include <pthread.h>\r\n\
        static void *work(void *_) { [NSObject new]; return 0; } // é\r\n\
        int main(void) { pthread_t t; [NSObject new];\r\n\
        pthread_create(&t, 0, work, 0); pthread_join(t, 0); }\r\n";
    fs::write(folder.path().join("it's é.m"), source).unwrap();
    let mut command = command("run --trace alloc \"it's é.m\"");
    command.current_dir(&folder);
    let (_, trace) = outcome(command);
    assert_in_order(&trace, &["^it's é.m:4  int main", r"^\[thread 2\] it's é.m:3  static.*é$"]);
}

#[test]
fn the_trace_keeps_the_lines_of_a_file_that_ends_them_with_cr() {
    let folder = TempDir::new().unwrap();
    let source = "#import <objc/NSObject.h>\rint main(void) {\r[NSObject new];\r}\r";
    fs::write(folder.path().join("old.m"), source).unwrap();
    let mut command = command("run --trace alloc old.m");
    command.current_dir(&folder);
    assert_in_order(&outcome(command).1, &[r"^old.m:3  \[NSObject new\];$"]);
}

#[test]
fn a_send_names_the_category_that_won() {
    let trace = run("run --trace send ../../../examples/lessons/loading.m", 0);
    assert_in_order(&trace, &[r"-\[Dog speak\] miss: the method is Dog \(Polite\)'s$"]);
}

#[test]
fn the_cache_topic_shows_growth_and_forgetting() {
    let trace = run("run --trace cache --class Wide wide.m", 0);
    assert_in_order(
        &trace,
        &["starts with 8", "grows from 8 buckets to 16", "is forgotten", "is flushed"],
    );
}

#[test]
fn queues_run_loops_and_notifications_can_be_watched() {
    assert_in_order(
        &run("run --trace queue,observe queues.m", 0),
        &[
            r#""kitchen" is free"#,
            r#"left on "kitchen""#,
            r"^\[thread \d\]",
            "runs its next work",
            "kCFRunLoopEntry",
            "is due, and fires",
            "Ready is posted",
            "is told",
            "kCFRunLoopExit",
        ],
    );
}

#[test]
fn layout_reads_a_foundation_program() {
    assert_in_order(&run("layout foundation.m", 0), &["^Team : NSObject", "_members"]);
    assert_in_order(
        &run("layout foundation.m --class NSMutableArray", 0),
        &["^NSMutableArray : NSArray"],
    );
}

#[test]
fn the_graph_has_each_class_and_its_metaclass() {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("my classes.svg");
    run(&format!("layout ../../../examples/lessons/loading.m --graph {file:?}"), 0);
    let svg = fs::read_to_string(file).unwrap();
    for name in ["NSObject", "Animal", "Dog"] {
        assert_in_order(&svg, &[&format!(">{name}<"), &format!(r">{name} \(meta\)<")]);
    }
    assert_in_order(&run("layout shapes.m --graph shapes.m", 1), &["must end in .svg"]);
}

#[test]
fn layout_draws_each_class_of_a_file_with_no_main() {
    assert_exact_snapshot("layout", &run("layout shapes.m", 0));
    assert_in_order(&run("layout shapes.m --class Circle", 1), &["no class named Circle"]);
}

#[test]
fn layout_slides_ivars_as_the_runtime_does() {
    let files = "sliding/Base.m sliding/main.m";
    let drawn = run(&format!("layout {files} --class Derived"), 0);
    let printed = run(&format!("run {files}"), 0);
    let &[offset, instance, block] = &printed.split_whitespace().collect::<Vec<_>>()[..] else {
        panic!("{printed}")
    };
    let sizes = format!("instance size {instance} .* block size {block}$");
    assert_in_order(&drawn, &[&format!("^ +{offset} .* short late "), &sizes]);
}

#[test]
fn isa_decodes_any_word() {
    let words = ["0x000025afc0043665", "800019af_c0043663", "0xfc0043660", "0", "0xdeadbeef", "6"];
    // From articles: objc4-781 and 818 on x86_64, and an Apple silicon Mac.
    let words =
        [&words[..], &["0x001d800100002215", "0x011d800100008365", "0x01000001000083e9"]].concat();
    assert_exact_snapshot(
        "isa",
        &Vec::from_iter(words.iter().map(|word| run(&format!("isa {word}"), 0))).join("\n"),
    );
    assert_in_order(&run("isa 0x10000000000000000", 2), &["expected a 64-bit word"]);
}

#[test]
fn colour_changes_nothing_but_the_colour() {
    let escapes = Regex::new("\x1b\\[[0-9;]*m").unwrap();
    for line in ["isa 0x25afc0043665", "layout shapes.m", "run --trace alloc routes.m"] {
        let plain = run(line, 0);
        let mut coloured = command(line);
        coloured.env("CLICOLOR_FORCE", "1");
        let (_, coloured) = outcome(coloured);
        assert_ne!(coloured, plain);
        assert_eq!(escapes.replace_all(&coloured, ""), plain);
    }
}

#[test]
fn every_kind_of_crash_has_a_backtrace_on_any_thread() {
    let caller = format!("provoke {}", place("crashes.m", "provoke"));
    for level in ["-O0", "-O2"] {
        let program = Built::new("crashes.m", level);
        let faults = ["fault", "jump", "inLibc"].map(|name| (name, 139));
        let stops =
            ["abort", "unrecognized", "throw", "hugeFrame", "inDealloc"].map(|it| (it, 134));
        for (name, status) in faults.into_iter().chain(stops) {
            let method = format!(r"-\[Victim {name}\] {}", place("crashes.m", name));
            assert_in_order(&program.run(name, status), &["fatal", &method, &caller, " main at "]);
            assert_in_order(&program.run(&format!("{name} thread"), status), &[&method, &caller]);
        }
        for arguments in ["overflow", "overflow thread"] {
            let report = program.run(arguments, 139);
            let method = format!(r"-\[Victim overflow\] {}", place("crashes.m", "overflow"));
            assert_in_order(&report, &["stack overflow", &method, r"that call \d+ more times"]);
            assert!(report.lines().count() < 12, "{report}");
        }
    }
}

#[test]
fn check_stops_at_each_planted_fault() {
    let program = Built::new("faults.m", "--check");
    for (name, cause) in [
        ("message", "use after free: -next was sent to <Node"),
        ("releaseFreed", "use after free: -release was sent to <Node"),
        ("retainFreed", "use after free: -retain was sent to <Node"),
        ("weakFreed", "use after free: .* <Node"),
        ("drain", "use after free: -release was sent to <Node"),
        ("callBlock", "use after free: a call was made to <__NSMallocBlock__"),
        ("writeFreed", "use after free: something wrote at offset 16 of <Node"),
        ("disposeTwice", "double free: cannot free <Node"),
        ("freeTwice", "double free: cannot free the block"),
        ("overrunObject", "write past the end: <Tag.* has 24 bytes.* offset 24"),
        ("overrunMalloc", "write past the end: the block.* has 32 bytes.* offset 32"),
    ] {
        let method = format!(r"\+\[Faults {name}\] at faults.m");
        assert_in_order(&program.run(name, 134), &[cause, "it was allocated in", &method]);
    }
    let [freed, allocated] = ["freed", "allocated"].map(|comment| place("faults.m", comment));
    assert_in_order(
        &program.run("message", 134),
        &["freed in", &freed, "allocated in", &allocated],
    );
}

#[test]
fn check_lists_leaks_and_cycles_and_nothing_that_can_be_reached() {
    let program = Built::new("faults.m", "--check");
    let reports = ["leak", "cycles", "sound", "exitHolding"].map(|name| program.run(name, 0));
    assert_exact_snapshot("check", &reports.join("\n"));
}

#[test]
fn check_follows_a_cycle_through_foundation() {
    let report = run("run --check foundation.m", 0);
    assert_in_order(&report, &["1 × Team, from main", r"cycle 1 × .*Team\._members → "]);
    assert!(!report.contains("_league"), "{report}");
}

#[test]
fn check_reports_nothing_false_on_the_acceptance_programs() {
    // Two never release these. The interpreter's closures and their scopes own each other.
    let true_leaks = [
        ("huge-extra-bytes", "1 object leaked"),
        ("miss-path-registers", "2 objects leaked"),
        ("tiny_lisp", r"cycle 4 × List\._items → block → Scope\.values → List$"),
    ];
    for entry in fs::read_dir(here().join("../../../tests/programs")).unwrap() {
        let path = entry.unwrap().path();
        let file = path.file_name().unwrap().to_str().unwrap();
        let (name, kind) = file.split_once('.').unwrap();
        if kind == "expected" {
            continue;
        }
        let arc = if kind == "arc.m" { "" } else { "-fno-objc-arc" };
        let output = command(&format!("run --check {arc} {path:?}")).output().unwrap();
        let report = String::from_utf8_lossy(&output.stderr);
        let expected = fs::read(path.with_file_name(name).with_extension("expected")).unwrap();
        assert!(output.status.success() && output.stdout == expected, "{file}\n{report}");
        let leaks = true_leaks.iter().find(|(program, _)| *program == name);
        assert_in_order(&report, &[leaks.map_or("check: nothing wrong$", |(_, leaks)| leaks)]);
    }
}
