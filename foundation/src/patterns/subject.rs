//! Searching a string. The engine reads UTF-8, and Foundation counts UTF-16 units.
#![allow(unsafe_code)]

use alloc::format;
use alloc::string::String;

use super::engine::{Groups, Pattern, Subject};
use crate::algorithms::icu::{Assertions, has_rare_breaks};
use crate::algorithms::text::Text;
use crate::define::*;
use crate::text::concrete::{chars, is_fixed};

pub const ANCHORED: usize = 1 << 2;
const TRANSPARENT_BOUNDS: usize = 1 << 3;
const NO_ANCHORING_BOUNDS: usize = 1 << 4;

/// The characters from one mark to the next.
const STRIDE: usize = 32;
/// A string of this length keeps its UTF-8, as a program may search it a piece at a time.
const LONG: usize = 256;

#[derive(Default)]
pub struct Transcript {
    utf8: String,
    /// The offsets of some characters, in units and in bytes.
    marks: Vec<[usize; 2]>,
    has_rare_breaks: bool,
}

const UNITS: usize = 0;
const BYTES: usize = 1;

class! {
    pub struct __NSTranscript: NSObject {
        ivars: Transcript = Transcript::default(),
    }
}

impl Transcript {
    /// ASCII is searched where it lies, and so is not copied.
    fn of(text: Text) -> Self {
        let (utf8, is_ascii) = (text.to_utf8(), matches!(text, Text::Ascii(_)));
        let has_rare_breaks = has_rare_breaks(&utf8, is_ascii);
        if is_ascii {
            return Self { has_rare_breaks, ..Self::default() };
        }
        let marks = offsets(&utf8, [0, 0]).step_by(STRIDE).collect();
        Self { utf8: utf8.into_owned(), marks, has_rare_breaks }
    }

    /// The first character at or after an offset, which is in `UNITS` or in `BYTES`.
    fn locate(&self, kind: usize, offset: usize) -> [usize; 2] {
        let mark = self.marks[self.marks.partition_point(|mark| mark[kind] <= offset) - 1];
        offsets(&self.utf8[mark[BYTES]..], mark).find(|it| it[kind] >= offset).unwrap_or(mark)
    }
}

/// Of each character, and of the end.
fn offsets(text: &str, start: [usize; 2]) -> impl Iterator<Item = [usize; 2]> {
    let mut characters = text.chars();
    core::iter::successors(Some(start), move |[units, bytes]| {
        characters.next().map(|it| [units + it.len_utf16(), bytes + it.len_utf8()])
    })
}

unsafe extern "C" {
    fn objc_getAssociatedObject();
    fn objc_setAssociatedObject();
}

fn transcript(string: &Object, text: Text) -> Result<Strong<__NSTranscript>> {
    static KEY: u8 = 0;
    const RETAIN: usize = 0o1401;
    if text.len() < LONG || !is_fixed(string) {
        return __NSTranscript::with_ivars(Transcript::of(text));
    }
    let key = (&raw const KEY).addr();
    // SAFETY: it takes an object and a key, and only this function puts a value at this key.
    let kept: Option<Strong<__NSTranscript>> =
        unsafe { ffi::catching(objc_getAssociatedObject as *const (), (string, key)) }?;
    if let Some(kept) = kept {
        return Ok(kept);
    }
    let made = __NSTranscript::with_ivars(Transcript::of(text))?;
    let arguments = (string, key, &*made, RETAIN);
    // SAFETY: it takes an object, a key, a value and a policy.
    unsafe { ffi::catching::<_, ()>(objc_setAssociatedObject as *const (), arguments) }?;
    Ok(made)
}

#[derive(PartialEq)]
pub enum End {
    Finished,
    Stopped,
    GaveUp,
}

