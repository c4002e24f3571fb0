//! `NSAttributedString`. All of it is written on `string` and `attributesAtIndex:effectiveRange:`.

use alloc::string::String;
use core::cell::OnceCell;

use super::mutable::NSMutableAttributedString;
use crate::algorithms::runs::Runs;
use crate::collections::dictionary::{self, NSDictionary, dictionary};
use crate::collections::equality::{equal, equal_or_nil, hash};
use crate::define::method::senders;
use crate::define::*;
use crate::text::concrete::string_of;
use crate::text::formatting::describe;
use crate::text::string::NSString;

const REVERSE: usize = 1 << 1;
const LONGEST_NOT_REQUIRED: usize = 1 << 20;

type Visitor = Block<(Id, NSRange, Stop)>;

senders! { NSObject as Texts:
    "mutableCopy" [pub fn mutable_twin] (&self) (Owned)
    "substringWithRange:" [pub fn substring_in] (&self, range: NSRange) (Owned)
}

#[derive(Default)]
pub struct Contents {
    /// Mutable if the attributed string is.
    text: OnceCell<Owned>,
    /// Each has an immutable dictionary. Together they are as long as the text.
    pub runs: Storage<Runs<Owned>>,
}

class! {
    pub struct NSAttributedString: NSObject {
        ivars: Contents = Contents::default(),
        protocols: [NS_COPYING, NS_MUTABLE_COPYING],
        include: [CONSTRUCTORS, METHODS],
    }
}

methods! { const CONSTRUCTORS for NSAttributedString {
    "initWithString:" => init plain(&self, text: &NSString) -> Result<()> {
        self.start_with(text, [(text.length()?, fixed(None)?)].into())
    }

    "initWithString:attributes:" =>
    init styled(&self, text: &NSString, attributes: Option<&NSDictionary>) -> Result<()> {
        self.start_with(text, [(text.length()?, fixed(attributes)?)].into())
    }

    "initWithAttributedString:" =>
    init twin(&self, other: Option<&NSAttributedString>) -> Result<()> {
        other.map_or(Ok(()), |other| self.start_as(other, 0..other.length()?))
    }
} }

methods! { const METHODS for NSAttributedString {
    "string" => pub fn string(&self) -> Result<Owned> { self.own_text().cloned() }

    "attributesAtIndex:effectiveRange:" =>
    pub fn attributes_at(&self, index: usize, extent: Option<&mut NSRange>) -> Result<Owned> {
        let find = |runs: &Runs<Owned>| {
            runs.at(index).map(|(run, attributes)| (run, attributes.clone())).ok_or(runs.len())
        };
        let found = self.ivars().runs.read(find).map_err(|length| bad_index(index, length))?;
        Ok(report(found, extent))
    }

    "length" => pub fn length(&self) -> Result<usize> {
        self.text()?.treat_as::<NSString>().length()
    }

    "attribute:atIndex:effectiveRange:" =>
    fn attribute(
        &self,
        name: &Object,
        index: usize,
        extent: Option<&mut NSRange>,
    ) -> Result<Option<Owned>> {
        Ok(report(self.value_at(Some(name), index)?, extent))
    }

    "attributesAtIndex:longestEffectiveRange:inRange:" =>
    fn longest(
        &self,
        index: usize,
        extent: Option<&mut NSRange>,
        limit: NSRange,
    ) -> Result<Option<Owned>> {
        self.longest_at(None, index, extent, limit)
    }

    "attribute:atIndex:longestEffectiveRange:inRange:" =>
    fn longest_of(
        &self,
        name: &Object,
        index: usize,
        extent: Option<&mut NSRange>,
        limit: NSRange,
    ) -> Result<Option<Owned>> {
        self.longest_at(Some(name), index, extent, limit)
    }

    "enumerateAttributesInRange:options:usingBlock:" =>
    fn each(&self, range: NSRange, options: usize, block: &Visitor) -> Result<()> {
        self.visit(None, range, options, block)
    }

    "enumerateAttribute:inRange:options:usingBlock:" =>
    fn each_of(
        &self,
        name: &Object,
        range: NSRange,
        options: usize,
        block: &Visitor,
    ) -> Result<()> {
        self.visit(Some(name), range, options, block)
    }

    "attributedSubstringFromRange:" =>
    fn part(&self, range: NSRange) -> Result<Strong<NSAttributedString>> {
        let part = Self::new()?;
        part.start_as(self, range.within(self.length()?)?).map(|()| part)
    }

    "hash" => fn hash(&self) -> Result<usize> { hash(&*self.text()?) }
    "isEqual:" => fn is_equal(&self, other: Any) -> Result<bool> { self.equals(other) }

    "isEqualToAttributedString:" => fn is_equal_to(&self, other: Any) -> Result<bool> {
        self.equals(other)
    }

    "copyWithZone:" => fn copy(&self, _zone: Zone) -> Result<Strong<NSAttributedString>> {
        if exactly::<Self>(self).is_some() {
            return Ok(self.retain());
        }
        let copy = Self::new()?;
        copy.start_as(self, 0..self.length()?).map(|()| copy)
    }

    "mutableCopyWithZone:" =>
    fn mutable_copy(&self, _zone: Zone) -> Result<Strong<NSMutableAttributedString>> {
        let copy = NSMutableAttributedString::new()?;
        copy.start_as(self, 0..self.length()?).map(|()| copy)
    }

    "description" => fn description(&self) -> Result<Owned> {
        let (text, mut all) = (self.text()?, String::new());
        for (run, attributes) in self.runs_in(0..self.length()?)? {
            all += &describe(text.substring_in(run.into())?.as_deref())?;
            all += &describe(Some(&attributes))?;
        }
        string_of(all)
    }
} }

