//! `bare-objc build-script`, which the crate `bare-objc-build` runs.

use std::env;
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::build::BuildOptions;

/// Compile source files for a cargo project's build.rs, and tell cargo how to link them
#[derive(clap::Args)]
#[command(hide = true)]
pub struct Options {
    #[command(flatten)]
    build: BuildOptions,
}

impl Options {
    pub fn execute(mut self) -> Result<u8> {
        let out = PathBuf::from(env::var_os("OUT_DIR").context("only a build.rs can run this")?);
        let level = env::var("OPT_LEVEL").context("cargo has not set OPT_LEVEL")?;
        // Before the user's own options, which override it.
        self.build.clang.insert(0, format!("-O{level}").into());
        let parts = self.build.compile_for_linker(&out)?;
        for path in self.build.files.iter().chain(&parts.inputs) {
            println!("cargo::rerun-if-changed={}", path.display());
        }
        for argument in parts.arguments {
            println!("cargo::rustc-link-arg={}", argument.display());
        }
        Ok(0)
    }
}
