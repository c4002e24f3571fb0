//! Where a class's ivars lie, and which of them hold references.

use core::ops::Range;

/// The alignment that an ivar's metadata gives. All ones stands for a word's.
pub const fn alignment(log2: u32) -> u32 {
    if log2 < u32::BITS { 1 << log2 } else { 8 }
}

/// The alignment that a class's ivars need, from that in each one's metadata.
pub fn strictest_alignment(logarithms: impl IntoIterator<Item = u32>) -> u32 {
    logarithms.into_iter().map(alignment).max().unwrap_or(1)
}

/// How far a class's ivars must move to clear a superclass that is larger than the compiler
/// believed, or `None` if they would then end past 4 GiB.
///
/// They move together, by a multiple of their strictest alignment, so each keeps its own.
#[doc(alias = "moveIvars")]
pub fn slide(ivars: Range<u32>, strictest: u32, superclass_end: u32) -> Option<u32> {
    let overlap = superclass_end.saturating_sub(ivars.start);
    if overlap == 0 {
        return Some(0);
    }
    overlap
        .checked_next_multiple_of(strictest)
        .filter(|slide| slide.checked_add(ivars.end).is_some())
}

/// The words that an ivar layout marks. Each byte skips its high nibble's worth of words, then
/// marks its low nibble's worth.
pub fn layout_words(layout: &[u8]) -> impl Iterator<Item = usize> {
    let (mut bytes, mut run) = (layout.iter(), 0..0);
    core::iter::from_fn(move || {
        while run.is_empty() {
            let byte = usize::from(*bytes.next()?);
            run = run.end + (byte >> 4)..run.end + (byte >> 4) + (byte & 0xf);
        }
        run.next()
    })
}
