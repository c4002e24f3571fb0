//! `bare-objc upgrade`

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::distribution::Distribution;
use crate::distribution::vendor::{self, Refresh};

/// Bring the vendor/ of a project made by `bare-objc new` up to this release
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cd zoo && bare-objc upgrade && cargo test")]
pub struct Options {
    /// The project
    #[arg(value_name = "DIR", default_value = ".")]
    project: PathBuf,

    /// Also replace the files that you have edited, and keep each as FILE.orig
    #[arg(long)]
    force: bool,
}

impl Options {
    pub fn execute(self) -> Result<u8> {
        let folder = self.project.join(vendor::FOLDER);
        ensure!(
            folder.join("kernel/Cargo.toml").is_file(),
            "{} is not a project that `bare-objc new` made: it has no vendor/kernel",
            self.project.display()
        );
        let refresh = Refresh::plan(&folder, &Distribution::locate()?.root)?;
        let edited: String =
            refresh.conflicts.iter().map(|it| format!("\n  {}", it.display())).collect();
        ensure!(
            self.force || edited.is_empty(),
            "nothing was changed, as this release would replace files that you have edited. \
             --force does so, and keeps yours as FILE.orig:{edited}"
        );
        for path in &refresh.conflicts {
            let mut kept = path.with_added_extension("orig");
            while kept.symlink_metadata().is_ok() {
                kept.add_extension("orig");
            }
            fs::copy(path, &kept).with_context(|| format!("cannot write {}", kept.display()))?;
            eprintln!("bare-objc: your edits are in {}", kept.display());
        }
        refresh.apply()?;
        match refresh.changes.len() {
            0 => eprintln!("bare-objc: {} is up to date", folder.display()),
            count => eprintln!("bare-objc: upgraded {}; files changed: {count}", folder.display()),
        }
        Ok(0)
    }
}
