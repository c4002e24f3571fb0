//! `NSCharacterSet` and `NSMutableCharacterSet`.

use alloc::sync::Arc;
use core::cell::Cell;

use unicode_properties::{
    GeneralCategory as Category, GeneralCategoryGroup as Group, UnicodeGeneralCategory,
};

use super::concrete::chars_or_empty;
use super::string::NSString;
use crate::algorithms::points::Points;
use crate::define::constant::{Shared, shared};
use crate::define::*;

#[derive(Default)]
pub struct Members {
    all: Storage<Arc<Points>>,
    /// A bit for each ASCII character, so that most tests need not open the storage.
    ascii: Cell<[u64; 2]>,
}

class! {
    pub struct NSCharacterSet: NSObject {
        ivars: Members = Members::default(),
        protocols: [NS_COPYING, NS_MUTABLE_COPYING],
        include: [STANDARD, METHODS],
    }
}

class! {
    pub struct NSMutableCharacterSet: NSCharacterSet {
        include: [CHANGING],
    }
}

/// Each is one shared object, but for a mutable class, which gets a set of its own.
macro_rules! standard_sets {
    ($($selector:literal => $test:expr;)*) => {
        methods! { const STANDARD for NSCharacterSet {$(
            $selector => fn standard(class) -> Result<Owned> {
                static SHARED: Shared = Shared::new();
                let points = || Points::passing(|point| char::from_u32(point).is_some_and($test));
                match class.is_subclass_of(NSMutableCharacterSet::class()) {
                    true => holding(class, points()),
                    false => shared(&SHARED, || holding(NSCharacterSet::class(), points())),
                }
            }
        )*} }
    };
}

standard_sets! {
    "whitespaceCharacterSet" => is_space;
    "newlineCharacterSet" => is_newline;
    "whitespaceAndNewlineCharacterSet" => |it| is_space(it) || is_newline(it);
    "decimalDigitCharacterSet" => |it| it.general_category() == Category::DecimalNumber;
    "lowercaseLetterCharacterSet" => |it| it.general_category() == Category::LowercaseLetter;
    "capitalizedLetterCharacterSet" => |it| it.general_category() == Category::TitlecaseLetter;
    "uppercaseLetterCharacterSet" =>
        |it| matches!(it.general_category(), Category::UppercaseLetter | Category::TitlecaseLetter);
    "controlCharacterSet" =>
        |it| matches!(it.general_category(), Category::Control | Category::Format);
    "illegalCharacterSet" => |it| it.general_category() == Category::Unassigned;
    "letterCharacterSet" => |it| matches!(it.general_category_group(), Group::Letter | Group::Mark);
    "alphanumericCharacterSet" =>
        |it| matches!(it.general_category_group(), Group::Letter | Group::Mark | Group::Number);
    "nonBaseCharacterSet" => |it| it.general_category_group() == Group::Mark;
    "punctuationCharacterSet" => |it| it.general_category_group() == Group::Punctuation;
    "symbolCharacterSet" => |it| it.general_category_group() == Group::Symbol;
}

methods! { const METHODS for NSCharacterSet {
    "characterSetWithCharactersInString:" =>
    fn with_string(class, string: Option<&NSString>) -> Result<Owned> {
        holding(class, points_in(string)?)
    }

    "characterSetWithRange:" => fn with_range(class, range: NSRange) -> Result<Owned> {
        holding(class, points_from(range))
    }

    "invertedSet" => fn inverted(&self) -> Result<Owned> {
        let mut points = Points::clone(&*self.points()?);
        points.invert();
        holding(NSCharacterSet::class(), points)
    }

    "characterIsMember:" => pub fn has_unit(&self, unit: u16) -> bool { self.has(unit.into()) }

    "longCharacterIsMember:" => pub fn has_point(&self, point: u32) -> Result<bool> {
        // A subclass may override only the older method.
        u16::try_from(point).map_or_else(|_| Ok(self.has(point)), |unit| self.has_unit(unit))
    }

    "isSupersetOfSet:" => fn covers(&self, other: Option<&NSCharacterSet>) -> Result<bool> {
        other.map_or(Ok(true), |other| Ok(self.points()?.covers(&*other.points()?)))
    }

    "hasMemberInPlane:" => fn has_plane(&self, plane: u8) -> Result<bool> {
        let (points, start) = (self.points()?, u32::from(plane) << 16);
        Ok((start..start + 0x10000).any(|point| points.contains(point)))
    }

    "hash" => fn hash(&self) -> Result<usize> {
        let [low, high] = self.points()?.ascii();
        Ok((low ^ high.rotate_left(17)) as usize)
    }

    "isEqual:" => fn is_equal(&self, other: Any) -> Result<bool> {
        let Some(other) = other.and_then(Object::downcast::<NSCharacterSet>) else {
            return Ok(false);
        };
        let (own, others) = (self.points()?, other.points()?);
        Ok(Arc::ptr_eq(&own, &others) || own.covers(&others) && others.covers(&own))
    }

    "copyWithZone:" => fn copy(&self, _zone: Zone) -> Result<Owned> {
        match self.is_kind_of(NSMutableCharacterSet::class()) {
            true => holding(NSCharacterSet::class(), self.points()?),
            false => Ok(self.owned()),
        }
    }

    "mutableCopyWithZone:" => fn mutable_copy(&self, _zone: Zone) -> Result<Owned> {
        holding(NSMutableCharacterSet::class(), self.points()?)
    }
} }

