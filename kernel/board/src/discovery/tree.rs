//! A device-tree node that knows its ancestors, and so its addresses as the CPU sees them.

use core::ops::Range;

use dtoolkit::fdt::FdtNode;
use dtoolkit::{Node as _, Property as _};

/// No board nests a device of ours deeper. The limit also bounds the boot stack that a walk uses.
const MAX_DEPTH: usize = 5;

#[derive(Clone, Copy)]
pub struct Node<'a, 'parent> {
    node: FdtNode<'a>,
    parent: Option<&'parent Node<'a, 'parent>>,
}

impl<'a> Node<'a, '_> {
    pub fn root(node: FdtNode<'a>) -> Self {
        Self { node, parent: None }
    }

    /// Visits every descendant, parents first.
    pub fn walk(&self, visit: &mut impl FnMut(&Node<'a, '_>)) {
        for node in self.node.children() {
            let child = Node { node, parent: Some(self) };
            visit(&child);
            if child.ancestors().count() < MAX_DEPTH {
                child.walk(visit);
            }
        }
    }

    pub fn ancestors(&self) -> impl Iterator<Item = &Self> {
        core::iter::successors(self.parent, |node| node.parent)
    }

    pub fn name(&self) -> &'a str {
        self.node.name()
    }

    pub fn bytes(&self, property: &str) -> Option<&'a [u8]> {
        self.node.property(property)?.value_as().ok()
    }

    pub fn strings(&self, property: &str) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        self.bytes(property).unwrap_or_default().split(|&byte| byte == 0)
    }

    pub fn says(&self, property: &str, string: &str) -> bool {
        self.strings(property).any(|item| item == string.as_bytes())
    }

    /// A property that is one number, of one cell or two.
    pub fn number(&self, property: &str) -> Option<u64> {
        self.bytes(property).map(number)
    }

    pub fn cell(&self, property: &str, index: usize) -> Option<u32> {
        let (cells, _) = self.bytes(property)?.as_chunks();
        cells.get(index).copied().map(u32::from_be_bytes)
    }

    pub fn is_enabled(&self) -> bool {
        self.bytes("status").is_none_or(|status| status.starts_with(b"ok"))
    }

    /// The entries of `reg`. One that no bus makes visible to the CPU ends the list.
    pub fn regions(&self) -> impl Iterator<Item = Range<u64>> {
        let widths = self.parent.map_or([0, 0], |bus| [bus.address_width(), bus.size_width()]);
        rows(self.bytes("reg").unwrap_or_default(), widths).map_while(|[address, size]| {
            let start = self.parent?.translate(address)?;
            Some(start..start.saturating_add(size))
        })
    }

    pub fn base(&self) -> Option<u64> {
        Some(self.regions().next()?.start)
    }

    /// Turns an address on this bus into the CPU's.
    fn translate(&self, address: u64) -> Option<u64> {
        let Some(parent) = self.parent else { return Some(address) };
        let ranges = self.bytes("ranges")?;
        if ranges.is_empty() {
            return parent.translate(address);
        }
        let widths = [self.address_width(), parent.address_width(), self.size_width()];
        let above = rows(ranges, widths).find_map(|[from, to, size]| {
            to.checked_add(address.checked_sub(from).filter(|&offset| offset < size)?)
        })?;
        parent.translate(above)
    }

    fn address_width(&self) -> usize {
        4 * self.cell("#address-cells", 0).unwrap_or(2) as usize
    }

    fn size_width(&self) -> usize {
        4 * self.cell("#size-cells", 0).unwrap_or(1) as usize
    }
}

/// Reads a table of numbers whose columns are `widths` bytes wide.
fn rows<const N: usize>(table: &[u8], widths: [usize; N]) -> impl Iterator<Item = [u64; N]> {
    table.chunks_exact(widths.iter().sum::<usize>().max(1)).map(move |mut row| {
        widths.map(|width| {
            let column;
            (column, row) = row.split_at(width);
            number(column)
        })
    })
}

/// The low 64 bits of a big-endian number.
fn number(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0, |high, &byte| high << 8 | u64::from(byte))
}
