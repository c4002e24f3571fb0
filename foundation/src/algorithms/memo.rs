//! Remembers what was worked out from a piece of text. It takes no lock, and has a fixed size.

use alloc::boxed::Box;
use alloc::sync::Arc;
use core::ops::Deref;

use once_cell::race::OnceBox;

use super::bytes;

const CAPACITY: usize = 2048;
const PROBES: usize = 8;
const LONGEST_TEXT: usize = 256;

/// A value that is cheap to pass on.
pub enum Shared<T: 'static> {
    Kept(&'static T),
    Counted(Arc<T>),
}

impl<T> Clone for Shared<T> {
    #[inline(always)]
    fn clone(&self) -> Self {
        match self {
            Self::Kept(value) => Self::Kept(value),
            Self::Counted(value) => Self::Counted(value.clone()),
        }
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        match self {
            Self::Kept(value) => value,
            Self::Counted(value) => value,
        }
    }
}

/// For a `static`: an entry is never replaced or freed. Text that finds no room is not remembered.
pub struct Memo<T>([OnceBox<(Box<[u8]>, T)>; CAPACITY]);

impl<T> Memo<T> {
    pub const fn new() -> Self {
        Self([const { OnceBox::new() }; _])
    }

    /// What `work_out` makes of the text, or made of it before.
    #[inline]
    pub fn get(&'static self, text: &[u8], work_out: impl Fn() -> Option<T>) -> Option<Shared<T>> {
        let kept = self.kept(text, &work_out).map(Shared::Kept);
        kept.or_else(|| work_out().map(|value| Shared::Counted(Arc::new(value))))
    }

    /// As [`get`](Self::get), but with no room, nothing is worked out.
    #[inline]
    pub fn kept(
        &'static self,
        text: &[u8],
        work_out: impl Fn() -> Option<T>,
    ) -> Option<&'static T> {
        self.kept_by_hash(text, bytes::hash(text), work_out)
    }

    /// As [`kept`](Self::kept), for text whose hash is at hand.
    #[inline]
    pub fn kept_by_hash(
        &'static self,
        text: &[u8],
        hash: u32,
        work_out: impl Fn() -> Option<T>,
    ) -> Option<&'static T> {
        let home = hash as usize % CAPACITY;
        for probe in home..home + PROBES {
            let place = &self.0[probe % CAPACITY];
            let (known, value) = place.get().or_else(|| remember(place, text, &work_out))?;
            if bytes::equal(known, text) {
                return Some(value);
            }
        }
        None
    }
}

/// Another thread may fill the place first, and with other text.
#[cold]
fn remember<'a, T>(
    place: &'a OnceBox<(Box<[u8]>, T)>,
    text: &[u8],
    work_out: &dyn Fn() -> Option<T>,
) -> Option<&'a (Box<[u8]>, T)> {
    let value = (text.len() <= LONGEST_TEXT).then(work_out)??;
    Some(place.get_or_init(|| Box::new((text.into(), value))))
}
