//! The lines, words and characters of a string.

use super::concrete::{chars, own_chars, string};
use super::string::NSString;
use crate::algorithms::segments::{self, Kind, Segment};
use crate::algorithms::text::Text;
use crate::define::*;

const REVERSE: usize = 1 << 8;
const WITHOUT_SUBSTRING: usize = 1 << 9;

type Place<'a> = Option<&'a mut usize>;

methods! { pub const ENUMERATING for NSString {
    "enumerateLinesUsingBlock:" => fn lines(&self, block: &Block<(Id, Stop), ()>) -> Result<()> {
        enumerate(self, (0..self.length()?).into(), Kind::Line, 0, |line, _, stop| {
            block.call((line, stop))
        })
    }

    "enumerateSubstringsInRange:options:usingBlock:" =>
    fn substrings(
        &self,
        range: NSRange,
        options: usize,
        block: &Block<(Id, NSRange, NSRange, Stop), ()>,
    ) -> Result<()> {
        let kinds = [Kind::Line, Kind::Paragraph, Kind::Character, Kind::Word, Kind::Sentence];
        let kind = kinds
            .get(options & 0xff)
            .ok_or_else(|| invalid("there is no such kind of substring"))?;
        enumerate(self, range, *kind, options, |text, Segment { piece, enclosing }, stop| {
            block.call((text, piece.into(), enclosing.into(), stop))
        })
    }

    "lineRangeForRange:" => fn line_range(&self, range: NSRange) -> Result<NSRange> {
        Ok(covering(self, range, Kind::Line)?.enclosing.into())
    }

    "paragraphRangeForRange:" => fn paragraph_range(&self, range: NSRange) -> Result<NSRange> {
        Ok(covering(self, range, Kind::Paragraph)?.enclosing.into())
    }

    "getLineStart:end:contentsEnd:forRange:" =>
    fn line_ends(
        &self,
        start: Place,
        end: Place,
        contents_end: Place,
        range: NSRange,
    ) -> Result<()> {
        covering(self, range, Kind::Line).map(|it| put_ends(it, [start, end, contents_end]))
    }

    "getParagraphStart:end:contentsEnd:forRange:" =>
    fn paragraph_ends(
        &self,
        start: Place,
        end: Place,
        contents_end: Place,
        range: NSRange,
    ) -> Result<()> {
        covering(self, range, Kind::Paragraph).map(|it| put_ends(it, [start, end, contents_end]))
    }

    "rangeOfComposedCharacterSequenceAtIndex:" =>
    fn character(&self, index: usize) -> Result<NSRange> {
        let chars = chars(self)?;
        let text = chars.text();
        text.get(index).ok_or_else(|| bad_index(index, text.len()))?;
        Ok(segments::character_at(text, index).into())
    }

    "rangeOfComposedCharacterSequencesForRange:" =>
    fn characters(&self, range: NSRange) -> Result<NSRange> {
        let chars = chars(self)?;
        let (text, range) = (chars.text(), range.within(chars.text().len())?);
        let at =
            |index| text.get(index).map_or(index..index, |_| segments::character_at(text, index));
        Ok((at(range.start).start..at(last_of(range)).end).into())
    }
} }

/// An empty range stands for the place where it is.
fn last_of(range: Range<usize>) -> usize {
    range.end.saturating_sub(1).max(range.start)
}

/// The whole lines or paragraphs that a range touches.
fn covering(string: &Object, range: NSRange, kind: Kind) -> Result<Segment> {
    let chars = chars(string)?;
    let (text, range) = (chars.text(), range.within(chars.text().len())?);
    let (start, last) =
        (kind.line_at(text, range.start).piece.start, kind.line_at(text, last_of(range)));
    Ok(Segment { piece: start..last.piece.end, enclosing: start..last.enclosing.end })
}

fn put_ends(found: Segment, [start, end, contents_end]: [Place; 3]) {
    put(start, found.piece.start);
    put(end, found.enclosing.end);
    put(contents_end, found.piece.end);
}

/// A step may change a mutable string within the segment that it is given, so each is found afresh.
fn enumerate(
    this: &NSString,
    range: NSRange,
    kind: Kind,
    options: usize,
    step: impl Fn(Id, Segment, Stop) -> Result<()>,
) -> Result<()> {
    let (this, mut length) = (this.retain(), this.length()?);
    let Range { start, mut end } = range.within(length)?;
    let (mut at, mut earlier) = (if options & REVERSE == 0 { start } else { end }, Vec::new());
    // A program's subclass is slow to read, so that is done again only if its length changes.
    let mut foreign = None;
    loop {
        let (segment, substring) = {
            let own = own_chars(&this);
            if own.is_none() && foreign.is_none() {
                foreign = Some(chars(&this)?);
            }
            let whole = own.as_ref().or(foreign.as_ref()).map_or(Text::EMPTY, |it| it.text());
            let text = whole.slice(start.min(whole.len())..end.max(start).min(whole.len()));
            let within = at.saturating_sub(start).min(text.len());
            if options & REVERSE != 0 && earlier.is_empty() {
                earlier = kind.previous(text, within);
            }
            let next = if options & REVERSE == 0 { kind.next(text, within) } else { earlier.pop() };
            let Some(next) = next.filter(|it| it.piece.end <= text.len()) else { return Ok(()) };
            let wanted = (options & WITHOUT_SUBSTRING == 0).then(|| text.slice(next.piece.clone()));
            (next, wanted.map(|piece| string(piece)).transpose()?)
        };
        let [piece, enclosing] =
            [segment.piece, segment.enclosing].map(|it| start + it.start..start + it.end);
        at = if options & REVERSE == 0 { enclosing.end } else { enclosing.start };
        if stops(|stop| step(id_of(substring.as_deref()), Segment { piece, enclosing }, stop))? {
            return Ok(());
        }
        let old_length = core::mem::replace(&mut length, this.length()?);
        if length != old_length {
            (end, foreign) = ((end + length).saturating_sub(old_length), None);
            if options & REVERSE == 0 {
                at = (at + length).saturating_sub(old_length);
            }
        }
    }
}
