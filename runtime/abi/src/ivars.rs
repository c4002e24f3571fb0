//! Where a class's ivars lie, and which of them hold references.

use core::ops::Range;

/// The alignment that an ivar's metadata gives. All ones stands for a word's.
pub const fn alignment(log2: u32) -> u32 {
    if log2 < u32::BITS { 1 << log2 } else { 8 }
}

/// The alignment that a class's ivars need, from each one's bytes and its metadata's alignment.
///
/// That metadata is the type's, and leaves out an `_Alignas` on the ivar itself. Padding that the
/// type does not explain gives one away, and its offset then says how large it can be.
pub fn strictest_alignment(
    ivars: impl IntoIterator<Item = (Range<u32>, u32)>,
    superclass_end: u32,
) -> u32 {
    /// Up to this, every block is aligned anyway, and ivars slide just as objc4 slides them.
    const ORDINARY: u32 = crate::sizing::BLOCK_ALIGNMENT as u32;
    let (mut end, mut strictest) = (superclass_end, 1);
    for (bytes, log2) in ivars {
        strictest = strictest.max(alignment(log2));
        let is_padded =
            end.checked_next_multiple_of(alignment(log2)).is_some_and(|it| it < bytes.start);
        if is_padded && bytes.start.is_multiple_of(2 * ORDINARY) {
            strictest = strictest.max(1 << bytes.start.trailing_zeros());
        }
        end = end.max(bytes.end);
    }
    strictest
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
