//! The README's chart: for each row, our bar over the best peer's.

use std::fmt::Write;

use anyhow::Result;

use super::figures::{Figure, geometric_mean, ratios};

const WIDTH: usize = 760;
const TOP: usize = 64;
const ROW_HEIGHT: usize = 20;
const BAR_LEFT: f64 = 220.0;
/// The length of the peer's bar. Each row has its own scale, since they differ a thousandfold.
const BAR: f64 = 380.0;

pub fn svg(figures: &[Figure], peers: &[Figure]) -> Result<String> {
    let rows: Vec<_> = figures.iter().filter_map(|it| Some((it, it.counterpart(peers)?))).collect();
    let mean = geometric_mean(&ratios(figures, peers), |_| true);
    let height = TOP + ROW_HEIGHT * rows.len() + 12;
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" font-family="sans-serif" font-size="12" fill="#1f2328">
<rect width="100%" height="100%" rx="6" fill="#fff"/>
<text x="16" y="26" font-size="15" font-weight="bold">Instructions per operation: the best peer takes {mean:.2}× as many (geometric mean)</text>
<rect x="16" y="38" width="12" height="12" fill="#0969da"/><text x="34" y="48">bare-objc</text>
<rect x="110" y="38" width="12" height="12" fill="#d0d7de"/><text x="128" y="48">the best of objc4, libobjc2 and ObjFW on that row</text>
"##
    );
    for (number, (ours, peer)) in rows.into_iter().enumerate() {
        let y = TOP + ROW_HEIGHT * number;
        let (name, ours, theirs) = (&ours.row, ours.instructions, peer.instructions);
        let scale = BAR / ours.max(theirs);
        writeln!(
            svg,
            r##"<g transform="translate({BAR_LEFT} {y})"><text x="-8" y="11" text-anchor="end">{name}</text><rect width="{:.1}" height="14" fill="#d0d7de"/><rect y="2" width="{:.1}" height="10" fill="#0969da"/><text x="{}" y="11">{ours:.0} / {theirs:.0}</text><text x="{}" y="11" text-anchor="end" font-weight="bold">{:.1}×</text></g>"##,
            theirs * scale,
            ours * scale,
            BAR + 8.0,
            BAR + 144.0,
            theirs / ours,
        )?;
    }
    Ok(svg + "</svg>\n")
}
