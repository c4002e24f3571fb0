//! Links a program's objects with the C library and the system library.

use std::ffi::OsString;
use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::process::Output;

use anyhow::{Context, Result, bail};
use object::elf::{STB_WEAK, STT_FUNC};
use object::{Object as _, ObjectSymbol, SymbolKind};

use super::compile::Object;
use super::{BuildOptions, Variant, system};
use crate::distribution::Distribution;
use crate::symbol_table::symbols_mut;
use crate::tools;

pub fn link(
    objects: &[Object],
    options: &BuildOptions,
    distribution: &Distribution,
    elf: &Path,
) -> Result<()> {
    let link_with = |variant| run_linker(objects, &options.clang, variant, distribution, elf);
    let mut variant = options.variant;
    variant.foundation |= objects.iter().any(|object| object.includes_foundation);
    let mut output = link_with(variant)?;
    // A program may declare `NSLog` for itself, and include no header.
    if !variant.foundation && missing_symbols(&output).iter().any(|name| may_be_foundations(name)) {
        output = link_with(Variant { foundation: true, ..variant })?;
    }
    io::stderr().write_all(&output.stderr)?;
    match &missing_symbols(&output)[..] {
        _ if output.status.success() => Ok(()),
        [] => bail!("the program does not link"),
        names => bail!("nothing defines {}: is a source file missing?", describe(names)),
    }
}

fn run_linker(
    objects: &[Object],
    options: &[OsString],
    variant: Variant,
    distribution: &Distribution,
    elf: &Path,
) -> Result<Output> {
    let mut arguments_file = OsString::from("@");
    arguments_file.push(distribution.root.join("libc/link-args"));
    let mut linker = tools::LLD.command()?;
    linker.arg("-T").arg(distribution.root.join("linker.ld")).arg(arguments_file);
    let lists = options.iter().filter_map(|option| option.to_str()?.strip_prefix("-Wl,"));
    linker.args(lists.flat_map(|list| list.split(',')));
    // The first definition wins: the program's `getline` and our `malloc` over picolibc's, and
    // picolibc's `memcpy` over the one among Rust's helpers, which are the rest of the archive.
    let archive = system::library(variant, distribution)?;
    let system = elf.with_file_name("system.o");
    fs::write(&system, let_programs_override(system::main_object(&archive)?)?)?;
    linker.args(objects.iter().map(|object| &object.path)).arg(system);
    linker.arg(tools::picolibc()?.join("lib/release/libc.a")).arg(archive);
    linker.arg("-o").arg(elf).output().context("cannot run the linker")
}

/// Makes our functions weak, so that a program's own `operator new` or `object_copy` wins, as it
/// would over a shared library's. Not the heap's: objects come from it, and `free` must take them.
fn let_programs_override(mut elf: Vec<u8>) -> Result<Vec<u8>> {
    const HEAP: [&str; 6] =
        ["aligned_alloc", "calloc", "free", "malloc", "posix_memalign", "realloc"];
    let file = object::File::parse(&*elf)?;
    let functions = file.symbols().filter(|it| it.is_global() && it.kind() == SymbolKind::Text);
    let chosen: Vec<_> = functions
        .filter(|it| it.is_definition() && it.name().is_ok_and(|name| !HEAP.contains(&name)))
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
fn may_be_foundations(symbol: &str) -> bool {
    ["NS", "CF", "arc4random"].iter().any(|mark| symbol.contains(mark))
}

fn describe(symbols: &[String]) -> String {
    let describe_one = |symbol: &String| match symbol.strip_prefix("OBJC_CLASS_$_") {
        Some(class) => format!("the class {class}"),
        None => format!("`{symbol}`"),
    };
    symbols.iter().map(describe_one).collect::<Vec<_>>().join(", ")
}
