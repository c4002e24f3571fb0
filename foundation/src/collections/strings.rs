//! What strings gain from arrays: splitting, and the components of a path.

use alloc::string::String;

use super::array::{self, NSArray};
use crate::algorithms::path;
use crate::algorithms::search::{self, Options};
use crate::define::*;
use crate::text::character_set::{NSCharacterSet, members};
use crate::text::concrete::{chars, string, string_of};
use crate::text::string::NSString;

category!(NSString (Components): COMPONENTS);

methods! { const COMPONENTS for NSString {
    "componentsSeparatedByString:" => fn split(&self, separator: &NSString) -> Result<Owned> {
        let (units, separator) = (chars(self)?, chars(separator)?);
        pieces(&units, search::find_all(&units, &separator, Options::empty()))
    }

    "componentsSeparatedByCharactersInSet:" =>
    fn split_at_members(&self, set: &NSCharacterSet) -> Result<Owned> {
        let units = chars(self)?;
        pieces(&units, members(&units, set).collect::<Result<Vec<_>>>()?)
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

fn pieces(units: &[u16], separators: impl IntoIterator<Item = Range<usize>>) -> Result<Owned> {
    let pieces = search::between(units.len(), separators).map(|piece| string(&units[piece]));
    array::array(pieces.collect::<Result<_>>()?)
}