methods! { const CHANGING for NSMutableCharacterSet {
    "addCharactersInString:" => fn add_string(&self, string: Option<&NSString>) -> Result<()> {
        points_in(string).map(|more| self.change(|all| all.add(&more)))
    }

    "removeCharactersInString:" =>
    fn remove_string(&self, string: Option<&NSString>) -> Result<()> {
        points_in(string).map(|unwanted| self.change(|all| all.remove(&unwanted)))
    }

    "addCharactersInRange:" => fn add_range(&self, range: NSRange) {
        self.change(|all| all.add(&points_from(range)))
    }

    "removeCharactersInRange:" => fn remove_range(&self, range: NSRange) {
        self.change(|all| all.remove(&points_from(range)))
    }

    "formUnionWithCharacterSet:" => fn union(&self, other: &NSCharacterSet) -> Result<()> {
        other.points().map(|more| self.change(|all| all.add(&more)))
    }

    "formIntersectionWithCharacterSet:" =>
    fn intersect(&self, other: &NSCharacterSet) -> Result<()> {
        other.points().map(|wanted| self.change(|all| all.keep(&wanted)))
    }

    "invert" => fn invert(&self) { self.change(Points::invert) }
} }

impl NSCharacterSet {
    #[inline]
    pub fn contains(&self, point: u32) -> Result<bool> {
        if self.is_ours() { Ok(self.has(point)) } else { self.has_point(point) }
    }

    /// The place of the first code point that is a member, or of the first that is not.
    #[inline]
    pub fn find(
        &self,
        points: impl Iterator<Item = (Range<usize>, u32)>,
        is_member: bool,
    ) -> Result<Option<Range<usize>>> {
        let is_ours = self.is_ours();
        for (place, point) in points {
            if is_member == if is_ours { self.has(point) } else { self.has_point(point)? } {
                return Ok(Some(place));
            }
        }
        Ok(None)
    }

    #[inline(always)]
    fn is_ours(&self) -> bool {
        [NSCharacterSet::class(), NSMutableCharacterSet::class()].contains(&self.class())
    }

    #[inline(always)]
    fn has(&self, point: u32) -> bool {
        match self.ivars().ascii.as_array_of_cells().get(point as usize / 64) {
            Some(bits) => bits.get() >> (point % 64) & 1 != 0,
            None => self.ivars().all.read(|all| all.contains(point)),
        }
    }

    /// A program's subclass is asked about every code point.
    fn points(&self) -> Result<Arc<Points>> {
        if self.is_ours() {
            return Ok(self.ivars().all.read(Arc::clone));
        }
        let member = |point| self.has_point(point).map(|is| is.then_some(point)).transpose();
        (0..Points::END).filter_map(member).collect::<Result<_>>().map(Arc::new)
    }

    fn change(&self, change: impl FnOnce(&mut Points)) {
        self.ivars().ascii.set(self.ivars().all.write(|all| {
            change(Arc::make_mut(all));
            all.ascii()
        }));
    }
}

/// A new set, which is mutable if the class is.
pub fn holding(class: Class, points: impl Into<Arc<Points>>) -> Result<Owned> {
    let points: Arc<Points> = points.into();
    let set = match class.is_subclass_of(NSMutableCharacterSet::class()) {
        true => NSMutableCharacterSet::new()?.upcast(),
        false => NSCharacterSet::new()?,
    };
    set.ivars().ascii.set(points.ascii());
    set.ivars().all.replace(points);
    Ok(set.into_object())
}

fn points_in(string: Option<&NSString>) -> Result<Points> {
    Ok(chars_or_empty(string)?.text().points().map(|(_, point)| point).collect())
}

fn points_from(range: NSRange) -> Points {
    let clamp = |index: usize| index.min(Points::END as usize) as u32;
    Points::range(clamp(range.location)..clamp(range.location.saturating_add(range.length)))
}

fn is_newline(character: char) -> bool {
    matches!(character, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// As on a Mac, the zero-width space is one.
fn is_space(character: char) -> bool {
    character.is_whitespace() && !is_newline(character) || character == '\u{200b}'
}
