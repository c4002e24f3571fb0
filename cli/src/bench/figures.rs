//! The measured figures: as a file, as a table beside the peers', and against those recorded.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

/// How much dearer than its recorded figure a row may get.
const TOLERANCE: f64 = 1.03;

/// What one operation of a row costs.
#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    pub workload: String,
    pub row: String,
    pub instructions: f64,
    /// Unknown for a row too long to trace.
    pub atomics: Option<f64>,
}

impl Figure {
    pub fn counterpart<'a>(&self, others: &'a [Figure]) -> Option<&'a Figure> {
        others.iter().find(|other| other.workload == self.workload && other.row == self.row)
    }
}

pub fn read_recorded(path: &Path) -> Result<Vec<Figure>> {
    read_table(path, |cell| {
        Some(Figure {
            workload: cell("workload")?,
            row: cell("row")?,
            instructions: cell("instructions")?.parse().ok()?,
            atomics: cell("atomics")?.parse().ok(),
        })
    })
}

/// The best that any peer does on each row of a workload, if `folder` has a table for it.
/// `NAME-VARIANT` has the peers of `NAME`.
pub fn read_peers(folder: &Path, workload: &str) -> Result<Vec<Figure>> {
    let path = folder.join(workload.split('-').next().unwrap_or_default()).with_extension("tsv");
    if !path.exists() {
        return Ok(Vec::new());
    }
    read_table(&path, |cell| {
        Some(Figure {
            workload: workload.into(),
            row: cell("row")?,
            instructions: cell("best")?.parse().ok()?,
            atomics: cell("best_atomics").and_then(|it| it.parse().ok()),
        })
    })
}

/// `parse` is given a line's cells, by the names in the first line.
fn read_table(
    path: &Path,
    parse: impl Fn(&dyn Fn(&str) -> Option<String>) -> Option<Figure>,
) -> Result<Vec<Figure>> {
    let text =
        fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    let names = text.lines().next().unwrap_or_default();
    let parse_line = |line: &str| {
        let cells = || names.split('\t').zip(line.split('\t'));
        parse(&|name| Some(cells().find(|cell| cell.0 == name)?.1.into()))
            .with_context(|| format!("{} has a bad line: {line}", path.display()))
    };
    text.lines().skip(1).map(parse_line).collect()
}

pub fn to_tsv(figures: &[Figure]) -> String {
    let lines = figures.iter().map(|it| {
        format!("{}\t{}\t{:.1}\t{}\n", it.workload, it.row, it.instructions, tenths(it.atomics))
    });
    "workload\trow\tinstructions\tatomics\n".to_owned() + &lines.collect::<String>()
}

fn tenths(value: Option<f64>) -> String {
    value.map_or("-".into(), |value| format!("{value:.1}"))
}

/// Each row that the peers have run, with how many times our instructions the best of them needs.
pub fn ratios<'a>(figures: &'a [Figure], peers: &[Figure]) -> Vec<(&'a str, f64)> {
    let ratio =
        |it: &'a Figure| Some((&*it.row, it.counterpart(peers)?.instructions / it.instructions));
    figures.iter().filter_map(ratio).collect()
}

pub fn geometric_mean(ratios: &[(&str, f64)], chosen: impl Fn(&str) -> bool) -> f64 {
    let logs: Vec<f64> = ratios.iter().filter(|it| chosen(it.0)).map(|it| it.1.ln()).collect();
    (logs.iter().sum::<f64>() / logs.len() as f64).exp()
}

/// One workload's figures, with the peers' and the means where there are any.
pub fn table(figures: &[Figure], peers: &[Figure]) -> Result<String> {
    let ratios = ratios(figures, peers);
    let width = figures.iter().map(|it| it.row.len()).max().unwrap_or(0).max(30);
    let mut text = format!("{:width$} instructions  atomics", figures[0].workload);
    text += if ratios.is_empty() { "\n" } else { "  best peer  atomics  ratio\n" };
    for ours in figures {
        write!(text, "{:width$} {:12.1} {:>8}", ours.row, ours.instructions, tenths(ours.atomics))?;
        if let Some(peer) = ours.counterpart(peers) {
            let (theirs, atomics) = (peer.instructions, tenths(peer.atomics));
            write!(text, " {theirs:10} {atomics:>8} {:6.2}", theirs / ours.instructions)?;
        }
        text.push('\n');
    }
    let has_row = |name| ratios.iter().any(|it| it.0 == name);
    for (label, is_shown, mean) in [
        ("geometric mean", !ratios.is_empty(), geometric_mean(&ratios, |_| true)),
        (
            "  without throw_catch",
            has_row("throw_catch"),
            geometric_mean(&ratios, |row| row != "throw_catch"),
        ),
        (
            "  of the alloc_* rows",
            has_row("alloc_16"),
            geometric_mean(&ratios, |row| row.starts_with("alloc_")),
        ),
    ] {
        if is_shown {
            writeln!(text, "{label:width$} {mean:48.2}")?;
        }
    }
    Ok(text)
}

/// A line for each row that has got dearer, is new, or has gone.
pub fn regressions(figures: &[Figure], recorded: &[Figure]) -> Vec<String> {
    // The record is rounded to tenths.
    let is_dearer = |now: f64, then: f64| now > then * TOLERANCE + 0.05;
    let complaint = |now: &Figure| {
        let Some(then) = now.counterpart(recorded) else { return Some("is not recorded".into()) };
        let atomics = now.atomics.zip(then.atomics).map(|(now, then)| (now, then, "atomics"));
        let measures = [Some((now.instructions, then.instructions, "instructions")), atomics];
        let (now, then, what) = measures.into_iter().flatten().find(|it| is_dearer(it.0, it.1))?;
        Some(format!("takes {now:.1} {what}, up from {then:.1}"))
    };
    let dearer = figures.iter().filter_map(|it| Some((it, complaint(it)?)));
    let gone = recorded.iter().filter(|it| it.counterpart(figures).is_none());
    let all = dearer.chain(gone.map(|it| (it, "is recorded, but did not run".into())));
    all.map(|(it, complaint)| format!("{}: {} {complaint}", it.workload, it.row)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn figure(row: &str, instructions: f64, atomics: f64) -> Figure {
        Figure { workload: "ops".into(), row: row.into(), instructions, atomics: Some(atomics) }
    }

    #[test]
    fn three_percent_is_the_limit() {
        let recorded = ["a", "b", "c", "gone"].map(|row| figure(row, 100.0, 2.0));
        let now = [("a", 103.0, 2.0), ("b", 103.2, 2.0), ("c", 90.0, 3.0), ("new", 1.0, 0.0)];
        assert_eq!(
            regressions(&now.map(|(row, n, atomics)| figure(row, n, atomics)), &recorded),
            [
                "ops: b takes 103.2 instructions, up from 100.0",
                "ops: c takes 3.0 atomics, up from 2.0",
                "ops: new is not recorded",
                "ops: gone is recorded, but did not run",
            ]
        );
    }

    #[test]
    fn the_score_is_the_geometric_mean_of_the_peers_count_over_ours() {
        let ours = [figure("a", 10.0, 0.0), figure("b", 10.0, 0.0), figure("ours alone", 1.0, 0.0)];
        let ratios = ratios(&ours, &[figure("a", 20.0, 0.0), figure("b", 80.0, 0.0)]);
        assert!((geometric_mean(&ratios, |_| true) - 4.0).abs() < 1e-9);
    }
}
