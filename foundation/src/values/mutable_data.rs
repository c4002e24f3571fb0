//! `NSMutableData`. Every change is a replacement of one range.
#![allow(unsafe_code)]

use super::data::{NSData, bytes_of, copied, counted};
use crate::algorithms::bytes::try_append;
use crate::define::*;

class! {
    /// A subclass that keeps the bytes itself also overrides `mutableBytes` and `setLength:`.
    pub struct NSMutableData: NSData {
        include: [CONSTRUCTORS, CHANGING],
    }
}

methods! { const CONSTRUCTORS for NSMutableData {
    "initWithCapacity:" / "dataWithCapacity:" => init with_capacity(&self, capacity: usize) {
        // It is only a hint, though programs do write to `mutableBytes` on the strength of it.
        NSData::ivars(self).write(|bytes| make_room(&mut bytes.own, capacity));
    }

    "initWithLength:" / "dataWithLength:" => init with_length(&self, length: usize) -> Result<()> {
        self.set_length(length)
    }
} }

methods! { const CHANGING for NSMutableData {
    "mutableBytes" => pub fn mutable_bytes(&self) -> *mut c_void {
        NSData::ivars(self).read(|bytes| match bytes.own.capacity() {
            0 => core::ptr::null_mut(),
            _ => bytes.own.as_ptr().cast_mut().cast(),
        })
    }

    "setLength:" => pub fn set_length(&self, length: usize) -> Result<()> {
        let resize = |own: &mut Vec<u8>| make_room(own, length).then(|| own.resize(length, 0));
        NSData::ivars(self).write(|bytes| resize(&mut bytes.own)).ok_or_else(|| too_large(length))
    }

    "increaseLengthBy:" => fn lengthen(&self, more: usize) -> Result<()> {
        self.set_length(self.length()?.saturating_add(more))
    }

    "appendBytes:length:" =>
    fn append_bytes(&self, bytes: *const c_void, count: usize) -> Result<()> {
        // SAFETY: the sender counted them.
        unsafe { self.append(bytes, count) }
    }

    "appendData:" => fn append_data(&self, other: Option<&NSData>) -> Result<()> {
        let Some(other) = other else { return Ok(()) };
        let (start, count) = other.with_bytes(|all| (all.as_ptr(), all.len()))?;
        // SAFETY: they are the other's bytes, which the sender keeps alive.
        unsafe { self.append(start.cast(), count) }
    }

    "setData:" => fn set_data(&self, other: Option<&NSData>) -> Result<()> {
        self.start_with(bytes_of(other)?)
    }

    "replaceBytesInRange:withBytes:length:" =>
    fn replace(&self, range: NSRange, bytes: *const c_void, count: usize) -> Result<()> {
        // SAFETY: the sender counted them.
        unsafe { self.replace(range, bytes, count) }
    }

    "replaceBytesInRange:withBytes:" =>
    fn overwrite(&self, range: NSRange, bytes: *const c_void) -> Result<()> {
        // SAFETY: the header says that there are as many as the range has.
        unsafe { self.replace(range, bytes, range.length) }
    }

    "resetBytesInRange:" => fn reset(&self, range: NSRange) -> Result<()> {
        // SAFETY: null stands for zeros.
        unsafe { self.replace(range, core::ptr::null(), range.length) }
    }
} }

impl NSMutableData {
    /// # Safety
    /// There are `count` bytes at `start`. They may be the receiver's own.
    #[inline(always)]
    unsafe fn append(&self, start: *const c_void, count: usize) -> Result<()> {
        // SAFETY: while the vector has room, its bytes stay where they are, and as they are.
        let more = unsafe { counted(start, count) }?;
        if self.is_ours() && NSData::ivars(self).write(|all| try_append(&mut all.own, more)) {
            return Ok(());
        }
        // SAFETY: the bytes have not been touched.
        unsafe { self.replace(NSRange { location: self.length()?, length: 0 }, start, count) }
    }

    /// The range may run past the end, if it does not start there.
    ///
    /// # Safety
    /// `start` is null, for zeros, or has `count` bytes. They may be the receiver's own.
    #[inline(never)]
    unsafe fn replace(&self, range: NSRange, start: *const c_void, count: usize) -> Result<()> {
        let own = self.with_bytes(<[u8]>::as_ptr_range)?;
        let length = own.end as usize - own.start as usize;
        let end = range.location.checked_add(range.length).filter(|_| range.location <= length);
        let range = range.location..end.ok_or_else(|| range.beyond(length))?.min(length);
        if start.is_null() {
            return self.open_gap(range, count, |gap| gap.fill(0));
        }
        // SAFETY: if they are the receiver's own, they are copied before anything changes.
        let new = unsafe { counted(start, count) }?;
        if own.contains(&start.cast()) {
            self.splice(range, &copied(new)?)
        } else {
            self.splice(range, new)
        }
    }

    pub(super) fn splice(&self, range: Range<usize>, new: &[u8]) -> Result<()> {
        self.open_gap(range, new.len(), |gap| gap.copy_from_slice(new))
    }

    /// Puts `count` bytes in the place of a range, through the primitives.
    fn open_gap(
        &self,
        range: Range<usize>,
        count: usize,
        fill: impl FnOnce(&mut [u8]),
    ) -> Result<()> {
        let old_length = self.length()?;
        let new_length = (old_length - range.len()).saturating_add(count);
        if new_length > old_length {
            self.set_length(new_length)?;
        }
        if let extent @ 1.. = old_length.max(new_length) {
            let start = require(core::ptr::NonNull::new(self.mutable_bytes()?), "mutableBytes")?;
            // SAFETY: the data is now that long, and nothing else runs while it is borrowed.
            let all = unsafe { core::slice::from_raw_parts_mut(start.as_ptr().cast(), extent) };
            if count != range.len() {
                all.copy_within(range.end..old_length, range.start + count);
            }
            fill(&mut all[range.start..][..count]);
        }
        if new_length < old_length { self.set_length(new_length) } else { Ok(()) }
    }
}

/// Doubles the capacity if it can, and else takes less, so as to fill the heap.
fn make_room(bytes: &mut Vec<u8>, length: usize) -> bool {
    let more = length.saturating_sub(bytes.len());
    // An eighth to spare keeps small appends cheap when the heap is over half full.
    let fallbacks = [more.saturating_add(length / 8), more];
    bytes.try_reserve(more).is_ok()
        || fallbacks.iter().any(|&it| bytes.try_reserve_exact(it).is_ok())
}
