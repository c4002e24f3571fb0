//! Strings as paths.

use alloc::format;
use alloc::string::String;

use super::concrete::chars_or_empty;
use super::string::NSString;
use crate::collections::array;
use crate::plain::path;
use crate::support::*;

methods! { pub const PATHS for NSString {
    "pathWithComponents:" => fn with_components(_class, components: Any) -> Result<Owned> {
        let names = array::elements_or_none(components)?;
        let names = names.iter().map(|name| text(name)).collect::<Result<Vec<_>>>()?;
        string_of(path::join(names.iter().map(String::as_str)))
    }

    "pathComponents" => fn components(&self) -> Result<Owned> {
        array::array(path::components(&text(self)?).map(string_of).collect::<Result<_>>()?)
    }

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

    "stringByAppendingPathComponent:" => fn child(&self, name: Any) -> Result<Owned> {
        string_of(path::join([&*text(self)?, &chars_or_empty(name)?.to_utf8()]))
    }

    "stringByAppendingPathExtension:" => fn with_extension(&self, extension: Any) -> Result<Owned> {
        let extension =
            site(self, "stringByAppendingPathExtension:").require(extension, "the extension")?;
        string_of(format!("{}.{}", text(self)?.trim_end_matches('/'), text(extension)?))
    }
} }

fn text(string: &Object) -> Result<String> {
    Ok(chars(string)?.to_utf8())
}
