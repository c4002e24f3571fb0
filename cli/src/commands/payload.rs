//! What `image` and `flash` put on a card.

use std::ffi::OsString;

use anyhow::{Context, Result, ensure};
use bare_objc_loader::COMMAND_LINE;

use crate::build::{BuildOptions, loader_image};
use crate::machine::{Launch, parse_variable, protocol};

#[derive(clap::Args)]
pub struct Payload {
    #[command(flatten)]
    pub build: BuildOptions,

    /// Use the serial loader, which waits for `bare-objc run --serial`, in place of a program
    #[arg(long, conflicts_with_all = ["files", "clang", "environment", "arguments"])]
    loader: bool,

    /// Set a variable in the program's environment, which is otherwise empty
    #[arg(long = "env", value_name = "NAME=VALUE", value_parser = parse_variable)]
    environment: Vec<(OsString, OsString)>,

    /// The program's arguments
    #[arg(last = true, value_name = "ARGS")]
    arguments: Vec<OsString>,
}

impl Payload {
    /// The flat image, with the program's command line inside it.
    pub fn image(&self) -> Result<Vec<u8>> {
        if self.loader {
            return loader_image();
        }
        ensure!(
            !self.build.files.is_empty(),
            "name the program's files, or use --loader. `bare-objc run` with no file shows the demo"
        );
        // What goes on a board is meant to be fast. An `-O` of the user's comes later, and wins.
        let mut build = self.build.clone();
        build.clang.insert(0, "-O2".into());
        let program = build.build()?;
        let (argv, environment) =
            &protocol::arguments_and_environment(&program, &self.arguments, &self.environment)?;
        let launch = Launch { argv, environment, ..Launch::default() };
        let command_line = protocol::embeddable(&protocol::command_line(&launch))?;
        let mut image = program.image()?;
        let place = image.get_mut(COMMAND_LINE).filter(|it| it.iter().all(|&byte| byte == 0));
        let place = place.context("the image has no room for a command line")?;
        place[..command_line.len()].copy_from_slice(&command_line);
        Ok(image)
    }
}
