//! `NSData` and `NSMutableData`.
#![allow(unsafe_code)]

use alloc::format;
use alloc::string::String;
use core::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::algorithms::utf16::Encoding;
use crate::define::*;
use crate::text::concrete::string_of;
use crate::text::converting::encode;
use crate::text::creating::decoding;
use crate::text::string::NSString;

class! {
    pub struct NSData: NSObject {
        ivars: Storage<Vec<u8>> = Storage::default(),
        protocols: [NS_COPYING, NS_MUTABLE_COPYING],
        include: [CONSTRUCTORS, READING],
    }
}

class! {
    pub struct NSMutableData: NSData {
        include: [MUTABLE_CONSTRUCTORS, CHANGING],
    }
}

methods! { const CONSTRUCTORS for NSData {
    "init" / "data" => init empty(&self) -> Result<()> { Ok(()) }

    "initWithData:" / "dataWithData:" =>
    init with_data(&self, other: Option<&NSData>) -> Result<()> {
        self.append(&bytes_of(other)?)
    }

    "initWithBytes:length:" / "dataWithBytes:length:" =>
    init with_bytes(&self, bytes: *const c_void, count: usize) -> Result<()> {
        // SAFETY: the sender counted them.
        self.append(unsafe { c_array(bytes.cast(), count) })
    }
} }

methods! { const MUTABLE_CONSTRUCTORS for NSMutableData {
    "initWithCapacity:" / "dataWithCapacity:" =>
    init with_capacity(&self, _hint: usize) -> Result<()> {
        Ok(())
    }

    "initWithLength:" / "dataWithLength:" => init with_length(&self, length: usize) -> Result<()> {
        self.resize(length)
    }
} }

methods! { const READING for NSData {
    "length" => fn length(&self) -> usize { self.ivars().read(Vec::len) }
    "bytes" => fn bytes(&self) -> *const c_void { self.start() }

    "getBytes:length:" => fn get_first(&self, buffer: *mut c_void, count: usize) {
        // SAFETY: the sender made room for `count` bytes.
        self.ivars()
            .read(|bytes| unsafe { copy_out(&bytes[..count.min(bytes.len())], buffer.cast()) })
    }

    "getBytes:range:" => fn get_range(&self, buffer: *mut c_void, range: NSRange) -> Result<()> {
        // SAFETY: the sender made room for the range.
        self.part(range).map(|bytes| unsafe { copy_out(&bytes, buffer.cast()) })
    }

    "subdataWithRange:" => fn subdata(&self, range: NSRange) -> Result<Owned> {
        data(self.part(range)?)
    }

    "hash" => fn hash(&self) -> usize {
        self.ivars().read(|bytes| FxBuildHasher.hash_one(bytes)) as usize
    }

    "isEqual:" => fn is_equal(&self, other: Any) -> bool { self.equals(other) }
    "isEqualToData:" => fn is_equal_to(&self, other: Any) -> bool { self.equals(other) }

    "description" => fn description(&self) -> Result<Owned> {
        string_of(self.ivars().read(|bytes| describe_bytes(bytes)))
    }

    "copyWithZone:" => fn copy(&self, _zone: Zone) -> Owned { self.owned() }

    "mutableCopyWithZone:" => fn mutable_copy(&self, _zone: Zone) -> Result<Owned> {
        let copy = NSMutableData::new()?;
        copy.append(&bytes_of(Some(self))?).map(|()| copy.into_object())
    }
} }

methods! { const CHANGING for NSMutableData {
    "mutableBytes" => fn mutable_bytes(&self) -> *mut c_void { self.start().cast_mut() }
    "setLength:" => fn set_length(&self, length: usize) -> Result<()> { self.resize(length) }

    "appendData:" => fn append_data(&self, other: Option<&NSData>) -> Result<()> {
        self.append(&bytes_of(other)?)
    }

    "copyWithZone:" => fn copy(&self, _zone: Zone) -> Result<Owned> { data(bytes_of(Some(self))?) }

    "appendBytes:length:" =>
    fn append_bytes(&self, bytes: *const c_void, count: usize) -> Result<()> {
        // SAFETY: the sender counted them.
        let copy: Vec<u8> = unsafe { c_array(bytes.cast(), count) }.into();
        // They are copied because they may be the receiver's own, which growing would move.
        self.append(&copy)
    }
} }

category!(NSString (Data): STRING_DATA);

methods! { const STRING_DATA for NSString {
    "dataUsingEncoding:" => fn data(&self, encoding: usize) -> Result<Option<Owned>> {
        encode(self, encoding)?.map(data).transpose()
    }

    "initWithData:encoding:" =>
    init with_data(&self, data: Option<&NSData>, encoding: usize) -> Result<Option<Owned>> {
        decoding(self, &bytes_of(data)?, Encoding::numbered(encoding))
    }
} }

impl NSData {
    fn start(&self) -> *const c_void {
        self.ivars()
            .read(|bytes| if bytes.is_empty() { core::ptr::null() } else { bytes.as_ptr().cast() })
    }

    fn part(&self, range: NSRange) -> Result<Vec<u8>> {
        let range = range.within(self.ivars().read(Vec::len))?;
        Ok(self.ivars().read(|bytes| bytes[range].to_vec()))
    }

    fn equals(&self, other: Any) -> bool {
        let other = other.and_then(Object::downcast::<Self>);
        other.is_some_and(|other| {
            self.ivars().read(|own| other.ivars().read(|others| own == others))
        })
    }

    fn append(&self, more: &[u8]) -> Result<()> {
        let length = self.ivars().read(Vec::len);
        self.resize(length + more.len())?;
        self.ivars().write(|bytes| bytes[length..].copy_from_slice(more));
        Ok(())
    }

    fn resize(&self, length: usize) -> Result<()> {
        let grow = |bytes: &mut Vec<u8>| {
            bytes.try_reserve(length.saturating_sub(bytes.len())).map(|()| bytes.resize(length, 0))
        };
        self.ivars().write(grow).map_err(|_| too_large(length))
    }
}

pub fn data(bytes: Vec<u8>) -> Result<Owned> {
    NSData::with_ivars(Storage::new(bytes)).map(Strong::into_object)
}

/// Nil has none.
pub fn bytes_of(data: Option<&NSData>) -> Result<Vec<u8>> {
    let Some(data) = data else { return Ok(Vec::new()) };
    Ok(data.ivars().read(Vec::clone))
}

/// As on a Mac, the middle of a long run is left out.
pub fn describe_bytes(bytes: &[u8]) -> String {
    let hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>();
    let words = |bytes: &[u8]| bytes.chunks(4).map(|word| hex(word) + " ").collect::<String>();
    let shown = match bytes.len() {
        ..=24 => hex(bytes),
        length => format!("{}... {}", words(&bytes[..16]), words(&bytes[length - 8..])),
    };
    format!("{{length = {}, bytes = 0x{shown}}}", bytes.len())
}
