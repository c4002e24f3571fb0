//! What is known of a file, as a dictionary.

use bare_objc_kernel::files::{self, Status};

use super::path::Path;
use crate::collections::dictionary::{self, NSDictionary, dictionary};
use crate::define::constant::Literal;
use crate::define::*;
use crate::failure::Attempt;
use crate::serializing::tree::date;
use crate::values::date::FROM_1970;
use crate::values::number::{number, scalar};

string_constants! {
    NSFileType = c"NSFileType";
    NSFileTypeDirectory = c"NSFileTypeDirectory";
    NSFileTypeRegular = c"NSFileTypeRegular";
    NSFileSize = c"NSFileSize";
    NSFileModificationDate = c"NSFileModificationDate";
}

category!(NSDictionary (FileAttributes): ATTRIBUTES);

methods! { const ATTRIBUTES for NSDictionary {
    "fileType" => fn kind(&self) -> Result<Option<Owned>> {
        dictionary::get(self, NSFileType.as_object())
    }

    "fileModificationDate" => fn modified(&self) -> Result<Option<Owned>> {
        dictionary::get(self, NSFileModificationDate.as_object())
    }

    "fileSize" => fn size(&self) -> Result<u64> {
        dictionary::get(self, NSFileSize.as_object())?
            .map_or(Ok(0), |size| Ok(scalar(&size)?.integer() as u64))
    }
} }

pub fn attributes(path: &Path) -> Attempt<Owned> {
    let (kind, size) = match path.status()? {
        Status::File { length } => (NSFileTypeRegular, length),
        Status::Folder => (NSFileTypeDirectory, 0),
    };
    let key = |key: &Literal| key.as_object().retain();
    let mut pairs = Vec::from([(key(NSFileType), key(kind)), (key(NSFileSize), number(size)?)]);
    if let Ok(time) = files::modified(path.bytes()) {
        pairs.push((key(NSFileModificationDate), date(time.as_secs_f64() - FROM_1970)?));
    }
    Ok(dictionary(pairs)?)
}
