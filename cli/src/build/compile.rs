//! Runs clang on each source file.

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, iter};

use anyhow::{Context, Result, bail, ensure};

use super::advice;
use super::aligned_ivars::{self, Requests};
use super::c_library::{self, OLDEST_CLANG_FOR_CXX, OUR_HEADERS};
use super::modules::Imports;
use super::object_cache::{Compiled, ObjectCache, inputs_in};
use super::parallel::on_each_processor;
use super::project::{HeaderMap, Project, Unit};
use super::sources::Language;
use super::target::TARGET_FLAGS;
use crate::distribution::{self, Distribution};
use crate::tools;

/// The user's options come after these, and so override them.
const FLAGS: &[&str] = &[
    // Apple's arm64 language.
    "-fblocks",
    "-fmax-type-align=16",
    "-D__arm64",
    "-D__arm64__",
    "-D__nonnull=_Nonnull",
    "-D__nullable=_Nullable",
    "-D__null_unspecified=_Null_unspecified",
    // These were warnings when most Objective-C was written.
    "-Wno-error=implicit-int",
    "-Wno-error=int-conversion",
    "-Wno-error=incompatible-function-pointer-types",
];

const OBJC_FLAGS: &[&str] = &[
    // For a later one, clang 23 makes literals into constants of classes that Foundation lacks.
    "-fobjc-runtime=ios-13.0",
    "-fobjc-exceptions",
    "-fno-constant-cfstrings",
    "-fobjc-arc",
    "-fobjc-weak",
    // clang passes itself these for Darwin.
    "-Xclang",
    "-fencode-extended-block-signature",
    "-Xclang",
    "-fcompatibility-qualified-id-block-type-checking",
];

/// Stops after the front end, whose IR is laid out for the level that the user chose.
pub const FRONT_END_ONLY: [&str; 3] = ["-Xclang", "-disable-llvm-passes", "-emit-llvm"];

const FOUNDATION_HEADERS: &str = "foundation/include";
const HEADERS: [&str; 5] = [
    FOUNDATION_HEADERS,
    "foundation/dispatch/include",
    "runtime/include",
    "kernel/include",
    OUR_HEADERS,
];

pub struct Object {
    pub path: PathBuf,
    pub includes_foundation: bool,
    pub may_use_cxx_library: bool,
    /// The source file, and all that it included.
    pub inputs: Vec<PathBuf>,
}

struct Compiler<'a> {
    clang: PathBuf,
    project: &'a Project,
    root: &'a Path,
    c_headers: PathBuf,
    /// `None` if no file is C++, or clang is too old for them.
    cxx_headers: Option<PathBuf>,
}

/// Compiles the files that have changed, one on each processor at a time, and puts every file's
/// object in `scratch`. `extra` options come after each file's own.
pub fn compile(
    project: &Project,
    extra: &[&str],
    distribution: &Distribution,
    scratch: &Path,
) -> Result<Vec<Object>> {
    let compiler = Compiler::new(project, distribution)?;
    let cache = ObjectCache::open(&distribution.root)?;
    let foundation = distribution.root.join(FOUNDATION_HEADERS).join("Foundation");
    let numbered: Vec<_> = project.units.iter().enumerate().collect();
    on_each_processor(&numbered, |&(number, unit)| {
        let path = scratch.join(format!("{number}.o"));
        let searched = ["-I", "-iquote", "-isystem"].into_iter().flat_map(|it| unit.values_of(it));
        let entry = cache.entry(compiler.command(unit).args(extra), searched)?;
        let compiled = match cache.load(&entry) {
            Some(compiled) => distribution::write(&path, &compiled.object).map(|()| compiled)?,
            None => {
                let compiled = compiler.compile(unit, extra, &path)?;
                // clang does not list what `.include` and `.incbin` read. A full cache stops nothing.
                if unit.source.language != Language::Assembly {
                    _ = cache.store(&entry, &compiled);
                }
                compiled
            }
        };
        io::stderr().write_all(compiled.warnings.as_bytes())?;
        Ok(Object {
            path,
            includes_foundation: compiled.inputs.iter().any(|it| it.starts_with(&foundation)),
            may_use_cxx_library: compiler.cxx_headers.is_some(),
            inputs: compiled.inputs,
        })
    })
}

/// Writes `compile_commands.json` in the current folder.
pub fn write_commands(project: &Project, distribution: &Distribution) -> Result<()> {
    let (compiler, folder) = (Compiler::new(project, distribution)?, env::current_dir()?);
    let mut entries = Vec::new();
    for unit in &project.units {
        let mut imports = Imports::default();
        imports.scan(&unit.source.path);
        let mut command = compiler.command(unit);
        command.args(imports.options(&project.headers)?).arg("-c");
        let words = iter::once(command.get_program()).chain(command.get_args());
        entries.push(serde_json::json!({
            "directory": folder.to_string_lossy(),
            "file": unit.source.path.to_string_lossy(),
            "arguments": Vec::from_iter(words.map(|word| word.to_string_lossy())),
        }));
    }
    distribution::write("compile_commands.json".as_ref(), &serde_json::to_vec_pretty(&entries)?)
}

impl<'a> Compiler<'a> {
    fn new(project: &'a Project, distribution: &'a Distribution) -> Result<Self> {
        let clang = tools::CLANG.find()?;
        let has_cxx_library = project.units.iter().any(|unit| unit.source.language.is_cxx())
            && tools::llvm_version(&clang) >= Some(OLDEST_CLANG_FOR_CXX);
        Ok(Self {
            clang,
            project,
            root: &distribution.root,
            c_headers: c_library::C.headers(distribution)?,
            cxx_headers: has_cxx_library
                .then(|| c_library::CXX.headers(distribution))
                .transpose()?,
        })
    }

