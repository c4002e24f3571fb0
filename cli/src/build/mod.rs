//! From source files to something that boots: compile, link, flatten.

mod advice;
mod aligned_ivars;
mod arguments;
mod c_library;
pub mod cargo;
mod compile;
mod image;
mod link;
mod loader;
mod modules;
mod object_cache;
mod parallel;
mod project;
mod reach;
mod sources;
pub mod system;
mod target;
mod whole_program;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;

pub use self::arguments::gather_clang_options;
pub use self::image::is_flat_image;
pub use self::loader::loader_image;
use self::project::{Project, ProjectOptions};
pub use self::sources::is_elf;
use self::sources::{Inputs, Source};
pub use self::system::Variant;
use crate::distribution::Distribution;

/// What to build. Every subcommand that takes source files flattens this into its options.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct BuildOptions {
    /// Source files (.m, .mm, .c), folders of them, an Xcode or cargo project, an ELF file or an image
    #[arg(value_name = "FILE|DIR")]
    pub files: Vec<PathBuf>,

    /// One word of clang's command line; see `gather_clang_options`.
    #[arg(long, hide = true, allow_hyphen_values = true)]
    pub clang: Vec<OsString>,

    /// Say how many sends the optimiser bound, and which lines kept it from doing more
    #[arg(long)]
    pub explain: bool,

    #[command(flatten)]
    pub project: ProjectOptions,

    /// For a cargo project, which of its programs.
    #[arg(skip)]
    pub cargo: cargo::Selection,

    /// The features that the system library needs whatever the program uses.
    #[arg(skip)]
    pub variant: Variant,

    /// Whether to link even the library's classes and methods that the program cannot reach.
    #[arg(skip)]
    pub links_everything: bool,
}

/// A linked program. Its temporary files last as long as this value.
pub struct Program {
    /// What the program is told it is called: its `argv[0]`.
    pub name: String,
    pub elf: PathBuf,
    _scratch: Option<TempDir>,
}

/// Compiled sources, for a program that cargo links.
pub struct Parts {
    /// For the linker.
    pub arguments: Vec<OsString>,
    /// Every file that they were made from.
    pub inputs: BTreeSet<PathBuf>,
}

impl BuildOptions {
    /// Compiles and links the files, or the example if there are none.
    pub fn build(&self) -> Result<Program> {
        if let [project] = &self.files[..]
            && cargo::is_project(project)
        {
            return cargo::build(project, self);
        }
        let sources = match Inputs::find(&self.files)? {
            Inputs::Linked(elf) => return Ok(Program::from_elf(&elf)),
            Inputs::Sources(sources) => sources,
        };
        let distribution = Distribution::locate()?;
        let project = self.gather(sources, &distribution)?;
        let scratch =
            TempDir::with_prefix("bare-objc-").context("cannot make a temporary folder")?;
        let objects = whole_program::compile(&project, self, &distribution, scratch.path())?;
        let elf = scratch.path().join("program.elf");
        link::link(&objects, self, &distribution, &elf)?;
        let name = project.name.unwrap_or_else(|| stem(&project.units[0].source.path));
        Ok(Program { name, elf, _scratch: Some(scratch) })
    }

    /// Compiles the files into `folder`, one by one: the optimiser would not see the Rust.
    pub fn compile_for_linker(&self, folder: &Path) -> Result<Parts> {
        ensure!(!self.files.is_empty(), "name a source file or a folder");
        let Inputs::Sources(sources) = Inputs::find(&self.files)? else {
            bail!("name source files, not a program that is already linked");
        };
        let distribution = Distribution::locate()?;
        let project = self.gather(sources, &distribution)?;
        // A build script may make several calls.
        let folder = folder.join(format!("{:016x}", object_cache::hash(&self.files)));
        fs::create_dir_all(&folder)?;
        let objects = compile::compile(&project, &[], &distribution, &folder)?;
        let arguments = link::arguments_for_cargo(&objects, &self.clang, &distribution)?;
        // An archive is in the cache, which may be cleared.
        let archives = arguments
            .iter()
            .map(PathBuf::from)
            .filter(|it| it.extension().is_some_and(|it| it == "a"));
        let inputs = objects.into_iter().flat_map(|object| object.inputs).chain(archives).collect();
        Ok(Parts { arguments, inputs })
    }

    fn gather(&self, sources: Vec<Source>, distribution: &Distribution) -> Result<Project> {
        let options = whole_program::options_for_clang(self)?;
        let project = self.project.gather(&self.files, sources, &options, distribution)?;
        if self.project.compile_commands {
            compile::write_commands(&project, distribution)?;
        }
        Ok(project)
    }
}

impl Program {
    pub fn from_elf(elf: &Path) -> Self {
        Self { name: stem(elf), elf: elf.to_owned(), _scratch: None }
    }

    /// The program's name, then `arguments`.
    pub fn argv(&self, arguments: &[OsString]) -> Vec<OsString> {
        [&[self.name.clone().into()], arguments].concat()
    }

    pub fn read_elf(&self) -> Result<Vec<u8>> {
        fs::read(&self.elf).with_context(|| format!("cannot read {}", self.elf.display()))
    }

    /// The flat image that QEMU and the Raspberry Pi's firmware boot.
    pub fn image(&self) -> Result<Vec<u8>> {
        Ok(self.image_and_command_line()?.0)
    }

    /// Whether its file is a flat image, which has no symbols, in place of an ELF file.
    pub fn is_flat(&self) -> Result<bool> {
        sources::is_flat(&self.elf).with_context(|| format!("cannot read {}", self.elf.display()))
    }

    /// What `bare-objc image` wrote into it, if it is a flat image.
    pub fn stored_command_line(&self) -> Result<String> {
        Ok(if self.is_flat()? { self.image_and_command_line()?.1 } else { String::new() })
    }

    fn image_and_command_line(&self) -> Result<(Vec<u8>, String)> {
        let bytes = self.read_elf()?;
        let parts = match is_flat_image(&bytes) {
            true => image::take_command_line(bytes),
            false => image::flatten(&bytes).map(|image| (image, String::new())),
        };
        parts.with_context(|| format!("{} is not a bare-objc program", self.elf.display()))
    }
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
