//! `bare-objc run`, as its users meet it.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

const HELLO: &str = "#include <stdio.h>\nint main(void) { puts(\"hello\"); }\n";
const ECHO_ARGUMENTS: &str = r#"#include <stdio.h>
int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) printf("[%s]", argv[i]);
    fputs("aside\n", stderr);
    return 42;
}"#;
const CAT: &str =
    "#include <stdio.h>\nint main(void) { for (int c; (c = getchar()) != EOF;) putchar(c); }";
const SPIN: &str = r#"#include <stdio.h>
int main(void) { puts("spinning"); fflush(stdout); for (;;) __asm__ volatile(""); }"#;
const AWKWARD_WORDS: [&str; 8] = ["a b", "", "it's \"x\"", "a,b=c", "$HOME", "é%20", "-O2", "x\ny"];

/// A user's folder.
struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        fs::create_dir(folder.path().join(".tmp")).unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        Self(folder)
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_bare-objc"));
        command.current_dir(&self.0).env("TMPDIR", self.0.path().join(".tmp"));
        command.env_remove("BARE_OBJC_OPTIONS").stdin(Stdio::null());
        command.args(["run", "--timeout", "60"]).args(arguments);
        command
    }

    fn run(&self, arguments: &[&str]) -> Output {
        self.command(arguments).output().unwrap()
    }

    fn start(&self, arguments: &[&str]) -> Child {
        let mut command = self.command(arguments);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).process_group(0).spawn().unwrap()
    }

    fn temporary_files(&self) -> usize {
        fs::read_dir(self.0.path().join(".tmp")).unwrap().count()
    }

    fn has_qemu_running(&self) -> bool {
        let mark = self.0.path().to_str().unwrap();
        let commands = fs::read_dir("/proc").unwrap().flatten().map(|it| it.path().join("cmdline"));
        commands.flat_map(fs::read_to_string).any(|it| it.contains("qemu") && it.contains(mark))
    }
}

fn run_file(name: &str, text: &str, options: &[&str]) -> Output {
    Folder::with(&[(name, text)]).run(&[&[name], options].concat())
}

#[track_caller]
fn assert_prints(output: Output, status: i32, stdout: &str) {
    let printed = String::from_utf8_lossy(&output.stdout);
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert_eq!((output.status.code(), &*printed), (Some(status), stdout), "{stderr}");
}

/// Checks that the run failed for the named cause, and not for want of time.
#[track_caller]
fn assert_fails(output: Output, causes: &[&str]) -> String {
    let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
    assert!(!matches!(output.status.code(), None | Some(0 | 124)), "{}\n{stderr}", output.status);
    assert_eq!(String::from_utf8_lossy(&output.stdout), "");
    for cause in causes {
        assert!(stderr.contains(cause), "no {cause:?} in:\n{stderr}");
    }
    stderr
}

#[test]
fn with_no_file_it_walks_through_alloc() {
    let output = Folder::with(&[]).run(&[]);
    let stdout = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success());
    assert!(stdout.contains("the instance is 24 bytes; to 16, its block is 32"), "{stdout}");
    assert!(stdout.contains("(Person)\n   magic              0x1a\n"), "{stdout}");
    assert!(stdout.ends_with("the weak reference is nil\n"), "{stdout}");
}

#[test]
fn arguments_streams_and_status_are_the_programs() {
    let folder = Folder::with(&[("echo.c", ECHO_ARGUMENTS)]);
    let output = folder.run(&[&["echo.c", "--"], &AWKWARD_WORDS[..]].concat());
    assert!(output.stderr.ends_with(b"aside\n"));
    assert_prints(output, 42, &format!("[{}]", AWKWARD_WORDS.join("][")));
    assert_eq!(folder.temporary_files(), 0);
}

