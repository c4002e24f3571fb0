//! Works out what the paths on the command line stand for.

use std::ffi::OsStr;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use walkdir::WalkDir;

use super::image::is_flat_image;
use crate::distribution::Distribution;

/// The program that runs when no file is named.
const EXAMPLE: &str = "examples/alloc.m";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    C,
    Cxx,
    ObjC,
    ObjCxx,
    Assembly,
}

impl Language {
    /// In either case: `MAIN.M` is likelier to come from a FAT disk than to mean Objective-C++.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "c" => Some(Self::C),
            "cc" | "cpp" | "cxx" => Some(Self::Cxx),
            "m" => Some(Self::ObjC),
            "mm" => Some(Self::ObjCxx),
            "s" => Some(Self::Assembly),
            _ => None,
        }
    }

    pub fn clang_name(self) -> &'static str {
        match self {
            Self::C => "c",
            Self::Cxx => "c++",
            Self::ObjC => "objective-c",
            Self::ObjCxx => "objective-c++",
            Self::Assembly => "assembler-with-cpp",
        }
    }

    pub fn has_objects(self) -> bool {
        matches!(self, Self::ObjC | Self::ObjCxx)
    }

    pub fn is_cxx(self) -> bool {
        matches!(self, Self::Cxx | Self::ObjCxx)
    }
}

pub struct Source {
    pub path: PathBuf,
    pub language: Language,
}

pub enum Inputs {
    /// At least one source file, unless an Xcode project was named.
    Sources(Vec<Source>),
    Linked(PathBuf),
}

impl Inputs {
    pub fn find(paths: &[PathBuf]) -> Result<Self> {
        if paths.is_empty() {
            return Self::find(&[Distribution::locate()?.root.join(EXAMPLE)]);
        }
        let (mut sources, mut has_project) = (Vec::new(), false);
        for path in paths {
            let unreadable = || format!("cannot read {}", path.display());
            let is_folder = path.metadata().with_context(unreadable)?.is_dir();
            if is_xcode_project(path) {
                has_project = true;
            } else if is_folder {
                sources.extend(sources_below(path)?);
            } else if let Some(language) = Language::of(path) {
                sources.push(Source { path: path.clone(), language });
            } else if is_header(path) {
                // `bare-objc run *` names the headers too, and they are reached by `#import`.
            } else if is_elf(path).with_context(unreadable)? || is_flat(path)? {
                ensure!(paths.len() == 1, "{} is already linked: name it alone", path.display());
                return Ok(Self::Linked(path.clone()));
            } else {
                bail!(
                    "{} is neither source (.m, .mm, .c) nor an ELF file or an image",
                    path.display()
                );
            }
        }
        ensure!(
            has_project || !sources.is_empty(),
            "only headers were named: name a .m, .mm or .c file"
        );
        Ok(Self::Sources(sources))
    }
}

/// Skips hidden files, such as the `._main.m` that macOS puts in archives.
fn sources_below(folder: &Path) -> Result<Vec<Source>> {
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let visible = |entry: &walkdir::DirEntry| entry.depth() == 0 || !is_hidden(entry.file_name());
    let mut sources = Vec::new();
    for entry in walk.filter_entry(visible) {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                check_harmless(error)?;
                continue;
            }
        };
        if let Some(language) = Language::of(entry.path()).filter(|_| entry.file_type().is_file()) {
            sources.push(Source { path: entry.into_path(), language });
        }
    }
    ensure!(!sources.is_empty(), "{} holds no .m, .mm or .c file", folder.display());
    Ok(sources)
}

/// A link back up the tree adds nothing. One that leads nowhere matters only if it is named as source.
fn check_harmless(error: walkdir::Error) -> Result<()> {
    let Some(path) = error.path().filter(|path| path.is_symlink() && !path.exists()) else {
        return if error.loop_ancestor().is_some() { Ok(()) } else { Err(error.into()) };
    };
    // Emacs marks a file that it is editing with a link named `.#main.m`.
    let is_hidden = path.file_name().is_some_and(is_hidden);
    ensure!(
        is_hidden || Language::of(path).is_none(),
        "{} is a link to {}, which does not exist",
        path.display(),
        path.read_link()?.display()
    );
    Ok(())
}

pub fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

pub fn is_xcode_project(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "xcodeproj")
}

fn is_header(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "h")
}

pub fn is_elf(path: &Path) -> std::io::Result<bool> {
    let mut magic = Vec::new();
    File::open(path)?.take(4).read_to_end(&mut magic)?;
    Ok(magic == object::elf::ELFMAG)
}

pub fn is_flat(path: &Path) -> std::io::Result<bool> {
    let mut header = Vec::new();
    File::open(path)?.take(64).read_to_end(&mut header)?;
    Ok(is_flat_image(&header))
}
