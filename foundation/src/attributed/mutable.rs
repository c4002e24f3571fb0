//! `NSMutableAttributedString`. It is written on `replaceCharactersInRange:withString:` and
//! `setAttributes:range:`.

use super::string::{NSAttributedString, fixed};
use crate::algorithms::runs::Runs;
use crate::collections::dictionary::{NSDictionary, dictionary, pairs, pairs_or_none};
use crate::collections::equality::equal;
use crate::define::*;
use crate::text::mutable::NSMutableString;
use crate::text::string::NSString;

class! {
    pub struct NSMutableAttributedString: NSAttributedString {
        include: [PRIMITIVES, METHODS],
    }
}

methods! { const PRIMITIVES for NSMutableAttributedString {
    "replaceCharactersInRange:withString:" =>
    pub fn replace_text(&self, range: NSRange, text: &NSString) -> Result<()> {
        let (replaced, length) = (range.within(self.runs().read(Runs::len))?, text.length()?);
        // New text is like the first that it replaces, or else like what is before it, or after.
        let model = replaced.start.saturating_sub(replaced.is_empty().into());
        let attributes = self.kept_at(model).map_or_else(|| fixed(None), |(_, kept)| Ok(kept))?;
        self.own_text()?.treat_as::<NSMutableString>().replace_range(range, text)?;
        self.put(replaced, length, attributes)
    }

    "setAttributes:range:" =>
    pub fn set_attributes(&self, attributes: Option<&NSDictionary>, range: NSRange) -> Result<()> {
        let range = range.within(self.runs().read(Runs::len))?;
        self.put(range.clone(), range.len(), fixed(attributes)?)
    }
} }

methods! { const METHODS for NSMutableAttributedString {
    "addAttribute:value:range:" =>
    fn add(&self, name: &Object, value: &Object, range: NSRange) -> Result<()> {
        self.restyle(range, &[name.owned()], &[(name.owned(), value.owned())])
    }

    "addAttributes:range:" =>
    fn add_all(&self, attributes: Option<&NSDictionary>, range: NSRange) -> Result<()> {
        let added = pairs_or_none(attributes)?;
        self.restyle(range, &Vec::from_iter(added.iter().map(|(name, _)| name.clone())), &added)
    }

    "removeAttribute:range:" => fn remove(&self, name: &Object, range: NSRange) -> Result<()> {
        self.restyle(range, &[name.owned()], &[])
    }

    "replaceCharactersInRange:withAttributedString:" =>
    pub fn replace(&self, range: NSRange, other: &NSAttributedString) -> Result<()> {
        // The other may be the receiver, so all of it is read first.
        let (text, runs) =
            (require(other.text()?.copy()?, "the string")?, other.runs_in(0..other.length()?)?);
        self.replace_text(range, text.treat_as())?;
        runs.into_iter().try_for_each(|(run, attributes)| {
            let run = NSRange { location: range.location + run.start, length: run.len() };
            self.set_attributes(Some(attributes.treat_as()), run)
        })
    }

    "insertAttributedString:atIndex:" =>
    fn insert(&self, other: &NSAttributedString, index: usize) -> Result<()> {
        self.replace((index..index).into(), other)
    }

    "appendAttributedString:" => fn append(&self, other: &NSAttributedString) -> Result<()> {
        self.replace(NSRange { location: self.length()?, length: 0 }, other)
    }

    "setAttributedString:" => fn set(&self, other: &NSAttributedString) -> Result<()> {
        self.replace((0..self.length()?).into(), other)
    }

    "deleteCharactersInRange:" => fn delete(&self, range: NSRange) -> Result<()> {
        self.replace_text(range, literal!(c"").treat_as())
    }

    "mutableString" => fn mutable_string(&self) -> Result<Strong<NSMutableStringProxy>> {
        NSMutableStringProxy::with_ivars(Some(self.retain()))
    }

    // They are for a subclass to override.
    "beginEditing" => fn begin(&self) {}

    "endEditing" => fn end(&self) {}
} }

impl NSMutableAttributedString {
    fn runs(&self) -> &Storage<Runs<Owned>> {
        &NSAttributedString::ivars(self).runs
    }

    fn kept_at(&self, index: usize) -> Option<(Range<usize>, Owned)> {
        self.runs().read(|runs| runs.at(index).map(|(run, kept)| (run, kept.clone())))
    }

    /// Puts a run of `length` in the place of a range, and joins it to any neighbour that is alike.
    fn put(&self, range: Range<usize>, length: usize, attributes: Owned) -> Result<()> {
        let alike_at = |index: Option<usize>| match index.and_then(|index| self.kept_at(index)) {
            Some((run, kept)) => equal(&kept, &attributes).map(|is_alike| is_alike.then_some(run)),
            None => Ok(None),
        };
        let start = alike_at(range.start.checked_sub(1))?.map_or(range.start, |run| run.start);
        let end = alike_at(Some(range.end))?.map_or(range.end, |run| run.end);
        // An attribute's `isEqual:` may have shortened the string.
        let joined = NSRange::from(start..end).within(self.runs().read(Runs::len))?;
        let length = joined.len() - range.len() + length;
        drop(self.runs().write(|runs| runs.replace(joined, length, attributes.clone())));
        Ok(())
    }

    fn restyle(&self, range: NSRange, removed: &[Owned], added: &[(Owned, Owned)]) -> Result<()> {
        for (run, old) in self.runs_in(range.within(self.length()?)?)? {
            let mut new = added.to_vec();
            for (name, value) in pairs(&old)? {
                let is_removed = |so_far, other: &Owned| Ok(so_far || equal(&name, other)?);
                if !removed.iter().try_fold(false, is_removed)? {
                    new.push((name, value));
                }
            }
            self.set_attributes(Some(dictionary(new)?.treat_as()), run.into())?;
        }
        Ok(())
    }
}

class! {
    /// The characters of an attributed string, which sees each change to them.
    pub struct NSMutableStringProxy: NSMutableString {
        ivars: Option<Strong<NSMutableAttributedString>> = None,
        include: [PROXY],
    }
}

methods! { const PROXY for NSMutableStringProxy {
    "length" => fn length(&self) -> Result<usize> { self.owner()?.length() }

    "characterAtIndex:" => fn at(&self, index: usize) -> Result<u16> {
        self.owner()?.text()?.treat_as::<NSString>().character_at(index)
    }

    "replaceCharactersInRange:withString:" =>
    fn replace(&self, range: NSRange, text: &NSString) -> Result<()> {
        self.owner()?.replace_text(range, text)
    }
} }

impl NSMutableStringProxy {
    fn owner(&self) -> Result<&NSMutableAttributedString> {
        self.ivars().as_deref().ok_or_else(is_abstract)
    }
}
