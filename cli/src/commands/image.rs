//! `bare-objc image`

use std::fs::{File, Permissions};
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::payload::Payload;
use crate::build::is_flat_image;
use crate::card::{Firmware, is_our_card_image, write_card_image};
use crate::{interrupt, overwrite};

/// What a file is called, and how to tell one from its first bytes.
type Kind = (&'static str, fn(&[u8]) -> bool);

const FLAT: Kind = ("a kernel image", is_flat_image);
const CARD: Kind = ("a card image that bare-objc made", is_our_card_image);

const EXAMPLES: &str = "\
Examples:
  bare-objc image -O2 main.m -o kernel8.img
  bare-objc image main.m --sd card.img --firmware ~/firmware/boot
  bare-objc image --loader --sd card.img --firmware ~/firmware/boot";

/// Make the flat image that a Raspberry Pi boots, or an image of a whole card
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Options {
    /// Where the flat image goes [default: kernel8.img, unless there is --sd]
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,

    /// Make a card image too, for Raspberry Pi Imager or dd to write
    #[arg(long, value_name = "PATH", requires = "firmware")]
    sd: Option<PathBuf>,

    /// A Raspberry Pi OS boot partition, or `boot` from github.com/raspberrypi/firmware
    #[arg(long, value_name = "DIR", requires = "sd")]
    firmware: Option<PathBuf>,

    #[command(flatten)]
    payload: Payload,
}

impl Options {
    pub fn execute(self) -> Result<u8> {
        let open = |folder: &PathBuf| {
            Firmware::open(folder)
                .with_context(|| format!("cannot take firmware from {}", folder.display()))
        };
        let firmware = self.firmware.as_ref().map(open).transpose()?;
        ensure!(self.sd.is_none() || self.sd != self.output, "-o and --sd name the same file");
        let image = self.payload.image()?;
        if let Some((path, firmware)) = self.sd.as_ref().zip(firmware) {
            save(path, CARD, |file| write_card_image(file, &image, &firmware))?;
            for gap in firmware.gaps() {
                eprintln!("bare-objc: the card will not boot the {gap}");
            }
        }
        let default = self.sd.is_none().then_some(Path::new("kernel8.img"));
        if let Some(path) = self.output.as_deref().or(default) {
            save(path, FLAT, |file| Ok(file.write_all(&image)?))?;
        }
        Ok(0)
    }
}

/// Makes `path` what `fill` writes, or on failure leaves it as it was.
fn save(
    path: &Path,
    (kind, is_kind): Kind,
    fill: impl FnOnce(&mut File) -> Result<()>,
) -> Result<()> {
    let save = || -> Result<()> {
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        overwrite::check(&path, kind, is_kind)?;
        let mut file = tempfile::Builder::new()
            .permissions(Permissions::from_mode(0o666))
            .tempfile_in(path.parent().unwrap_or(&path))?;
        fill(file.as_file_mut())?;
        file.as_file().sync_all()?;
        interrupt::check()?;
        file.persist(path).map_err(|failure| failure.error)?;
        Ok(())
    };
    save().with_context(|| format!("cannot write {}", path.display()))?;
    eprintln!("bare-objc: wrote {}", path.display());
    Ok(())
}
