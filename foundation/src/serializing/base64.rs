//! Data as base 64.

use alloc::string::String;

use base64::engine::{GeneralPurpose, GeneralPurposeConfig};
use base64::{Engine, alphabet};

use crate::define::*;
use crate::text::concrete::{chars, string_of};
use crate::text::string::NSString;
use crate::values::data::{NSData, bytes_of, data};

const ENGINE: GeneralPurpose = GeneralPurpose::new(
    &alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true),
);

const LINES_OF_64: usize = 1;
const LINES_OF_76: usize = 2;
const CARRIAGE_RETURN: usize = 1 << 4;
const LINE_FEED: usize = 1 << 5;
const IGNORE_UNKNOWN: usize = 1;

category!(NSData (Base64): METHODS);

methods! { const METHODS for NSData {
    "initWithBase64EncodedString:options:" =>
    init from_string(&self, text: &NSString, options: usize) -> Result<Option<Owned>> {
        self.decoding(chars(text)?.to_utf8().into(), options)
    }

    "initWithBase64EncodedData:options:" =>
    init from_data(&self, text: &NSData, options: usize) -> Result<Option<Owned>> {
        self.decoding(bytes_of(Some(text))?, options)
    }

    "base64EncodedStringWithOptions:" => fn to_string(&self, options: usize) -> Result<Owned> {
        string_of(self.encoded(options)?)
    }

    "base64EncodedDataWithOptions:" => fn to_data(&self, options: usize) -> Result<Owned> {
        data(self.encoded(options)?.into())
    }
} }

impl NSData {
    fn decoding(&self, mut text: Vec<u8>, options: usize) -> Result<Option<Owned>> {
        if options & IGNORE_UNKNOWN != 0 {
            text.retain(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(byte));
        }
        decode(&text).map(|bytes| self.start_with(bytes).map(|()| self.owned())).transpose()
    }

    fn encoded(&self, options: usize) -> Result<String> {
        let width = match options {
            _ if options & LINES_OF_64 != 0 => 64,
            _ if options & LINES_OF_76 != 0 => 76,
            _ => usize::MAX,
        };
        let ending = match options & (CARRIAGE_RETURN | LINE_FEED) {
            CARRIAGE_RETURN => "\r",
            LINE_FEED => "\n",
            _ => "\r\n",
        };
        self.with_bytes(|bytes| lines(bytes, width).collect::<Vec<_>>().join(ending))
    }
}

pub fn decode(text: &[u8]) -> Option<Vec<u8>> {
    ENGINE.decode(text).ok()
}

pub fn lines(bytes: &[u8], width: usize) -> impl Iterator<Item = String> {
    bytes.chunks(width / 4 * 3).map(|line| ENGINE.encode(line))
}
