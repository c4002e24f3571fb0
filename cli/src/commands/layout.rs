//! `bare-objc layout`

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::build::BuildOptions;
use crate::inspect::{Palette, classes, graph, layout};

const EXAMPLES: &str = "\
Examples:
  bare-objc layout Person.m              It takes clang's options, as `run` does
  bare-objc layout src/ --class Person
  bare-objc layout src/ --graph classes.svg";

/// Draw each class's bytes: its ivars, padding, instance size and block size
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Options {
    #[command(flatten)]
    build: BuildOptions,

    /// Draw only these classes, which may be the runtime's or Foundation's
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    class: Vec<String>,

    /// Draw the classes and their metaclasses instead, with their isa and superclass arrows
    #[arg(long, value_name = "FILE.svg")]
    graph: Option<PathBuf>,
}

impl Options {
    pub fn execute(mut self) -> Result<u8> {
        // Nothing will run, so the files need have no `main`.
        self.build.clang.push("-Wl,--defsym=main=_start".into());
        self.build.links_everything = true;
        let program = self.build.build()?;
        let all = classes::read(&program.read_elf()?)
            .with_context(|| format!("cannot read the classes of {}", program.name))?;
        let find = |name: &String| {
            let class = all.iter().find(|class| class.name == *name);
            class.with_context(|| format!("{} has no class named {name}", program.name))
        };
        let chosen: Vec<_> = match &self.class[..] {
            [] => all.iter().filter(|class| class.is_programs).collect(),
            names => names.iter().map(find).collect::<Result<_>>()?,
        };
        ensure!(!chosen.is_empty(), "{} has no @implementation of a class", program.name);
        if let Some(path) = &self.graph {
            // `--graph main.m` is a slip that would cost the user a source file.
            let is_svg = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("svg"));
            ensure!(is_svg, "the graph's file must end in .svg, and {} does not", path.display());
            fs::write(path, graph::draw(&chosen))
                .with_context(|| format!("cannot write {}", path.display()))?;
            return Ok(0);
        }
        let palette = Palette::of(&io::stdout());
        let drawings: Vec<_> = chosen.iter().map(|class| layout::draw(class, palette)).collect();
        match io::stdout().write_all(drawings.join("\n").as_bytes()) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(0),
        }
    }
}
