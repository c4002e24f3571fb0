//! `bare-objc new` and `upgrade`, and the cargo runner as such a project meets it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use walkdir::WalkDir;

use crate::Folder;

const FAULTY_TESTS: &str = r#"#![no_std]
#![no_main]
use bare_objc_kernel as _;

#[embedded_test::tests]
mod tests {
    #[test]
    fn passes() {}
    #[test]
    fn fails() -> Result<(), &'static str> { Err("no") }
    #[test]
    fn panics() { panic!("on purpose") }
    #[test]
    #[timeout(1)]
    fn hangs() { loop { core::hint::spin_loop() } }
    #[test]
    #[should_panic]
    fn panics_as_it_should() { panic!() }
    #[test]
    #[should_panic]
    fn faults_instead_of_panicking() { unsafe { (8 as *mut u64).write_volatile(1) } }
    #[test]
    #[ignore]
    fn is_left_out() { panic!() }
}
"#;

/// Whether it succeeded, and all that it printed.
fn outcome(command: &mut Command) -> (bool, String) {
    let output = command.env_remove("BARE_OBJC_OPTIONS").stdin(Stdio::null()).output().unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn new(folder: &Path) -> (bool, String) {
    outcome(Command::new(env!("CARGO_BIN_EXE_bare-objc")).arg("new").arg(folder))
}

#[test]
fn a_new_project_runs_and_each_kind_of_failure_fails_its_tests() {
    let parent = tempfile::TempDir::with_prefix("my projects").unwrap();
    let project = parent.path().join("zoo");
    assert!(new(&project).0);
    let cargo = |arguments: &str| {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("project"));
        outcome(cargo.current_dir(&project).args(arguments.split(' ')))
    };
    let expect = |arguments: &str, success: bool, phrases: &[&str]| {
        let (succeeded, output) = cargo(arguments);
        assert!(succeeded == success && phrases.iter().all(|it| output.contains(it)), "{output}");
    };
    expect("run", true, &["Hello from zoo", "INFO"]);
    expect("test", true, &["test result: ok. 1 passed"]);

    fs::write(project.join("tests/objects.rs"), FAULTY_TESTS).unwrap();
    expect("test", false, &["2 passed; 4 failed; 1 ignored"]);
    expect("test passes", true, &["1 passed; 0 failed", "6 filtered out"]);
    expect("test fails", false, &["0 passed; 1 failed", "Err(\"no\")", "returned Err"]);
    expect(
        "test -- --exact tests::panics",
        false,
        &["0 passed; 1 failed", "on purpose", "panics at tests/objects.rs:12"],
    );
    expect("test hangs", false, &["0 passed; 1 failed", "timed out after 1s"]);
    expect("test faults", false, &["0 passed; 1 failed", "status 139"]);
}

#[test]
fn new_refuses_a_taken_or_unusable_name() {
    let parent = tempfile::tempdir().unwrap();
    fs::create_dir(parent.path().join("taken")).unwrap();
    for (name, cause) in [("taken", "already exists"), ("a\"b", "cannot name a package")] {
        let (succeeded, output) = new(&parent.path().join(name));
        assert!(!succeeded && output.contains(cause), "{output}");
    }
    assert_eq!(WalkDir::new(&parent).into_iter().count(), 2);
}

fn vendored(folder: &Folder) -> BTreeMap<PathBuf, Vec<u8>> {
    let files = WalkDir::new(folder.path("zoo/vendor")).into_iter().flatten();
    let files = files.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path());
    files
        .map(|path| (path.strip_prefix(&folder.0).unwrap().into(), fs::read(&path).unwrap()))
        .collect()
}

/// `version-1/` is part of a project that the first release made. Its files stay as they are.
#[test]
fn upgrade_migrates_a_first_release_project_and_loses_no_edit() {
    let (fresh, old) = (Folder::with(&[]), Folder::with(&[]));
    fresh.expect("new zoo", 0, &[]);
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/projects/version-1");
    for file in WalkDir::new(&stored).into_iter().flatten().filter(|it| it.file_type().is_file()) {
        let name = Path::new("zoo").join(file.path().strip_prefix(&stored).unwrap());
        // As git for Windows checks them out.
        let text = fs::read_to_string(file.path()).unwrap().replace('\n', "\r\n");
        old.write(name.with_extension("").to_str().unwrap(), &text);
    }
    let [conflicting, kept, added] = ["kernel/Cargo.toml", "LICENSE-MIT", "kernel/src/mine.rs"]
        .map(|name| format!("zoo/vendor/{name}"));
    for name in [&conflicting, &kept, &added] {
        old.write(name, "mine");
    }
    let before = vendored(&old);
    let refusal = old.expect("upgrade zoo", 1, &["nothing was changed", &conflicting]);
    assert_eq!(refusal.lines().count(), 2);
    assert!(vendored(&old) == before);

    old.expect("upgrade --force zoo", 0, &["Cargo.toml.orig", "upgraded"]);
    old.expect("upgrade zoo", 0, &["up to date"]);
    for name in [&format!("{conflicting}.orig"), &kept, &added] {
        fresh.write(name, "mine");
    }
    assert!(vendored(&old) == vendored(&fresh));
    old.expect("upgrade", 1, &["it has no vendor/kernel"]);
}
