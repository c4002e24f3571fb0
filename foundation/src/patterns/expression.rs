//! `NSRegularExpression`.

use alloc::format;
use alloc::string::String;
use core::cell::OnceCell;

use super::engine::Pattern;
use super::result::{NSTextCheckingResult, result};
use super::subject::{End, each_match, first_match};
use super::template::{expand, replace_all};
use crate::algorithms::icu::Flags;
use crate::algorithms::text::Buffer;
use crate::collections::array::array;
use crate::define::*;
use crate::failure::{ErrorPlace, cocoa, report};
use crate::text::concrete::{chars, string, string_of};
use crate::text::mutable::NSMutableString;
use crate::text::string::NSString;

const REPORT_COMPLETION: usize = 1 << 1;
const COMPLETED: usize = 1 << 1;
const HIT_END: usize = 1 << 2;
const INTERNAL_ERROR: usize = 1 << 4;

string_constants! {
    NSInvalidValue = c"NSInvalidValue";
}

class! {
    pub struct NSRegularExpression: NSObject {
        ivars: OnceCell<Pattern> = OnceCell::new(),
        protocols: [NS_COPYING],
        include: [BASICS, MATCHING, REPLACING],
    }
}

methods! { const BASICS for NSRegularExpression {
    "initWithPattern:options:error:" / "regularExpressionWithPattern:options:error:" =>
    init with_pattern(
        &self,
        pattern: &NSString,
        options: usize,
        error: ErrorPlace,
    ) -> Result<Option<Owned>> {
        let source = chars(pattern)?.to_utf8();
        let compiled = match &*source {
            "" => Err("The pattern is empty".into()),
            _ => Pattern::new(source.clone(), Flags::from_bits_retain(options)),
        };
        let refuse = |cause| {
            let details = || Ok([(NSInvalidValue, string_of(&source)?)].into());
            cocoa(2048, format!("The value “{source}” is invalid. {cause}."), details)
        };
        let Some(compiled) = report(compiled.map_err(refuse), error)? else { return Ok(None) };
        self.ivars().set(compiled).map_err(|_| invalid("it is initialised already"))?;
        Ok(Some(self.owned()))
    }

    "pattern" => fn source(&self) -> Result<Owned> { string_of(&self.pattern()?.source) }
    "options" => fn options(&self) -> Result<usize> { Ok(self.pattern()?.flags.bits()) }

    "numberOfCaptureGroups" => fn group_count(&self) -> Result<usize> {
        Ok(self.pattern()?.names.len() - 1)
    }

    "copyWithZone:" => fn copy(&self, _zone: Zone) -> Owned { self.owned() }
    "hash" => fn hash(&self) -> Result<usize> { string_of(&self.pattern()?.source)?.hash() }

    "isEqual:" => fn is_equal(&self, other: Any) -> Result<bool> {
        let Some(other) = other.and_then(Object::downcast::<NSRegularExpression>) else {
            return Ok(false);
        };
        let (own, other) = (self.pattern()?, other.pattern()?);
        Ok(own.source == other.source && own.flags == other.flags)
    }

    "description" => fn description(&self) -> Result<Owned> {
        let pattern = self.pattern()?;
        string_of(format!("{} {} {:#x}", Identity(self), pattern.source, pattern.flags.bits()))
    }

    "escapedPatternForString:" => fn escape_pattern(_class, text: &NSString) -> Result<Owned> {
        escaped(text, r"*?+[(){}^$|\./")
    }

    "escapedTemplateForString:" => fn escape_template(_class, text: &NSString) -> Result<Owned> {
        escaped(text, r"\$")
    }
} }

