//! Runs clang on each source file.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};

use super::c_library::{self, OLDEST_CLANG_FOR_CXX, OUR_HEADERS};
use super::parallel::on_each_processor;
use super::sources::Source;
use super::target::TARGET_FLAGS;
use crate::distribution::Distribution;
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

/// Options that older source may need, each with what it means if they make a file compile.
const REMEDIES: [(&[&str], &str); 3] = [
    (&["-fno-objc-arc"], "does not compile with ARC, which is on by default"),
    (&["-DOBJC_OLD_DISPATCH_PROTOTYPES"], "calls objc_msgSend or an IMP without a cast"),
    (
        &["-fno-objc-arc", "-DOBJC_OLD_DISPATCH_PROTOTYPES"],
        "counts references by hand, and calls objc_msgSend or an IMP without a cast",
    ),
];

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
}

struct Compiler<'a> {
    clang: PathBuf,
    options: &'a [OsString],
    root: &'a Path,
    c_headers: PathBuf,
    /// `None` if no file is C++, or clang is too old for them.
    cxx_headers: Option<PathBuf>,
    /// As in an Xcode project, a file finds the headers that lie beside any of the others.
    source_folders: BTreeSet<&'a Path>,
}

/// Compiles the sources into `scratch`, one on each processor at a time.
pub fn compile(
    sources: &[Source],
    options: &[OsString],
    distribution: &Distribution,
    scratch: &Path,
) -> Result<Vec<Object>> {
    let clang = tools::CLANG.find()?;
    let has_cxx_library = sources.iter().any(|source| source.language.is_cxx())
        && tools::llvm_version(&clang) >= Some(OLDEST_CLANG_FOR_CXX);
    let compiler = Compiler {
        clang,
        options,
        root: &distribution.root,
        c_headers: c_library::C.headers(distribution)?,
        cxx_headers: has_cxx_library.then(|| c_library::CXX.headers(distribution)).transpose()?,
        source_folders: sources.iter().filter_map(|source| source.path.parent()).collect(),
    };
    let numbered: Vec<_> = sources.iter().enumerate().collect();
    on_each_processor(&numbered, |&(number, source)| {
        compiler.compile(source, scratch.join(format!("{number}.o")))
    })
}

impl Compiler<'_> {
    fn compile(&self, source: &Source, object: PathBuf) -> Result<Object> {
        let header_list = object.with_extension("headers");
        let run = |extra: &[OsString]| {
            let mut command = self.command(source);
            command.args(["-Xclang", "-sys-header-deps", "-Xclang", "-header-include-file"]);
            command.arg("-Xclang").arg(&header_list).args(extra).args(["-c", "-o"]).arg(&object);
            command.output().with_context(|| format!("cannot run {}", self.clang.display()))
        };
        let mut extra = Vec::new();
        let mut output = run(&extra)?;
        if !output.status.success() && String::from_utf8_lossy(&output.stderr).contains("@import") {
            extra = modules_as_headers(&object)?;
            output = run(&extra)?;
        }
        io::stderr().write_all(&output.stderr)?;
        if !output.status.success() {
            let name = source.path.display();
            for (options, cause) in REMEDIES.iter().filter(|_| source.language.has_objects()) {
                let added = options.iter().map(OsString::from);
                if run(&Vec::from_iter(extra.iter().cloned().chain(added)))?.status.success() {
                    bail!("{name} {cause}: add {}", options.join(" "));
                }
            }
            let lacks_a_header = String::from_utf8_lossy(&output.stderr).contains("file not found");
            if lacks_a_header && source.language.is_cxx() && self.cxx_headers.is_none() {
                bail!(
                    "{name} does not compile: the C++ library needs clang {OLDEST_CLANG_FOR_CXX} \
                     or later, and {} is older",
                    self.clang.display()
                );
            }
            bail!("{name} does not compile");
        }
        // Assembly includes nothing, and leaves no list.
        let headers = fs::read(&header_list).unwrap_or_default();
        let includes_foundation = String::from_utf8_lossy(&headers)
            .contains(&format!("/{FOUNDATION_HEADERS}/Foundation/"));
        let may_use_cxx_library = self.cxx_headers.is_some();
        Ok(Object { path: object, includes_foundation, may_use_cxx_library })
    }

    fn command(&self, source: &Source) -> Command {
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
        command.args(self.options.iter().filter(|option| applies_to(option, source)));
        for folder in &self.source_folders {
            command.arg("-iquote").arg(Path::new(".").join(folder));
        }
        command.args(["-x", source.language.clang_name()]).arg(not_an_option(&source.path));
        command
    }
}

/// The options that make `@import Foundation;` work: the modules are empty, and their headers are
/// included first. Real modules would need musl's headers to be modular too.
fn modules_as_headers(object: &Path) -> Result<Vec<OsString>> {
    const MODULES: &str = "
        module Darwin {}
        module Foundation {}
        module ObjectiveC { module NSObject {} module message {} module runtime {} }";
    const HEADERS: [&str; 3] = ["Foundation/Foundation.h", "objc/message.h", "objc/runtime.h"];
    let map = object.with_extension("modulemap");
    fs::write(&map, MODULES)?;
    let mut options = Vec::from(["-fmodules", "-fno-implicit-module-maps"].map(OsString::from));
    options.extend(HEADERS.iter().flat_map(|header| ["-include".into(), header.into()]));
    let cache = object.with_extension("modules");
    for (option, path) in [("-fmodule-map-file=", map), ("-fmodules-cache-path=", cache)] {
        options.push(OsString::from_iter([option.as_ref(), path.as_os_str()]));
    }
    Ok(options)
}

/// One command line serves every file, so a `-std` reaches only those of its own language.
fn applies_to(option: &OsString, source: &Source) -> bool {
    let standard = option.to_str().and_then(|option| option.strip_prefix("-std="));
    standard.is_none_or(|standard| standard.contains("++") == source.language.is_cxx())
}

/// To clang, a leading `-` makes an option and a leading `@` a file of options.
fn not_an_option(path: &Path) -> PathBuf {
    match path.as_os_str().as_encoded_bytes() {
        [b'-' | b'@', ..] => Path::new(".").join(path),
        _ => path.to_owned(),
    }
}
