//! A library's source in a temporary folder, patched and with its port beside it.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::Library;
use crate::distribution::recipe::files_below;
use crate::distribution::{Distribution, write};

const EXTENSIONS: [&str; 4] = ["c", "cpp", "s", "S"];

pub struct Tree<'a> {
    library: &'a Library,
    folder: TempDir,
}

impl<'a> Tree<'a> {
    pub fn new(library: &'a Library, distribution: &Distribution) -> Result<Self> {
        let folder =
            TempDir::with_prefix("bare-objc-").context("cannot make a temporary folder")?;
        let (tree, port) = (Self { library, folder }, distribution.root.join(library.port));
        distribution.copy_upstream(library.upstream, tree.root())?;
        copy(&port, &["port", "sources"], tree.root())?;
        for patch in files_below(&port, &["patches"]) {
            tree.apply(&patch).with_context(|| format!("cannot apply {}", patch.display()))?;
        }
        if library.upstream.contains(&"musl") {
            tree.configure_musl()?;
        }
        Ok(tree)
    }

    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    fn apply(&self, patch: &Path) -> Result<()> {
        // A checkout may have turned its line endings into Windows's.
        let text = fs::read_to_string(patch)?.replace("\r\n", "\n");
        let patch = diffy::Patch::from_str(&text)?;
        let file = self.root().join(patch.original().context("it names no file")?);
        Ok(fs::write(&file, diffy::apply(&fs::read_to_string(&file)?, &patch)?)?)
    }

    /// Writes the headers that musl's makefile would.
    fn configure_musl(&self) -> Result<()> {
        let read = |name: &str| fs::read_to_string(self.root().join("musl").join(name));
        let bits = self.root().join("musl/arch/aarch64/bits");
        let types = read("arch/aarch64/bits/alltypes.h.in")? + &read("include/alltypes.h.in")?;
        write(&bits.join("alltypes.h"), String::from_iter(types.lines().map(guard_type)).as_ref())?;
        let mut calls = read("arch/aarch64/bits/syscall.h.in")?;
        writeln!(calls, "{}", calls.replace("__NR_", "SYS_"))?;
        write(&bits.join("syscall.h"), calls.as_ref())?;
        // 32-bit Arm's `long double` is a `double`, as ours is.
        write(&bits.join("float.h"), read("arch/arm/bits/float.h")?.as_ref())
    }

    pub fn copy_headers(&self, into: &Path) -> Result<()> {
        self.library.headers.iter().try_for_each(|folder| {
            // The rest of a processor's folder is for building musl.
            let public = if folder.contains("/arch/") { "bits" } else { "." };
            copy(&self.root().join(folder), &[public], into)
        })
    }

    /// The files that `sources` lists, from the root. One for our processor replaces the usual one.
    pub fn sources(&self) -> Result<Vec<PathBuf>> {
        let list = fs::read_to_string(self.root().join("sources"))?;
        let mut stems = BTreeSet::new();
        for line in list.lines().filter(|line| !line.starts_with('#')) {
            let mut words = line.split_whitespace();
            let folder = Path::new(words.next().unwrap_or_default());
            for word in words {
                match word.strip_prefix('-') {
                    Some(name) => ensure!(stems.remove(&folder.join(name)), "there is no {name}"),
                    None if word == "*" => stems.extend(self.stems_in(folder)?),
                    None => _ = stems.insert(folder.join(word)),
                }
            }
        }
        let file_of = |stem: PathBuf| {
            let ours = stem.with_file_name("aarch64").join(stem.file_name().unwrap_or_default());
            let mut files = [&ours, &stem]
                .into_iter()
                .flat_map(|stem| EXTENSIONS.map(|extension| stem.with_added_extension(extension)));
            let file = files.find(|file| self.root().join(file).is_file());
            file.with_context(|| format!("there is no {}", stem.display()))
        };
        stems.into_iter().map(file_of).collect()
    }

    fn stems_in(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let mut stems = Vec::new();
        for entry in fs::read_dir(self.root().join(folder))? {
            let file = folder.join(entry?.file_name());
            if file.extension().is_some_and(|it| EXTENSIONS.iter().any(|known| it == *known)) {
                stems.push(file.with_extension(""));
            }
        }
        Ok(stems)
    }
}

fn copy(from: &Path, paths: &[&str], into: &Path) -> Result<()> {
    let copy_one = |file: PathBuf| write(&into.join(file.strip_prefix(from)?), &fs::read(&file)?);
    files_below(from, paths).into_iter().try_for_each(copy_one)
}

/// A line of `alltypes.h.in`, with any type in it defined only when a header first asks for it.
fn guard_type(line: &str) -> String {
    let (name, definition) = match line.trim_end_matches(';').split_once(' ') {
        Some(("TYPEDEF", rest)) => {
            (rest.rsplit(' ').next().unwrap_or_default().into(), format!("typedef {rest}"))
        }
        Some(("STRUCT", rest)) => (
            format!("struct_{}", rest.split(' ').next().unwrap_or_default()),
            format!("struct {rest}"),
        ),
        _ => return format!("{line}\n"),
    };
    format!(
        "#if defined __NEED_{name} && !defined __DEFINED_{name}\n\
         {definition};\n#define __DEFINED_{name}\n#endif\n"
    )
}