impl NSAttributedString {
    /// After a plain `init` there is none until it is wanted.
    pub fn own_text(&self) -> Result<&Owned> {
        self.ivars().text.get().map_or_else(|| self.keep_text(literal!(c"")), Ok)
    }

    fn keep_text(&self, text: &Object) -> Result<&Owned> {
        let is_mutable = self.is_kind_of(NSMutableAttributedString::class());
        let copy =
            require(if is_mutable { text.mutable_twin()? } else { text.copy()? }, "the string")?;
        self.ivars().text.set(copy).map_err(|_| invalid("it is initialised already"))?;
        self.own_text()
    }

    /// Each run is given by its length.
    fn start_with(&self, text: &Object, runs: Vec<(usize, Owned)>) -> Result<()> {
        self.keep_text(text)?;
        for (length, attributes) in runs {
            self.ivars()
                .runs
                .write(|all| all.replace(all.len()..all.len(), length, attributes.clone()));
        }
        Ok(())
    }

    fn start_as(&self, other: &Self, range: Range<usize>) -> Result<()> {
        let text = require(other.text()?.substring_in(range.clone().into())?, "the string")?;
        let run = |(run, attributes): (Range<usize>, Owned)| {
            Ok((run.len(), fixed(Some(attributes.treat_as()))?))
        };
        self.start_with(&text, other.runs_in(range)?.into_iter().map(run).collect::<Result<_>>()?)
    }

    pub fn text(&self) -> Result<Owned> {
        require(self.string()?, "the string")
    }

    /// The run around the index, whatever a subclass says, and its attributes.
    fn run_at(&self, index: usize) -> Result<(Range<usize>, Owned)> {
        let mut run = NSRange { location: index, length: 1 };
        let attributes =
            self.attributes_at(index, Some(&mut run))?.map_or_else(|| fixed(None), Ok)?;
        let end = run.location.saturating_add(run.length);
        Ok((run.location.min(index)..end.max(index.saturating_add(1)), attributes))
    }

    pub fn runs_in(&self, mut range: Range<usize>) -> Result<Vec<(Range<usize>, Owned)>> {
        let mut runs = Vec::new();
        while !range.is_empty() {
            let (run, attributes) = self.run_at(range.start)?;
            runs.push((range.start..run.end.min(range.end), attributes));
            range.start = run.end;
        }
        Ok(runs)
    }

    /// One attribute, or with no name, the dictionary of them all.
    fn value_at(&self, name: Any, index: usize) -> Result<(Range<usize>, Option<Owned>)> {
        match (self.run_at(index)?, name) {
            ((run, attributes), Some(name)) => Ok((run, dictionary::get(&attributes, name)?)),
            ((run, attributes), None) => Ok((run, Some(attributes))),
        }
    }

    /// Widens a run over its neighbours that have the same value, as far as the limit.
    fn widen(
        &self,
        name: Any,
        value: Any,
        mut run: Range<usize>,
        limit: Range<usize>,
    ) -> Result<Range<usize>> {
        let same_at = |index| -> Result<_> {
            let (neighbour, other) = self.value_at(name, index)?;
            Ok(equal_or_nil(value, other.as_deref())?.then_some(neighbour))
        };
        while run.start > limit.start
            && let Some(before) = same_at(run.start - 1)?
        {
            run.start = before.start;
        }
        while run.end < limit.end
            && let Some(after) = same_at(run.end)?
        {
            run.end = after.end;
        }
        Ok(overlap(run, limit))
    }

    fn longest_at(
        &self,
        name: Any,
        index: usize,
        extent: Option<&mut NSRange>,
        limit: NSRange,
    ) -> Result<Option<Owned>> {
        let (limit, (run, value)) = (limit.within(self.length()?)?, self.value_at(name, index)?);
        if let Some(extent) = extent {
            *extent = self.widen(name, value.as_deref(), run, limit)?.into();
        }
        Ok(value)
    }

    /// The block may change the run that it is given, and even its length.
    fn visit(&self, name: Any, range: NSRange, options: usize, block: &Visitor) -> Result<()> {
        let (mut rest, is_reversed) = (range.within(self.length()?)?, options & REVERSE != 0);
        while !rest.is_empty() {
            let (run, value) =
                self.value_at(name, if is_reversed { rest.end - 1 } else { rest.start })?;
            let run = match options & LONGEST_NOT_REQUIRED {
                0 => self.widen(name, value.as_deref(), run, rest.clone())?,
                _ => overlap(run, rest.clone()),
            };
            let before = self.length()?;
            if stops(|stop| block.call((id_of(value.as_deref()), run.clone().into(), stop)))? {
                break;
            }
            let after = self.length()?;
            let moved = |index: usize| (index + after).saturating_sub(before);
            rest =
                if is_reversed { rest.start..run.start } else { moved(run.end)..moved(rest.end) };
        }
        Ok(())
    }

    fn equals(&self, other: Any) -> Result<bool> {
        let Some(other) = other.and_then(Object::downcast::<Self>) else { return Ok(false) };
        if !equal(&*self.text()?, &*other.text()?)? {
            return Ok(false);
        }
        for (run, own) in self.runs_in(0..self.length()?)? {
            for (_, others) in other.runs_in(run)? {
                if !equal(&own, &others)? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }
}

fn overlap(one: Range<usize>, other: Range<usize>) -> Range<usize> {
    one.start.max(other.start)..one.end.min(other.end)
}

fn report<T>((run, value): (Range<usize>, T), extent: Option<&mut NSRange>) -> T {
    if let Some(extent) = extent {
        *extent = run.into();
    }
    value
}

/// Attributes as a run keeps them.
pub fn fixed(attributes: Option<&NSDictionary>) -> Result<Owned> {
    copy_of(attributes)?.map_or_else(|| dictionary(Vec::new()), Ok)
}
