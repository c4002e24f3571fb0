//! Strings as paths.

use alloc::format;
use alloc::string::String;

use super::concrete::{chars, chars_or_empty, string_of};
use super::string::NSString;
use crate::algorithms::path;
use crate::define::*;

methods! { pub const PATHS for NSString {
    "isAbsolutePath" => fn is_absolute(&self) -> Result<bool> {
        Ok(text(self)?.starts_with(['/', '~']))
    }

    "lastPathComponent" => fn last(&self) -> Result<Owned> { string_of(path::last(&text(self)?)) }

    "pathExtension" => fn extension(&self) -> Result<Owned> {
        string_of(path::split_extension(&text(self)?).1)
    }

    "stringByDeletingLastPathComponent" => fn parent(&self) -> Result<Owned> {
        string_of(path::parent(&text(self)?))
    }

    "stringByDeletingPathExtension" => fn stem(&self) -> Result<Owned> {
        string_of(path::split_extension(&text(self)?).0)
    }

    "stringByAppendingPathComponent:" => fn child(&self, name: Option<&NSString>) -> Result<Owned> {
        string_of(path::join([&*text(self)?, &chars_or_empty(name)?.to_utf8()]))
    }

    "stringByAppendingPathExtension:" =>
    fn with_extension(&self, extension: &NSString) -> Result<Owned> {
        let (path, extension) = (text(self)?, text(extension)?);
        let dot = if extension.is_empty() { "" } else { "." };
        string_of(format!("{}{dot}{extension}", path.trim_end_matches('/')))
    }

    "stringByStandardizingPath" => fn standardized(&self) -> Result<Owned> {
        string_of(path::standardized(&text(self)?))
    }
} }

fn text(string: &Object) -> Result<String> {
    Ok(chars(string)?.to_utf8())
}
