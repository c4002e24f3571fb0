//! Compiles a program as one unit, through the optimiser: see `docs/optimiser.md`.
//!
//! clang does all of LLVM's part, so this needs no other tool of LLVM's, and no Rust.

mod library;
mod options;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use bare_objc_optimiser::{Assumptions, Bound, FastPaths, Library, Program};
use object::{Object as _, ObjectSection, ObjectSymbol};

use self::options::Choice;
use super::compile::{self, FRONT_END_ONLY, Object};
use super::project::Project;
use super::target::TARGET_FLAGS;
use super::{BuildOptions, Variant, link, system};
use crate::distribution::Distribution;
use crate::{interrupt, tools};

/// Loops are left whole until their retains and releases are gone. And those calls, most of which
/// will cancel, make a method look some three times as dear to inline as it is.
const FIRST_ROUND: [&str; 5] = [
    "-fno-unroll-loops",
    "-fno-vectorize",
    "-fno-slp-vectorize",
    "-mllvm",
    "-inline-threshold=700",
];

const BITCODE_MAGIC: &[u8] = b"BC\xc0\xde";

/// The user's options, less those that are the optimiser's own.
pub fn options_for_clang(options: &BuildOptions) -> Result<Vec<OsString>> {
    Ok(Choice::of(&options.clang)?.clang)
}

/// Compiles the sources into `scratch`: as a whole if that is wanted and works, and else one by one.
pub fn compile(
    project: &Project,
    options: &BuildOptions,
    distribution: &Distribution,
    scratch: &Path,
) -> Result<Vec<Object>> {
    let choice = Choice::of(&options.clang)?;
    let one_by_one = |extra: &[&str]| compile::compile(project, extra, distribution, scratch);
    // Tracing, checking and debugging must see each send and each count.
    let is_watched = options.variant.inspect || options.variant.debug;
    let has_objects = project.units.iter().any(|unit| unit.source.language.has_objects());
    let Some(assumptions) = choice.assumptions.filter(|_| has_objects && !is_watched) else {
        if options.explain {
            eprintln!(
                "bare-objc: the optimiser did not run: it is for Objective-C at -O2 and above"
            );
        }
        return one_by_one(&[]);
    };
    if let Some(option) = choice.obstacle() {
        eprintln!("bare-objc: building file by file, as the optimiser cannot work with {option}");
        return one_by_one(&[]);
    }
    let parts = one_by_one(&FRONT_END_ONLY)?;
    let run = Run { options, clang: &choice.clang, distribution, scratch };
    run.optimise(parts, assumptions).or_else(|cause| {
        interrupt::check()?;
        eprintln!("bare-objc: building file by file, as the optimiser gave up: {cause:#}");
        // The warnings have been shown.
        one_by_one(&["-w"])
    })
}

struct Run<'a> {
    options: &'a BuildOptions,
    clang: &'a [OsString],
    distribution: &'a Distribution,
    scratch: &'a Path,
}

