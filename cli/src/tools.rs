//! Finds the programs that this command depends on.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, io};

use anyhow::{Context, Result, ensure};
use bare_objc_recipe::RUST_TARGET;

use crate::host::{Host, Packages};

/// The major versions of LLVM that are supported, the most tested first.
const LLVM_VERSIONS: [u32; 8] = [19, 20, 21, 22, 23, 18, 17, 16];

/// Where Homebrew is unless `HOMEBREW_PREFIX` says.
const HOMEBREW_PREFIXES: [&str; 3] = ["/opt/homebrew", "/usr/local", "/home/linuxbrew/.linuxbrew"];

const GET_RUST: &str = "install Rust from https://rustup.rs";

/// A program on the host.
pub struct Tool {
    pub name: &'static str,
    /// The environment variable that overrides the search.
    pub variable: &'static str,
    kind: Kind,
}

#[derive(Clone, Copy)]
enum Kind {
    Llvm(Packages),
    Qemu,
    Gdb,
    Rust,
}

pub const CLANG: Tool = Tool {
    name: "clang",
    variable: "BARE_OBJC_CLANG",
    kind: Kind::Llvm(["clang-19", "clang", "clang", "llvm"]),
};
pub const LLD: Tool = Tool {
    name: "ld.lld",
    variable: "BARE_OBJC_LLD",
    kind: Kind::Llvm(["lld-19", "lld", "lld", "lld"]),
};
pub const OBJDUMP: Tool = Tool {
    name: "llvm-objdump",
    variable: "BARE_OBJC_OBJDUMP",
    kind: Kind::Llvm(["llvm-19", "llvm", "llvm", "llvm"]),
};
pub const SYMBOLIZER: Tool =
    Tool { name: "llvm-symbolizer", variable: "BARE_OBJC_SYMBOLIZER", ..OBJDUMP };
pub const QEMU: Tool =
    Tool { name: "qemu-system-aarch64", variable: "BARE_OBJC_QEMU", kind: Kind::Qemu };
pub const GDB: Tool = Tool { name: "gdb-multiarch", variable: "BARE_OBJC_GDB", kind: Kind::Gdb };
pub const CARGO: Tool = Tool { name: "cargo", variable: "CARGO", kind: Kind::Rust };

impl Tool {
    pub fn find(&self) -> Result<PathBuf> {
        if let Some(chosen) = env::var_os(self.variable) {
            return which::which(&chosen).ok().with_context(|| {
                format!("{} names {}, which is not a program", self.variable, chosen.display())
            });
        }
        let found = match self.kind {
            Kind::Llvm([.., formula]) => self.find_llvm(formula),
            Kind::Gdb => {
                // Debian's plain gdb knows only the host's processor.
                let plain = (Host::current() != Host::Debian).then_some("gdb");
                let names = [self.name, "aarch64-elf-gdb", "aarch64-linux-gnu-gdb"];
                names.into_iter().chain(plain).find_map(|name| which::which(name).ok())
            }
            Kind::Qemu | Kind::Rust => which::which(self.name).ok(),
        };
        found.with_context(|| format!("cannot find {}: {}", self.name, self.how_to_get()))
    }

    /// Debian and Fedora number the name, and Arch has a folder for an older version. Homebrew's is
    /// off the `PATH`, and goes before the clang there, which is Apple's.
    fn find_llvm(&self, formula: &str) -> Option<PathBuf> {
        let numbered = LLVM_VERSIONS.map(|version| format!("{}-{version}", self.name));
        let prefixes =
            env::var("HOMEBREW_PREFIX").into_iter().chain(HOMEBREW_PREFIXES.map(Into::into));
        let brewed = prefixes.map(|prefix| format!("{prefix}/opt/{formula}/bin/{}", self.name));
        let older =
            LLVM_VERSIONS.map(|version| format!("/usr/lib/llvm{version}/bin/{}", self.name));
        let unnumbered = brewed.chain([self.name.into()]).chain(older);
        let is_recent = |tool: &PathBuf| llvm_version(tool) >= LLVM_VERSIONS.into_iter().min();
        (numbered.into_iter().flat_map(which::which))
            .chain(unnumbered.flat_map(which::which).filter(is_recent))
            .next()
    }

    fn how_to_get(&self) -> String {
        let (what, packages) = match self.kind {
            Kind::Llvm(packages) => ("version 16 or later", packages),
            Kind::Qemu => {
                ("QEMU", ["qemu-system-arm", "qemu-system-aarch64", "qemu-system-aarch64", "qemu"])
            }
            Kind::Gdb => (
                "gdb 13 or later, for arm64",
                ["gdb-multiarch", "gdb", "aarch64-linux-gnu-gdb", "aarch64-elf-gdb"],
            ),
            Kind::Rust => return GET_RUST.into(),
        };
        format!("install {what} ({})", Host::current().install_line(packages))
    }

    pub fn command(&self) -> Result<Command> {
        self.find().map(Command::new)
    }
}

/// The major version of one of LLVM's tools.
pub fn llvm_version(tool: &Path) -> Option<u32> {
    let output = Command::new(tool).arg("--version").output().ok()?;
    let text = String::from_utf8_lossy(&output.stdout);
    text.split_whitespace().find_map(|word| word.split_once('.')?.0.parse().ok())
}

/// The folder that holds Rust's libraries for the board.
pub fn rust_target() -> Result<PathBuf> {
    let query = ["--print", "target-libdir", "--target", RUST_TARGET];
    let output = Command::new("rustc").args(query).output().context(GET_RUST)?;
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
