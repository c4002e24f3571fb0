//! Whole projects: folders, Xcode's and cargo's, and their tests.

mod cargo;
mod folders;
mod xcode;
mod xctest;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

/// A user's folder, whose name needs quoting.
struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::with_prefix("mon café #").unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_bare-objc"));
        command.current_dir(&self.0).args(shlex::split(line).unwrap());
        command
    }

    #[track_caller]
    fn expect(&self, line: &str, status: i32, phrases: &[&str]) -> String {
        expect(&mut self.command(line), status, phrases)
    }
}

/// Returns all that the command printed.
#[track_caller]
fn expect(command: &mut Command, status: i32, phrases: &[&str]) -> String {
    let output = command.env_remove("BARE_OBJC_OPTIONS").stdin(Stdio::null()).output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(status), "{text}");
    for phrase in phrases {
        assert!(text.contains(phrase), "{phrase:?} is not in:\n{text}");
    }
    text
}
