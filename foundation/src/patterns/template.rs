//! Replacing matches with a template, in which `$1` and `${name}` are groups and `\` escapes.

use super::engine::Pattern;
use super::subject::each_match;
use crate::algorithms::text::{Buffer, Text};
use crate::define::*;
use crate::text::concrete::chars;

pub fn expand(
    out: &mut Buffer,
    pattern: &Pattern,
    template: Text,
    subject: Text,
    groups: &[Option<Range<usize>>],
) {
    let (mut at, mut plain) = (0, 0);
    while let Some(unit) = template.get(at) {
        let reference = (unit == u16::from(b'$'))
            .then(|| reference(pattern, template.after(at + 1), groups.len()))
            .flatten();
        if unit != u16::from(b'\\') && reference.is_none() {
            at += 1;
            continue;
        }
        out.push(template.slice(plain..at));
        (plain, at) = match reference {
            Some((group, length)) => {
                out.push(subject.slice(groups.get(group).cloned().flatten().unwrap_or(0..0)));
                (at + 1 + length, at + 1 + length)
            }
            None => (at + 1, at + 2),
        };
    }
    out.push(template.after(plain));
}

/// The group that is named after a `$`, and the length of its name.
fn reference(pattern: &Pattern, text: Text, count: usize) -> Option<(usize, usize)> {
    if text.get(0)? == u16::from(b'{') {
        let end = text.units().position(|unit| unit == u16::from(b'}'))?;
        return Some((pattern.group_named(&text.slice(1..end).to_utf8())?, end + 1));
    }
    // As many digits are taken as the last group's number has.
    let most = count.saturating_sub(1).max(1).ilog10() as usize + 1;
    let digits =
        text.units().take(most).map_while(|unit| char::from_u32(unit.into())?.to_digit(10));
    let (group, length) =
        digits.fold((0, 0), |(sum, length), digit| (10 * sum + digit as usize, length + 1));
    (length > 0).then_some((group, length))
}

/// The whole string with each match in the range replaced, and how many there were.
pub fn replace_all(
    pattern: &Pattern,
    string: &Object,
    options: usize,
    range: NSRange,
    template: &Object,
) -> Result<(Buffer, usize)> {
    let (subject, template) = (chars(string)?, chars(template)?);
    let (mut out, mut done, mut count) = (Buffer::with_capacity(subject.text().len()), 0, 0);
    each_match(pattern, string, options, range, &mut |groups| {
        let found = groups[0].clone().unwrap_or(done..done);
        out.push(subject.text().slice(done..found.start));
        expand(&mut out, pattern, template.text(), subject.text(), &groups);
        (done, count) = (found.end, count + 1);
        Ok(false)
    })?;
    out.push(subject.text().after(done));
    Ok((out, count))
}
