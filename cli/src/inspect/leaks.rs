//! Sums up what `--check` found at exit.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::Palette;
use super::palette::{CYAN, GREEN, RED};
use super::symbols::Frame;

#[derive(Default)]
pub struct Findings {
    /// How many objects and bytes, by class and by the place that allocated them.
    leaks: BTreeMap<(String, Option<Frame>), (u64, u64)>,
    pub cycles: Vec<String>,
}

impl Findings {
    /// `text` is a number of objects, their bytes and their class.
    pub fn add_leak(&mut self, text: &str, place: Option<Frame>) {
        let &[count, bytes, class] = &text.splitn(3, ' ').collect::<Vec<_>>()[..] else { return };
        let totals = self.leaks.entry((class.into(), place)).or_default();
        totals.0 += count.parse().unwrap_or(0);
        totals.1 += bytes.parse().unwrap_or(0);
    }

    pub fn describe(&self, palette: Palette) -> String {
        let (objects, bytes) = self.leaks.values().fold((0, 0), |a, b| (a.0 + b.0, a.1 + b.1));
        let mut text = match objects {
            0 => format!("bare-objc: check: {}\n", palette.paint(GREEN, "nothing wrong")),
            1 => format!("bare-objc: check: 1 object leaked, of {bytes} bytes\n"),
            _ => format!("bare-objc: check: {objects} objects leaked, of {bytes} bytes in all\n"),
        };
        let mut leaks: Vec<_> = self.leaks.iter().collect();
        leaks.sort_by_key(|(_, (count, _))| Reverse(*count));
        for ((class, place), (count, _)) in leaks {
            let (label, class) = (palette.paint(RED.bold(), "leak "), palette.paint(CYAN, class));
            let place = place.as_ref().map(|frame| format!(", from {}", frame.describe(palette)));
            text += &format!("  {label} {count} × {class}{}\n", place.unwrap_or_default());
        }
        let label = palette.paint(RED.bold(), "cycle");
        text.extend(self.cycles.iter().map(|cycle| format!("  {label} {cycle}\n")));
        text
    }
}
