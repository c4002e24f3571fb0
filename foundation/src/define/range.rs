//! `NSRange`.

use super::*;

pub const NOT_FOUND: usize = isize::MAX as usize;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct NSRange {
    pub location: usize,
    pub length: usize,
}

plain_data! { unsafe NSRange = "{_NSRange=QQ}" }

impl NSRange {
    /// The range, or `NSRangeException` unless it lies within `0..count`.
    #[inline]
    pub fn within(self, count: usize) -> Result<Range<usize>> {
        let end = self.location.checked_add(self.length).filter(|&end| end <= count);
        end.map(|end| self.location..end).ok_or_else(|| self.beyond(count))
    }

    #[cold]
    pub fn beyond(self, count: usize) -> Exception {
        out_of_range(format_args!("range {{{}, {}}} extends", self.location, self.length), count)
    }
}

impl From<Range<usize>> for NSRange {
    fn from(range: Range<usize>) -> Self {
        Self { location: range.start, length: range.len() }
    }
}

impl From<Option<Range<usize>>> for NSRange {
    fn from(found: Option<Range<usize>>) -> Self {
        found.unwrap_or(NOT_FOUND..NOT_FOUND).into()
    }
}