#[test]
fn the_dry_runs_command_works_in_a_shell() {
    let folder = Folder::with(&[("it's, here.c", ECHO_ARGUMENTS)]);
    let dry_run = folder.run(&[&["--dry-run", "it's, here.c", "--"], &AWKWARD_WORDS[..]].concat());
    let line = String::from_utf8(dry_run.stdout).unwrap();
    assert!(dry_run.status.success() && line.lines().count() == 1, "{line}");
    let output = Command::new("timeout").args(["60", "sh", "-c", &line]).output().unwrap();
    assert_prints(output, 42, &format!("[{}]", AWKWARD_WORDS.join("][")));
}

#[test]
fn too_many_arguments_are_refused_and_not_cut() {
    let long = "x".repeat(100_000);
    assert_prints(run_file("echo.c", ECHO_ARGUMENTS, &["--", &long]), 42, &format!("[{long}]"));
    assert_fails(run_file("echo.c", ECHO_ARGUMENTS, &["--", &long, &long]), &["arguments exceed"]);
}

#[test]
fn every_byte_of_stdin_arrives_and_then_its_end() {
    let folder = Folder::with(&[("cat.c", CAT)]);
    let input: Vec<u8> = (0..=255).cycle().take(100_000).collect();
    let path = folder.0.path().join("input");
    fs::write(&path, &input).unwrap();
    let output = folder.command(&["cat.c"]).stdin(fs::File::open(path).unwrap()).output().unwrap();
    assert!(output.status.success() && output.stdout == input);
    assert_prints(folder.run(&["cat.c"]), 0, "");
}

#[test]
fn a_prompt_shows_before_its_answer_is_read() {
    let source = r#"#include <stdio.h>
        int main(void) { int n; printf("n? "); scanf("%d", &n); printf("%d\n", 2 * n); }"#;
    let folder = Folder::with(&[("ask.c", source)]);
    let mut child = folder.start(&["ask.c"]);
    let mut prompt = [0; 3];
    child.stdout.as_mut().unwrap().read_exact(&mut prompt).unwrap();
    assert_eq!(&prompt, b"n? ");
    child.stdin.as_mut().unwrap().write_all(b"21\n").unwrap();
    assert_prints(child.wait_with_output().unwrap(), 0, "42\n");
}

#[test]
fn no_signal_leaves_qemu_behind() {
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGKILL] {
        let folder = Folder::with(&[("spin.c", SPIN)]);
        let mut child = folder.start(&["spin.c"]);
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        assert!(folder.has_qemu_running());
        // SAFETY: the child is ours and not yet reaped, so its number names no other group.
        unsafe { libc::killpg(child.id() as i32, signal) };
        assert_eq!(child.wait().unwrap().signal(), Some(signal));
        let deadline = Instant::now() + Duration::from_secs(10);
        while folder.has_qemu_running() {
            assert!(signal == libc::SIGKILL && Instant::now() < deadline);
        }
        assert!(signal == libc::SIGKILL || folder.temporary_files() == 0);
    }
}

#[test]
fn the_program_stops_when_its_reader_does() {
    let source = "#include <stdio.h>\nint main(void) { for (;;) puts(\"y\"); }";
    let folder = Folder::with(&[("yes.c", source)]);
    let mut child = folder.start(&["yes.c"]);
    child.stdout.take().unwrap().read_exact(&mut [0; 2]).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(141));
}

#[test]
fn a_timeout_ends_the_program_and_keeps_its_output() {
    let output = run_file("spin.c", SPIN, &["--timeout", "3"]);
    assert!(String::from_utf8_lossy(&output.stderr).contains("timed out"));
    assert_prints(output, 124, "spinning\n");
}

#[test]
fn a_folder_of_mixed_languages_builds_with_clangs_options() {
    let main = r#"#import "Counter.h"
        #include <extra.h>
        #include <stdio.h>
        int twice(int);
        int main(void) { printf("%d %s %d\n", twice([[Counter new] next]), WORD, EXTRA); }"#;
    let folder = Folder::with(&[
        ("app/main.m", main),
        (
            "app/model/Counter.h",
            "#import <objc/NSObject.h>\n@interface Counter : NSObject\n- (int)next;\n@end\n",
        ),
        (
            "app/model/Counter.mm",
            "#import \"Counter.h\"\n@implementation Counter\n- (int)next { auto n = 4; return n; }\n@end\n",
        ),
        ("app/twice.c", "int twice(int n) { return 2 * n; }"),
        ("app/._main.m", "not source"),
        ("my headers/extra.h", "#define EXTRA 3\n"),
    ]);
    let options = "app -O2 -g -I 'my headers' '-DWORD=\"a b\"' -Wall -Werror -std=gnu11 -fobjc-arc \
                   -lobjc -lm -framework Foundation";
    let options = shlex::split(options).unwrap();
    assert_prints(
        folder.run(&options.iter().map(String::as_str).collect::<Vec<_>>()),
        0,
        "8 a b 3\n",
    );
}

