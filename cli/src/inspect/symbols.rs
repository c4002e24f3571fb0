//! From an address in a program's code to a function, a file and a line.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::env;
use std::path::{Path, PathBuf};

use addr2line::gimli::{self, Dwarf, EndianSlice, LittleEndian, Unit};
use anyhow::Result;
use object::{File, Object, ObjectSection, ObjectSymbol, SymbolKind};

use super::Palette;
use super::palette::{CYAN, FAINT, PLAIN, STRONG};
use crate::build::Program;

type Reader<'a> = EndianSlice<'a, LittleEndian>;

/// One call in progress. Inlining puts several at one address.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Frame {
    pub function: String,
    pub file: Option<PathBuf>,
    pub line: Option<u32>,
    /// Whether the function is the user's, and not the runtime's, the kernel's or libc's.
    pub is_programs: bool,
}

impl Frame {
    /// As in `-[Person name] at Person.m:12`.
    pub fn describe(&self, palette: Palette) -> String {
        let (name_style, style) = if self.is_programs { (STRONG, CYAN) } else { (PLAIN, FAINT) };
        let name = self.function.strip_prefix("bare_objc_").filter(|name| name.contains("::"));
        let name = palette.paint(name_style, name.unwrap_or(&self.function));
        let Some(file) = &self.file else { return name };
        // libc's paths start from a build folder that is long gone.
        let file: PathBuf =
            file.iter().skip_while(|&part| !self.is_programs && part == "..").collect();
        let line = self.line.map_or(String::new(), |line| format!(":{line}"));
        format!("{name} at {}", palette.paint(style, format_args!("{}{line}", file.display())))
    }
}

/// A program's symbols, which are read only if they are asked for: most runs need none.
pub struct LazySymbols<'a> {
    program: &'a Program,
    elf: &'a OnceCell<Vec<u8>>,
    symbols: Option<Symbols<'a>>,
}

impl<'a> LazySymbols<'a> {
    /// `elf` is an empty place to keep the file in.
    pub fn new(program: &'a Program, elf: &'a OnceCell<Vec<u8>>) -> Self {
        Self { program, elf, symbols: None }
    }

    pub fn get(&mut self) -> Result<&Symbols<'a>> {
        match &mut self.symbols {
            Some(symbols) => Ok(symbols),
            empty => {
                let bytes = self.program.read_elf()?;
                Ok(empty.insert(Symbols::read(self.elf.get_or_init(|| bytes))?))
            }
        }
    }
}

pub struct Symbols<'a> {
    pub file: File<'a>,
    dwarf: addr2line::Context<Reader<'a>>,
    /// Each function's start, size and name, by address.
    functions: Vec<(u64, u64, &'a str)>,
}

impl<'a> Symbols<'a> {
    fn read(elf: &'a [u8]) -> Result<Self> {
        let file = File::parse(elf)?;
        let code = file.symbols().filter(|symbol| symbol.kind() == SymbolKind::Text);
        let mut functions: Vec<_> =
            code.filter_map(|it| Some((it.address(), it.size(), it.name().ok()?))).collect();
        functions.sort_unstable();
        let dwarf = addr2line::Context::from_dwarf(load_dwarf(&file)?)?;
        Ok(Self { file, dwarf, functions })
    }

