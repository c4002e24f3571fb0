//! The serial loader, a program of its own that shares only the board's drivers with the kernel.

use std::fs;
use std::path::PathBuf;
use std::process::Stdio;

use anyhow::{Result, ensure};

use super::image;
use crate::distribution::{Distribution, recipe};
use crate::tools;

/// The loader's flat image.
pub fn loader_image() -> Result<Vec<u8>> {
    let distribution = Distribution::locate()?;
    let elf =
        distribution.prebuilt(recipe::LOADER)?.map_or_else(|| build(distribution.root), Ok)?;
    image::flatten(&fs::read(elf)?)
}

fn build(root: PathBuf) -> Result<PathBuf> {
    let mut cargo = tools::cargo_for_board()?;
    let elf = recipe::configure_loader(&mut cargo, &root, &root.join("target/system"));
    let status = cargo.stdin(Stdio::null()).stdout(std::io::stderr()).status()?;
    ensure!(status.success(), "cannot build the serial loader; `bare-objc doctor` may say why");
    Ok(elf)
}
