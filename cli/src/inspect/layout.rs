//! Draws the bytes of a class's instance.

use std::iter::successors;
use std::ops::Range;

use anstyle::Style;
use bare_objc_abi::encoding::Type;
use bare_objc_abi::sizing;

use super::Palette;
use super::classes::{Class, Ivar};
use super::palette::{BLUE, CYAN, FAINT, GREEN, MAGENTA, STRONG, YELLOW};
use super::types::declaration;

/// A run of bytes with one purpose.
struct Piece {
    bytes: Range<u64>,
    symbol: char,
    style: Style,
    label: String,
    owner: String,
}

impl Piece {
    fn unused(bytes: Range<u64>, symbol: char, label: &str) -> Option<Self> {
        let (label, owner) = (label.into(), String::new());
        (!bytes.is_empty()).then_some(Self { bytes, symbol, style: FAINT, label, owner })
    }

    /// Its place in an 8-byte word, and how many words it reaches into.
    fn lane(&self) -> (String, u64) {
        let first = self.bytes.start / 8 * 8;
        let cell = |byte| if self.bytes.contains(&byte) { self.symbol } else { ' ' };
        ((first..first + 8).map(cell).collect(), (self.bytes.end - first).div_ceil(8))
    }
}

pub fn draw(class: &Class, palette: Palette) -> String {
    let lineage: Vec<_> = successors(Some(class), |it| it.superclass.as_deref()).collect();
    let instance = sizing::instance_size(class.ivars_end);
    let block = sizing::allocation_size(instance, 0).unwrap_or(instance);
    let block = block.next_multiple_of(sizing::BLOCK_ALIGNMENT) as u64;
    let instance = instance as u64;

    let mut pieces = ivar_pieces(&lineage);
    let padding: u64 = instance - covered(&pieces);
    let used = pieces.iter().map(|piece| piece.bytes.end).max().unwrap_or(0);
    pieces.extend(Piece::unused(used..instance, '·', "padding, to a multiple of 8"));
    pieces.extend(Piece::unused(instance..block, '░', "spare, to a multiple of 16"));

    let mut text = palette.paint(STRONG, &class.name);
    text.extend(lineage[1..].iter().map(|above| format!(" : {}", above.name)));
    text += &format!("\n{}\n", palette.paint(FAINT, "  offset  size  01234567"));
    let owned = pieces.iter().filter(|piece| !piece.owner.is_empty());
    let width = owned.map(|piece| piece.label.chars().count()).max().unwrap_or(0);
    for piece in &pieces {
        let (lane, words) = piece.lane();
        let more = if words > 1 { '…' } else { ' ' };
        let (offset, size) = (piece.bytes.start, piece.bytes.end - piece.bytes.start);
        let label = match &*piece.owner {
            "" => palette.paint(FAINT, &piece.label),
            owner => format!("{:width$}  {}", piece.label, palette.paint(piece.style, owner)),
        };
        let lane = palette.paint(piece.style, format_args!("{lane}{more}"));
        text += &format!("{offset:8} {size:5}  {lane} {label}\n");
    }
    let [instance, block] = [instance, block].map(|size| palette.paint(STRONG, size));
    text + &format!("  instance size {instance} (padding {padding}), block size {block}\n")
}

/// The ivars from the root class down, and the gaps between them.
fn ivar_pieces(lineage: &[&Class]) -> Vec<Piece> {
    let (mut pieces, mut used) = (Vec::new(), 0);
    let styles = [MAGENTA, CYAN, GREEN, YELLOW, BLUE].into_iter().cycle();
    for (class, style) in lineage.iter().rev().zip(styles) {
        let mut next_bit = 0;
        for ivar in &class.ivars {
            let bytes = extent(ivar, &mut next_bit);
            pieces.extend(Piece::unused(used..bytes.start, '·', "padding"));
            used = used.max(bytes.end);
            let ownership = ivar.ownership.map_or(String::new(), |it| format!("__{it} "));
            let label = ownership + &declaration(ivar.encoding.as_bytes(), &ivar.name);
            pieces.push(Piece { bytes, symbol: '█', style, label, owner: class.name.clone() });
        }
    }
    pieces
}

/// A bit-field's metadata gives its first byte and the size of its whole type.
fn extent(ivar: &Ivar, next_bit: &mut u64) -> Range<u64> {
    let Some(Type::BitField(width)) = Type::of(ivar.encoding.as_bytes()) else {
        return ivar.offset..ivar.offset + ivar.size;
    };
    *next_bit = (*next_bit).max(8 * ivar.offset) + width as u64;
    ivar.offset..next_bit.div_ceil(8)
}

/// How many bytes belong to an ivar. Bit-fields share theirs.
fn covered(pieces: &[Piece]) -> u64 {
    let (mut total, mut end) = (0, 0);
    for piece in pieces.iter().filter(|piece| !piece.owner.is_empty()) {
        total += piece.bytes.end.saturating_sub(piece.bytes.start.max(end));
        end = piece.bytes.end.max(end);
    }
    total
}
