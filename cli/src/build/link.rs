//! Links a program's objects with the C library and the system library.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::process::Output;
use std::{fs, thread};

use anyhow::{Context, Result, bail};
use object::elf::{STB_WEAK, STT_FUNC};
use object::{Object as _, ObjectSymbol, SymbolKind};

use super::compile::Object;
use super::reach::prune::prune;
use super::{BuildOptions, Variant, advice, c_library, system};
use crate::distribution::Distribution;
use crate::symbol_table::symbols_mut;
use crate::tools;

pub fn link(
    objects: &[Object],
    options: &BuildOptions,
    distribution: &Distribution,
    elf: &Path,
) -> Result<()> {
    let link_with = |variant| run_linker(objects, options, variant, distribution, elf);
    let mut variant = options.variant;
    variant.foundation |= objects.iter().any(|object| object.includes_foundation);
    let mut output = link_with(variant)?;
    // A program may declare `NSLog` for itself, and include no header.
    if !variant.foundation && missing_symbols(&output).iter().any(|name| may_be_foundations(name)) {
        output = link_with(Variant { foundation: true, ..variant })?;
    }
    // lld 16 warns that defmt's section takes no room in the file, which is as it should be.
    let messages = String::from_utf8_lossy(&output.stderr);
    let messages =
        messages.split_inclusive("\n\n").filter(|it| !it.contains("mismatch for .defmt"));
    io::stderr().write_all(String::from_iter(messages).as_bytes())?;
    match &missing_symbols(&output)[..] {
        _ if output.status.success() => Ok(()),
        [] => bail!("the program does not link"),
        names if names.iter().all(|name| c_library::declares(name, distribution)) => {
            bail!(
                "the C library has no {} here, where there is no operating system",
                describe(names)
            )
        }
        names if names.iter().all(|name| is_apples(name)) => {
            bail!("{}", advice::not_in_foundation(&Vec::from_iter(names.chunks(1).map(describe))))
        }
        names => bail!("nothing defines {}: is a source file missing?", describe(names)),
    }
}

fn run_linker(
    objects: &[Object],
    options: &BuildOptions,
    variant: Variant,
    distribution: &Distribution,
    elf: &Path,
) -> Result<Output> {
    let mut arguments_file = OsString::from("@");
    arguments_file.push(distribution.root.join("libc/link-args"));
    let mut linker = tools::LLD.command()?;
    linker.arg("-T").arg(distribution.root.join("linker.ld")).arg(arguments_file);
    linker.args(linker_options(&options.clang));
    // On first use each takes a while to build, and cargo leaves a processor idle for much of it.
    let (archive, c_archives) = thread::scope(|scope| {
        let c_archives = scope.spawn(|| c_archives(objects, distribution));
        (system::library(variant, distribution), c_archives.join().expect("a worker panicked"))
    });
    let (archive, system) = (archive?, elf.with_file_name("system.o"));
    let mut library = system::main_object(&archive)?;
    // A debugger may send any message.
    if !options.links_everything && !variant.debug {
        let program = objects.iter().map(|object| fs::read(&object.path));
        library = prune(library, &program.collect::<Result<Vec<_>, _>>()?)?;
    }
    fs::write(&system, weaken_functions(library, is_replaceable)?)?;
    // The first definition wins: the program's `getline` over musl's, and musl's `memcpy` over the
    // one among Rust's helpers, which are the rest of the archive.
    linker.args(objects.iter().map(|object| &object.path)).arg(system);
    linker.args(c_archives?).arg(archive);
    linker.arg("-o").arg(elf).output().context("cannot run the linker")
}

/// Cargo has the system library as a crate. The objects are not in an archive, from which the linker
/// would drop a class that nothing names.
pub fn arguments_for_cargo(
    objects: &[Object],
    options: &[OsString],
    distribution: &Distribution,
) -> Result<Vec<OsString>> {
    let ours = fs::read_to_string(distribution.root.join("libc/link-args"))?;
    let words = ours.lines().chain(linker_options(options)).map(OsString::from);
    let paths = objects.iter().map(|object| object.path.clone().into());
    Ok(words.chain(paths).chain(c_archives(objects, distribution)?).collect())
}

fn linker_options(options: &[OsString]) -> impl Iterator<Item = &str> {
    let lists = options.iter().filter_map(|option| option.to_str()?.strip_prefix("-Wl,"));
    lists.flat_map(|list| list.split(','))
}

/// The linker's arguments for musl, and for libc++ if any of the program is C++.
fn c_archives(objects: &[Object], distribution: &Distribution) -> Result<Vec<OsString>> {
    let mut arguments = vec![c_library::C.archive(distribution)?.into()];
    if objects.iter().any(|object| object.may_use_cxx_library) {
        arguments.push(c_library::CXX.archive(distribution)?.into());
        // `operator new` names it weakly, which fetches nothing from an archive.
        arguments.push("--undefined=__bare_links_new_handler".into());
    }
    Ok(arguments)
}

/// Not the heap's functions: objects come from it, and `free` must take them.
fn is_replaceable(name: &str) -> bool {
    !["aligned_alloc", "calloc", "free", "malloc", "posix_memalign", "realloc"].contains(&name)
}

/// Makes some functions weak, so that a program's own `warn` or `object_copy` wins, as it would
/// over a shared library's.
pub fn weaken_functions(mut elf: Vec<u8>, is_chosen: fn(&str) -> bool) -> Result<Vec<u8>> {
    let file = object::File::parse(&*elf)?;
    let functions = file.symbols().filter(|it| it.is_global() && it.kind() == SymbolKind::Text);
    let chosen: Vec<_> = functions
        .filter(|it| it.is_definition() && it.name().is_ok_and(is_chosen))
        .map(|it| it.index().0)
        .collect();
    let symbols = symbols_mut(&mut elf)?;
    for index in chosen {
        symbols[index].set_st_info(STB_WEAK, STT_FUNC);
    }
    Ok(elf)
}

fn missing_symbols(linker: &Output) -> Vec<String> {
    let messages = String::from_utf8_lossy(&linker.stderr);
    let errors = messages.lines().filter_map(|line| line.split_once("error: undefined "));
    errors.filter_map(|(_, rest)| Some(rest.split_once("symbol: ")?.1.to_owned())).collect()
}

/// Spares a misspelt name or a forgotten file the wait for Foundation to be built.
pub fn may_be_foundations(symbol: &str) -> bool {
    ["NS", "CF"].iter().any(|mark| symbol.contains(mark))
}

fn is_apples(symbol: &str) -> bool {
    advice::may_be_foundations(symbol.rsplit("$_").next().unwrap_or(symbol))
}

fn describe(symbols: &[String]) -> String {
    let describe_one = |symbol: &String| match symbol.strip_prefix("OBJC_CLASS_$_") {
        Some(class) => format!("the class {class}"),
        None => format!("`{symbol}`"),
    };
    symbols.iter().map(describe_one).collect::<Vec<_>>().join(", ")
}
