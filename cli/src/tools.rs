//! Finds the programs and the C library that this command depends on.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, io};

use anyhow::{Context, Result, ensure};

use crate::distribution::recipe::RUST_TARGET;

/// The major versions of LLVM that are supported, the most tested first.
const LLVM_VERSIONS: [u32; 7] = [19, 20, 21, 22, 18, 17, 16];

/// A program on the host.
pub struct Tool {
    pub name: &'static str,
    /// The environment variable that overrides the search.
    pub variable: &'static str,
    /// Whether distributions append an LLVM version to the name, as in `clang-19`.
    pub versioned: bool,
    pub how_to_get: &'static str,
}

pub const CLANG: Tool = Tool {
    name: "clang",
    variable: "BARE_OBJC_CLANG",
    versioned: true,
    how_to_get: "install clang 16 or later (Debian, Ubuntu: apt install clang-19)",
};
pub const LLD: Tool = Tool {
    name: "ld.lld",
    variable: "BARE_OBJC_LLD",
    versioned: true,
    how_to_get: "install LLVM's linker (Debian, Ubuntu: apt install lld-19)",
};
pub const OBJDUMP: Tool = Tool {
    name: "llvm-objdump",
    variable: "BARE_OBJC_OBJDUMP",
    versioned: true,
    how_to_get: "install LLVM's tools (Debian, Ubuntu: apt install llvm-19)",
};
pub const SYMBOLIZER: Tool =
    Tool { name: "llvm-symbolizer", variable: "BARE_OBJC_SYMBOLIZER", ..OBJDUMP };
pub const QEMU: Tool = Tool {
    name: "qemu-system-aarch64",
    variable: "BARE_OBJC_QEMU",
    versioned: false,
    how_to_get: "install QEMU (Debian, Ubuntu: apt install qemu-system-arm)",
};
pub const GDB: Tool = Tool {
    name: "gdb-multiarch",
    variable: "BARE_OBJC_GDB",
    versioned: false,
    how_to_get: "install gdb 13 or later, for arm64 (Debian, Ubuntu: apt install gdb-multiarch)",
};
pub const CARGO: Tool = Tool {
    name: "cargo",
    variable: "CARGO",
    versioned: false,
    how_to_get: "install Rust from https://rustup.rs",
};

impl Tool {
    pub fn find(&self) -> Result<PathBuf> {
        if let Some(chosen) = env::var_os(self.variable) {
            return which::which(&chosen).ok().with_context(|| {
                format!("{} names {}, which is not a program", self.variable, chosen.display())
            });
        }
        let mut versions = LLVM_VERSIONS.iter().filter(|_| self.versioned);
        let unnumbered =
            || which::which(self.name).ok().filter(|path| !self.versioned || is_recent(path));
        versions
            .find_map(|version| which::which(format!("{}-{version}", self.name)).ok())
            .or_else(unnumbered)
            .with_context(|| format!("cannot find {}: {}", self.name, self.how_to_get))
    }

    pub fn command(&self) -> Result<Command> {
        self.find().map(Command::new)
    }
}

/// Whether an LLVM tool is at least as new as the oldest that is supported.
fn is_recent(tool: &Path) -> bool {
    let Ok(output) = Command::new(tool).arg("--version").output() else { return false };
    let text = String::from_utf8_lossy(&output.stdout);
    let major = text.split_whitespace().find_map(|word| word.split_once('.')?.0.parse().ok());
    major >= LLVM_VERSIONS.into_iter().min()
}

/// The folder that holds Rust's libraries for the board.
pub fn rust_target() -> Result<PathBuf> {
    let query = ["--print", "target-libdir", "--target", RUST_TARGET];
    let output = Command::new("rustc").args(query).output().context(CARGO.how_to_get)?;
    let folder = PathBuf::from(String::from_utf8(output.stdout)?.trim_end());
    ensure!(folder.is_dir(), "run `rustup target add {RUST_TARGET}`");
    Ok(folder)
}

/// Cargo, once Rust's target for the board is there.
pub fn cargo_for_board() -> Result<Command> {
    let cargo = CARGO.command()?;
    if rust_target().is_err() {
        eprintln!("bare-objc: adding Rust's {RUST_TARGET} target");
        let mut rustup = Command::new("rustup");
        rustup.args(["target", "add", RUST_TARGET]).stdin(Stdio::null()).stdout(io::stderr());
        let added = rustup.status().is_ok_and(|status| status.success());
        ensure!(added, "cannot add Rust's {RUST_TARGET} target with rustup");
    }
    Ok(cargo)
}

/// The folder that holds picolibc's `include` and `lib`.
pub fn picolibc() -> Result<PathBuf> {
    let folder = env::var_os("BARE_OBJC_PICOLIBC")
        .map_or_else(|| Path::new("/usr/lib/picolibc/aarch64-linux-gnu").into(), PathBuf::from);
    ensure!(
        folder.join("lib/libc.a").is_file(),
        "cannot find picolibc in {}: install it (Debian, Ubuntu: apt install \
         picolibc-aarch64-linux-gnu), or set BARE_OBJC_PICOLIBC to its folder",
        folder.display()
    );
    Ok(folder)
}
