//! `--serial`, against the loader at the far end of a pty.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::os::fd::{FromRawFd, IntoRawFd};
use std::process::{Command, Output};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread;

use bare_objc_loader::{Frame, Receiver, Reply, Request, Verdict};
use serialport::{SerialPort, TTYPort};

use crate::board::{Board, RASPI3B, VIRT, bare_objc, checkout};

const PROGRAM: &str = r#"
#include <stdio.h>
#include <string.h>
int main(int argc, char **argv) {
    printf("%d %s\n", argc, argv[1]);
    fflush(stdout);
    while (!strcmp(argv[1], "hang")) {}
    for (int c; (c = getchar()) != EOF;) putchar(c);
    fputs("aside\n", stderr);
    return 42;
}
"#;

/// What the cable does to the byte at each position in its stream. `None` loses it.
type Fault = fn(usize, u8) -> Option<u8>;

const CLEAN: Fault = |_, byte| Some(byte);

struct Bench {
    board: Board,
    device: String,
    /// Bytes that the host has sent.
    sent: Arc<AtomicUsize>,
    /// Held open, so that the pty outlasts each command.
    port: File,
}

impl Bench {
    fn new(machine: &str, outward: Fault, inward: Fault) -> Self {
        let mut board = Board::boot(machine, |image| image.arg("--loader"));
        board.read_through("waiting");
        fs::write(board.folder.path().join("main.c"), PROGRAM).unwrap();
        let (cable, port) = TTYPort::pair().unwrap();
        let device = port.name().unwrap();
        // SAFETY: each descriptor is open, and its port gives it up.
        let [cable, port] = [cable, port].map(|it| unsafe { File::from_raw_fd(it.into_raw_fd()) });
        let sent = carry(cable.try_clone().unwrap(), board.qemu.stdin.take().unwrap(), outward);
        carry(board.qemu.stdout.take().unwrap(), cable, inward);
        Self { board, device, sent, port }
    }

    fn run(&self) -> Command {
        let mut command = bare_objc("run");
        command.args(["--serial", &self.device, "main.c"]).current_dir(&self.board.folder);
        command
    }

    /// Runs the program to its end, and gives the bytes that took.
    fn check_run(&self, input: &[u8]) -> usize {
        let (path, before) = (self.board.folder.path().join("input"), self.sent.load(SeqCst));
        fs::write(&path, input).unwrap();
        let output = self.run().args(["--", "a b"]).stdin(File::open(path).unwrap()).output();
        let Output { status, stdout, stderr } = output.unwrap();
        assert_eq!(String::from_utf8_lossy(&stderr).lines().last(), Some("aside"));
        assert_eq!((status.code(), stdout), (Some(42), [b"2 a b\n", input].concat()));
        self.sent.load(SeqCst) - before
    }
}

fn carry(
    mut from: impl Read + Send + 'static,
    mut to: impl Write + Send + 'static,
    fault: Fault,
) -> Arc<AtomicUsize> {
    let count = Arc::new(AtomicUsize::new(0));
    let position = count.clone();
    thread::spawn(move || {
        let mut buffer = [0; 4096];
        while let Ok(length @ 1..) = from.read(&mut buffer) {
            let harm = |&byte| fault(position.fetch_add(1, SeqCst), byte);
            _ = to.write_all(&buffer[..length].iter().filter_map(harm).collect::<Vec<_>>());
        }
    });
    count
}

#[test]
fn a_program_crosses_a_noisy_line_once_and_gives_way_when_it_hangs() {
    let outward: Fault = |at, byte| match at {
        3 | 2000 | 9000 => Some(byte ^ 0x10),
        5000 => Some(0),
        7000 | 12_000..12_100 => None,
        _ => Some(byte),
    };
    let inward: Fault = |at, byte| Some(if at == 150 { !byte } else { byte });
    let bench = Bench::new(RASPI3B, outward, inward);
    let every_byte: Vec<u8> = (0..=255).cycle().take(3000).collect();
    assert!(bench.check_run(&every_byte) > 20_000, "it should pass the last fault");

    let output = bench.run().args(["--timeout", "3", "--", "hang"]).output().unwrap();
    assert_eq!((output.status.code(), output.stdout), (Some(124), b"2 hang\n".into()));
    assert!(bench.check_run(b"next\n") < 2000, "it should still be in the board's memory");
}

#[test]
fn an_upload_comes_down_to_a_fast_rate_that_the_line_holds() {
    static FAST_BYTES: AtomicUsize = AtomicUsize::new(0);
    static PORT: OnceLock<Mutex<TTYPort>> = OnceLock::new();
    let outward: Fault = |_, byte| match PORT.get()?.lock().unwrap().baud_rate().unwrap() {
        921_601.. => Some(!byte),
        rate => {
            FAST_BYTES.fetch_add(usize::from(rate > 115_200), SeqCst);
            Some(byte)
        }
    };
    let bench = Bench::new(RASPI3B, outward, CLEAN);
    // SAFETY: the descriptor is a new one, for a terminal.
    let port = unsafe { TTYPort::from_raw_fd(bench.port.try_clone().unwrap().into_raw_fd()) };
    PORT.get_or_init(|| port.into());
    PORT.wait().lock().unwrap().set_exclusive(false).unwrap();
    bench.port.unlock().unwrap();
    bench.check_run(b"");
    assert!(FAST_BYTES.load(SeqCst) > 20_000, "a busy host may go lower, but not at once");
}

