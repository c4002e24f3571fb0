//! The checks of the runtime that need a generated program, a loop of compilations or many boots.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use tempfile::TempDir;
use walkdir::WalkDir;

fn checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

fn run(program: &Path, options: &[&str]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_bare-objc"));
    command.env_remove("BARE_OBJC_OPTIONS").stdin(Stdio::null());
    command.args(["run", "--timeout", "120"]).arg(program).args(options).output().unwrap()
}

/// Runs these files as one program that must succeed, and returns what it prints.
fn run_files(files: &[(String, String)], options: &[&str]) -> String {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let output = run(folder.path(), options);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn headers() -> Vec<String> {
    let root = checkout("runtime/include");
    let paths = WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    let headers = paths.filter(|path| path.extension().is_some_and(|it| it == "h"));
    headers.map(|path| path.strip_prefix(&root).unwrap().display().to_string()).collect()
}

#[test]
fn each_header_compiles_alone_in_each_language() {
    let mut files = vec![("main.c".into(), "int main(void) {}".into())];
    for (index, header) in headers().iter().enumerate() {
        // By its path, since the compiler keeps quiet about what it finds in a system folder.
        let include = format!("#include {:?}\n", checkout("runtime/include").join(header));
        files.extend(["c", "m", "mm"].map(|it| (format!("{index}.{it}"), include.clone())));
    }
    assert!(files.len() > 30);
    for arc in ["-fobjc-arc", "-fno-objc-arc"] {
        run_files(&files, &["-Wall", "-Wextra", "-Werror", arc]);
    }
}

/// A program that takes the address of every symbol of the ABI, and how many that is.
fn program_with_every_symbol() -> ([(String, String); 1], usize) {
    let list = fs::read_to_string(checkout("tests/abi-symbols.tsv")).unwrap();
    let symbols: Vec<_> = list.lines().skip(1).filter_map(|it| it.split('\t').next()).collect();
    let mut source: String = headers().iter().map(|it| format!("#include <{it}>\n")).collect();
    let mut addresses = String::new();
    for (index, symbol) in symbols.iter().enumerate() {
        if symbol.contains('$') || symbol.starts_with("_Z") {
            writeln!(source, "extern char unnamable{index} __asm__(\"{symbol}\");").unwrap();
            writeln!(addresses, "&unnamable{index},").unwrap();
        } else {
            writeln!(addresses, "&{symbol},").unwrap();
        }
    }
    source += &format!(
        r#"#include <stdio.h>
        const void *volatile addresses[] = {{ {addresses} }};
        int main(void) {{
            int linked = 0;
            for (size_t i = 0; i < sizeof addresses / sizeof *addresses; i++) linked += !!addresses[i];
            printf("%d", linked);
        }}"#
    );
    ([("main.m".into(), source)], symbols.len())
}

#[test]
fn every_symbol_of_the_abi_links_and_is_declared() {
    let (program, count) = program_with_every_symbol();
    assert_eq!(run_files(&program, &["-fno-objc-arc"]), count.to_string());
}

/// In the library for `--check`, no entry point leaves by a tail call.
#[test]
fn an_exception_passes_an_entry_point_that_has_a_frame() {
    let program = checkout("tests/runtime/throwing-entry-points.mm");
    let output = run(&program, &["--check", "-fno-objc-arc"]);
    let expected = fs::read_to_string(program.with_extension("expected")).unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), expected);
}