/// Whether the engine is to see past one bound of a range. It has one text for both look-around and
/// anchors, so a pattern that has both there cannot be given one option without the other.
fn sees_past(
    pattern: &Pattern,
    options: usize,
    looks: Assertions,
    anchors: Assertions,
) -> Result<bool> {
    let wish = |kind, option| pattern.assertions.intersects(kind).then_some(options & option != 0);
    match (wish(looks, TRANSPARENT_BOUNDS), wish(anchors, NO_ANCHORING_BOUNDS)) {
        (Some(one), Some(other)) if one != other => Err(invalid(
            "with both an anchor and look-around at a bound, NSMatchingWithTransparentBounds and \
             NSMatchingWithoutAnchoringBounds must be given together",
        )),
        (one, other) => Ok(one.or(other).unwrap_or(false)),
    }
}

/// Visits each match in a range, until `visit` says to stop. `options` are `NSMatchingOptions`.
pub fn each_match(
    pattern: &Pattern,
    string: &Object,
    options: usize,
    range: NSRange,
    visit: &mut dyn FnMut(Groups) -> Result<bool>,
) -> Result<End> {
    let chars = chars(string)?;
    let range = range.within(chars.text().len())?;
    let is_ascii = matches!(chars.text(), Text::Ascii(_));
    let has_lines = pattern.assertions.intersects(Assertions::LINE_START | Assertions::LINE_END);
    let held = (has_lines || !is_ascii).then(|| transcript(string, chars.text())).transpose()?;
    let held = held.as_ref().map(|held| held.ivars());
    let has_rare_breaks = has_lines && held.is_some_and(|held| held.has_rare_breaks);
    let transcript = held.filter(|_| !is_ascii);
    let whole = match chars.text() {
        // SAFETY: ASCII is UTF-8. Checking would read the whole text for each search of a piece.
        Text::Ascii(bytes) => unsafe { str::from_utf8_unchecked(bytes) },
        _ => transcript.map_or("", |transcript| &transcript.utf8),
    };
    let convert =
        |from, to: usize, offset| transcript.map_or(offset, |it| it.locate(from, offset)[to]);
    let (start, end) = (convert(UNITS, BYTES, range.start), convert(UNITS, BYTES, range.end));
    let (starts, ends) =
        (Assertions::START | Assertions::LINE_START, Assertions::END | Assertions::LINE_END);
    let sees_before = start > 0 && sees_past(pattern, options, Assertions::BEHIND, starts)?;
    let sees_after = end < whole.len() && sees_past(pattern, options, Assertions::AHEAD, ends)?;
    let base = if sees_before { 0 } else { start };
    let text = &whole[base..if sees_after { whole.len() } else { end }];
    let subject = Subject { text, is_ascii, has_rare_breaks };
    let (mut next, end) = (start - base, end - base);
    while next <= end {
        let mut groups = match pattern.find(subject, next..end, options & ANCHORED != 0) {
            Ok(Some(groups)) => groups,
            Ok(None) => break,
            Err(cause) => {
                HOST.write_error(&format!(
                    "*** The search for “{}” was given up. {cause}.\n",
                    pattern.source
                ));
                return Ok(End::GaveUp);
            }
        };
        let found = groups[0].clone().unwrap_or(next..next);
        // After an empty match, the search moves on by a character.
        let step = || text[found.end..].chars().next().map_or(1, char::len_utf8);
        next = found.end + if found.is_empty() { step() } else { 0 };
        for group in groups.iter_mut().flatten() {
            *group =
                convert(BYTES, UNITS, base + group.start)..convert(BYTES, UNITS, base + group.end);
        }
        if visit(groups)? {
            return Ok(End::Stopped);
        }
        if found.is_empty() && options & ANCHORED != 0 {
            break;
        }
    }
    Ok(End::Finished)
}

pub fn first_match(
    pattern: &Pattern,
    string: &Object,
    options: usize,
    range: NSRange,
) -> Result<Option<Groups>> {
    let mut first = None;
    each_match(pattern, string, options, range, &mut |groups| {
        first = Some(groups);
        Ok(true)
    })?;
    Ok(first)
}
