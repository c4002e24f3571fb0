//! How much code the runtime is, with every export kept.

use std::collections::{BTreeMap, HashSet};
use std::fs;

use anyhow::Result;
use object::{Object, ObjectSymbol, SymbolKind};

use crate::build::{Variant, system};
use crate::distribution::Distribution;

/// Lists the runtime's exports, whose names do not say where they come from.
const EXPORTS: &str = "tests/abi-symbols.tsv";
/// The runtime, and the dependencies of it that the kernel does not share.
const CRATES: [&str; 3] = ["bare_objc_runtime", "gimli", "hashbrown"];

/// The bytes of the runtime's functions, and of all those in the system library.
pub fn code(distribution: &Distribution) -> Result<[u64; 2]> {
    let exports = fs::read_to_string(distribution.root.join(EXPORTS))?;
    let exports: HashSet<_> = exports.lines().filter_map(|line| line.split('\t').next()).collect();
    let bytes = system::main_object(&system::library(Variant::default(), distribution)?)?;
    let file = object::File::parse(&*bytes)?;
    // By place, since one function may have several names.
    let (mut runtime, mut all) = (BTreeMap::new(), BTreeMap::new());
    for function in file.symbols().filter(|it| it.kind() == SymbolKind::Text && it.size() > 0) {
        let place = (function.section_index().map(|index| index.0), function.address());
        all.insert(place, function.size());
        let name = function.name()?;
        // The kernel's side of the platform has the runtime's trait in its name.
        let is_kernels = name.contains("bare_objc_kernel");
        if exports.contains(name) || !is_kernels && CRATES.iter().any(|it| name.contains(it)) {
            runtime.insert(place, function.size());
        }
    }
    Ok([runtime, all].map(|sizes| sizes.values().sum()))
}
