//! `bare-objc flash`

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::payload::Payload;
use crate::card::BootPartition;

const EXAMPLES: &str = "\
Examples:
  bare-objc flash -O2 main.m --to /media/$USER/bootfs
  bare-objc flash --loader --to /media/$USER/bootfs
  bare-objc flash --undo --to /media/$USER/bootfs";

/// Make a Raspberry Pi OS card boot a program, in a way that can be undone
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Options {
    /// The card's mounted boot partition: the folder with config.txt in it
    #[arg(long, value_name = "DIR")]
    to: PathBuf,

    /// Put the card back as it was, and build nothing
    #[arg(long)]
    undo: bool,

    #[command(flatten)]
    payload: Payload,
}

impl Options {
    pub fn execute(self) -> Result<u8> {
        let to = self.to.display();
        let open = || {
            BootPartition::open(&self.to)
                .with_context(|| format!("cannot use {to} as a Raspberry Pi's boot partition"))
        };
        let card = open()?;
        if self.undo {
            match card.undo().with_context(|| format!("cannot restore {to}"))? {
                true => eprintln!("bare-objc: {to} is as it was before"),
                false => eprintln!("bare-objc: nothing to undo on {to}"),
            }
            return Ok(0);
        }
        let image = self.payload.image()?;
        // Read again, as a first build is long enough for the card to have been edited or swapped.
        let installed = open()?.install(&image);
        let kernel = installed.with_context(|| format!("cannot flash {to}, which still boots"))?;
        eprintln!(
            "bare-objc: {to} now boots {kernel}. Eject the card; `flash --undo` puts it back"
        );
        Ok(0)
    }
}
