//! Completing a path from the files that there are.

use alloc::string::String;

use super::path::Path;
use crate::algorithms::path::split_extension;
use crate::collections::array::{NSArray, array, elements_or_none};
use crate::define::*;
use crate::text::concrete::{chars, string_of};
use crate::text::string::NSString;

category!(NSString (Completing): METHODS);

methods! { const METHODS for NSString {
    "completePathIntoString:caseSensitive:matchesIntoArray:filterTypes:" =>
    fn complete(
        &self,
        longest: Option<&mut Id>,
        heeds_case: bool,
        all: Option<&mut Id>,
        extensions: Option<&NSArray>,
    ) -> Result<usize> {
        let text = |it: &Owned| Ok(chars(it)?.to_utf8());
        let wanted = elements_or_none(extensions)?.iter().map(text).collect::<Result<Vec<_>>>()?;
        let same =
            |(a, b): &(char, char)| a == b || !heeds_case && a.to_lowercase().eq(b.to_lowercase());
        let shared = |a: &str, b: &str| a.chars().zip(b.chars()).take_while(same).count();

        let path = chars(self)?.to_utf8();
        let (folder, start) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
        let mut names = Path([folder, "."].concat()).list().unwrap_or_default();
        names.retain(|name| {
            shared(name, start) == start.chars().count()
                && (extensions.is_none() || wanted.iter().any(|it| it == split_extension(name).1))
        });
        names.sort();
        let Some(first) = names.first() else { return Ok(0) };

        let whole = |name: &str| string_of([folder, name].concat());
        if let Some(longest) = longest {
            let length = names.iter().map(|name| shared(name, first)).min().unwrap_or(0);
            *longest = ffi::autorelease(whole(&String::from_iter(first.chars().take(length)))?);
        }
        if let Some(all) = all {
            let paths = names.iter().map(|name| whole(name)).collect::<Result<_>>()?;
            *all = ffi::autorelease(array(paths)?);
        }
        Ok(names.len())
    }
} }
