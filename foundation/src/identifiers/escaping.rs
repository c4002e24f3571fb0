//! The characters that each part of a URL may have, and the older ways to escape the rest.

use crate::algorithms::points::Points;
use crate::algorithms::url::{self, allows, escape, unescape};
use crate::define::*;
use crate::text::character_set::{NSCharacterSet, holding};
use crate::text::concrete::{chars, string_of};
use crate::text::string::NSString;

category!(NSCharacterSet (URLs): SETS);
category!(NSString (URLs): STRINGS);

methods! { const SETS for NSCharacterSet {
    "URLUserAllowedCharacterSet" => fn user(class) -> Result<Owned> { allowed(class, url::USER) }

    "URLPasswordAllowedCharacterSet" => fn password(class) -> Result<Owned> {
        allowed(class, url::USER)
    }

    "URLHostAllowedCharacterSet" => fn host(class) -> Result<Owned> { allowed(class, url::HOST) }
    "URLPathAllowedCharacterSet" => fn path(class) -> Result<Owned> { allowed(class, url::PATH) }
    "URLQueryAllowedCharacterSet" => fn query(class) -> Result<Owned> { allowed(class, url::QUERY) }

    "URLFragmentAllowedCharacterSet" => fn fragment(class) -> Result<Owned> {
        allowed(class, url::QUERY)
    }
} }

methods! { const STRINGS for NSString {
    "stringByAddingPercentEscapesUsingEncoding:" =>
    fn escaped(&self, _encoding: usize) -> Result<Owned> {
        string_of(escape(&chars(self)?.to_utf8(), |it| allows(url::QUERY, it)))
    }

    "stringByReplacingPercentEscapesUsingEncoding:" =>
    fn unescaped(&self, _encoding: usize) -> Result<Option<Owned>> {
        unescape(&chars(self)?.to_utf8()).map(string_of).transpose()
    }
} }

fn allowed(class: Class, part: &str) -> Result<Owned> {
    holding(class, ('\0'..'\x7f').filter(|&it| allows(part, it)).map(u32::from).collect::<Points>())
}
