//! File URLs.
#![allow(unsafe_code)]

use alloc::format;

use super::path::{Location, OPENED, Path};
use crate::algorithms::url::{Parts, escape_path};
use crate::define::*;
use crate::failure::{ErrorPlace, succeeds};
use crate::identifiers::url::{NSURL, url};
use crate::text::concrete::{chars, string_of};
use crate::text::string::NSString;

category!(NSURL (Files): METHODS);

methods! { const METHODS for NSURL {
    "initFileURLWithPath:" / "fileURLWithPath:" =>
    init with_path(&self, path: &NSString) -> Result<Option<Owned>> {
        start(self, path, None, None)
    }

    "initFileURLWithPath:isDirectory:" / "fileURLWithPath:isDirectory:" =>
    init with_kind(&self, path: &NSString, is_folder: bool) -> Result<Option<Owned>> {
        start(self, path, Some(is_folder), None)
    }

    "initFileURLWithPath:relativeToURL:" / "fileURLWithPath:relativeToURL:" =>
    init with_base(&self, path: &NSString, base: Option<&NSURL>) -> Result<Option<Owned>> {
        start(self, path, None, base)
    }

    "fileSystemRepresentation" => fn c_path(&self) -> Result<*const c_char> {
        let path = ffi::autorelease(string_of(require(self.file_path(), "its file's path")?)?);
        // SAFETY: the pool keeps the string, and the header declares this method of one.
        unsafe { send!(path, "UTF8String") }
    }

    "URLByStandardizingPath" => fn standardized(&self) -> Result<Owned> {
        self.file_path()
            .map_or_else(|| Ok(self.owned()), |_| url(self.parts().standardized(), None))
    }

    "checkResourceIsReachableAndReturnError:" =>
    fn check(&self, error: ErrorPlace) -> Result<bool> {
        succeeds(Some(self).path(OPENED).and_then(|path| path.status()).map(drop), error)
    }
} }

fn start(
    allocated: &NSURL,
    path: &NSString,
    is_folder: Option<bool>,
    base: Option<&NSURL>,
) -> Result<Option<Owned>> {
    let mut path = Path(chars(path)?.to_utf8());
    if path.0.is_empty() {
        return Ok(None);
    }
    let is_absolute = path.0.starts_with('/');
    let whole = base
        .and_then(NSURL::file_path)
        .filter(|_| !is_absolute)
        .map(|base| Path(base).child(&path.0));
    if !path.0.ends_with('/')
        && is_folder.unwrap_or_else(|| whole.as_ref().unwrap_or(&path).is_folder())
    {
        path.0.push('/');
    }
    if is_absolute {
        return allocated.start(Some(Parts::file(&path.0)), None);
    }
    // A colon would make the first name a scheme.
    let relative =
        Parts { path: Some(escape_path(&path.0).replace(':', "%3A")), ..Parts::default() };
    let current = file_url(&Path::current_folder())?;
    allocated.start(Some(relative), base.or(Object::downcast(&current)))
}

pub fn file_url(path: &Path) -> Result<Owned> {
    let whole = path.absolute().0;
    let ending = if path.is_folder() && whole != "/" { "/" } else { "" };
    url(Parts::file(&format!("{whole}{ending}")), None)
}