#[test]
fn a_program_may_define_a_name_that_a_library_has() {
    let folder = Folder::with(&[
        ("a.c", "int atoi(const char *);\nint main(void) { return atoi(\"1\"); }"),
        ("b.c", "int atoi(const char *text) { return 7; }"),
    ]);
    assert_prints(folder.run(&["a.c", "b.c"]), 7, "");
    let own = "int object_copy(void) { return 8; }\nint main(void) { return object_copy(); }";
    assert_prints(run_file("own.c", own, &[]), 8, "");
}

#[test]
fn foundation_is_linked_when_it_is_used_and_only_then() {
    let class = r#"int printf(const char *, ...); void *objc_lookUpClass(const char *);
        int main(void) { printf("%d", !!objc_lookUpClass("NSArray")); }"#;
    assert_prints(run_file("a.c", class, &[]), 0, "0");
    let by_symbol = format!(
        "{class} void NSLog(void *, ...); void (*f)(void *, ...) = NSLog; \
                             __attribute__((constructor)) void keep(void) {{ if (!f) f(0); }}"
    );
    assert_prints(run_file("a.c", &by_symbol, &[]), 0, "1");
    for import in ["#import <Foundation/Foundation.h>", "@import Foundation;"] {
        let main = r#"int main(void) { printf("%d", !!objc_lookUpClass("NSArray")); }"#;
        assert_prints(
            run_file("a.m", &format!("{import}\n#import <objc/runtime.h>\n{main}"), &[]),
            0,
            "1",
        );
    }
}

#[test]
fn files_work_as_people_save_and_name_them() {
    let saved_on_windows = format!("\u{feff}{}", HELLO.replace('\n', "\r\n"));
    for name in ["my café/it's \"a\", b.m", "@at.m", "LOUD.M", "$(x) %s.c"] {
        assert_prints(run_file(name, &saved_on_windows, &[]), 0, "hello\n");
    }
}

#[test]
fn a_kept_elf_file_runs_again_and_no_source_is_overwritten() {
    let folder = Folder::with(&[("hello.c", HELLO)]);
    assert_prints(folder.run(&["hello.c", "--output", "kept"]), 0, "hello\n");
    assert_prints(folder.run(&["kept", "--output", "kept"]), 0, "hello\n");
    assert_fails(folder.run(&["kept", "-o", "hello.c"]), &["hello.c", "not an ELF file"]);
    assert_eq!(fs::read_to_string(folder.0.path().join("hello.c")).unwrap(), HELLO);
}

#[test]
fn the_machine_has_the_cores_and_memory_asked_for() {
    let source = r#"#include <stdio.h>
        #include <stdlib.h>
        #include <unistd.h>
        int main(void) { printf("%ld %d", sysconf(_SC_NPROCESSORS_ONLN), !!malloc(500 << 20)); }"#;
    assert_prints(run_file("machine.c", source, &[]), 0, "4 1");
    assert_prints(run_file("machine.c", source, &["--cores", "2", "--memory", "64M"]), 0, "2 0");
    assert_prints(run_file("machine.c", source, &["--board", "raspi3b"]), 0, "4 1");
    assert_fails(run_file("machine.c", source, &["--board=raspi3b", "--cores=1"]), &["four cores"]);
}

