//! The README's chart: for each whole program, how many times our instructions the best peer takes.

use std::fmt::Write;

use anyhow::Result;

use super::catalogue::{PLAIN_PROGRAMS, PROGRAMS, THREADED_PROGRAMS};
use super::figures::{Figure, geometric_mean, ratios};

const WIDTH: usize = 760;
const TOP: usize = 72;
const BAR_HEIGHT: usize = 13;
const GROUP_HEIGHT: usize = 3 * BAR_HEIGHT + 12;
const BAR_LEFT: f64 = 130.0;
const LONGEST_BAR: f64 = 570.0;

/// Each workload, with its name in the legend and its colour.
const SERIES: [(&str, &str, &str); 3] = [
    (PROGRAMS, "bare-objc", "#0969da"),
    (THREADED_PROGRAMS, "with a thread", "#80b8f5"),
    (PLAIN_PROGRAMS, "without the optimiser", "#afb8c1"),
];

pub fn svg(figures: &[Figure], peers: &[Figure]) -> Result<String> {
    let of =
        |workload| Vec::from_iter(figures.iter().filter(|it| it.workload == workload).cloned());
    let figures = SERIES.map(|(workload, ..)| of(workload));
    let series = figures.each_ref().map(|figures| ratios(figures, peers));
    let scale = LONGEST_BAR / series.iter().flatten().map(|it| it.1).fold(1.0, f64::max);
    let bottom = TOP + GROUP_HEIGHT * series[0].len();
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{}" font-family="sans-serif" font-size="12" fill="#1f2328">
<rect width="100%" height="100%" rx="6" fill="#fff"/>
<text x="16" y="26" font-size="15" font-weight="bold">Whole programs: objc4's instructions over ours</text>
"##,
        bottom + 22
    );
    for (place, ((_, legend, colour), ratios)) in SERIES.iter().zip(&series).enumerate() {
        let (x, mean) = (16 + 220 * place, geometric_mean(ratios, |_| true));
        writeln!(
            svg,
            r##"<rect x="{x}" y="40" width="12" height="12" fill="{colour}"/><text x="{}" y="50">{legend}: mean {mean:.1}×</text>"##,
            x + 18
        )?;
        for (number, (name, ratio)) in ratios.iter().enumerate() {
            let (y, width) = (TOP + GROUP_HEIGHT * number + BAR_HEIGHT * place, ratio * scale);
            write!(svg, r#"<g transform="translate({BAR_LEFT} {y})">"#)?;
            if place == 1 {
                write!(svg, r#"<text x="-8" y="10" text-anchor="end">{name}</text>"#)?;
            }
            writeln!(
                svg,
                r#"<rect width="{width:.1}" height="{}" fill="{colour}"/><text x="{:.1}" y="10" font-size="11">{ratio:.1}×</text></g>"#,
                BAR_HEIGHT - 1,
                width + 5.0
            )?;
        }
    }
    let x = BAR_LEFT + scale;
    writeln!(
        svg,
        r##"<path d="M{x:.1} {}V{bottom}" stroke="#1f2328" stroke-dasharray="3"/><text x="{x:.1}" y="{}" text-anchor="middle">objc4, the best peer on each</text>"##,
        TOP - 6,
        bottom + 13
    )?;
    Ok(svg + "</svg>\n")
}