#[test]
fn a_damaged_answer_is_sent_again_and_damaged_output_is_reported() {
    // COBS leaves these bytes as they are, and nothing else on the line has eight in a row.
    fn spoil_first_run(byte: u8, of: u8, run: &AtomicUsize) -> Option<u8> {
        let next = |length| if length >= 8 || byte == of { length + 1 } else { 0 };
        Some(byte ^ u8::from(run.update(SeqCst, SeqCst, next) == 7 && byte == of))
    }
    static RUNS: [AtomicUsize; 2] = [const { AtomicUsize::new(0) }; 2];
    let bench = Bench::new(
        VIRT,
        |_, byte| spoil_first_run(byte, b'i', &RUNS[0]),
        |_, byte| spoil_first_run(byte, b'o', &RUNS[1]),
    );
    bench.check_run(&[b'i'; 20]);
    assert!(RUNS[0].load(SeqCst) > 8);
    let Output { status, stdout, stderr } =
        bench.run().args(["--", "oooooooooo"]).output().unwrap();
    assert_eq!((status.code(), stdout), (Some(1), vec![]));
    assert!(String::from_utf8_lossy(&stderr).contains("status 42, but 1 of its packets"));
}

/// The first loaders answer a hello with `Done`, and call a request for another rate damaged.
#[test]
fn a_loader_that_cannot_change_its_rate_is_not_asked_to() {
    let (cable, port) = TTYPort::pair().unwrap();
    // SAFETY: the descriptor is open, and its port gives it up.
    let mut cable = unsafe { File::from_raw_fd(cable.into_raw_fd()) };
    let loader = thread::spawn(move || {
        let (mut kept, mut image) = (vec![0; 16 << 20], vec![0; 16 << 20]);
        let mut receiver = Receiver::new(&mut kept, &mut image);
        for mut frame in BufReader::new(cable.try_clone().unwrap()).split(0).map(Result::unwrap) {
            let Some((request, to)) = Request::decode(&mut frame) else { continue };
            assert!(!matches!(request, Request::Rate(_)));
            let verdict = match receiver.serve(request) {
                Verdict::Flexible => Verdict::Done,
                Verdict::Starting(_) => Verdict::Starting(0),
                verdict => verdict,
            };
            cable.write_all(&Reply { to, verdict }.encode()).unwrap();
            if verdict == Verdict::Starting(0) {
                cable
                    .write_all(Frame { kind: 4, number: 0, bytes: &[7] }.seal(&mut [0; 20]).0)
                    .unwrap();
                break;
            }
        }
        cable
    });
    let output = bare_objc("run").args(["--serial", &port.name().unwrap()]).output().unwrap();
    assert_eq!(output.status.code(), Some(7), "{output:?}");
    loader.join().unwrap();
}

#[test]
fn a_hopeless_line_runs_nothing() {
    let outward: Fault = |at, byte| Some(byte ^ u8::from(at % 500 == 499));
    let output = Bench::new(VIRT, outward, CLEAN).run().args(["--", "x"]).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("nothing was run"), "{output:?}");
    assert_eq!((output.status.code(), output.stdout), (Some(1), vec![]));
}

#[test]
fn cargo_test_reports_over_the_line() {
    let bench = Bench::new(VIRT, CLEAN, CLEAN);
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["test", "--package", "bare-objc-target-tests", "--test", "runtime", "isa::"]);
    cargo.current_dir(checkout(""));
    let output = cargo.env("BARE_OBJC_OPTIONS", format!("--serial {}", bench.device)).output();
    let output = output.unwrap();
    assert!(output.status.success() && bench.sent.load(SeqCst) > 10_000, "{output:?}");
    assert!(!String::from_utf8_lossy(&output.stdout).contains(" 0 passed"));
}

#[test]
fn a_missing_port_is_named() {
    let output = bare_objc("run").args(["--serial", "no-such-port"]).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot open no-such-port"));
    assert_eq!(output.status.code(), Some(1));
}

#[test]
fn tests_go_on_after_one_crashes_and_one_hangs() {
    const TESTS: &str = "#import <XCTest/XCTest.h>\n@interface A : XCTestCase\n@end\n\
        @implementation A\n\
        - (void)test1 { abort(); }\n\
        - (void)test2 { self.executionTimeAllowance = 1; for (;;) __asm__ volatile(\"\"); }\n\
        - (void)test3 {}\n@end\n";
    let bench = Bench::new(RASPI3B, CLEAN, CLEAN);
    fs::write(bench.board.folder.path().join("tests.m"), TESTS).unwrap();
    let mut test = bare_objc("test");
    test.args(["--serial", &bench.device, "tests.m"]).current_dir(&bench.board.folder);
    let output = test.output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    let verdicts = ["test1] : crashed", "test2] : timed out after 1s", "test3]' passed"];
    assert!(
        output.status.code() == Some(1) && verdicts.iter().all(|it| text.contains(it)),
        "{text}"
    );
}
