//! What the system library is made from, and how. The command and its build script both build it.
#![forbid(unsafe_code)]

pub mod upstream;

use std::fmt;
use std::path::{Path, PathBuf};
use std::process::Command;

use walkdir::WalkDir;

pub const RUST_TARGET: &str = "aarch64-unknown-none";

/// The folder where an installed command has the workspace.
pub const WORKSPACE: &str = "workspace";

/// The folder where an installed command has what was built ahead of time.
pub const PREBUILT: &str = "lib";

/// The serial loader's package, and its ELF file.
pub const LOADER: &str = "bare-objc-loader";

/// The IR of the fast paths that the optimiser inlines.
pub const FAST_PATHS: &str = "fast-paths.ll";

/// Everything in the workspace that the library depends on.
pub const LIBRARY_SOURCES: &[&str] = &[
    ".cargo",
    "Cargo.lock",
    "Cargo.toml",
    "foundation",
    "kernel",
    "libc",
    "optimiser/inline",
    "runtime",
];

/// One build of `bare-objc-system`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Variant {
    pub foundation: bool,
    /// With the hooks of `--trace` and `--check`.
    pub inspect: bool,
    /// Unoptimised, so that gdb can show every step and every variable.
    pub debug: bool,
}

impl Variant {
    pub const ALL: [Self; 6] = [
        Self { foundation: false, inspect: false, debug: false },
        Self { foundation: true, inspect: false, debug: false },
        Self { foundation: false, inspect: true, debug: false },
        Self { foundation: true, inspect: true, debug: false },
        Self { foundation: false, inspect: false, debug: true },
        Self { foundation: true, inspect: false, debug: true },
    ];

    /// Whether a plain `run` uses it.
    pub fn is_everyday(self) -> bool {
        !self.inspect && !self.debug
    }

    pub fn features(self) -> Vec<&'static str> {
        let all = [("foundation", self.foundation), ("inspect", self.inspect)];
        all.into_iter().filter_map(|(name, wanted)| wanted.then_some(name)).collect()
    }

    fn names(self) -> Vec<&'static str> {
        self.features().into_iter().chain(self.debug.then_some("debug")).collect()
    }

    pub fn file_name(self) -> String {
        let suffix: String = self.names().iter().flat_map(|name| ["-", name]).collect();
        format!("libsystem{suffix}.a")
    }

    /// As a setting of cargo's.
    fn rustflags(self) -> String {
        let mut flags = vec![
            // The library runs with the MMU on, so it may load a word from any address. The Pi 3's
            // core has an erratum in multiplying and adding after a load.
            "-Ctarget-feature=-strict-align,+fix-cortex-a53-835769",
            // rustc warns of those two for each crate, and clippy reports all that matters.
            "-Awarnings",
            // The command follows references between sections, so each static needs its own.
            "-Cllvm-args=-aarch64-enable-global-merge=false",
        ];
        // An event follows them out to the program's line.
        flags.extend(self.inspect.then_some("-Cforce-frame-pointers=yes"));
        format!("target.{RUST_TARGET}.rustflags = {flags:?}")
    }

    /// Sets `cargo` up to build this variant, and returns where the archive will be.
    pub fn configure(self, cargo: &mut Command, root: &Path, target_dir: &Path) -> PathBuf {
        let products = configure_for_board(cargo.arg("rustc"), root, target_dir);
        cargo.args(["--crate-type", "staticlib"]);
        cargo.args(["--package", "bare-objc-system", "--features", &self.features().join(",")]);
        cargo.args(["--config", &self.rustflags()]);
        if self.debug {
            for profile in ["release", "release.package.bare-objc-runtime"] {
                cargo.args(["--config", &format!("profile.{profile}.opt-level = 0")]);
            }
        }
        products.join("libbare_objc_system.a")
    }
}

/// Sets `cargo` up to build the serial loader, and returns where its ELF file will be.
pub fn configure_loader(cargo: &mut Command, root: &Path, target_dir: &Path) -> PathBuf {
    let products = configure_for_board(cargo.arg("build"), root, target_dir);
    cargo.args(["--package", LOADER, "--features", "program"]);
    products.join(LOADER)
}

/// Sets `cargo` up to emit the optimiser's fast paths, and returns where their IR will be.
pub fn configure_fast_paths(cargo: &mut Command, root: &Path, target_dir: &Path) -> PathBuf {
    let products = configure_for_board(cargo.arg("rustc"), root, target_dir);
    let ir = products.join(FAST_PATHS);
    let mut emit = std::ffi::OsString::from("--emit=llvm-ir=");
    emit.push(&ir);
    // The library's own, so that the two share what they depend on.
    cargo.args(["--config", &Variant::default().rustflags()]);
    cargo.args(["--package", "bare-objc-inline", "--", "-Cdebuginfo=0"]).arg(emit);
    ir
}

fn configure_for_board(cargo: &mut Command, root: &Path, target_dir: &Path) -> PathBuf {
    cargo.current_dir(root).args(["--release", "--target", RUST_TARGET]);
    cargo.arg("--target-dir").arg(target_dir);
    // Flags meant for the host would replace the workspace's own for the board.
    cargo.env_remove("RUSTFLAGS").env_remove("CARGO_ENCODED_RUSTFLAGS");
    target_dir.join(RUST_TARGET).join("release")
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the kernel and runtime")?;
        match &self.names()[..] {
            [] => Ok(()),
            names => write!(f, " with {}", names.join(" and ")),
        }
    }
}

/// The files at or below each of `paths`, in a fixed order, without build products.
pub fn files_below(root: &Path, paths: &[&str]) -> Vec<PathBuf> {
    let walk = |path| {
        let entries = WalkDir::new(root.join(path)).follow_links(true).sort_by_file_name();
        entries.into_iter().filter_entry(|entry| entry.file_name() != "target")
    };
    let entries = paths.iter().flat_map(walk).flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path()).collect()
}
