//! `NSCharacterSet`. A set is a test of a code point.

use alloc::sync::Arc;

use unicode_properties::{
    GeneralCategory as Category, GeneralCategoryGroup as Group, UnicodeGeneralCategory,
};

use super::concrete::chars_or_empty;
use super::string::NSString;
use crate::algorithms::utf16;
use crate::define::*;

type Test = Arc<dyn Fn(u32) -> bool + Send + Sync>;

class! {
    pub struct NSCharacterSet: NSObject {
        ivars: Option<Test> = None,
        protocols: [NS_COPYING],
        include: [METHODS],
    }
}

methods! { const METHODS for NSCharacterSet {
    "whitespaceCharacterSet" => fn spaces(_class) -> Result<Owned> { of_characters(is_space) }
    "newlineCharacterSet" => fn newlines(_class) -> Result<Owned> { of_characters(is_newline) }

    "whitespaceAndNewlineCharacterSet" => fn blanks(_class) -> Result<Owned> {
        of_characters(|it| is_space(it) || is_newline(it))
    }

    "decimalDigitCharacterSet" => fn digits(_class) -> Result<Owned> {
        of_categories(&[Category::DecimalNumber])
    }

    "lowercaseLetterCharacterSet" => fn lowercase(_class) -> Result<Owned> {
        of_categories(&[Category::LowercaseLetter])
    }

    "uppercaseLetterCharacterSet" => fn uppercase(_class) -> Result<Owned> {
        of_categories(&[Category::UppercaseLetter, Category::TitlecaseLetter])
    }

    "controlCharacterSet" => fn controls(_class) -> Result<Owned> {
        of_categories(&[Category::Control, Category::Format])
    }

    "letterCharacterSet" => fn letters(_class) -> Result<Owned> {
        of_groups(&[Group::Letter, Group::Mark])
    }

    "alphanumericCharacterSet" => fn alphanumerics(_class) -> Result<Owned> {
        of_groups(&[Group::Letter, Group::Mark, Group::Number])
    }

    "punctuationCharacterSet" => fn punctuation(_class) -> Result<Owned> {
        of_groups(&[Group::Punctuation])
    }

    "symbolCharacterSet" => fn symbols(_class) -> Result<Owned> { of_groups(&[Group::Symbol]) }

    "characterSetWithCharactersInString:" =>
    fn with_string(_class, text: Option<&NSString>) -> Result<Owned> {
        let mut points: Vec<u32> =
            utf16::code_points(&chars_or_empty(text)?).map(|(_, point)| point).collect();
        points.sort_unstable();
        passing(move |point| points.binary_search(&point).is_ok())
    }

    "characterSetWithRange:" => fn with_range(_class, range: NSRange) -> Result<Owned> {
        passing(move |point| {
            (point as usize).checked_sub(range.location).is_some_and(|past| past < range.length)
        })
    }

    "invertedSet" => fn inverted(&self) -> Result<Owned> {
        let test = self.ivars().clone().ok_or_else(is_abstract)?;
        passing(move |point| !test(point))
    }

    "characterIsMember:" => pub fn has_unit(&self, unit: u16) -> bool { self.has(unit.into()) }
    "longCharacterIsMember:" => fn has_point(&self, point: u32) -> bool { self.has(point) }
    "copyWithZone:" => fn copy(&self, _zone: Zone) -> Owned { self.owned() }
} }

impl NSCharacterSet {
    fn has(&self, point: u32) -> bool {
        self.ivars().as_ref().is_some_and(|test| test(point))
    }
}

fn passing(test: impl Fn(u32) -> bool + Send + Sync + 'static) -> Result<Owned> {
    NSCharacterSet::with_ivars(Some(Arc::new(test))).map(Strong::into_object)
}

fn of_characters(test: impl Fn(char) -> bool + Send + Sync + 'static) -> Result<Owned> {
    passing(move |point| char::from_u32(point).is_some_and(&test))
}

fn of_categories(categories: &'static [Category]) -> Result<Owned> {
    of_characters(|character| categories.contains(&character.general_category()))
}

fn of_groups(groups: &'static [Group]) -> Result<Owned> {
    of_characters(|character| groups.contains(&character.general_category_group()))
}

fn is_newline(character: char) -> bool {
    matches!(character, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn is_space(character: char) -> bool {
    character.is_whitespace() && !is_newline(character)
}

/// Where each of the text's characters that is in the set lies.
pub fn members(units: &[u16], set: &NSCharacterSet) -> impl Iterator<Item = Result<Range<usize>>> {
    let own = Some(set).filter(|set| set.ivars().is_some());
    utf16::code_points(units).filter_map(move |(place, point)| {
        let is_member = match own {
            Some(set) => Ok(set.has(point)),
            None => u16::try_from(point).map_or(Ok(false), |unit| set.has_unit(unit)),
        };
        is_member.map(|is_member| is_member.then_some(place)).transpose()
    })
}
