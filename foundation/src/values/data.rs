//! `NSData`.
#![allow(unsafe_code)]

use alloc::format;
use alloc::string::String;
use core::ptr::NonNull;

use bare_objc_runtime::HeapBlock;
use memchr::memmem;

use super::mutable_data::NSMutableData;
use crate::algorithms::bytes;
use crate::define::*;
use crate::text::concrete::string_of;
use crate::text::converting::encode_for_data;
use crate::text::creating::decoding;
use crate::text::string::NSString;

const SEARCH_BACKWARDS: usize = 1;
const SEARCH_ANCHORED: usize = 2;

type Deallocator = Block<(*mut c_void, usize)>;

/// A buffer of the program's, and what is to become of it.
struct Lent {
    start: *mut c_void,
    length: usize,
    end: End,
}

enum End {
    Leave,
    Free,
    Call(HeapBlock<(*mut c_void, usize)>),
}

impl Drop for Lent {
    fn drop(&mut self) {
        match (&self.end, NonNull::new(self.start)) {
            // SAFETY: the program said that it is from `malloc`, and gave it up.
            (End::Free, Some(block)) => unsafe { ffi::free(block.cast()) },
            (End::Call(block), _) => {
                block.call((self.start, self.length)).unwrap_or_else(|thrown| thrown.terminate());
            }
            _ => {}
        }
    }
}

#[derive(Default)]
pub struct Bytes {
    pub(super) own: Vec<u8>,
    /// It takes the place of `own`. Mutable data never has one.
    lent: Option<alloc::boxed::Box<Lent>>,
}

impl Bytes {
    #[inline(always)]
    fn all(&self) -> &[u8] {
        // SAFETY: the program lent that many bytes, until the data dies.
        self.lent.as_ref().map_or(&self.own, |it| unsafe { c_array(it.start.cast(), it.length) })
    }
}

class! {
    /// A subclass may keep the bytes itself, and override `bytes` and `length`.
    pub struct NSData: NSObject {
        ivars: Storage<Bytes> = Storage::default(),
        protocols: [NS_COPYING, NS_MUTABLE_COPYING],
        include: [CONSTRUCTORS, READING],
    }
}

methods! { const CONSTRUCTORS for NSData {
    "init" / "data" => init empty(&self) {}

    "initWithData:" / "dataWithData:" =>
    init with_data(&self, other: Option<&NSData>) -> Result<()> {
        self.start_with(bytes_of(other)?)
    }

    "initWithBytes:length:" =>
    init with_bytes(&self, bytes: *const c_void, count: usize) -> Result<()> {
        // SAFETY: the sender counted them.
        self.start_with(copied(unsafe { counted(bytes, count) }?)?)
    }

    "dataWithBytes:length:" =>
    fn with_bytes(class, bytes: *const c_void, count: usize) -> Result<Option<Owned>> {
        if class == <Self as ClassType>::class() {
            // SAFETY: the sender counted them.
            return data(copied(unsafe { counted(bytes, count) }?)?).map(Some);
        }
        let allocated = class.as_object().alloc()?;
        // SAFETY: the initialiser takes these very arguments.
        unsafe { send!(allocated.as_deref(), "initWithBytes:length:", bytes, count) }
    }

    "initWithBytesNoCopy:length:" / "dataWithBytesNoCopy:length:" =>
    init taking(&self, start: *mut c_void, length: usize) -> Result<()> {
        // SAFETY: the header says that the sender gives up this buffer.
        unsafe { self.adopt(Lent { start, length, end: End::Free }) }
    }

    "initWithBytesNoCopy:length:freeWhenDone:" / "dataWithBytesNoCopy:length:freeWhenDone:" =>
    init borrowing(&self, start: *mut c_void, length: usize, frees: bool) -> Result<()> {
        // SAFETY: the header says that the sender gives up this buffer, or keeps it long enough.
        unsafe {
            self.adopt(Lent { start, length, end: if frees { End::Free } else { End::Leave } })
        }
    }

    "initWithBytesNoCopy:length:deallocator:" =>
    init returning(
        &self,
        start: *mut c_void,
        length: usize,
        block: Option<&Deallocator>,
    ) -> Result<()> {
        let end = block.map_or(End::Leave, |block| End::Call(block.copy()));
        // SAFETY: the header says that the sender keeps this buffer until the block is called.
        unsafe { self.adopt(Lent { start, length, end }) }
    }
} }

