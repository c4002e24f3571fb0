//! `NSTextCheckingResult`, for the matches of a regular expression.
#![allow(unsafe_code)]

use alloc::format;

use super::engine::Groups;
use super::expression::NSRegularExpression;
use crate::define::*;
use crate::text::concrete::{chars, string_of};
use crate::text::formatting::describe;
use crate::text::string::NSString;

#[derive(Default)]
pub struct Match {
    expression: Option<Owned>,
    groups: Groups,
}

class! {
    pub struct NSTextCheckingResult: NSObject {
        ivars: Match = Match::default(),
        protocols: [NS_COPYING],
        include: [METHODS],
    }
}

methods! { const METHODS for NSTextCheckingResult {
    "regularExpressionCheckingResultWithRanges:count:regularExpression:" =>
    fn with_ranges(
        _class,
        ranges: *mut NSRange,
        count: usize,
        expression: &NSRegularExpression,
    ) -> Result<Owned> {
        // SAFETY: the sender counted them.
        let ranges = unsafe { c_array(ranges, count) }.iter();
        let group = |it: &NSRange| {
            (it.location != NOT_FOUND).then(|| it.location..it.location.saturating_add(it.length))
        };
        result(expression, ranges.map(group).collect())
    }

    "resultType" => fn kind(&self) -> u64 { 1 << 10 }
    "regularExpression" => fn expression(&self) -> Id { id_of(self.ivars().expression.as_deref()) }
    "numberOfRanges" => fn count(&self) -> usize { self.ivars().groups.len() }
    "range" => fn range(&self) -> Result<NSRange> { self.group(0) }
    "rangeAtIndex:" => fn range_at(&self, index: usize) -> Result<NSRange> { self.group(index) }
    "copyWithZone:" => fn copy(&self, _zone: Zone) -> Owned { self.owned() }

    "rangeWithName:" => fn range_named(&self, name: &NSString) -> Result<NSRange> {
        let expression =
            self.ivars().expression.as_deref().and_then(Object::downcast::<NSRegularExpression>);
        let index =
            require(expression, "the expression")?.pattern()?.group_named(&chars(name)?.to_utf8());
        index.map_or(Ok(None.into()), |index| self.group(index))
    }

    "resultByAdjustingRangesWithOffset:" => fn adjusted(&self, offset: isize) -> Result<Owned> {
        result(require(self.ivars().expression.as_deref(), "the expression")?, self.moved(offset)?)
    }

    "description" => fn description(&self) -> Result<Owned> {
        let (range, expression) = (self.group(0)?, describe(self.ivars().expression.as_deref())?);
        string_of(format!(
            "{}{{{}, {}}}{{{expression}}}",
            Identity(self),
            range.location,
            range.length
        ))
    }
} }

impl NSTextCheckingResult {
    fn group(&self, index: usize) -> Result<NSRange> {
        let groups = &self.ivars().groups;
        groups
            .get(index)
            .map(|group| group.clone().into())
            .ok_or_else(|| bad_index(index, groups.len()))
    }

    pub(super) fn moved(&self, offset: isize) -> Result<Groups> {
        let shift = |place: usize| {
            place
                .checked_add_signed(offset)
                .ok_or_else(|| invalid("the offset leads out of the string"))
        };
        let group = |group: &Range<usize>| Ok(shift(group.start)?..shift(group.end)?);
        self.ivars().groups.iter().map(|it| it.as_ref().map(group).transpose()).collect()
    }
}

pub fn result(expression: &Object, groups: Groups) -> Result<Owned> {
    NSTextCheckingResult::with_ivars(Match { expression: Some(expression.retain()), groups })
        .map(Strong::into_object)
}
