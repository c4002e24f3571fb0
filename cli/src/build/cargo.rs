//! Builds a cargo project's program, in the form that tracing, checking or gdb needs.

use std::fs;
use std::io::BufRead;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use super::{BuildOptions, Program};
use crate::tools;

/// Whether this is a folder whose `Cargo.toml` depends on the kernel.
pub fn is_project(path: &Path) -> bool {
    fs::read_to_string(path.join("Cargo.toml")).is_ok_and(|it| it.contains("bare-objc-kernel"))
}

/// One of a project's programs. By default, the one that `cargo run` would take.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    target_option: Option<String>,
    is_release: bool,
}

impl Selection {
    /// The program that cargo built into this file.
    pub fn of(elf: &Path) -> Self {
        let name = elf.file_name().unwrap_or_default().to_string_lossy();
        let folder = elf.parent().and_then(Path::file_name).unwrap_or_default();
        let target_option = Some(match (folder.to_str(), name.rsplit_once('-')) {
            (Some("deps"), Some((test, _hash))) => format!("--test={test}"),
            (Some("examples"), _) => format!("--example={name}"),
            _ => format!("--bin={name}"),
        });
        let is_release = elf.ancestors().skip(1).take(2).any(|it| it.ends_with("release"));
        Self { target_option, is_release }
    }
}

pub fn build(project: &Path, options: &BuildOptions) -> Result<Program> {
    let mut cargo = tools::cargo_for_board()?;
    cargo.current_dir(project).args(["rustc", "--message-format=json-render-diagnostics"]);
    cargo.args(&options.cargo.target_option);
    // Each form has a profile of its own, so that `cargo run` finds its files as it left them.
    let base = if options.cargo.is_release { "release" } else { "dev" };
    let profile =
        |name| [format!("--profile={name}"), format!("--config=profile.{name}.inherits='{base}'")];
    if options.variant.inspect {
        cargo.args(profile("inspect")).arg("--features=bare-objc-kernel/inspect");
        // An event follows them out to the program's line.
        cargo.arg("--config=target.aarch64-unknown-none.rustflags=['-Cforce-frame-pointers=yes']");
    } else if options.variant.debug {
        cargo.args(profile("gdb")).arg("--config=profile.gdb.opt-level=0");
    }
    let kept = options.clang.iter().filter_map(|it| it.to_str()?.strip_prefix("-Wl,--undefined="));
    cargo.arg("--").args(kept.map(|symbol| format!("-Clink-arg=--undefined={symbol}")));
    let output = cargo
        .stdin(Stdio::null())
        .stderr(Stdio::inherit())
        .output()
        .context("cannot start cargo")?;
    ensure!(output.status.success(), "cargo cannot build {}", project.display());
    let executable = |line: String| {
        Some(PathBuf::from(serde_json::from_str::<Value>(&line).ok()?["executable"].as_str()?))
    };
    // A test comes after the programs that it could run.
    match output.stdout.lines().map_while(Result::ok).filter_map(executable).last() {
        Some(elf) => Ok(Program::from_elf(&elf)),
        None => bail!("{} has no program", project.display()),
    }
}
