//! `bare-objc completions`

use anyhow::Result;
use clap::CommandFactory;

/// Print the completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(bare-objc completions bash)")]
pub struct Options {
    shell: clap_complete::Shell,
}

impl Options {
    pub fn execute(self) -> Result<u8> {
        let mut command = super::Command::command();
        clap_complete::generate(self.shell, &mut command, "bare-objc", &mut std::io::stdout());
        Ok(0)
    }
}
