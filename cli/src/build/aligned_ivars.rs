//! Gives the runtime the alignment that an `_Alignas` asks of an ivar.
//!
//! clang lays the ivar out by it, but its metadata has only the alignment of the ivar's type. So a
//! file that has such an ivar is compiled by way of IR, in which that number is put right.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;

use regex_lite::{Captures, Regex};

/// Has clang print each member of each class and structure.
pub const LIST_MEMBERS: [&str; 6] = [
    "-fsyntax-only",
    "-fno-color-diagnostics",
    "-Xclang",
    "-ast-dump",
    "-Xclang",
    "-ast-dump-filter=::",
];

/// By `Class.ivar`. `None` if it names a type, whose alignment clang does not print.
pub struct Requests(HashMap<String, Option<u32>>);

/// Whether one of these files has a way of asking for an alignment.
pub fn may_be_in<'a>(files: impl IntoIterator<Item = &'a PathBuf>) -> bool {
    const SPELLINGS: [&str; 4] = ["lignas", "aligned(", "aligned (", "aligned__"];
    files.into_iter().filter_map(|file| fs::read(file).ok()).any(|bytes| {
        let text = String::from_utf8_lossy(&bytes);
        SPELLINGS.iter().any(|spelling| text.contains(spelling))
    })
}

impl Requests {
    /// From what [`LIST_MEMBERS`] prints. `None` if there are none.
    pub fn in_listing(listing: &str) -> Option<Self> {
        let request = |member: &str| {
            let (name, tree) = member.split_once(":\nObjCIvarDecl ")?;
            let value = |attribute: &str| {
                attribute.split_once("value: Int ")?.1.lines().next()?.parse::<u32>().ok()
            };
            let values: Vec<_> = tree.split("-AlignedAttr ").skip(1).map(value).collect();
            let strictest = values.iter().try_fold(0, |most, value| Some(most.max((*value)?)));
            (!values.is_empty()).then(|| (name.replace("::", "."), strictest))
        };
        let all: HashMap<_, _> = listing.split("Dumping ").filter_map(request).collect();
        (!all.is_empty()).then_some(Self(all))
    }

    /// An ivar's offset is a multiple of its alignment, and so bounds one that is not known.
    pub fn record_in(&self, ir: &str) -> String {
        let pattern = |text| Regex::new(text).expect("it is well formed");
        let definitions = pattern(r#"(?m)^@"OBJC_IVAR_\$_([^"]+)" = .*? i32 (\d+)"#);
        let offsets: HashMap<&str, u32> = definitions
            .captures_iter(ir)
            .filter_map(|it| Some((it.get(1)?.as_str(), it[2].parse().ok()?)))
            .collect();
        let wanted: HashMap<String, _> =
            self.0.iter().map(|(name, &it)| (bare_objc_optimiser::escape(name), it)).collect();
        let entries =
            pattern(r#"(\{ ptr @"OBJC_IVAR_\$_([^"]+)", ptr [^,]+, ptr [^,]+, i32 )(\d+)"#);
        let corrected = |entry: &Captures| {
            let asked = wanted.get(&entry[2])?.map_or(u32::BITS, u32::trailing_zeros);
            let possible = Some(*offsets.get(&entry[2])?).filter(|&offset| offset != 0);
            let log2 = possible.map_or(asked, |offset| asked.min(offset.trailing_zeros()));
            Some(format!("{}{}", &entry[1], log2.max(entry[3].parse().ok()?)))
        };
        entries.replace_all(ir, |it: &Captures| corrected(it).unwrap_or(it[0].into())).into()
    }
}
