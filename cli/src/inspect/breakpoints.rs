//! The names that `break` takes: the runtime's own, objc4's, and its methods' and Foundation's.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::Path;
use std::rc::Rc;

use anyhow::{Context, Result};
use object::elf::{STB_GLOBAL, STT_FUNC, SectionHeader64, Sym64};
use object::read::elf::{ElfFile64, FileHeader};
use object::{File, LittleEndian, Object, ObjectSection, ObjectSymbol, Symbol, SymbolKind, pod};
use walkdir::WalkDir;

use super::classes::Class;
use super::debug_info::Patch;

/// Each crate whose `doc(alias)` lines give objc4's names, and its source.
const CRATES: [(&str, &str); 2] =
    [("bare_objc_runtime", "runtime/src"), ("bare_objc_abi", "runtime/abi/src")];

/// Another name for the function at an address.
pub struct Alias {
    name: String,
    address: u64,
}

fn functions<'a, 'file>(file: &'file File<'a>) -> impl Iterator<Item = Symbol<'a, 'file>> {
    file.symbols().filter(|symbol| symbol.kind() == SymbolKind::Text)
}

fn path_of(symbol: &str) -> String {
    format!("{:#}", rustc_demangle::demangle(symbol))
}

/// gdb finds a Rust function only by its whole path. Renaming the runtime's symbols lets
/// `break call_alloc` work, and the paths stay in the debugging information.
pub fn short_names(elf: &[u8]) -> Result<Vec<Patch>> {
    let file = File::parse(elf)?;
    let names: HashSet<_> = functions(&file).filter_map(|symbol| symbol.name().ok()).collect();
    let shorten = |name: &&str| {
        let path = path_of(name);
        let path = path.strip_prefix("bare_objc_runtime::")?.split("::<").next()?;
        // `break free` must still mean C's.
        let short = path.rsplit("::").next().filter(|short| !names.contains(short))?;
        Some((name.as_ptr().addr() - elf.as_ptr().addr(), format!("{short}\0").into()))
    };
    Ok(names.iter().filter_map(shorten).collect())
}

pub fn aliases(elf: &[u8], classes: &[Rc<Class>], root: &Path) -> Result<Vec<Alias>> {
    let file = File::parse(elf)?;
    let taken: HashSet<_> = functions(&file).filter_map(|symbol| symbol.name().ok()).collect();
    let documented = documented_aliases(root)?;
    let mut aliases = Vec::new();
    for symbol in functions(&file) {
        let path = path_of(symbol.name()?);
        let candidates = path.rsplit("::").next().and_then(|function| documented.get(function));
        let names = candidates.into_iter().flatten().filter(|(module, _)| path.starts_with(module));
        aliases
            .extend(names.map(|(_, name)| Alias { name: name.clone(), address: symbol.address() }));
    }
    for class in classes {
        aliases.extend(class.methods.iter().map(|method| {
            let sign = if method.is_class_method { '+' } else { '-' };
            Alias {
                name: format!("{sign}[{} {}]", class.name, method.name),
                address: method.address,
            }
        }));
    }
    // clang names its own methods, and `break objc_retain` means the entry point.
    aliases.retain(|alias| !taken.contains(&*alias.name));
    Ok(aliases)
}

/// For each function's name: its module's path with the final `::`, and an alias.
fn documented_aliases(root: &Path) -> Result<HashMap<String, Vec<(String, String)>>> {
    let mut found = HashMap::<_, Vec<_>>::new();
    for (package, folder) in CRATES {
        let folder = root.join(folder);
        // The Rust API's aliases are C functions' names, for searching its documentation.
        let entries =
            WalkDir::new(&folder).into_iter().filter_entry(|it| it.file_name() != "rust_api");
        for entry in entries.flatten().filter(|entry| entry.file_type().is_file()) {
            let file = entry.path().strip_prefix(&folder)?.with_extension("");
            let module = format!("{package}::{}::", file.to_string_lossy().replace('/', "::"));
            let source = fs::read_to_string(entry.path())?;
            for item in source.split("#[doc(alias").skip(1) {
                let (names, rest) = item.split_once(']').unwrap_or_default();
                let Some((_, signature)) = rest.split_once("fn ") else { continue };
                let function = signature.split(['(', '<']).next().unwrap_or_default();
                let names = names.split('"').skip(1).step_by(2);
                found
                    .entry(function.into())
                    .or_default()
                    .extend(names.map(|it| (module.clone(), it.into())));
            }
        }
    }
    Ok(found)
}

/// Moves the symbol table and its strings to the end of the file, where they can grow.
pub fn add_symbols(elf: &mut Vec<u8>, aliases: &[Alias]) -> Result<()> {
    const ORDER: LittleEndian = LittleEndian;
    let file = ElfFile64::<LittleEndian>::parse(&**elf)?;
    let section = |name| file.section_by_name(name).with_context(|| format!("it has no {name}"));
    let (symbols, strings, code) = (section(".symtab")?, section(".strtab")?, section(".text")?);
    let mut tables = [symbols.data()?.to_vec(), strings.data()?.to_vec()];
    for alias in aliases {
        let mut symbol = Sym64::<LittleEndian>::default();
        symbol.st_name.set(ORDER, tables[1].len() as u32);
        symbol.set_st_info(STB_GLOBAL, STT_FUNC);
        symbol.st_shndx.set(ORDER, code.index().0 as u16);
        symbol.st_value.set(ORDER, alias.address);
        tables[0].extend(pod::bytes_of(&symbol));
        tables[1].extend(alias.name.bytes().chain([0]));
    }
    let first_header = file.elf_header().e_shoff(ORDER) as usize;
    for (index, table) in [symbols.index().0, strings.index().0].into_iter().zip(tables) {
        elf.resize(elf.len().next_multiple_of(8), 0);
        let (start, position) =
            (elf.len(), first_header + index * size_of::<SectionHeader64<LittleEndian>>());
        let header = pod::from_bytes_mut::<SectionHeader64<LittleEndian>>(&mut elf[position..]);
        let (header, _) = header.ok().context("its section headers are damaged")?;
        header.sh_offset.set(ORDER, start as u64);
        header.sh_size.set(ORDER, table.len() as u64);
        elf.extend(table);
    }
    Ok(())
}
