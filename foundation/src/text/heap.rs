//! `__NSCFString`. As on a Mac, this one class serves whether or not the string may change.
//!
//! An immutable string is one block: its units, and a zero, follow its ivars. It is wide only if
//! it is not ASCII. A mutable string shares its buffer with each view of it, so that a change made
//! meanwhile goes to a copy.
#![allow(unsafe_code)]

use alloc::sync::Arc;
use core::cell::UnsafeCell;
use core::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use core::sync::atomic::{AtomicPtr, AtomicU32};

use bare_objc_runtime::Zeroable;

use super::concrete::{chars, known_ascii};
use super::mutable::NSMutableString;
use super::string::NSString;
use super::tagged::Short;
use crate::algorithms::bytes;
use crate::algorithms::text::{Buffer, Text};
use crate::define::*;

/// A hash is zero until it is asked for.
#[repr(u32)]
enum Contents {
    Ascii { hash: AtomicU32, length: usize } = 0,
    Wide { hash: AtomicU32, length: usize },
    Mutable(Arc<Buffer>),
}

pub struct State {
    /// Only a mutable string's are written, once it has been made.
    contents: UnsafeCell<Contents>,
    /// A count of the object that holds its UTF-8, once that has been asked for.
    utf8: AtomicPtr<Object>,
}

// SAFETY: zeros are an ASCII string of no length, with a null pointer.
unsafe impl Zeroable for State {}

impl Drop for State {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: it is null, or a count that `utf8_holder` left there.
        drop(unsafe { Owned::from_raw(*self.utf8.get_mut()) });
    }
}

class! {
    pub struct __NSCFString: NSMutableString {
        ivars: State,
        include: [METHODS],
    }
}

methods! { const METHODS for __NSCFString {
    "length" => fn length(&self) -> usize { self.glance(|text| text.len()) }

    "characterAtIndex:" => fn character_at(&self, index: usize) -> Result<u16> {
        let (unit, length) = self.glance(|text| (text.get(index), text.len()));
        unit.ok_or_else(|| bad_index(index, length))
    }

    "replaceCharactersInRange:withString:" =>
    fn replace_range(&self, range: NSRange, string: &NSString) -> Result<()> {
        self.change(Some(range), chars(string)?.text())
    }

    "appendString:" => fn append(&self, string: &NSString) -> Result<()> {
        #[inline(never)]
        fn slowly(this: &__NSCFString, string: &NSString) -> Result<()> {
            this.change(None, chars(string)?.text())
        }
        let is_done = known_ascii(string, &mut Short::default())
            .is_some_and(|it| self.try_append(Text::Ascii(it)));
        if is_done { Ok(()) } else { slowly(self, string) }
    }
} }

impl __NSCFString {
    /// A string of these pieces. At least one is wide and not ASCII, or none is wide.
    #[inline(always)]
    pub fn joining(pieces: &[Text]) -> Result<Owned> {
        let length: usize = pieces.iter().map(|piece| piece.len()).sum();
        let is_wide = pieces.iter().any(|piece| matches!(piece, Text::Wide(_)));
        let (hash, size) = (AtomicU32::new(0), (length + 1) << usize::from(is_wide));
        let contents = match is_wide {
            true => Contents::Wide { hash, length },
            false => Contents::Ascii { hash, length },
        };
        let state = State { contents: contents.into(), utf8: AtomicPtr::default() };
        let made =
            Self::with_ivars_and_extra_bytes(state, size)?.ok_or_else(|| too_large(length))?;
        let mut at = made.tail();
        // SAFETY: nothing else has seen the string, whose tail has room for all the units.
        unsafe {
            for &piece in pieces {
                match piece {
                    Text::Wide(units) => bytes::copy(bytemuck::cast_slice(units), at),
                    Text::Ascii(bytes) if !is_wide => bytes::copy(bytes, at),
                    Text::Ascii(bytes) => (0..).zip(bytes).for_each(|(index, &byte)| {
                        at.cast::<u16>().add(index).write(byte.into());
                    }),
                }
                at = at.add(piece.len() << usize::from(is_wide));
            }
        }
        Ok(made.into_object())
    }

    pub fn mutable(buffer: Buffer) -> Result<Owned> {
        let contents = UnsafeCell::new(Contents::Mutable(Arc::new(buffer)));
        Self::with_ivars(State { contents, utf8: AtomicPtr::default() }).map(Strong::into_object)
    }

    /// The bytes after the ivars.
    #[inline(always)]
    fn tail(&self) -> *mut u8 {
        (core::ptr::from_ref(self.ivars()) as usize + size_of::<State>()) as *mut u8
    }

    /// # Safety
    /// A mutable string is not changed while the result is used.
    #[inline(always)]
    unsafe fn contents(&self) -> &Contents {
        // SAFETY: only a change writes them, and the caller rules that out.
        unsafe { &*self.ivars().contents.get() }
    }