#[test]
fn a_send_with_no_cast_is_told_its_option() {
    let old = r#"#import <objc/NSObject.h>
        #import <objc/message.h>
        int main(void) { return !objc_msgSend([NSObject class], @selector(self)); }"#;
    assert_fails(run_file("old.m", old, &[]), &["add -DOBJC_OLD_DISPATCH_PROTOTYPES"]);
    assert_prints(run_file("old.m", old, &["-DOBJC_OLD_DISPATCH_PROTOTYPES"]), 0, "");
}

#[test]
fn arc_is_named_only_when_it_is_why_a_file_fails() {
    let manual = "#import <objc/NSObject.h>\nint main(void) { [[NSObject new] release]; }";
    assert_fails(run_file("old.m", manual, &[]), &["old.m:2:", "add --no-arc old.m"]);
    assert_prints(run_file("old.m", manual, &["-fno-objc-arc"]), 0, "");
    let typo = run_file("typo.m", "int main(void) { return nope; }", &[]);
    assert!(!assert_fails(typo, &["typo.m:1:25", "undeclared identifier 'nope'"]).contains("ARC"));
}

#[test]
fn a_missing_or_wrong_file_is_named() {
    let folder = Folder::with(&[("notes.txt", "hello"), ("empty/notes.txt", "")]);
    assert_fails(folder.run(&["gone.m"]), &["gone.m", "No such file"]);
    assert_fails(folder.run(&["notes.txt"]), &["notes.txt", "neither source"]);
    assert_fails(folder.run(&["empty"]), &["empty holds no"]);
    assert_fails(folder.run(&["/bin/sh"]), &["/bin/sh is not a bare-objc program"]);
}

#[test]
fn a_missing_tool_is_named_with_its_package() {
    let folder = Folder::with(&[("hello.c", HELLO)]);
    assert_prints(folder.run(&["hello.c", "-o", "hello"]), 0, "hello\n");
    let without_tools = |file| folder.command(&[file]).env("PATH", "/nowhere").output().unwrap();
    assert_fails(without_tools("hello.c"), &["cannot find clang", "apt install clang-19"]);
    assert_fails(without_tools("hello"), &["qemu-system-aarch64", "apt install qemu-system-arm"]);

    let mut doctor = Command::new(env!("CARGO_BIN_EXE_bare-objc"));
    assert!(doctor.arg("doctor").output().unwrap().status.success());
    // This one runs, and compiles nothing.
    let output = doctor.env("BARE_OBJC_CLANG", "true").output().unwrap();
    let report = String::from_utf8(output.stdout).unwrap();
    assert!(!output.status.success() && report.contains("broken   programs"), "{report}");
}

#[test]
fn a_missing_symbol_is_named() {
    let source = "#import <objc/NSObject.h>\n@interface Ghost : NSObject\n@end\n\
                  void absent(void);\nint main(void) { absent(); [Ghost new]; }";
    assert_fails(run_file("a.m", source, &[]), &["a.m:5", "`absent`", "the class Ghost"]);
    let source = "#include <sys/socket.h>\nint main(void) { return socket(AF_INET, 0, 0); }";
    assert_fails(run_file("net.c", source, &[]), &["the C library has no `socket`"]);
    assert_fails(run_file("library.c", "int x;", &[]), &["`main`"]);
}

#[test]
fn each_fatal_mistake_is_named() {
    let prelude = "#import <objc/NSObject.h>\n@interface NSObject (Ghost)\n- (void)haunt;\n@end\n\
                   @interface Big : NSObject { char bytes[4000]; }\n@end\n@implementation Big\n@end\n\
                   int down(int n) { return down(n + 1) + 1; }\n";
    for (statements, cause) in [
        ("[[Big new] haunt];", "-[Big haunt]: unrecognized selector"),
        ("for (;;) [Big new];", "memory"),
        ("return *(volatile int *)0;", "null"),
        ("return down(0);", "stack overflow"),
        ("volatile char huge[1 << 28]; huge[0] = 1;", "stack overflow"),
    ] {
        let source = format!("{prelude}int main(void) {{ {statements} }}");
        assert_fails(
            run_file("a.m", &source, &["-fno-objc-arc", "-w", "--memory", "32M"]),
            &[cause],
        );
    }
}
