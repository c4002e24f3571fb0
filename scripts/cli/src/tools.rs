//! Finds the programs and the C library that this command depends on.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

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
        let versions = LLVM_VERSIONS.iter().filter(|_| self.versioned);
        let names = versions.map(|version| format!("{}-{version}", self.name));
        names
            .chain([self.name.to_owned()])
            .find_map(|name| which::which(name).ok())
            .with_context(|| format!("cannot find {}: {}", self.name, self.how_to_get))
    }

    pub fn command(&self) -> Result<Command> {
        self.find().map(Command::new)
    }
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
