//! `NSMutableString`. Every change is a replacement of one range.

use super::by_pattern::REGULAR_EXPRESSION;
use super::concrete::{chars, read_part, string};
use super::deriving::replace_all;
use super::formatting::formatted;
use super::heap::__NSCFString;
use super::string::NSString;
use crate::algorithms::text::Text;
use crate::define::*;

class! {
    pub abstract struct NSMutableString: NSString {
        include: [METHODS],
    }
}

methods! { const METHODS for NSMutableString {
    "initWithCapacity:" / "stringWithCapacity:" =>
    init with_capacity(&self, _hint: usize) -> Result<Option<Owned>> {
        self.init()
    }

    "replaceCharactersInRange:withString:" =>
    pub fn replace_range(&self, _range: NSRange, _string: &NSString) -> Result<()> {
        Err(is_abstract())
    }

    "appendString:" => fn append(&self, string: &NSString) -> Result<()> {
        self.replace(None, chars(string)?.text())
    }

    "appendFormat:" => variadic fn append_format(&self, format: Format) -> Result<()> {
        self.replace(None, formatted(format)?.text())
    }

    "insertString:atIndex:" => fn insert(&self, string: &NSString, index: usize) -> Result<()> {
        self.replace(Some((index..index).into()), chars(string)?.text())
    }

    "deleteCharactersInRange:" => fn delete(&self, range: NSRange) -> Result<()> {
        self.replace(Some(range), Text::EMPTY)
    }

    "setString:" => fn set(&self, string: &NSString) -> Result<()> {
        self.replace(Some((0..self.length()?).into()), chars(string)?.text())
    }

    "replaceOccurrencesOfString:withString:options:range:" =>
    fn replace_occurrences(
        &self,
        target: &NSString,
        replacement: &NSString,
        options: usize,
        range: NSRange,
    ) -> Result<usize> {
        if options & REGULAR_EXPRESSION != 0 {
            return self.replace_pattern(target, replacement, options, range);
        }
        match read_part(self, range, |text| replace_all(text, target, replacement, options))? {
            Some((changed, count)) => self.replace(Some(range), changed.text()).map(|()| count),
            // An immutable string must still refuse.
            None => self.replace(None, Text::EMPTY).map(|()| 0),
        }
    }
} }

impl NSMutableString {
    /// With no range, it appends.
    fn replace(&self, range: Option<NSRange>, text: Text) -> Result<()> {
        if let Some(own) = exactly::<__NSCFString>(self) {
            return own.change(range, text);
        }
        let range = range.map_or_else(|| self.length().map(|end| (end..end).into()), Ok)?;
        self.replace_range(range, string(text)?.treat_as())
    }
}
