//! What strings gain from arrays: splitting, and the components of a path.

use alloc::string::String;

use super::array::{self, NSArray};
use crate::algorithms::fold::Options;
use crate::algorithms::text::Text;
use crate::algorithms::{path, search};
use crate::define::*;
use crate::text::character_set::NSCharacterSet;
use crate::text::concrete::{chars, string, string_of};
use crate::text::string::NSString;

category!(NSString (Components): COMPONENTS);

methods! { const COMPONENTS for NSString {
    "componentsSeparatedByString:" => fn split(&self, separator: &NSString) -> Result<Owned> {
        let (chars, separator) = (chars(self)?, chars(separator)?);
        let mut pieces = Pieces::of(chars.text());
        search::find_each(
            chars.text(),
            separator.text(),
            Options::empty(),
            #[inline(always)]
            |it| pieces.cut(it),
        )?;
        pieces.finish()
    }

    "componentsSeparatedByCharactersInSet:" =>
    fn split_at_members(&self, set: &NSCharacterSet) -> Result<Owned> {
        let chars = chars(self)?;
        let (mut pieces, mut points) = (Pieces::of(chars.text()), chars.text().points());
        while let Some(separator) = set.find(&mut points, true)? {
            pieces.cut(separator)?;
        }
        pieces.finish()
    }

    "pathWithComponents:" =>
    fn with_components(_class, components: Option<&NSArray>) -> Result<Owned> {
        let names = array::elements_or_none(components)?;
        let names =
            names.iter().map(|name| Ok(chars(name)?.to_utf8())).collect::<Result<Vec<_>>>()?;
        string_of(path::join(names.iter().map(String::as_str)))
    }

    "pathComponents" => fn components(&self) -> Result<Owned> {
        array::array(
            path::components(&chars(self)?.to_utf8()).map(string_of).collect::<Result<_>>()?,
        )
    }
} }

/// A text that is being split.
struct Pieces<'a> {
    text: Text<'a>,
    made: Vec<Owned>,
    start: usize,
}

impl<'a> Pieces<'a> {
    fn of(text: Text<'a>) -> Self {
        Self { text, made: Vec::with_capacity(8), start: 0 }
    }

    #[inline(always)]
    fn cut(&mut self, separator: Range<usize>) -> Result<()> {
        self.made.push(string(self.text.slice(self.start..separator.start))?);
        self.start = separator.end;
        Ok(())
    }

    fn finish(mut self) -> Result<Owned> {
        self.cut(self.text.len()..self.text.len())?;
        array::array(self.made)
    }
}
