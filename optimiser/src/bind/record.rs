//! Writes into the image what the runtime needs to keep bound code true: see `abi::binding`.

use std::collections::BTreeMap;

use bare_objc_abi::binding::{self, Reliance};

use crate::classes::Classes;
use crate::glue::PREFIX;
use crate::ir::{Module, scan};
use crate::survey::{Reclassed, Survey};

/// Gives each of the program's classes its sixth word.
pub fn lengthen_classes(module: &mut Module, classes: &Classes, survey: &Survey) {
    for id in classes.ids().filter(|&id| classes[id].is_programs) {
        let assigned = classes[id].number().unwrap_or(0);
        let is_early = survey.is_early(id);
        let live = if is_early { assigned } else { 0 };
        let flags = flags([
            (binding::class::EARLY, is_early),
            (binding::class::RECLASSED, survey.reclassed.touches(classes, id)),
            (binding::class::SLIDES, classes[id].slides),
        ]);
        let word = format!("[4 x i16] [i16 {live}, i16 {live}, i16 {assigned}, i16 {flags}]");
        let class = module.global_mut(&classes[id].symbol).expect("it was read from the module");
        // With a literal type, as merging renames and shares the named ones.
        let (linkage, typed) = class.text.split_once("global ").expect("a class is a variable");
        let value = &typed[typed.find('{').expect("a class has fields")..];
        let (fields, rest) = scan::bracketed(value).expect("a class has fields");
        let layout = "{ ptr, ptr, ptr, ptr, ptr, [4 x i16] }";
        class.text = format!("{linkage}global {layout} {{{fields}, {word} }}{rest}");
    }
}

/// `relied_on` has each selector, with a variable that holds it.
pub fn add_survey(
    module: &mut Module,
    classes: &Classes,
    survey: &Survey,
    relied_on: &BTreeMap<String, String>,
) {
    let mut entries = Vec::new();
    for (selector, reference) in relied_on {
        let reliance = match selector {
            _ if survey.is_editable(selector) => Reliance::Guarded,
            _ if survey.is_overridable(selector) => Reliance::Overridable,
            _ => Reliance::Fixed,
        };
        entries.push(format!("{{ ptr, i64 }} {{ ptr {reference}, i64 {} }}", reliance as u64));
    }
    let (table, length) = (format!("@{PREFIX}.relied_on"), entries.len());
    let entries = entries.join(", ");
    module.add_global(&table, format!("private constant [{length} x {{ ptr, i64 }}] [{entries}]"));
    let flags = flags([
        (binding::survey::NUMBERED, !classes.numbered.is_empty()),
        (binding::survey::SOLO, survey.is_solo),
        (binding::survey::LIMITS_RECLASSING, !matches!(survey.reclassed, Reclassed::Any)),
        (binding::survey::FORWARDS, survey.forwards),
    ]);
    let value = format!("{{ i64 {flags}, ptr {table}, i64 {length} }}");
    module.add_global("@bare_objc_survey", format!("constant {{ i64, ptr, i64 }} {value}"));
}

fn flags<T: std::iter::Sum, const N: usize>(all: [(T, bool); N]) -> T {
    all.into_iter().filter_map(|(flag, is_set)| is_set.then_some(flag)).sum()
}

/// The definition of a global that holds the text.
pub fn c_string(text: &str) -> String {
    format!(
        "private unnamed_addr constant [{} x i8] c\"{}\\00\"",
        text.len() + 1,
        scan::escape(text)
    )
}
