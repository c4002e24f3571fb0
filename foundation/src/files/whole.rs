//! Data, strings, arrays and dictionaries, each read or written as all of a file.
#![allow(unsafe_code)]

use super::path::{Location, OPENED, Path, SAVED};
use crate::algorithms::encoding::Encoding;
use crate::collections::array::NSArray;
use crate::collections::dictionary::NSDictionary;
use crate::collections::mutable_array::NSMutableArray;
use crate::collections::mutable_dictionary::NSMutableDictionary;
use crate::define::*;
use crate::failure::{Attempt, ErrorPlace, report, succeeds};
use crate::identifiers::url::NSURL;
use crate::serializing::property_list::{self, XML};
use crate::serializing::tree::Mutability;
use crate::text::converting::encode_for_data;
use crate::text::creating::decoding;
use crate::text::string::NSString;
use crate::values::data::NSData;

const ATOMIC: usize = 1;
const WITHOUT_OVERWRITING: usize = 2;

/// Defines each method for paths and for URLs. A selector is given in both forms.
macro_rules! by_path_and_url {
    ($class:ident {$(
        $by_path:literal $(/ $path_factory:literal)?, $by_url:literal $(/ $url_factory:literal)? =>
        $keyword:ident (&$this:ident, $place:ident $(, $argument:ident: $type:ty)*)
            -> $result:ty $body:block
    )*}) => {
        const _: () = {
            category!($class (Files): METHODS);
            methods! { const METHODS for $class {$(
                $by_path $(/ $path_factory)? =>
                $keyword by_path(&$this, $place: Option<&NSString> $(, $argument: $type)*)
                    -> $result $body
                $by_url $(/ $url_factory)? =>
                $keyword by_url(&$this, $place: Option<&NSURL> $(, $argument: $type)*)
                    -> $result $body
            )*} }
        };
    };
}

by_path_and_url! { NSData {
    "initWithContentsOfFile:" / "dataWithContentsOfFile:",
    "initWithContentsOfURL:" / "dataWithContentsOfURL:" =>
    init (&self, place) -> Result<Option<Owned>> { report(read_data(self, place), None) }

    "initWithContentsOfFile:options:error:" / "dataWithContentsOfFile:options:error:",
    "initWithContentsOfURL:options:error:" / "dataWithContentsOfURL:options:error:" =>
    init (&self, place, _options: usize, error: ErrorPlace) -> Result<Option<Owned>> {
        report(read_data(self, place), error)
    }

    "writeToFile:atomically:", "writeToURL:atomically:" =>
    fn (&self, place, is_atomic: bool) -> Result<bool> {
        succeeds(self.with_bytes(|it| save(place, it, is_atomic.into()))?, None)
    }

    "writeToFile:options:error:", "writeToURL:options:error:" =>
    fn (&self, place, options: usize, error: ErrorPlace) -> Result<bool> {
        succeeds(self.with_bytes(|it| save(place, it, options))?, error)
    }
} }

by_path_and_url! { NSString {
    "initWithContentsOfFile:encoding:error:" / "stringWithContentsOfFile:encoding:error:",
    "initWithContentsOfURL:encoding:error:" / "stringWithContentsOfURL:encoding:error:" =>
    init (&self, place, encoding: usize, error: ErrorPlace) -> Result<Option<Owned>> {
        report(read_string(self, place, Some(encoding), None), error)
    }

    "initWithContentsOfFile:usedEncoding:error:" / "stringWithContentsOfFile:usedEncoding:error:",
    "initWithContentsOfURL:usedEncoding:error:" / "stringWithContentsOfURL:usedEncoding:error:" =>
    init (&self, place, used: Option<&mut usize>, error: ErrorPlace) -> Result<Option<Owned>> {
        report(read_string(self, place, None, used), error)
    }

    "initWithContentsOfFile:" / "stringWithContentsOfFile:",
    "initWithContentsOfURL:" / "stringWithContentsOfURL:" =>
    init (&self, place) -> Result<Option<Owned>> {
        report(read_string(self, place, None, None), None)
    }

    "writeToFile:atomically:encoding:error:", "writeToURL:atomically:encoding:error:" =>
    fn (&self, place, is_atomic: bool, encoding: usize, error: ErrorPlace) -> Result<bool> {
        succeeds(save_string(self, place, is_atomic, encoding), error)
    }

    "writeToFile:atomically:", "writeToURL:atomically:" =>
    fn (&self, place, is_atomic: bool) -> Result<bool> {
        succeeds(save_string(self, place, is_atomic, Encoding::UTF8), None)
    }
} }

by_path_and_url! { NSArray {
    "initWithContentsOfFile:" / "arrayWithContentsOfFile:",
    "initWithContentsOfURL:" / "arrayWithContentsOfURL:" =>
    init (&self, place) -> Result<Option<Owned>> { read_array(self, place, None) }

    "writeToFile:atomically:", "writeToURL:atomically:" =>
    fn (&self, place, is_atomic: bool) -> Result<bool> {
        succeeds(save_list(self, place, is_atomic), None)
    }
} }

by_path_and_url! { NSDictionary {
    "initWithContentsOfFile:" / "dictionaryWithContentsOfFile:",
    "initWithContentsOfURL:" / "dictionaryWithContentsOfURL:" =>
    init (&self, place) -> Result<Option<Owned>> { read_dictionary(self, place, None) }

    "writeToFile:atomically:", "writeToURL:atomically:" =>
    fn (&self, place, is_atomic: bool) -> Result<bool> {
        succeeds(save_list(self, place, is_atomic), None)
    }
} }