methods! { const MATCHING for NSRegularExpression {
    "enumerateMatchesInString:options:range:usingBlock:" =>
    fn enumerate(
        &self,
        string: &NSString,
        options: usize,
        range: NSRange,
        block: &Block<(Id, usize, Stop)>,
    ) -> Result<()> {
        let end = each_match(self.pattern()?, string, options, range, &mut |groups| {
            let found = result(self, groups)?;
            stops(|stop| block.call((ffi::autorelease(found), 0, stop)))
        })?;
        if options & REPORT_COMPLETION != 0 && end != End::Stopped {
            let flags = COMPLETED | if end == End::GaveUp { INTERNAL_ERROR } else { HIT_END };
            stops(|stop| block.call((NIL, flags, stop)))?;
        }
        Ok(())
    }

    "matchesInString:options:range:" =>
    fn matches(&self, string: &NSString, options: usize, range: NSRange) -> Result<Owned> {
        let mut all = Vec::new();
        each_match(self.pattern()?, string, options, range, &mut |groups| {
            all.push(result(self, groups)?);
            Ok(false)
        })?;
        array(all)
    }

    "numberOfMatchesInString:options:range:" =>
    fn count(&self, string: &NSString, options: usize, range: NSRange) -> Result<usize> {
        let mut count = 0;
        each_match(self.pattern()?, string, options, range, &mut |_| {
            count += 1;
            Ok(false)
        })?;
        Ok(count)
    }

    "firstMatchInString:options:range:" =>
    fn first(&self, string: &NSString, options: usize, range: NSRange) -> Result<Option<Owned>> {
        first_match(self.pattern()?, string, options, range)?
            .map(|groups| result(self, groups))
            .transpose()
    }

    "rangeOfFirstMatchInString:options:range:" =>
    fn first_range(&self, string: &NSString, options: usize, range: NSRange) -> Result<NSRange> {
        Ok(first_match(self.pattern()?, string, options, range)?
            .and_then(|groups| groups[0].clone())
            .into())
    }
} }

methods! { const REPLACING for NSRegularExpression {
    "stringByReplacingMatchesInString:options:range:withTemplate:" =>
    fn replacing(
        &self,
        text: &NSString,
        options: usize,
        range: NSRange,
        template: &NSString,
    ) -> Result<Owned> {
        string(replace_all(self.pattern()?, text, options, range, template)?.0.text())
    }

    "replaceMatchesInString:options:range:withTemplate:" =>
    fn replace(
        &self,
        text: &NSMutableString,
        options: usize,
        range: NSRange,
        template: &NSString,
    ) -> Result<usize> {
        replace_in_place(self.pattern()?, text, options, range, template)
    }

    "replacementStringForResult:inString:offset:template:" =>
    fn replacement(
        &self,
        found: &NSTextCheckingResult,
        text: &NSString,
        offset: isize,
        template: &NSString,
    ) -> Result<Owned> {
        let (subject, groups, mut out) = (chars(text)?, found.moved(offset)?, Buffer::default());
        for group in groups.iter().flatten() {
            NSRange::from(group.clone()).within(subject.text().len())?;
        }
        expand(&mut out, self.pattern()?, chars(template)?.text(), subject.text(), &groups);
        string(out.text())
    }
} }

impl NSRegularExpression {
    pub(super) fn pattern(&self) -> Result<&Pattern> {
        self.ivars().get().ok_or_else(|| invalid("it has no pattern"))
    }
}

pub fn replace_in_place(
    pattern: &Pattern,
    text: &NSMutableString,
    options: usize,
    range: NSRange,
    template: &NSString,
) -> Result<usize> {
    let (replaced, count) = replace_all(pattern, text, options, range, template)?;
    if count > 0 {
        text.replace_range((0..text.length()?).into(), string(replaced.text())?.treat_as())?;
    }
    Ok(count)
}

fn escaped(text: &NSString, special: &str) -> Result<Owned> {
    let text = chars(text)?.to_utf8();
    let pieces = text.chars().flat_map(|it| [special.contains(it).then_some('\\'), Some(it)]);
    string_of(pieces.flatten().collect::<String>())
}
