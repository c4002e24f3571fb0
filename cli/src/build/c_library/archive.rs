//! Compiles a library, and packs its objects.

use std::ffi::OsString;
use std::fs;
use std::path::{self, Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;

use super::tree::Tree;
use super::{Library, OUR_HEADERS};
use crate::build::link::weaken_functions;
use crate::build::parallel::on_each_processor;
use crate::build::target::TARGET_FLAGS;
use crate::distribution::{Distribution, write};
use crate::tools;

/// Backtraces take what lies in `/libc/src` for a library's.
pub const FLAGS: &str = "-O2 -w -c -fdebug-compilation-dir=/libc/src";

pub fn build(library: &Library, distribution: &Distribution, archive: &Path) -> Result<()> {
    let clang = path::absolute(tools::CLANG.find()?)?;
    eprintln!("bare-objc: building {}; later runs reuse it", library.name);
    let tree = Tree::new(library, distribution)?;
    let mut headers_beneath: Vec<OsString> = Vec::new();
    if let Some(beneath) = library.beneath {
        let (ours, theirs) = (distribution.root.join(OUR_HEADERS), beneath.headers(distribution)?);
        headers_beneath = vec!["-isystem".into(), ours.into(), "-idirafter".into(), theirs.into()];
    }
    let sources = tree.sources()?;
    let progress = ProgressBar::new(sources.len() as u64);
    let compile = |source: &PathBuf| -> Result<Vec<u8>> {
        let is_cxx = source.extension().is_some_and(|it| it == "cpp");
        let flags = [FLAGS, if is_cxx { library.cxx_flags } else { library.c_flags }];
        let object = tree.root().join(source).with_extension("o");
        let mut command = Command::new(&clang);
        command.current_dir(tree.root()).args(TARGET_FLAGS);
        command.args(flags.iter().flat_map(|it| it.split_whitespace())).args(&headers_beneath);
        let output = command.arg(source).arg("-o").arg(&object).output();
        let output = output.with_context(|| format!("cannot run {}", clang.display()))?;
        let messages = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "{} does not compile\n{messages}", source.display());
        progress.inc(1);
        // A program may define one of a file's functions and call another. Among the reserved
        // names, musl has its own use for weakness.
        weaken_functions(fs::read(object)?, |name| !name.starts_with('_'))
    };
    let objects = on_each_processor(&sources, compile);
    progress.finish_and_clear();

    let name = |source: &PathBuf| source.with_extension("o").into_os_string().into_encoded_bytes();
    // With no index, which lld does without.
    let mut builder = ar::GnuBuilder::new(Vec::new(), sources.iter().map(name).collect());
    for (source, object) in sources.iter().zip(objects?) {
        builder.append(&ar::Header::new(name(source), object.len() as u64), &*object)?;
    }
    write(archive, &builder.into_inner()?)
}
