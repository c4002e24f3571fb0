//! The emulated machine at its limits.

use std::fs;
use std::io::Read;
use std::process::{Command, Stdio};

#[test]
fn a_timeout_ends_a_run_whose_output_nobody_reads() {
    let folder = tempfile::tempdir().unwrap();
    let source = "#include <stdio.h>\nint main(void) { for (;;) puts(\"more and more\"); }";
    fs::write(folder.path().join("main.c"), source).unwrap();
    let (mut reader, writer) = std::io::pipe().unwrap();
    let mut command = Command::new("timeout");
    command.args([
        "-sKILL",
        "600",
        env!("CARGO_BIN_EXE_bare-objc"),
        "run",
        "--timeout",
        "5",
        "main.c",
    ]);
    command.current_dir(&folder).stdin(Stdio::null());
    let status = command.stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap();
    assert_eq!(status.code(), Some(124));
    drop(command);
    let mut output = String::new();
    reader.read_to_string(&mut output).unwrap();
    assert!(output.contains("more and more"));
}
