//! Runs each command that a lesson shows, and compares the output that the page quotes.

use std::{env, fs};

use regex_lite::{Captures, Regex};

use super::{command, here, outcome};

/// A selector's address chooses its bucket, and so when a small cache grows, and how far.
fn without_addresses(text: &str) -> (String, bool) {
    let address = r"0x[0-9a-f]{6,}|bucket \d+ of \d+|: its first was taken";
    let growth = Regex::new(r".* cache grows from \d+ buckets to \d+, and keeps.*\n").unwrap();
    let rest = Regex::new(address).unwrap().replace_all(&growth.replace_all(text, ""), "").into();
    (rest, growth.is_match(text))
}

#[test]
fn each_lesson_quotes_what_its_commands_print() {
    let root = here().join("../../..");
    let block = Regex::new(r"(?s)```text\n\$ ([^\n]*)\n.*?```").unwrap();
    let pages = fs::read_dir(root.join("docs/lessons")).unwrap().map(|it| it.unwrap().path());
    for path in pages {
        let page = fs::read_to_string(&path).unwrap();
        assert!(block.is_match(&page), "{} shows no command", path.display());
        let fresh = block.replace_all(&page, |found: &Captures| {
            let line = found[1].replace("scripts/run ", "run ").replace("bare-objc ", "");
            let mut command = command(&line);
            command.current_dir(&root);
            let (status, output) = outcome(command);
            assert_eq!(status, 0, "{line}\n{output}");
            format!("```text\n$ {}\n{output}```", &found[1])
        });
        if env::var_os("UPDATE_SNAPSHOTS").is_some() {
            fs::write(&path, &*fresh).unwrap();
        } else {
            let is_same = without_addresses(&page) == without_addresses(&fresh);
            assert!(is_same, "{} should be:\n{fresh}", path.display());
        }
    }
}
