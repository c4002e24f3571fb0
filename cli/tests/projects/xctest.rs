//! `bare-objc test` and `bare-objc new --objc`.

use regex_lite::Regex;

use crate::{Folder, expect};

const SUITE: &str = include_str!("suite.m");

/// Without what differs from run to run.
fn steady(output: &str) -> String {
    let times = Regex::new(r"(?m) at \d{4}-.*| \([\d.]+ seconds\)| in [\d.]+ \(.*| average: .*");
    times.unwrap().replace_all(output, "").into_owned()
}

#[test]
fn each_kind_of_check_passes_and_fails_with_xcodes_lines() {
    let folder = Folder::with(&[("suite.m", SUITE)]);
    for options in ["", "-O2 --no-arc suite.m"] {
        let output = folder.expect(&format!("test suite.m --skip Mishaps {options}"), 1, &[]);
        let differences =
            diffy::create_patch(include_str!("suite.txt"), &steady(&output)).to_string();
        assert!(!differences.contains("@@"), "{differences}");
    }
}

#[test]
fn a_crash_a_hang_or_an_exit_fails_alone() {
    let folder = Folder::with(&[("suite.m", SUITE)]);
    let output =
        folder.expect("test --filter Mishaps --filter Passing/testTruth", 1, &["suite.m:"]);
    for phrase in [
        "-[Mishaps test1Crash] : crashed with status 139\nTest Case '-[Mishaps test1Crash]' failed",
        "-[Mishaps test2Hang] : timed out after 500ms",
        "-[Mishaps test3Exit] : exited with status 0",
        "Test Case '-[Mishaps test4Calm]' passed",
        "error: MishapsInSetUp : crashed with status 134",
        "Test Case '-[Passing testTruth]' passed",
        "Test Suite 'All tests' failed\n\t Executed 5 tests, with 4 failures (4 unexpected)",
    ] {
        assert!(steady(&output).contains(phrase), "{phrase:?} is not in:\n{output}");
    }
    folder.expect("test --filter Nothing", 1, &["matches the filters"]);
}

#[test]
fn a_new_project_runs_and_tests_and_is_checked() {
    let folder = Folder::with(&[]);
    folder.expect("new --objc 'my zoo'", 0, &[]);
    let inside = |line, status, phrases: &[&str]| {
        expect(folder.command(line).current_dir(folder.path("my zoo")), status, phrases);
    };
    inside("run Sources", 0, &["has reached 42"]);
    inside("test --check", 0, &["testStepsAddUp]' passed", "check: nothing wrong"]);
    let name = "my zoo/Sources/Counter.m";
    let freed = "void *block = malloc(1); free(block); free(block);";
    folder.write(name, &folder.read(name).replace("_total += step;", freed));
    inside("test --check", 1, &["Counter.m:5", "testStepsAddUp]' failed"]);
}
