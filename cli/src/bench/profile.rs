//! Shows where one row's instructions go: by function, then one by one.

use std::collections::BTreeMap;
use std::fmt::Write;

use anyhow::Result;

use super::listing::Listing;
use super::trace::Counts;
use crate::build::Program;
use crate::tools;

/// An instruction that runs less often than this in an operation is left out of the listing.
const RARE: f64 = 0.005;

pub fn render(
    program: &Program,
    listing: &Listing,
    counts: &Counts,
    operations: f64,
) -> Result<String> {
    let costs = counts.iter().map(|(&address, &runs)| (address, runs as f64 / operations));
    let mut by_name: BTreeMap<&str, Vec<(u64, f64)>> = BTreeMap::new();
    for (address, cost) in costs {
        by_name.entry(listing.function_at(address)).or_default().push((address, cost));
    }
    let sum = |costs: &[(u64, f64)]| costs.iter().map(|(_, cost)| cost).sum::<f64>();
    let mut functions: Vec<_> = by_name.into_iter().collect();
    functions.sort_by(|a, b| sum(&b.1).total_cmp(&sum(&a.1)));

    let mut text = String::from("Instructions per operation\n");
    for (name, costs) in &functions {
        writeln!(text, "{:10.2}  {name}", sum(costs))?;
    }
    writeln!(text, "{:10.2}  in all", counts.values().sum::<u64>() as f64 / operations)?;

    let lines = source_lines(program, counts)?;
    for (name, costs) in functions.iter().filter(|(_, costs)| costs.iter().any(|it| it.1 >= RARE)) {
        writeln!(text, "\n{name}")?;
        let mut next = None;
        for &(address, cost) in costs.iter().filter(|(_, cost)| *cost >= RARE) {
            if next.replace(address + 4).is_some_and(|next| next != address) {
                writeln!(text, "{:>10}", "...")?;
            }
            let (instruction, line) = (listing.instruction_at(address), &lines[&address]);
            let row = format!("{cost:10.2}  {address:x}  {instruction:48} {line}");
            writeln!(text, "{}", row.trim_end())?;
        }
    }
    Ok(text)
}

/// For each address, the innermost line that is not in Rust's own library.
fn source_lines(program: &Program, counts: &Counts) -> Result<BTreeMap<u64, String>> {
    let mut symbolizer = tools::SYMBOLIZER.command()?;
    symbolizer.args(["--functions=none", "--obj"]).arg(&program.elf);
    let output = symbolizer.args(counts.keys().map(|address| format!("{address:#x}"))).output()?;
    let output = String::from_utf8_lossy(&output.stdout);
    let mut answers = output.split("\n\n");
    let mut next_line = || {
        let place = answers.next()?.lines().find(|it| !it.contains("/library/"))?;
        let file_and_line = place.rsplit('/').next()?.rsplit_once(':')?.0;
        (!file_and_line.ends_with(":0")).then(|| file_and_line.to_owned())
    };
    Ok(counts.keys().map(|&address| (address, next_line().unwrap_or_default())).collect())
}
