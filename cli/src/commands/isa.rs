//! `bare-objc isa`

use std::io::{self, Write};

use anyhow::Result;

use crate::inspect::{Palette, isa};

/// Decode an object's first word, field by field
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bare-objc isa 0x000025afc0043665")]
pub struct Options {
    /// The word, in hexadecimal
    #[arg(value_parser = isa::parse_word)]
    word: u64,

    /// The name of the class that it points at, which the debugger knows
    #[arg(long, hide = true)]
    class: Option<String>,
}

impl Options {
    pub fn execute(self) -> Result<u8> {
        let text = isa::explain(self.word, self.class.as_deref(), Palette::of(&io::stdout()));
        io::stdout().write_all(text.as_bytes())?;
        Ok(0)
    }
}
