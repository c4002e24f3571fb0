//! Works out which options each source file is compiled with.

mod header_map;
mod xcode;

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

pub use self::header_map::HeaderMap;
use super::sources::{Inputs, Source, is_xcode_project};
use crate::distribution::Distribution;

const XCTEST_HEADERS: &str = "foundation/xctest/include";
const XCTEST_SOURCES: &str = "foundation/xctest/src";

#[derive(clap::Args, Clone, Debug, Default)]
pub struct ProjectOptions {
    /// Compile this file, or the files in this folder, without ARC
    #[arg(long, value_name = "PATH")]
    no_arc: Vec<PathBuf>,

    /// The target to build, in an Xcode project that has several
    #[arg(long, value_name = "NAME")]
    target: Option<String>,

    /// Also write compile_commands.json, for clangd
    #[arg(long)]
    pub compile_commands: bool,

    /// Whether the sources are tests, which get XCTest.
    #[arg(skip)]
    pub is_testing: bool,
}

/// A source file, and the options that clang gets for it after our own.
pub struct Unit {
    pub source: Source,
    pub options: Vec<OsString>,
}

#[derive(Default)]
pub struct Project {
    /// The name of an Xcode project's target.
    pub name: Option<String>,
    pub units: Vec<Unit>,
    pub headers: HeaderMap,
}

impl ProjectOptions {
    /// The project that `paths` stand for. `sources` are the files among them and in their folders.
    pub fn gather(
        &self,
        paths: &[PathBuf],
        sources: Vec<Source>,
        options: &[OsString],
        distribution: &Distribution,
    ) -> Result<Project> {
        let mut project = Project::default();
        let (xcode_projects, others): (Vec<_>, Vec<_>) =
            paths.iter().partition(|path| is_xcode_project(path));
        ensure!(xcode_projects.len() <= 1, "name only one Xcode project");
        if let Some(path) = xcode_projects.first() {
            project = xcode::read(path, self.target.as_deref(), self.is_testing, options)
                .with_context(|| path.display().to_string())?;
        } else {
            ensure!(
                self.target.is_none(),
                "--target needs an Xcode project, such as App.xcodeproj"
            );
        }
        project.units.extend(sources.into_iter().map(|source| Unit::new(source, options)));
        for folder in others.into_iter().filter(|path| path.is_dir()) {
            project.headers.add_folder(folder, None)?;
        }
        for path in &self.no_arc {
            project.turn_arc_off(path)?;
        }
        project.share_headers()?;
        if self.is_testing {
            project.add_xctest(options, distribution)?;
        }
        Ok(project)
    }
}

impl Unit {
    /// One command line serves every file, so a `-std` reaches only those of its own language.
    fn new(source: Source, options: &[OsString]) -> Self {
        let applies = |option: &&OsString| {
            let standard = option.to_str().and_then(|option| option.strip_prefix("-std="));
            standard.is_none_or(|standard| standard.contains("++") == source.language.is_cxx())
        };
        Self { options: options.iter().filter(applies).cloned().collect(), source }
    }

    /// The values of an option such as `-I`, whether attached or in the next word.
    pub fn values_of<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Path> {
        self.options.iter().enumerate().filter_map(move |(index, word)| {
            match word.as_bytes().strip_prefix(name.as_bytes())? {
                [] => self.options.get(index + 1).map(Path::new),
                value => Some(Path::new(OsStr::from_bytes(value))),
            }
        })
    }
}

impl Project {
    fn turn_arc_off(&mut self, path: &Path) -> Result<()> {
        let shown = path.display();
        let chosen = path.canonicalize().with_context(|| format!("cannot read {shown}"))?;
        // A folder may hold links to files that lie elsewhere.
        let is_chosen = |unit: &&mut Unit| {
            let mut places = unit.source.path.ancestors().flat_map(Path::canonicalize);
            places.any(|place| place.starts_with(&chosen))
        };
        let mut units = self.units.iter_mut().filter(is_chosen).peekable();
        ensure!(units.peek().is_some(), "--no-arc {shown} names none of the files being built");
        units.for_each(|unit| unit.options.push("-fno-objc-arc".into()));
        Ok(())
    }

    /// As in Xcode, a file finds the headers that lie beside any other, then those in the map.
    fn share_headers(&mut self) -> Result<()> {
        let folders = self.units.iter().filter_map(|unit| unit.source.path.parent());
        let folders: BTreeSet<_> = folders.map(|folder| Path::new(".").join(folder)).collect();
        let map = self.headers.write()?;
        for unit in &mut self.units {
            let mut quoted = Vec::from_iter(folders.iter().cloned());
            if let Some(map) = &map {
                // Where several headers have one name, the user's -I says which is meant.
                quoted.extend(unit.values_of("-I").chain([&**map]).map(Path::to_owned));
                unit.options.extend(["-idirafter".into(), map.into()]);
            }
            unit.options.extend(quoted.into_iter().flat_map(|it| ["-iquote".into(), it.into()]));
        }
        Ok(())
    }

    fn add_xctest(&mut self, options: &[OsString], distribution: &Distribution) -> Result<()> {
        let levels = options.iter().filter(|option| option.as_bytes().starts_with(b"-O"));
        let levels: Vec<_> = levels.cloned().collect();
        if let Inputs::Sources(sources) = Inputs::find(&[distribution.root.join(XCTEST_SOURCES)])? {
            self.units.extend(sources.into_iter().map(|source| Unit::new(source, &levels)));
        }
        let headers = ["-isystem".into(), distribution.root.join(XCTEST_HEADERS).into()];
        self.units.iter_mut().for_each(|unit| unit.options.extend_from_slice(&headers));
        Ok(())
    }
}
