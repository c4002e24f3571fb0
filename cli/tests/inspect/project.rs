//! Each way of seeing inside, on the project that `bare-objc new` makes.

use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use super::gdb::visits;
use super::{assert_in_order, command, outcome};

#[test]
fn a_cargo_project_can_be_drawn_traced_checked_and_debugged() {
    let parent = TempDir::with_prefix("my projects").unwrap();
    let project = parent.path().join("zoo");
    assert_eq!(outcome(command(&format!("new {project:?}"))).0, 0);
    let inside = |mut command: Command| {
        command.env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("project"));
        command.current_dir(&project);
        let (status, output) = outcome(command);
        assert_eq!(status, 0, "{output}");
        output
    };

    let drawn = inside(command("layout ."));
    assert_in_order(&drawn, &["^Counter : NSObject", "instance size 16"]);
    assert!(!drawn.contains("NSBlock"), "{drawn}");

    let mut cargo = Command::new(env!("CARGO"));
    cargo.arg("run").env("BARE_OBJC_OPTIONS", "--trace alloc,dealloc --class Counter");
    assert_in_order(
        &inside(cargo),
        &[
            r"^main.rs:\d+  let counter = Counter::new",
            "16 zeroed bytes",
            "Hello from zoo",
            "free +<Counter",
        ],
    );
    assert_in_order(&inside(command("run --check .")), &["Hello from zoo", "nothing wrong"]);

    let mut commands = visits(&["initInstanceIsa", "main.rs:26"]);
    commands.extend(
        ["po counter", "po [counter add:2]", "class Counter", "cache Counter", "isa counter"]
            .map(Into::into),
    );
    let mut gdb = command("debug --batch .");
    gdb.args(commands.iter().flat_map(|command| ["--ex", command]));
    assert_in_order(
        &inside(gdb),
        &[
            "write_isa",
            "^<Counter: 0x",
            "^42$",
            "^Counter : NSObject",
            "Counter's instance methods",
            "shiftcls: Counter",
        ],
    );
}
