//! For a cargo project's `build.rs`: see `docs/projects.md`.
#![forbid(unsafe_code)]

use std::env;
use std::ffi::OsStr;
use std::process::{self, Command};

/// Compiles source files, and links them and the C library into the package's programs and tests.
/// `arguments` are those of `bare-objc run`: files, folders, `--no-arc` and clang's options.
///
/// It runs the command that `BARE_OBJC` names, or else `bare-objc`, and exits if that fails.
pub fn compile(arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) {
    println!("cargo::rerun-if-env-changed=BARE_OBJC");
    let program = env::var_os("BARE_OBJC").unwrap_or("bare-objc".into());
    let mut command = Command::new(&program);
    // A checkout's command may have to build itself, and these were not meant for it.
    for variable in ["CARGO_ENCODED_RUSTFLAGS", "RUSTC_WORKSPACE_WRAPPER"] {
        command.env_remove(variable);
    }
    match command.arg("build-script").args(arguments).status() {
        Ok(status) if status.success() => return,
        Ok(_) => {}
        Err(error) => eprintln!("cannot run {}: {error}; set BARE_OBJC to it", program.display()),
    }
    process::exit(1);
}