/// Prints the instructions spent before `main`, then on finding every class and calling each of its
/// methods by name, then on doing that again.
const LOOK_UP_EVERYTHING: &str = r#"
#import <objc/NSObject.h>
#import <objc/message.h>
#include <stdio.h>
#include <stdlib.h>
static double now(void) {
    return __builtin_arm_rsr64("cntvct_el0") * 1e9 / __builtin_arm_rsr64("cntfrq_el0");
}
int main(void) {
    printf("%.0f", now());
    for (int round = 0; round < 2; round++) {
        double spent = 0;
        for (int c = 0; c < CLASSES; c++) {
            char name[16], selectors[METHODS][16];
            sprintf(name, "C%04d", c);
            for (int m = 0; m < METHODS; m++) sprintf(selectors[m], "c%04dm%02d", c, m);
            double start = now();
            id object = [objc_getClass(name) new];
            for (int m = 0; m < METHODS; m++)
                if (((int (*)(id, SEL))objc_msgSend)(object, sel_getUid(selectors[m])) != c + m) abort();
            spent += now() - start;
        }
        printf(" %.0f", spent);
    }
}"#;

/// Instructions per class. Classes form chains of five, and each method has a name of its own that
/// compiled code also sends, so that the loader meets it.
fn costs_of_a_program(classes: usize) -> Vec<f64> {
    const METHODS: usize = 20;
    const CLASSES_PER_FILE: usize = 250;
    let mut files = vec![("main.m".to_owned(), LOOK_UP_EVERYTHING.to_owned())];
    for first in (0..classes).step_by(CLASSES_PER_FILE) {
        let mut text = String::from("#import <objc/NSObject.h>\n");
        for class in first..first + CLASSES_PER_FILE {
            let parent =
                if class % 5 == 0 { "NSObject".into() } else { format!("C{:04}", class - 1) };
            writeln!(text, "@interface C{class:04} : {parent} @end @implementation C{class:04}")
                .unwrap();
            for method in 0..METHODS {
                let name = format!("c{class:04}m{method:02}");
                let result = class + method;
                writeln!(
                    text,
                    "- (int){name} {{ return _cmd == @selector({name}) ? {result} : -1; }}"
                )
                .unwrap();
            }
            text += "@end\n";
        }
        files.push((format!("classes{first}.m"), text));
    }
    let sizes = [format!("-DCLASSES={classes}"), format!("-DMETHODS={METHODS}")];
    let options = ["--icount", "--cores", "1", "-O0", "-fno-objc-arc", &sizes[0], &sizes[1]];
    let printed = run_files(&files, &options);
    printed.split(' ').map(|it| it.parse::<f64>().unwrap() / classes as f64).collect()
}

#[test]
fn start_up_and_look_up_grow_no_faster_than_the_program() {
    let (tenth, whole) = (costs_of_a_program(500), costs_of_a_program(5000));
    for (index, phase) in ["start-up", "first look-up", "later look-up"].iter().enumerate() {
        let (tenth, whole) = (tenth[index], whole[index]);
        println!("{phase}: {whole:.0} instructions a class of 5,000, and {tenth:.0} of 500");
        assert!(whole <= 1.1 * tenth, "{phase}");
    }
}

#[test]
fn a_failed_allocation_is_never_a_fault_a_hang_or_a_wrong_answer() {
    const OUT_OF_MEMORY: i32 = 134;
    let folder = TempDir::new().unwrap();
    let elf = folder.path().join("program.elf");
    let options = ["-O2", "-fno-objc-arc", "--output", elf.to_str().unwrap()];
    assert!(run(&checkout("tests/runtime/allocation-failure.mm"), &options).status.success());

    let mut endings = BTreeSet::new();
    for allowed in 0.. {
        let output = run(&elf, &["--cores", "1", "--memory", "64M", "--", &allowed.to_string()]);
        let [stdout, stderr] =
            [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
        let ending = match output.status.code() {
            Some(0) => stdout.trim(),
            Some(OUT_OF_MEMORY) if stderr.contains("out of memory") => "out of memory",
            _ => panic!("after {allowed} allocations: {}\n{stdout}{stderr}", output.status),
        };
        endings.insert(ending.to_owned());
        if ending == "finished" {
            println!("the program makes {allowed} allocations");
            break;
        }
    }
    assert!(endings.iter().eq([
        "bad-alloc handler",
        "finished",
        "nil",
        "out of memory",
        "recovered"
    ]));
}
