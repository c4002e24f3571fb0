//! `@[]` and `@{}`, which clang takes from these two variables.
#![allow(unsafe_code)]

use super::array::NSArray;
use super::dictionary::NSDictionary;
use super::enumerator;
use crate::define::constant::Singleton;
use crate::define::*;

#[unsafe(no_mangle)]
static __NSArray0__: &Singleton = &NO_ARRAY;
#[unsafe(no_mangle)]
static __NSDictionary0__: &Singleton = &NO_DICTIONARY;

class! {
    pub abstract struct __NSArray0: NSArray {
        include: [UNCOUNTED_ARRAY, NO_ELEMENTS],
    }
}

class! {
    pub abstract struct __NSDictionary0: NSDictionary {
        include: [UNCOUNTED_DICTIONARY, NO_PAIRS],
    }
}

uncounted!(const UNCOUNTED_ARRAY for __NSArray0, static NO_ARRAY);
uncounted!(const UNCOUNTED_DICTIONARY for __NSDictionary0, static NO_DICTIONARY);

methods! { const NO_ELEMENTS for __NSArray0 {
    "count" => fn count(&self) -> usize { 0 }

    "objectAtIndex:" => fn at(&self, index: usize) -> Result<Id> { Err(no_element(index, 0)) }
} }

methods! { const NO_PAIRS for __NSDictionary0 {
    "count" => fn count(&self) -> usize { 0 }
    "objectForKey:" => fn object_for_key(&self, _key: Any) -> Id { NIL }

    "keyEnumerator" => fn keys(&self) -> Result<Owned> {
        enumerator::over(self, |_| 0, |_, _| Ok(NIL))
    }
} }
