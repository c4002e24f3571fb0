//! `NSJSONSerialization`.

use super::json_reading::read;
use super::json_writing::{Options, write};
use crate::define::*;
use crate::failure::{ErrorPlace, report};
use crate::values::data::{NSData, data};

class! {
    pub abstract struct NSJSONSerialization: NSObject {
        include: [METHODS],
    }
}

methods! { const METHODS for NSJSONSerialization {
    "JSONObjectWithData:options:error:" =>
    fn parse(_class, data: &NSData, options: usize, error: ErrorPlace) -> Result<Option<Owned>> {
        report(data.with_bytes(|bytes| read(bytes, options))?, error)
    }

    "dataWithJSONObject:options:error:" =>
    fn serialize(
        _class,
        object: &Object,
        options: usize,
        error: ErrorPlace,
    ) -> Result<Option<Owned>> {
        report(write(object, Options::from_bits_truncate(options)), error)?.map(data).transpose()
    }

    "isValidJSONObject:" => fn is_valid(_class, object: Any) -> bool {
        object.is_some_and(|object| write(object, Options::empty()).is_ok())
    }
} }
