//! `bare-objc doctor`

use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

use crate::distribution::Distribution;
use crate::distribution::recipe::Variant;
use crate::tools::{self, Tool};

/// Say what is missing, and how to get it
#[derive(clap::Args)]
pub struct Options {}

impl Options {
    pub fn execute(self) -> Result<u8> {
        let distribution = Distribution::locate()?;
        let mut unbuilt =
            Variant::ALL.iter().filter(|it| !Distribution::has_prebuilt(&it.file_name()));
        let show = |path: &Path| path.display().to_string();
        let rust_purpose = match unbuilt.clone().next() {
            None => Some("Rust programs"),
            Some(_) if unbuilt.any(|it| it.is_everyday()) => None,
            Some(_) => Some("Rust programs, --trace, --check and debug"),
        };
        // What is looked for, what it is needed for if not for every run, and what was found.
        let findings = [
            ("runtime", None, Ok(show(&distribution.root))),
            ("clang", None, describe(&tools::CLANG)),
            ("lld", None, describe(&tools::LLD)),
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
        // Tools that are all there may still not work together.
        match (status == 0).then(try_a_program) {
            Some(Ok(())) => println!("ok       {:12} one builds and runs", "programs"),
            Some(Err(why)) => {
                println!("broken   {:12} {why:#}", "programs");
                status = crate::FAILURE;
            }
            None => {}
        }
        Ok(status)
    }
}

fn try_a_program() -> Result<()> {
    const PROGRAM: &str = r#"#import <objc/NSObject.h>
        #import <objc/runtime.h>
        #include <stdio.h>
        int main(void) { printf("%s", object_getClassName([NSObject new])); }"#;
    let source = NamedTempFile::with_suffix(".m")?;
    fs::write(&source, PROGRAM)?;
    let mut run = Command::new(env::current_exe()?);
    run.env_remove("BARE_OBJC_OPTIONS").args(["run", "--timeout", "60"]).arg(source.path());
    let output = run.stdin(Stdio::null()).stderr(Stdio::inherit()).output()?;
    let works = output.status.success() && output.stdout == b"NSObject";
    ensure!(works, "a small one does not build and run; the messages above say why");
    Ok(())
}

fn describe(tool: &Tool) -> Result<String> {
    let path = tool.find()?;
    let output =
        Command::new(&path).arg("--version").output().ok().filter(|it| it.status.success());
    let output = output.with_context(|| format!("{} does not run", path.display()))?;
    let version = String::from_utf8_lossy(&output.stdout);
    Ok(format!("{} ({})", path.display(), version.lines().next().unwrap_or_default().trim()))
}
