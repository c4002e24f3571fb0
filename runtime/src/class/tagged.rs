//! Tagged pointers: values with bit 63 set, whose class comes from a table.
//!
//! Bits 60 to 62 are the tag. Tag 7 says that bits 52 to 59 hold an extended one, numbered from 8.

use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::{AcqRel, Acquire};

use super::class_object::Class;
use super::id::Id;
use super::metadata::ClassFlags;
use crate::platform::atomic::load_dependent;

pub const TAG_SHIFT: u32 = 60;
pub const EXTENDED_TAG_SHIFT: u32 = 52;
pub const EXTENDED: usize = 7;
pub const FIRST_EXTENDED_TAG: usize = 8;

/// Each tag's class, or 0. `objc_msgSend` reads it too.
pub static CLASSES: [AtomicUsize; FIRST_EXTENDED_TAG + 256] = [const { AtomicUsize::new(0) }; _];

#[inline(always)]
pub fn class_for_tag(tag: usize) -> Option<Class> {
    // SAFETY: `register` stores only classes.
    unsafe { Class::from_address(load_dependent!(CLASSES.get(tag)?)) }
}

/// Returns whether the tag exists, is not another class's, and may be this realised one's.
/// No class gives the tag up.
pub fn register(tag: usize, class: Option<Class>) -> bool {
    let address = class.map_or(0, Class::address);
    let claim =
        |holder: usize| (holder == 0 || address == 0 || holder == address).then_some(address);
    let mut lineage =
        class.into_iter().flat_map(Class::lineage).filter_map(Class::info_if_realized);
    tag != EXTENDED
        && !lineage.any(|info| info.flags.contains(ClassFlags::SAFE_RUST))
        && CLASSES.get(tag).is_some_and(|slot| slot.fetch_update(AcqRel, Acquire, claim).is_ok())
}

impl Id {
    /// `None` for nil, and for a tag that no class has.
    #[inline(always)]
    pub(crate) fn class(self) -> Option<Class> {
        if let Some(object) = self.as_object() {
            return Some(object.class());
        }
        if self.is_nil() { None } else { self.tagged_class() }
    }

    fn tagged_class(self) -> Option<Class> {
        match self.bits() >> TAG_SHIFT & 7 {
            EXTENDED => {
                class_for_tag(FIRST_EXTENDED_TAG + (self.bits() >> EXTENDED_TAG_SHIFT & 0xff))
            }
            tag => class_for_tag(tag),
        }
    }
}
