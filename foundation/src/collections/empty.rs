//! `@[]` and `@{}`, which clang takes from these two variables.

use super::array::NSArray;
use super::dictionary::NSDictionary;
use super::enumerator;
use crate::support::*;
use crate::values::uncounted::{Singleton, uncounted};

#[unsafe(no_mangle)]
static __NSArray0__: &Singleton = &Singleton::of::<__NSArray0>();
#[unsafe(no_mangle)]
static __NSDictionary0__: &Singleton = &Singleton::of::<__NSDictionary0>();

class! {
    pub unsafe struct __NSArray0: NSArray {
        include: [UNCOUNTED_ARRAY, NO_ELEMENTS],
    }
}

class! {
    pub unsafe struct __NSDictionary0: NSDictionary {
        include: [UNCOUNTED_DICTIONARY, NO_PAIRS],
    }
}

uncounted!(const UNCOUNTED_ARRAY for __NSArray0);
uncounted!(const UNCOUNTED_DICTIONARY for __NSDictionary0);

methods! { const NO_ELEMENTS for __NSArray0 {
    "count" => fn count(&self) -> usize { 0 }

    "objectAtIndex:" => fn at(&self, index: usize) -> Result<Id> {
        Err(site(self, "objectAtIndex:").bad_index(index, 0))
    }
} }

methods! { const NO_PAIRS for __NSDictionary0 {
    "count" => fn count(&self) -> usize { 0 }
    "objectForKey:" => fn object_for_key(&self, _key: Any) -> Id { NIL }

    "keyEnumerator" => fn keys(&self) -> Result<Owned> {
        enumerator::over(self, |_| 0, |_, _| Ok(NIL))
    }
} }