    /// Its text, unless it is mutable.
    #[inline(always)]
    pub fn fixed_text(&self) -> Option<Text<'_>> {
        use core::slice::from_raw_parts;
        // SAFETY: nothing of a mutable string is kept. Another has `length` units in its tail.
        unsafe {
            match *self.contents() {
                Contents::Ascii { length, .. } => {
                    Some(Text::Ascii(from_raw_parts(self.tail(), length)))
                }
                Contents::Wide { length, .. } => {
                    Some(Text::Wide(from_raw_parts(self.tail().cast(), length)))
                }
                Contents::Mutable(_) => None,
            }
        }
    }

    /// A view of its buffer, if it is mutable.
    pub fn shared_buffer(&self) -> Option<Arc<Buffer>> {
        // SAFETY: cloning changes no string.
        match unsafe { self.contents() } {
            Contents::Mutable(buffer) => Some(buffer.clone()),
            _ => None,
        }
    }

    /// Spares a mutable string the cost of a view. Being `Sync`, `look` can reach no object.
    #[inline(always)]
    pub fn glance<R>(&self, look: impl for<'a> FnOnce(Text<'a>) -> R + Sync) -> R {
        // SAFETY: `look` holds no reference to this string, and so cannot change it.
        look(match unsafe { self.contents() } {
            Contents::Mutable(buffer) => buffer.text(),
            _ => self.fixed_text().unwrap_or(Text::EMPTY),
        })
    }

    #[inline(always)]
    pub fn kept_hash(&self) -> Option<u32> {
        Some(self.hash_cell()?.load(Relaxed)).filter(|&hash| hash != 0)
    }

    #[inline(always)]
    fn hash_cell(&self) -> Option<&AtomicU32> {
        // SAFETY: nothing of a mutable string is kept.
        match unsafe { self.contents() } {
            Contents::Ascii { hash, .. } | Contents::Wide { hash, .. } => Some(hash),
            Contents::Mutable(_) => None,
        }
    }

    pub fn text_hash(&self) -> u32 {
        self.kept_hash().unwrap_or_else(|| {
            let hash = self.glance(|text| text.hash());
            self.hash_cell().inspect(|cell| cell.store(hash, Relaxed));
            hash
        })
    }

    /// The object that holds its UTF-8. It is made once, or once after each change.
    pub fn utf8_holder(&self, make: impl FnOnce() -> Result<Owned>) -> Result<Owned> {
        let kept = &self.ivars().utf8;
        // SAFETY: the string has a count of it, which only a change gives up.
        if let Some(holder) = unsafe { keep(kept.load(Acquire)) } {
            return Ok(holder);
        }
        let made = make()?;
        let address = made.as_ptr().cast_mut();
        if kept.compare_exchange(core::ptr::null_mut(), address, AcqRel, Acquire).is_ok() {
            Strong::into_raw(made.clone());
        }
        Ok(made)
    }

    #[inline(always)]
    fn try_append(&self, text: Text) -> bool {
        // SAFETY: this is the change, and other threads are kept away from it. With one count of
        // the buffer there is no view, so `text` lies elsewhere.
        unsafe {
            let Contents::Mutable(buffer) = self.contents() else { return false };
            Arc::strong_count(buffer) == 1
                && self.ivars().utf8.load(Relaxed).is_null()
                && (*Arc::as_ptr(buffer).cast_mut()).try_push(text)
        }
    }

    /// Replaces a range. With none, it appends.
    pub fn change(&self, range: Option<NSRange>, text: Text) -> Result<()> {
        if range.is_none() && self.try_append(text) {
            return Ok(());
        }
        if self.fixed_text().is_some() {
            return Err(invalid("attempt to mutate an immutable object"));
        }
        let length = self.glance(|text| text.len());
        let range = range.map(|range| range.within(length)).transpose()?;
        // SAFETY: a mutable string lends its contents only to functions here that have returned,
        // and other threads are kept away. A view has its own count, so `make_mut` spares it.
        let Contents::Mutable(buffer) = (unsafe { &mut *self.ivars().contents.get() }) else {
            unreachable!("it has no fixed text");
        };
        let buffer = match Arc::strong_count(buffer) {
            // SAFETY: this is the only reference to the buffer, and none is weak.
            1 => unsafe { &mut *Arc::as_ptr(buffer).cast_mut() },
            _ => Arc::make_mut(buffer),
        };
        let growth = text.len().saturating_sub(range.as_ref().map_or(0, Range::len));
        buffer.reserve(growth, text).map_err(|_| too_large(length + growth))?;
        match range {
            Some(range) => buffer.replace(range, text),
            None => buffer.push(text),
        }
        let stale = self.ivars().utf8.load(Relaxed);
        self.ivars().utf8.store(core::ptr::null_mut(), Relaxed);
        // SAFETY: it is null, or the count that the string had.
        drop(unsafe { Owned::from_raw(stale) });
        Ok(())
    }
}