    fn compile(&self, unit: &Unit, extra: &[&str], object: &Path) -> Result<Compiled> {
        let (source, rule) = (&unit.source, object.with_extension("d"));
        let inputs = || inputs_in(&fs::read(&rule).unwrap_or_default());
        let run = |added: &[OsString], remedy: &[&str]| {
            let mut command = self.command(unit);
            command.args(extra).args(added).args(remedy).args(["-MD", "-MT", "object", "-MF"]);
            let output = command.arg(&rule).args(["-c", "-o"]).arg(object).output();
            let output = output.with_context(|| format!("cannot run {}", self.clang.display()))?;
            anyhow::Ok((
                output.status.success(),
                String::from_utf8_lossy(&output.stderr).into_owned(),
            ))
        };
        let (mut added, mut any_case) = (Vec::new(), Vec::new());
        let (mut succeeded, mut messages) = run(&added, &[])?;
        let mut imports = Imports::default();
        while !succeeded {
            let files = || inputs().into_iter().chain([source.path.clone()]);
            if messages.contains("file not found") && any_case.is_empty() {
                any_case = self.headers_in_any_case()?;
            } else if !messages.contains("@import")
                || files().filter(|file| imports.scan(file)).count() == 0
            {
                break;
            }
            added = [imports.options(&self.project.headers)?, any_case.clone()].concat();
            (succeeded, messages) = run(&added, &[])?;
        }
        if succeeded {
            let inputs = inputs();
            let users = inputs.iter().filter(|file| !self.is_ours(file));
            if source.language.has_objects() && aligned_ivars::may_be_in(users) {
                self.align_ivars(unit, extra, &added, object)?;
            }
            return Ok(Compiled { object: fs::read(object)?, warnings: messages, inputs });
        }
        io::stderr().write_all(messages.as_bytes())?;
        let name = source.path.display();
        if messages.contains("file not found")
            && source.language.is_cxx()
            && self.cxx_headers.is_none()
        {
            bail!(
                "{name} does not compile: the C++ library needs clang {OLDEST_CLANG_FOR_CXX} \
                 or later, and {} is older",
                self.clang.display()
            );
        }
        let is_cure = |remedy: &[&str]| {
            source.language.has_objects()
                && run(&added, remedy).is_ok_and(|(succeeded, _)| succeeded)
        };
        bail!("{name} {}", advice::explain(&source.path, &messages, is_cure));
    }

    fn is_ours(&self, header: &Path) -> bool {
        let libraries = self.cxx_headers.iter().chain([&self.c_headers]).cloned();
        HEADERS
            .iter()
            .map(|it| self.root.join(it))
            .chain(libraries)
            .any(|it| header.starts_with(it))
    }

    /// Makes `object` again, if an ivar asks for an alignment.
    fn align_ivars(
        &self,
        unit: &Unit,
        extra: &[&str],
        added: &[OsString],
        object: &Path,
    ) -> Result<()> {
        let output = |command: &mut Command| {
            let ended = command.arg("-w").output()?;
            let cause = String::from_utf8_lossy(&ended.stderr);
            ensure!(
                ended.status.success(),
                "cannot align {}'s ivars: {cause}",
                unit.source.path.display()
            );
            Ok(String::from_utf8_lossy(&ended.stdout).into_owned())
        };
        let listing = output(self.command(unit).args(added).args(aligned_ivars::LIST_MEMBERS))?;
        let Some(requests) = Requests::in_listing(&listing) else { return Ok(()) };
        let ir =
            output(self.command(unit).args(added).args(FRONT_END_ONLY).args(["-S", "-o", "-"]))?;
        let corrected = object.with_extension("ll");
        distribution::write(&corrected, requests.record_in(&ir).as_bytes())?;
        let mut clang = Command::new(&self.clang);
        clang.args(TARGET_FLAGS).args(&unit.options).args(extra).args(["-x", "ir"]).arg(corrected);
        output(clang.args(["-c", "-o"]).arg(object)).map(drop)
    }

    /// The options that find our headers whatever the case of their names, as a Mac's disk does.
    fn headers_in_any_case(&self) -> Result<Vec<OsString>> {
        let mut map = HeaderMap::default();
        for folder in HEADERS.iter().map(|it| self.root.join(it)).chain([self.c_headers.clone()]) {
            map.add_spellings(&folder)?;
        }
        let map = map.write()?.context("the headers that come with bare-objc are missing")?;
        Ok(vec!["-I".into(), map.into()])
    }

    fn command(&self, Unit { source, options }: &Unit) -> Command {
        let mut command = Command::new(&self.clang);
        command.args(TARGET_FLAGS).args(FLAGS);
        if source.language.has_objects() {
            command.args(OBJC_FLAGS);
        }
        if io::stderr().is_terminal() {
            command.arg("-fcolor-diagnostics");
        }
        if let Some(folder) = self.cxx_headers.as_ref().filter(|_| source.language.is_cxx()) {
            command.arg("-isystem").arg(folder);
        }
        for folder in HEADERS {
            command.arg("-isystem").arg(self.root.join(folder));
        }
        command.arg("-idirafter").arg(&self.c_headers);
        command.args(options);
        command.args(["-x", source.language.clang_name()]).arg(not_an_option(&source.path));
        command
    }
}

/// To clang, a leading `-` makes an option and a leading `@` a file of options.
fn not_an_option(path: &Path) -> PathBuf {
    match path.as_os_str().as_encoded_bytes() {
        [b'-' | b'@', ..] => Path::new(".").join(path),
        _ => path.to_owned(),
    }
}
