//! `NSPropertyListSerialization`.

use super::source::{corrupt, decode};
use super::tree::{Mutability, unwritable};
use super::{binary_plist, text_plist, xml_plist};
use crate::collections::dictionary::NSDictionary;
use crate::define::*;
use crate::failure::{Attempt, ErrorPlace, Failure, report};
use crate::text::concrete::chars;
use crate::text::formatting::describe;
use crate::text::string::NSString;
use crate::values::data::{NSData, data};

const OPEN_STEP: usize = 1;
pub const XML: usize = 100;
const BINARY: usize = 200;

string_constants! {
    NSParseErrorException = c"NSParseErrorException";
}

class! {
    pub abstract struct NSPropertyListSerialization: NSObject {
        include: [METHODS],
    }
}

methods! { const METHODS for NSPropertyListSerialization {
    "propertyListWithData:options:format:error:" =>
    fn parse(
        _class,
        data: &NSData,
        options: usize,
        format: Option<&mut usize>,
        error: ErrorPlace,
    ) -> Result<Option<Owned>> {
        let make = Mutability { containers: options & 3 != 0, leaves: options & 2 != 0 };
        let Some((root, found)) = report(data.with_bytes(|bytes| read(bytes, make))?, error)?
        else {
            return Ok(None);
        };
        put(format, found);
        Ok(Some(root))
    }

    "dataWithPropertyList:format:options:error:" =>
    fn serialize(
        _class,
        root: &Object,
        format: usize,
        _options: usize,
        error: ErrorPlace,
    ) -> Result<Option<Owned>> {
        report(write(root, format), error)?.map(data).transpose()
    }

    "propertyList:isValidForFormat:" => fn is_valid(_class, root: Any, format: usize) -> bool {
        root.is_some_and(|root| write(root, format).is_ok())
    }
} }

category!(NSString (PropertyLists): STRINGS);

methods! { const STRINGS for NSString {
    "propertyList" => fn property_list(&self) -> Result<Owned> { parse_or_raise(self) }

    "propertyListFromStringsFileFormat" => fn strings(&self) -> Result<Owned> {
        let root =
            Some(parse_or_raise(self)?).filter(|root| root.is_kind_of(NSDictionary::class()));
        root.ok_or_else(|| raise!(NSParseErrorException, "The text is not a strings file."))
    }
} }

fn parse_or_raise(text: &NSString) -> Result<Owned> {
    match read(chars(text)?.to_utf8().as_bytes(), Mutability::default()) {
        Ok((root, _)) => Ok(root),
        Err(Failure::Raised(raised)) => Err(raised),
        Err(Failure::Error(error)) => {
            Err(raise!(NSParseErrorException, "{}", describe(Some(&error))?))
        }
    }
}

/// The list, and its format.
pub fn read(bytes: &[u8], make: Mutability) -> Attempt<(Owned, usize)> {
    if bytes.is_empty() {
        return Err(corrupt("The data is empty", 0));
    }
    if bytes.starts_with(b"bplist") {
        return Ok((binary_plist::read(bytes, make)?, BINARY));
    }
    let text = decode(bytes)?;
    // An old-style list may start with `<` too, but only digits follow that.
    let tag = text.trim_ascii_start().strip_prefix('<').and_then(|rest| rest.split('>').next());
    if tag.is_some_and(|tag| {
        !tag.bytes().all(|it| it.is_ascii_hexdigit() || it.is_ascii_whitespace())
    }) {
        Ok((xml_plist::read(&text, make)?, XML))
    } else {
        Ok((text_plist::read(&text, make)?, OPEN_STEP))
    }
}

pub fn write(root: &Object, format: usize) -> Attempt<Vec<u8>> {
    match format {
        XML => xml_plist::write(root),
        BINARY => binary_plist::write(root),
        _ => Err(unwritable("A property list can be written only as XML or as binary")),
    }
}
