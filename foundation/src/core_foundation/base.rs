//! What works on any object.

use alloc::format;

use super::*;
use crate::collections::array::NSArray;
use crate::collections::dictionary::NSDictionary;
use crate::collections::equality::{equal, hash};
use crate::collections::set::NSSet;
use crate::text::concrete::string_of;
use crate::text::formatting::describe;
use crate::text::string::NSString;
use crate::values::data::NSData;
use crate::values::null::NSNull;
use crate::values::number::{__NSCFBoolean, NSNumber};

functions! { unsafe extern "C" {
    pub fn CFEqual(left: &Object, right: &Object) -> Result<bool> {
        equal(left, right)
    }

    fn CFHash(object: &Object) -> Result<usize> {
        hash(object)
    }

    fn CFCopyDescription(object: Any) -> Result<Id> {
        created(string_of(describe(object)?))
    }

    fn CFShow(object: Any) -> Result<()> {
        describe(object).map(|text| HOST.write_error(&format!("{text}\n")))
    }

    fn CFAutorelease(object: Id) -> Id {
        // SAFETY: the caller gives up a count.
        unsafe { Owned::from_raw(object) }.map_or(NIL, ffi::autorelease)
    }
} }

/// A subclass comes before its superclass.
macro_rules! types {
    ($($function:ident $class:ident $number:literal,)*) => {
        functions! { unsafe extern "C" {
            $(fn $function() -> usize { $number })*

            fn CFGetTypeID(object: &Object) -> usize {
                $(if object.is_kind_of($class::class()) { return $number; })*
                1
            }
        } }
    };
}

types! {
    CFStringGetTypeID NSString 7,
    CFNullGetTypeID NSNull 16,
    CFSetGetTypeID NSSet 17,
    CFDictionaryGetTypeID NSDictionary 18,
    CFArrayGetTypeID NSArray 19,
    CFDataGetTypeID NSData 20,
    CFBooleanGetTypeID __NSCFBoolean 21,
    CFNumberGetTypeID NSNumber 22,
}