methods! { const READING for NSData {
    "length" => pub fn length(&self) -> usize { self.ivars().read(|bytes| bytes.all().len()) }

    "bytes" => pub fn bytes(&self) -> *const c_void {
        self.ivars().read(|bytes| match bytes.all() {
            [] => core::ptr::null(),
            all => all.as_ptr().cast(),
        })
    }

    "getBytes:" => fn get_all(&self, buffer: *mut c_void) -> Result<()> {
        // SAFETY: the sender made room for them all.
        self.with_bytes(|all| unsafe { copy_out(all, buffer.cast()) })
    }

    "getBytes:length:" => fn get_first(&self, buffer: *mut c_void, count: usize) -> Result<()> {
        // SAFETY: the sender made room for `count` bytes.
        self.with_bytes(|all| unsafe { copy_out(&all[..count.min(all.len())], buffer.cast()) })
    }

    "getBytes:range:" => fn get_range(&self, buffer: *mut c_void, range: NSRange) -> Result<()> {
        // SAFETY: the sender made room for the range.
        self.with_part(range, |part| unsafe { copy_out(part, buffer.cast()) })
    }

    "subdataWithRange:" => fn subdata(&self, range: NSRange) -> Result<Owned> {
        data(self.with_part(range, try_copy)?.map_err(too_large)?)
    }

    "rangeOfData:options:range:" =>
    fn find(&self, wanted: &NSData, options: usize, range: NSRange) -> Result<NSRange> {
        let found = wanted.with_bytes(|wanted| {
            let start = self.with_part(range, |part| search(part, wanted, options))?;
            Ok(start.map(|start| range.location + start).map(|start| start..start + wanted.len()))
        });
        Ok(found??.into())
    }

    "enumerateByteRangesUsingBlock:" =>
    fn each_run(&self, block: &Block<(*const c_void, NSRange, Stop)>) -> Result<()> {
        match self.length()? {
            0 => Ok(()),
            length => stops(|stop| block.call((self.bytes()?, (0..length).into(), stop))).map(drop),
        }
    }

    "hash" => fn hash(&self) -> Result<usize> { self.with_bytes(|all| bytes::hash(all) as usize) }
    "isEqual:" => fn is_equal(&self, other: Any) -> Result<bool> { self.equals(other) }
    "isEqualToData:" => fn is_equal_to(&self, other: Any) -> Result<bool> { self.equals(other) }

    "description" => fn description(&self) -> Result<Owned> {
        string_of(self.with_bytes(describe_bytes)?)
    }

    "debugDescription" => fn debug_description(&self) -> Result<Owned> {
        string_of(format!("<{}>", self.with_bytes(hex_words)?))
    }

    "copyWithZone:" => fn copy(&self, _zone: Zone) -> Result<Owned> {
        if exactly::<Self>(self).is_some() { Ok(self.owned()) } else { data(bytes_of(Some(self))?) }
    }

    "mutableCopyWithZone:" => fn mutable_copy(&self, _zone: Zone) -> Result<Strong<NSMutableData>> {
        let copy = NSMutableData::new()?;
        copy.start_with(bytes_of(Some(self))?).map(|()| copy)
    }
} }

category!(NSString (Data): STRING_DATA);

methods! { const STRING_DATA for NSString {
    "dataUsingEncoding:" => fn data(&self, encoding: usize) -> Result<Option<Owned>> {
        encode_for_data(self, encoding, false)?.map(data).transpose()
    }

    "dataUsingEncoding:allowLossyConversion:" =>
    fn lossy(&self, encoding: usize, lossy: bool) -> Result<Option<Owned>> {
        encode_for_data(self, encoding, lossy)?.map(data).transpose()
    }

    "initWithData:encoding:" =>
    init with_data(&self, data: Option<&NSData>, encoding: usize) -> Result<Option<Owned>> {
        decoding(self, &bytes_of(data)?, encoding)
    }
} }

impl NSData {
    /// Whether its ivars are known to hold its bytes.
    #[inline(always)]
    pub(super) fn is_ours(&self) -> bool {
        let class = self.class();
        class == NSMutableData::class() || class == <Self as ClassType>::class()
    }

    /// Lends the bytes. `look` must not change the data.
    #[inline(always)]
    pub fn with_bytes<R>(&self, look: impl FnOnce(&[u8]) -> R) -> Result<R> {
        if self.is_ours() {
            return Ok(self.ivars().read(|bytes| look(bytes.all())));
        }
        // SAFETY: the primitives give a buffer and its size, which last while it is unchanged.
        Ok(look(unsafe { counted(self.bytes()?, self.length()?) }?))
    }