    /// The name of the symbol whose code holds `address`.
    pub fn function(&self, address: u64) -> Option<Cow<'a, str>> {
        let after = self.functions.partition_point(|&(start, ..)| start <= address);
        let &(start, size, name) = self.functions[..after].last()?;
        let name = name.strip_suffix(bare_objc_optimiser::BODY_SUFFIX).unwrap_or(name);
        (address - start < size).then(|| addr2line::demangle_auto(name.into(), None))
    }

    /// Whether clang compiled the code at `address`. It is much quicker to ask than `frames`.
    pub fn is_compiled_by_clang(&self, address: u64) -> bool {
        let found = self.dwarf.find_dwarf_and_unit(address).skip_all_loads();
        found.is_some_and(|(dwarf, unit)| is_clangs(dwarf, unit))
    }

    /// The innermost call at `address` that is the user's own, if any is.
    pub fn programs_frame(&self, address: u64) -> Option<Frame> {
        // Reading the frames of the libraries' large units would take seconds.
        let (dwarf, unit) = self.dwarf.find_dwarf_and_unit(address).skip_all_loads()?;
        let [folder, name] = [unit.comp_dir, unit.name].map(|it| it.map(|it| it.to_string_lossy()));
        let root = format!("{}/{}", folder.unwrap_or_default(), name.unwrap_or_default());
        let may_be = is_clangs(dwarf, unit) || !is_librarys(&root);
        may_be.then(|| self.frames(address).into_iter().find(|frame| frame.is_programs))?
    }

    /// The calls at `address`, innermost first. There is always one.
    pub fn frames(&self, address: u64) -> Vec<Frame> {
        let bare = |function| Frame { function, file: None, line: None, is_programs: false };
        // What the linker dropped is still described, as if it lay at address 0.
        let Some(symbol) = self.function(address) else {
            return vec![bare(format!("{address:#x}"))];
        };
        let symbol = || symbol.to_string();
        let is_clangs = self.is_compiled_by_clang(address);
        let unit = self.dwarf.find_dwarf_and_unit(address).skip_all_loads();
        let built_in = unit.and_then(|(_, unit)| unit.comp_dir?.to_string().ok());
        let mut frames = Vec::new();
        let mut found = self.dwarf.find_frames(address).skip_all_loads().ok();
        while let Some(frame) = found.as_mut().and_then(|it| it.next().ok()?) {
            let name = frame.function.and_then(|it| Some(it.demangle().ok()?.into_owned()));
            let function = name.unwrap_or_else(symbol);
            let file = frame.location.as_ref().and_then(|it| it.file).map(Path::new);
            let is_programs = is_clangs || is_users_rust(&function, file);
            let base = if is_programs { env::current_dir().ok() } else { built_in.map(Into::into) };
            let file =
                file.map(|it| base.and_then(|base| it.strip_prefix(base).ok()).unwrap_or(it));
            let line = frame.location.and_then(|it| it.line).filter(|&line| line > 0);
            frames.push(Frame { function, file: file.map(Into::into), line, is_programs });
        }
        if frames.is_empty() {
            frames.push(bare(symbol()));
        }
        frames
    }
}

/// Whether a symbol, mangled or not, names something of a Rust crate that is not ours or Rust's.
pub(super) fn is_users_symbol(symbol: &str) -> bool {
    let path = format!("{:#}", rustc_demangle::demangle(symbol));
    let path = path.trim_start_matches('<');
    path.contains("::")
        && !["bare_objc_", "core::", "alloc::"].iter().any(|it| path.starts_with(it))
}

fn is_librarys(path: &str) -> bool {
    const OURS: [&str; 8] = [
        "runtime",
        "runtime/abi",
        "kernel",
        "kernel/board",
        "kernel/loader",
        "libc",
        "foundation",
        "foundation/dispatch",
    ];
    path.contains("/rustc/")
        || path.contains("/registry/src/")
        || OURS.iter().any(|folder| path.contains(&format!("/{folder}/src/")))
}

fn is_users_rust(function: &str, file: Option<&Path>) -> bool {
    let file = file.and_then(Path::to_str).unwrap_or_default();
    file.ends_with(".rs") && !function.starts_with("bare_objc_runtime") && !is_librarys(file)
}

pub(super) fn load_dwarf<'a>(file: &File<'a>) -> Result<Dwarf<Reader<'a>>> {
    Dwarf::load(|id| {
        let bytes = file.section_by_name(id.name()).map_or(Ok(&[][..]), |it| it.data())?;
        Ok(EndianSlice::new(bytes, LittleEndian))
    })
}

pub(super) fn is_clangs<'a>(dwarf: &Dwarf<Reader<'a>>, unit: &Unit<Reader<'a>>) -> bool {
    let producer = || {
        let mut entries = unit.entries();
        let name = entries.next_dfs().ok()??.1.attr_value(gimli::DW_AT_producer).ok()??;
        Some(dwarf.attr_string(unit, name).ok()?.to_string().ok()?.contains("clang version"))
    };
    // rustc calls itself "clang LLVM (rustc version …)".
    producer() == Some(true)
}