category!(NSArray (FileErrors): ARRAYS);
category!(NSDictionary (FileErrors): DICTIONARIES);

methods! { const ARRAYS for NSArray {
    "initWithContentsOfURL:error:" / "arrayWithContentsOfURL:error:" =>
    init read(&self, url: Option<&NSURL>, error: ErrorPlace) -> Result<Option<Owned>> {
        read_array(self, url, error)
    }

    "writeToURL:error:" => fn write(&self, url: Option<&NSURL>, error: ErrorPlace) -> Result<bool> {
        succeeds(save_list(self, url, true), error)
    }
} }

methods! { const DICTIONARIES for NSDictionary {
    "initWithContentsOfURL:error:" / "dictionaryWithContentsOfURL:error:" =>
    init read(&self, url: Option<&NSURL>, error: ErrorPlace) -> Result<Option<Owned>> {
        read_dictionary(self, url, error)
    }

    "writeToURL:error:" => fn write(&self, url: Option<&NSURL>, error: ErrorPlace) -> Result<bool> {
        succeeds(save_list(self, url, true), error)
    }
} }

fn read_data(allocated: &NSData, place: impl Location) -> Attempt<Owned> {
    allocated.start_with(place.path(OPENED)?.read()?)?;
    Ok(allocated.owned())
}

/// With no encoding given, a byte-order mark tells it, and else it is UTF-8.
fn read_string(
    allocated: &NSString,
    place: impl Location,
    given: Option<usize>,
    used: Option<&mut usize>,
) -> Attempt<Owned> {
    const UTF16: usize = 10;
    const UTF32: usize = 0x8c00_0100;
    let path = place.path(OPENED)?;
    let bytes = path.read()?;
    let encoding = given.unwrap_or(match bytes[..] {
        [0, 0, 0xfe, 0xff, ..] | [0xff, 0xfe, 0, 0, ..] => UTF32,
        [0xfe, 0xff, ..] | [0xff, 0xfe, ..] => UTF16,
        _ => Encoding::UTF8,
    });
    let text = decoding(allocated, &bytes, encoding)?.ok_or_else(|| {
        let why = match str::from_utf8(&bytes) {
            Err(error) if encoding == Encoding::UTF8 => {
                alloc::format!("byte {} is not UTF-8", error.valid_up_to())
            }
            _ => "it is not text in that encoding".into(),
        };
        path.refusal(OPENED, [if given.is_some() { 261 } else { 264 }, 517], &why)
    })?;
    put(used, encoding);
    Ok(text)
}

/// A property list whose root is a kind of `class`.
pub fn read_list(path: &Path, class: Class, containers: bool) -> Attempt<Owned> {
    let (root, _) = property_list::read(&path.read()?, Mutability { containers, leaves: false })?;
    let other = || path.refusal(OPENED, [259, 259], &alloc::format!("it does not hold an {class}"));
    Some(root).filter(|root| root.is_kind_of(class)).ok_or_else(other)
}

fn read_array(
    allocated: &NSArray,
    place: impl Location,
    error: ErrorPlace,
) -> Result<Option<Owned>> {
    let is_mutable = allocated.is_kind_of(NSMutableArray::class());
    let root = report(
        place.path(OPENED).and_then(|it| read_list(&it, NSArray::class(), is_mutable)),
        error,
    )?;
    // SAFETY: the header declares the initialiser, which takes an array.
    root.map_or(Ok(None), |root| unsafe { send!(allocated, "initWithArray:", &*root) })
}

fn read_dictionary(
    allocated: &NSDictionary,
    place: impl Location,
    error: ErrorPlace,
) -> Result<Option<Owned>> {
    let is_mutable = allocated.is_kind_of(NSMutableDictionary::class());
    let root = report(
        place.path(OPENED).and_then(|it| read_list(&it, NSDictionary::class(), is_mutable)),
        error,
    )?;
    // SAFETY: the header declares the initialiser, which takes a dictionary.
    root.map_or(Ok(None), |root| unsafe { send!(allocated, "initWithDictionary:", &*root) })
}

/// `options` are `NSDataWritingOptions`.
fn save(place: impl Location, bytes: &[u8], options: usize) -> Attempt<()> {
    let path = place.path(SAVED)?;
    match options & (ATOMIC | WITHOUT_OVERWRITING) {
        0 => path.write(bytes),
        ATOMIC => path.write_atomically(bytes),
        WITHOUT_OVERWRITING => path.write_new(bytes),
        _ => {
            Err(invalid("NSDataWritingWithoutOverwriting cannot go with NSDataWritingAtomic")
                .into())
        }
    }
}

fn save_string(
    text: &NSString,
    place: impl Location,
    is_atomic: bool,
    encoding: usize,
) -> Attempt<()> {
    match encode_for_data(text, encoding, false)? {
        Some(bytes) => save(place, &bytes, is_atomic.into()),
        None => Err(place.path(SAVED)?.refusal(
            SAVED,
            [261, 517],
            "the encoding lacks one of its characters",
        )),
    }
}

fn save_list(root: &Object, place: impl Location, is_atomic: bool) -> Attempt<()> {
    save(place, &property_list::write(root, XML)?, is_atomic.into())
}
