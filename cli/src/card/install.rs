//! Puts a program on a card that already boots, and takes it off again.
//!
//! Invariant: `config.txt` is always whole, and any kernel that it names is whole. New files are
//! written in full under other names, and then renamed: the kernel first, `config.txt` last.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::config::Config;
use super::firmware::Firmware;
use crate::interrupt;

const CONFIG: &str = "config.txt";
/// Fixed names, so that the next run clears away what a killed one left.
const PARTIAL_KERNEL: &str = "bare-objc-kernel.partial";
const PARTIAL_CONFIG: &str = "bare-objc-config.partial";

/// The mounted boot partition of a Raspberry Pi's card.
pub struct BootPartition {
    folder: PathBuf,
    config: Config,
}

impl BootPartition {
    pub fn open(folder: &Path) -> Result<Self> {
        let is_device = folder.exists() && !folder.is_dir();
        ensure!(!is_device, "it is not a folder. Mount the card, and name its boot partition");
        Firmware::open(folder)?;
        ensure!(folder.join(CONFIG).is_file(), "it has no {CONFIG}");
        let text =
            fs::read(folder.join(CONFIG)).with_context(|| format!("cannot read {CONFIG}"))?;
        let config = Config::parse(&text).with_context(|| {
            format!(
                "{CONFIG} has only one of the comments around bare-objc's lines. Delete the rest"
            )
        })?;
        Ok(Self { folder: folder.into(), config })
    }

    /// Makes the card boot `image`. Returns the name that it was given.
    pub fn install(&self, image: &[u8]) -> Result<String> {
        let is_free = |name: &String| self.folder.join(name).symlink_metadata().is_err();
        let kernel = self.our_kernels().next().or_else(|| kernel_names().find(is_free));
        let kernel = kernel.context("every name for a kernel is taken")?;
        let is_new = is_free(&kernel);
        let outcome = (|| {
            self.write(PARTIAL_KERNEL, image)?;
            self.write(PARTIAL_CONFIG, &self.config.booting(&kernel))?;
            interrupt::check()?;
            self.rename(PARTIAL_KERNEL, &kernel)?;
            self.rename(PARTIAL_CONFIG, CONFIG).inspect_err(|_| {
                if is_new {
                    _ = self.remove(&kernel);
                }
            })?;
            self.our_kernels().filter(|old| *old != kernel).try_for_each(|old| self.remove(&old))
        })();
        self.finish(outcome).map(|()| kernel)
    }

    /// Takes away all that `install` added. Says whether there was anything.
    pub fn undo(&self) -> Result<bool> {
        if !self.config.has_ours() {
            return self.finish(Ok(())).map(|()| false);
        }
        let outcome = (|| {
            self.remove(PARTIAL_KERNEL)?;
            match self.write(PARTIAL_CONFIG, &self.config.theirs) {
                Ok(()) => self.rename(PARTIAL_CONFIG, CONFIG)?,
                Err(error) => self.cut_config().ok_or(error)??,
            }
            self.our_kernels().try_for_each(|kernel| self.remove(&kernel))
        })();
        self.finish(outcome).map(|()| true)
    }

    /// Drops our lines in place, which even a full card allows, if they are still the last.
    fn cut_config(&self) -> Option<io::Result<()>> {
        let path = self.folder.join(CONFIG);
        fs::read(&path).ok()?.starts_with(&self.config.theirs).then(|| {
            let file = File::options().write(true).open(path)?;
            file.set_len(self.config.theirs.len() as u64)?;
            file.sync_all()
        })
    }

    /// The kernels that we put there. The user may have pointed our lines at one of their own, or
    /// their lines at one of ours.
    fn our_kernels(&self) -> impl Iterator<Item = String> {
        kernel_names().filter(|name| self.config.only_ours_name(name))
    }

    fn write(&self, name: &str, contents: &[u8]) -> Result<()> {
        self.remove(name)?;
        let write = || {
            let mut file = File::create_new(self.folder.join(name))?;
            file.write_all(contents)?;
            file.sync_all()
        };
        write().with_context(|| format!("cannot write {} bytes to it", contents.len()))
    }

    fn rename(&self, from: &str, to: &str) -> Result<()> {
        let renamed = fs::rename(self.folder.join(from), self.folder.join(to));
        renamed.with_context(|| format!("cannot replace {to}"))
    }

    fn remove(&self, name: &str) -> Result<()> {
        match fs::remove_file(self.folder.join(name)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            outcome => outcome.with_context(|| format!("cannot remove {name}")),
        }
    }

    /// Tidies up whatever the outcome, and waits for the folder to reach the card.
    fn finish(&self, outcome: Result<()>) -> Result<()> {
        let tidied = self.remove(PARTIAL_KERNEL).and(self.remove(PARTIAL_CONFIG));
        outcome.and(tidied)?;
        Ok(File::open(&self.folder)?.sync_all()?)
    }
}

fn kernel_names() -> impl Iterator<Item = String> {
    let numbered = (2..100).map(|number| format!("bare-objc-{number}.img"));
    ["bare-objc.img".into()].into_iter().chain(numbered)
}
