//! `bare-objc doctor`

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use crate::distribution::Distribution;
use crate::distribution::recipe::Variant;
use crate::tools::{self, Tool};

/// Say what is missing, and how to get it
#[derive(clap::Args)]
pub struct Options {}

impl Options {
    pub fn execute(self) -> Result<u8> {
        let distribution = Distribution::locate()?;
        let needs_rust = Variant::ALL.iter().any(|it| !Distribution::has_prebuilt(&it.file_name()));
        let show = |path: &Path| path.display().to_string();
        let rust_purpose = if needs_rust { None } else { Some("Rust programs") };
        // What is looked for, what it is needed for if not for every run, and what was found.
        let findings = [
            ("runtime", None, Ok(show(&distribution.root))),
            ("clang", None, describe(&tools::CLANG)),
            ("lld", None, describe(&tools::LLD)),
            ("picolibc", None, tools::picolibc().map(|it| show(&it))),
            ("QEMU", None, describe(&tools::QEMU)),
            ("cargo", rust_purpose, describe(&tools::CARGO)),
            ("Rust target", rust_purpose, tools::rust_target().map(|it| show(&it))),
            ("gdb", Some("bare-objc debug"), describe(&tools::GDB)),
            ("LLVM tools", Some("scripts/bench"), describe(&tools::OBJDUMP)),
        ];
        let mut status = 0;
        for (name, purpose, finding) in findings {
            match (finding, purpose) {
                (Ok(found), _) => println!("ok       {name:12} {found}"),
                (Err(why), Some(purpose)) => println!("optional {name:12} for {purpose}; {why:#}"),
                (Err(why), None) => {
                    println!("missing  {name:12} {why:#}");
                    status = crate::FAILURE;
                }
            }
        }
        Ok(status)
    }
}

fn describe(tool: &Tool) -> Result<String> {
    let path = tool.find()?;
    let output =
        Command::new(&path).arg("--version").output().ok().filter(|it| it.status.success());
    let output = output.with_context(|| format!("{} does not run", path.display()))?;
    let version = String::from_utf8_lossy(&output.stdout);
    Ok(format!("{} ({})", path.display(), version.lines().next().unwrap_or_default().trim()))
}
