//! `NSUUID`.
#![allow(unsafe_code)]

use core::cell::Cell;

use bare_objc_kernel::entropy;
use uuid::fmt::Hyphenated;
use uuid::{Builder, Uuid};

use crate::define::*;
use crate::text::concrete::{chars_or_empty, string_of};
use crate::text::string::NSString;

class! {
    pub struct NSUUID: NSObject {
        ivars: Cell<Uuid> = Cell::new(Uuid::nil()),
        protocols: [NS_COPYING],
        include: [METHODS],
    }
}

methods! { const METHODS for NSUUID {
    "init" / "UUID" => init random(&self) -> Result<()> {
        let mut bytes = [0; 16];
        entropy::fill(&mut bytes);
        self.ivars().set(Builder::from_random_bytes(bytes).into_uuid());
        Ok(())
    }

    "initWithUUIDString:" =>
    init with_string(&self, text: Option<&NSString>) -> Result<Option<Owned>> {
        let text = chars_or_empty(text)?.to_utf8();
        let parsed = Uuid::try_parse(&text).ok().filter(|_| text.len() == Hyphenated::LENGTH);
        Ok(parsed.map(|uuid| self.ivars().set(uuid)).map(|()| self.owned()))
    }

    "initWithUUIDBytes:" => init with_bytes(&self, bytes: *const c_char) -> Result<()> {
        // SAFETY: the header declares 16 bytes.
        let bytes = unsafe { bytes.cast::<[u8; 16]>().as_ref() };
        self.ivars().set(bytes.map_or(Uuid::nil(), |bytes| Uuid::from_bytes(*bytes)));
        Ok(())
    }

    "getUUIDBytes:" => fn get_bytes(&self, buffer: *mut c_char) {
        // SAFETY: the header declares room for 16 bytes.
        unsafe { copy_out(self.ivars().get().as_bytes(), buffer.cast()) }
    }

    "UUIDString" => fn string(&self) -> Result<Owned> { self.text() }
    "description" => fn description(&self) -> Result<Owned> { self.text() }

    "compare:" => fn compare(&self, other: &NSUUID) -> Result<isize> {
        Ok(self.ivars().cmp(other.ivars()) as isize)
    }

    "copyWithZone:" => fn copy(&self, _zone: Zone) -> Owned { self.owned() }

    "hash" => fn hash(&self) -> usize {
        let (high, low) = self.ivars().get().as_u64_pair();
        (high ^ low) as usize
    }

    "isEqual:" => fn is_equal(&self, other: Any) -> bool {
        other
            .and_then(Object::downcast::<NSUUID>)
            .is_some_and(|other| self.ivars() == other.ivars())
    }
} }

impl NSUUID {
    fn text(&self) -> Result<Owned> {
        string_of(self.ivars().get().hyphenated().encode_upper(&mut Uuid::encode_buffer()))
    }
}
