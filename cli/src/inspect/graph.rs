//! Draws classes and their metaclasses as SVG, with their isa and superclass arrows.
//!
//! Each class has a row, below its superclass and a step to the right, as in an outline. Its
//! metaclass is level with it, so no arrow crosses a box however many there are.

use std::iter::successors;
use std::rc::Rc;

use super::classes::Class;

const MARGIN: usize = 24;
const ROW: usize = 46;
const BOX_HEIGHT: usize = 26;
const STEP: usize = 34;
/// The width of a character of the 13-pixel monospace font, and a little more.
const LETTER: usize = 8;
/// The room above the first row, for the key and for the root metaclass's superclass.
const TOP: usize = 112;

const STYLE: &str = "\
text { font: 13px monospace; fill: #1f2328 }
path { fill: none; stroke-width: 1.5 }
.superclass { stroke: #1f2328; marker-end: url(#solid) }
.isa { stroke: #b3451e; stroke-dasharray: 5 4; marker-end: url(#dashed) }
.joins { marker-end: none }
.class { fill: #ddecff; stroke: #3b6ea5 }
.metaclass { fill: #fff0dc; stroke: #b3751e }
.library { fill: #f0f1f2; stroke: #8c959f }";

struct Row<'a> {
    class: &'a Class,
    depth: usize,
    /// The rows of its superclass and of its root.
    superclass: Option<usize>,
    root: usize,
}

/// The chosen classes and all above them, each after its superclass.
fn rows<'a>(chosen: &[&'a Rc<Class>]) -> Vec<Row<'a>> {
    let mut paths = Vec::new();
    for &class in chosen {
        let mut path: Vec<&Class> =
            successors(Some(&**class), |it| it.superclass.as_deref()).collect();
        path.reverse();
        paths.extend((1..=path.len()).map(|length| path[..length].to_vec()));
    }
    let key = |path: &Vec<&'a Class>| -> Vec<_> {
        path.iter().map(|it| (&it.name, it.address)).collect()
    };
    paths.sort_by_cached_key(key);
    paths.dedup_by_key(|path| key(path));
    let (mut rows, mut above) = (Vec::new(), Vec::new());
    for (index, path) in paths.iter().enumerate() {
        let depth = path.len() - 1;
        above.truncate(depth);
        let (superclass, root) = (above.last().copied(), above.first().copied().unwrap_or(index));
        rows.push(Row { class: path[depth], depth, superclass, root });
        above.push(index);
    }
    rows
}

pub fn draw(chosen: &[&Rc<Class>]) -> String {
    let rows = rows(chosen);
    let width_of = |row: &Row| LETTER * row.class.name.chars().count() + 20;
    let suffix = LETTER * " (meta)".len();
    let column = rows.iter().map(|row| STEP * row.depth + width_of(row).max(60)).max().unwrap_or(0);
    let (first, second) = (MARGIN + 50, MARGIN + 50 + column + 80);
    let bus = second + column + suffix + 44;
    // A second root needs room above it for its own arrow.
    let top = |index: usize| {
        TOP + ROW * index + 20 * rows[1..=index].iter().filter(|it| it.depth == 0).count()
    };
    let middle = |index: usize| top(index) + BOX_HEIGHT / 2;

    let mut body = String::new();
    let mut arrow =
        |kind: &str, path: String| body += &format!("<path class=\"{kind}\" d=\"{path}\"/>\n");
    arrow("superclass", format!("M{MARGIN} 24 h44"));
    arrow("isa", format!("M{MARGIN} 46 h44"));
    let mut boxes = label(MARGIN + 54, 24, "superclass") + &label(MARGIN + 54, 46, "isa");
    for (index, row) in rows.iter().enumerate() {
        let (y, width) = (middle(index), width_of(row).max(60));
        let [left, meta_left] = [first, second].map(|x| x + STEP * row.depth);
        let meta_right = meta_left + width + suffix;
        arrow("isa", format!("M{} {y} H{meta_left}", left + width));
        if let Some(superclass) = row.superclass {
            // It leaves a little above the isa that comes in.
            let y_out = y - 7;
            for x in [left, meta_left] {
                arrow(
                    "superclass",
                    format!("M{x} {y_out} h-{} V{}", STEP - 14, top(superclass) + BOX_HEIGHT),
                );
            }
            // Every metaclass's isa is the root metaclass, so they share one line up to it.
            let next_above = middle(index - 1) + if index - 1 == row.root { 6 } else { 0 };
            arrow("isa joins", format!("M{meta_right} {y} H{bus} V{next_above}"));
        } else {
            let has_subclass = rows.get(index + 1).is_some_and(|next| next.depth > 0);
            if has_subclass {
                arrow("isa", format!("M{bus} {} H{meta_right}", y + 6));
            }
            let edge = top(index);
            arrow("isa", format!("M{meta_right} {} h22 V{} h-40 V{edge}", y - 6, edge - 18));
            arrow("superclass", format!("M{} {edge} v-22 H{} V{edge}", meta_left + 24, left + 24));
            arrow("superclass", format!("M{left} {y} h-22"));
            boxes += &label(MARGIN, y, "nil");
        }
        for (x, width, kind, suffix) in
            [(left, width, "class", ""), (meta_left, width + suffix, "metaclass", " (meta)")]
        {
            let (kind, y) = (if row.class.is_programs { kind } else { "library" }, top(index));
            boxes += &format!(
                "<rect class=\"{kind}\" x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{BOX_HEIGHT}\" rx=\"5\"/>\n"
            );
            boxes += &label(x + 10, middle(index), &format!("{}{suffix}", row.class.name));
        }
    }
    let (width, height) = (bus + MARGIN, top(rows.len() - 1) + BOX_HEIGHT + MARGIN);
    let heads = [("solid", "#1f2328"), ("dashed", "#b3451e")].map(|(name, colour)| {
        format!(
            "<marker id=\"{name}\" viewBox=\"0 0 8 8\" refX=\"8\" refY=\"4\" markerWidth=\"6\" \
             markerHeight=\"6\" orient=\"auto\"><polygon points=\"0,0 8,4 0,8\" fill=\"{colour}\"/></marker>\n"
        )
    });
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\">\n\
         <style>\n{STYLE}\n</style>\n{}<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{body}{boxes}</svg>\n",
        heads.concat()
    )
}

fn label(x: usize, y: usize, text: &str) -> String {
    format!(
        "<text x=\"{x}\" y=\"{}\">{}</text>\n",
        y + 4,
        text.replace('&', "&amp;").replace('<', "&lt;")
    )
}