impl Run<'_> {
    /// One object in place of all those that are bitcode. Assembly stays as it is.
    fn optimise(&self, parts: Vec<Object>, assumptions: Assumptions) -> Result<Vec<Object>> {
        let mut library = Library::default();
        let (mut bitcode, mut objects) = (Vec::new(), Vec::new());
        for part in parts {
            let bytes = fs::read(&part.path)?;
            if bytes.starts_with(BITCODE_MAGIC) {
                bitcode.push(part);
            } else {
                note_foreign(&bytes, &mut library)?;
                objects.push(part);
            }
        }
        let program = Program::parse(&self.merge(&bitcode)?)?;
        let needs = program.needs(&library);
        let system_object = |foundation| {
            let variant = Variant { foundation, ..Variant::default() };
            system::main_object(&system::library(variant, self.distribution)?)
        };
        let mut includes_foundation =
            self.options.variant.foundation || bitcode.iter().any(|part| part.includes_foundation);
        let mut system = system_object(includes_foundation)?;
        if !includes_foundation && lacks_foundation(&system, &needs.symbols)? {
            (includes_foundation, system) = (true, system_object(true)?);
        }
        library::describe(&system, &needs, &mut library)?;
        library.makes_tagged_pointers = includes_foundation;

        let fast_paths =
            FastPaths::parse(&fs::read_to_string(system::fast_paths(self.distribution)?)?)?;
        let bound = program.bind(&library, &fast_paths, assumptions)?;
        let first = [&FIRST_ROUND[..], &["-S", "-emit-llvm"]].concat();
        let optimised =
            self.clang(&self.write("bound.ll", &bound.text)?, &first, "optimised.ll")?;
        let lowered = bound.lower(&fs::read_to_string(optimised)?, &fast_paths)?;
        let path = self.clang(&self.write("lowered.ll", &lowered)?, &["-c"], "whole.o")?;
        if self.options.explain {
            explain(&bound);
        }
        let may_use_cxx_library = bitcode.iter().any(|part| part.may_use_cxx_library);
        let inputs = bitcode.into_iter().flat_map(|part| part.inputs).collect();
        objects.insert(0, Object { path, includes_foundation, may_use_cxx_library, inputs });
        Ok(objects)
    }

    fn write(&self, name: &str, text: &str) -> Result<PathBuf> {
        let path = self.scratch.join(name);
        fs::write(&path, text).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(path)
    }

    fn merge(&self, parts: &[Object]) -> Result<String> {
        let (first, others) = parts.split_first().context("no file became bitcode")?;
        let mut options = Vec::from(FRONT_END_ONLY.map(OsString::from));
        for other in others {
            options.extend(["-Xclang", "-mlink-bitcode-file", "-Xclang"].map(OsString::from));
            options.push(other.path.clone().into());
        }
        options.push("-S".into());
        Ok(fs::read_to_string(self.clang(&first.path, &options, "merged.ll")?)?)
    }

    /// Runs clang on IR. LLVM's own ARC pass stays off, as it would move releases.
    fn clang(
        &self,
        input: &Path,
        options: &[impl AsRef<std::ffi::OsStr>],
        output: &str,
    ) -> Result<PathBuf> {
        let output = self.scratch.join(output);
        let mut clang = tools::CLANG.command()?;
        let for_code = |option: &&OsString| option.to_str().is_some_and(shapes_code);
        clang.args(TARGET_FLAGS).args(self.clang.iter().filter(for_code)).args(options);
        clang.args(["-w", "-x", "ir"]).arg(input).arg("-o").arg(&output);
        let ended = clang.output().context("cannot run clang")?;
        if !ended.status.success() {
            let messages = String::from_utf8_lossy(&ended.stderr);
            let error = messages.lines().find_map(|line| Some(line.split_once("error: ")?.1));
            bail!("clang says: {}", error.unwrap_or("nothing, but it failed"));
        }
        Ok(output)
    }
}

/// Whether an option of clang's still matters once the source is IR.
fn shapes_code(option: &str) -> bool {
    ["-O", "-m", "-f", "-g"].iter().any(|it| option.starts_with(it))
        && !option.starts_with("-fobjc")
}

/// A program may declare `NSLog` for itself, and include no header.
fn lacks_foundation(system: &[u8], symbols: &BTreeSet<String>) -> Result<bool> {
    let file = object::File::parse(system)?;
    let mut suspects = symbols.iter().filter(|symbol| link::may_be_foundations(symbol));
    Ok(suspects.any(|symbol| file.symbol_by_name(symbol).is_none()))
}

/// Notes what an object file that the optimiser cannot see into may do.
fn note_foreign(object: &[u8], library: &mut Library) -> Result<()> {
    let file = object::File::parse(object)?;
    let imports = file.symbols().filter(|symbol| symbol.is_undefined());
    library.foreign_imports.extend(imports.filter_map(|it| Some(it.name().ok()?.to_owned())));
    library.has_foreign_classes |=
        file.sections().any(|it| matches!(it.name(), Ok("objc_classlist" | "objc_catlist")));
    Ok(())
}

fn explain(bound: &Bound) {
    eprintln!("bare-objc: the optimiser bound {} of {} sends", bound.bound_sends, bound.sends);
    bound.findings.iter().for_each(|finding| eprintln!("  {finding}"));
}