    #[inline(always)]
    fn with_part<R>(&self, range: NSRange, look: impl FnOnce(&[u8]) -> R) -> Result<R> {
        let part = |all: &[u8]| {
            let end = range.location.checked_add(range.length);
            end.and_then(|end| all.get(range.location..end)).map(look).ok_or(all.len())
        };
        self.with_bytes(part)?.map_err(|length| range.beyond(length))
    }

    fn equals(&self, other: Any) -> Result<bool> {
        let Some(other) = other.and_then(Object::downcast::<Self>) else { return Ok(false) };
        self.with_bytes(|own| other.with_bytes(|others| own == others))?
    }

    /// What an initialiser does. A mutable subclass is given the bytes through its primitives.
    pub fn start_with(&self, own: Vec<u8>) -> Result<()> {
        if let Some(subclass) = self.downcast::<NSMutableData>().filter(|_| !self.is_ours()) {
            return subclass.splice(0..self.length()?, &own);
        }
        self.ivars().replace(Bytes { own, lent: None });
        Ok(())
    }

    /// As on a Mac, mutable data takes a copy, and is then done with the buffer.
    ///
    /// # Safety
    /// The buffer has that length, and lasts until it is dropped.
    unsafe fn adopt(&self, lent: Lent) -> Result<()> {
        // SAFETY: `lent` outlasts the borrow.
        let bytes = unsafe { counted(lent.start, lent.length) }?;
        if self.is_kind_of(NSMutableData::class()) {
            return self.start_with(copied(bytes)?);
        }
        drop(self.ivars().replace(Bytes { own: Vec::new(), lent: Some(lent.into()) }));
        Ok(())
    }
}

/// Where the first match starts, or with the options, the last. Nothing matches empty data.
fn search(all: &[u8], wanted: &[u8], options: usize) -> Option<usize> {
    match (options & SEARCH_ANCHORED != 0, options & SEARCH_BACKWARDS != 0) {
        _ if wanted.is_empty() => None,
        (false, false) => memmem::find(all, wanted),
        (false, true) => memmem::rfind(all, wanted),
        (true, false) => all.starts_with(wanted).then_some(0),
        (true, true) => all.strip_suffix(wanted).map(<[u8]>::len),
    }
}

/// The program's buffer, unless it cannot be one.
///
/// # Safety
/// It is null, or has `count` bytes that do not change while the result is used.
#[inline(always)]
pub(super) unsafe fn counted<'a>(start: *const c_void, count: usize) -> Result<&'a [u8]> {
    match count {
        NOT_FOUND.. => Err(too_large(count)),
        1.. if start.is_null() => Err(invalid("the bytes cannot be NULL")),
        // SAFETY: it is not null, or else is empty.
        _ => Ok(unsafe { c_array(start.cast(), count) }),
    }
}

/// With no memory for a copy, its length.
fn try_copy(bytes: &[u8]) -> Result<Vec<u8>, usize> {
    // Asking for room that may be refused costs more than a short copy does.
    if bytes.len() <= 4096 {
        return Ok(bytes.to_vec());
    }
    let mut copy = Vec::new();
    copy.try_reserve_exact(bytes.len()).map_err(|_| bytes.len())?;
    copy.extend_from_slice(bytes);
    Ok(copy)
}

pub(super) fn copied(bytes: &[u8]) -> Result<Vec<u8>> {
    try_copy(bytes).map_err(too_large)
}

pub fn data(own: Vec<u8>) -> Result<Owned> {
    NSData::with_ivars(Storage::new(Bytes { own, lent: None })).map(Strong::into_object)
}

/// A copy of them. Nil has none.
pub fn bytes_of(data: Option<&NSData>) -> Result<Vec<u8>> {
    data.map_or(Ok(Vec::new()), |data| data.with_bytes(try_copy)?.map_err(too_large))
}

fn hex(bytes: &[u8]) -> String {
    let digits = bytes.iter().flat_map(|&byte| [byte >> 4, byte & 15]);
    digits.filter_map(|digit| char::from_digit(digit.into(), 16)).collect()
}

fn hex_words(bytes: &[u8]) -> String {
    bytes.chunks(4).map(hex).collect::<Vec<_>>().join(" ")
}

/// As on a Mac, the middle of a long run is left out.
pub fn describe_bytes(bytes: &[u8]) -> String {
    let shown = match bytes.len() {
        ..=24 => hex(bytes),
        length => format!("{} ... {} ", hex_words(&bytes[..16]), hex_words(&bytes[length - 8..])),
    };
    format!("{{length = {}, bytes = 0x{shown}}}", bytes.len())
}
