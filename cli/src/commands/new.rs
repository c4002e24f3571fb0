//! `bare-objc new`

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::distribution::vendor::{self, Refresh};
use crate::distribution::{Distribution, write};
use crate::tools;

const TEMPLATES: [(&str, &str); 5] = [
    (".cargo/config.toml", include_str!("../../templates/config.toml")),
    (".gitignore", "/target\n"),
    ("Cargo.toml", include_str!("../../templates/manifest.toml")),
    ("src/main.rs", include_str!("../../templates/main.rs")),
    ("tests/objects.rs", include_str!("../../templates/objects.rs")),
];

const OBJC_TEMPLATES: [(&str, &str); 5] = [
    (".gitignore", "/compile_commands.json\n"),
    ("Sources/Counter.h", include_str!("../../templates/objc/Counter.h")),
    ("Sources/Counter.m", include_str!("../../templates/objc/Counter.m")),
    ("Sources/main.m", include_str!("../../templates/objc/main.m")),
    ("Tests/CounterTests.m", include_str!("../../templates/objc/CounterTests.m")),
];

/// Start a Rust project in which `cargo run` and `cargo test` boot QEMU, or an Objective-C one
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  bare-objc new zoo && cd zoo && cargo run\n  \
                        bare-objc new --objc zoo && cd zoo && bare-objc test")]
pub struct Options {
    /// The folder to make, which also names a Rust package
    #[arg(value_name = "NAME")]
    folder: PathBuf,

    /// Start an Objective-C project, with a test
    #[arg(long)]
    objc: bool,
}

impl Options {
    pub fn execute(self) -> Result<u8> {
        let (folder, shown) = (&self.folder, self.folder.display());
        ensure!(folder.symlink_metadata().is_err(), "{shown} already exists");
        if self.objc {
            for (path, text) in OBJC_TEMPLATES {
                write(&folder.join(path), text.as_bytes())?;
            }
            eprintln!(
                "bare-objc: made {shown}; in it, try `bare-objc run Sources` and `bare-objc test`"
            );
            return Ok(0);
        }
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        ensure!(
            name.starts_with(|it: char| it.is_ascii_alphabetic())
                && name.chars().all(|it| it.is_ascii_alphanumeric() || "-_".contains(it)),
            "{name:?} cannot name a package: use a letter, then letters, digits, - and _"
        );
        let root = Distribution::locate()?.root;
        fill(folder, &name, &root).with_context(|| format!("cannot make {shown}"))?;
        if let Err(error) = tools::cargo_for_board() {
            eprintln!("bare-objc: {error:#}");
        }
        eprintln!("bare-objc: made {shown}; in it, try `cargo run` and `cargo test`");
        Ok(0)
    }
}

fn fill(folder: &Path, name: &str, root: &Path) -> Result<()> {
    // A string in JSON is one in TOML too.
    let command = serde_json::to_string(&this_command()?)?;
    for (path, template) in TEMPLATES {
        let text = template.replace("{name}", name).replace("{command}", &command);
        write(&folder.join(path), text.as_bytes())?;
    }
    Refresh::plan(&folder.join(vendor::FOLDER), root)?.apply()?;
    // Start from the versions that were tested.
    write(&folder.join("Cargo.lock"), &fs::read(root.join("Cargo.lock"))?)
}

/// The bare name if the shell finds this very program by it, which works on other machines too.
fn this_command() -> Result<PathBuf> {
    let this = env::current_exe()?;
    let found = which::which("bare-objc").ok().and_then(|path| path.canonicalize().ok());
    Ok(if found.as_ref() == Some(&this) { "bare-objc".into() } else { this })
}
