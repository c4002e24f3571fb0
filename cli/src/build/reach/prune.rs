//! Leaves out the library's classes and methods that a program cannot reach.
//!
//! The linker keeps all that the class list points at, and so every method of every class. This
//! cuts the pointers that lead nowhere the program can go, and the linker drops what lay behind them.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result};
use bare_objc_abi::metadata::category;
use object::elf::{R_AARCH64_ABS64, R_AARCH64_NONE, Rela64};
use object::read::elf::{ElfFile64, Rela, SectionHeader};
use object::{File, LittleEndian as LE, Object, ObjectSection, ObjectSymbol, SectionKind};

use super::Reach;
use super::image::{Class, Image, Place};

/// Code that calls one of these may reach any class.
const FIND_CLASSES: [&str; 8] = [
    "bare_objc_class_named",
    "objc_copyClassList",
    "objc_enumerateClasses",
    "objc_getClass",
    "objc_getClassList",
    "objc_getMetaClass",
    "objc_getRequiredClass",
    "objc_lookUpClass",
];

/// Code that calls one of these may reach any method.
const FIND_SELECTORS: [&str; 5] = [
    "bare_objc_selector_named",
    "class_copyMethodList",
    "sel_getUid",
    "sel_lookUpByName",
    "sel_registerName",
];

/// Edits the library's object file, for a program that is made of these others.
pub fn prune(mut library: Vec<u8>, program: &[Vec<u8>]) -> Result<Vec<u8>> {
    let image = Image::read(&library)?;
    let classes = image.classes().context("the library's classes cannot be read")?;
    let reach = reach_of(program, &image, &classes)?;

    // A method that nothing names is made to forward, and a list's entry becomes nil.
    let forward =
        image.file.symbol_by_name("_objc_msgForward").context("the library is too old")?;
    let methods = classes.iter().flat_map(|class| &class.methods);
    let unnamed = methods.filter(|method| !reach.selectors.contains(&method.selector));
    let mut cuts: HashMap<_, _> = unnamed.map(|it| (it.pointer, Some(forward.index().0))).collect();
    for (list, class_offset) in [("objc_classlist", None), ("objc_catlist", Some(category::CLASS))]
    {
        for section in image.sections_named(list) {
            for (&offset, &listed) in image.pointers.get(&section).into_iter().flatten() {
                let class = class_offset.map_or(Some(listed), |at| image.pointer(listed, at));
                if class.is_some_and(|class| !reach.sections.contains(&class.0)) {
                    cuts.insert((section, offset), None);
                }
            }
        }
    }
    redirect(&mut library, &cuts)?;
    Ok(library)
}

fn reach_of<'a>(program: &[Vec<u8>], image: &'a Image, classes: &'a [Class]) -> Result<Reach<'a>> {
    let mut reach = Reach::new(image, classes);
    let symbol = |name: &str| image.symbols.get(name).copied();
    let constructors = image.sections_named(".init_array").map(|section| (section, 0));
    let roots = constructors.chain(symbol("_start")).chain(image.listed("objc_nlcatlist"));
    roots.for_each(|place| reach.follow(place));
    for object in program {
        let object = File::parse(&**object)?;
        let wanted = object.symbols().filter(|it| it.is_undefined());
        wanted.filter_map(|it| symbol(it.name().ok()?)).for_each(|place| reach.follow(place));
        // Any string may be a selector's name.
        for section in object.sections() {
            if matches!(section.kind(), SectionKind::ReadOnlyData | SectionKind::ReadOnlyString) {
                let strings = section.data()?.split(|&byte| byte == 0).filter(|it| !it.is_empty());
                strings.flat_map(str::from_utf8).for_each(|name| reach.send(name));
            }
        }
    }
    let calls = |reach: &Reach, names: &[&str]| {
        names.iter().filter_map(|name| symbol(name)).any(|it| reach.sections.contains(&it.0))
    };
    // Twice, as either kind of look-up may lead to the other.
    for _ in 0..2 {
        if calls(&reach, &FIND_CLASSES) {
            classes.iter().for_each(|class| reach.follow(class.place));
        }
        if calls(&reach, &FIND_SELECTORS) {
            classes.iter().flat_map(|it| &it.methods).for_each(|it| reach.send(&it.selector));
        }
    }
    Ok(reach)
}

/// Makes the pointer at each place point at the symbol with that index, or at nothing.
fn redirect(elf: &mut [u8], cuts: &HashMap<Place, Option<usize>>) -> Result<()> {
    let sections: HashSet<_> = cuts.keys().map(|&(section, _)| section).collect();
    let headers = ElfFile64::<LE>::parse(&*elf)?.elf_section_table().iter();
    let tables: Vec<_> = headers
        .filter(|it| {
            it.sh_type(LE) == object::elf::SHT_RELA && sections.contains(&it.info_link(LE))
        })
        .filter_map(|it| Some((it.info_link(LE), it.file_range(LE)?)))
        .collect();
    for (section, (start, size)) in tables {
        let table = object::pod::slice_from_all_bytes_mut::<Rela64<LE>>(
            &mut elf[start as usize..(start + size) as usize],
        );
        for relocation in table.ok().context("damaged relocations")? {
            let Some(&target) = cuts.get(&(section, relocation.r_offset(LE))) else { continue };
            let kind = if target.is_some() { R_AARCH64_ABS64 } else { R_AARCH64_NONE };
            relocation.set_r_info(LE, false, target.unwrap_or(0) as u32, kind);
            relocation.r_addend.set(LE, 0);
        }
    }
    Ok(())
}
