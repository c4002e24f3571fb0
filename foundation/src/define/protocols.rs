//! The protocols that Foundation's classes adopt.

use bare_objc_runtime::protocol;

protocol! {
    pub static NS_COPYING = "NSCopying" {
        required: [c"copyWithZone:", c"@24@0:8^{_NSZone=}16";],
    }
}

protocol! {
    pub static NS_MUTABLE_COPYING = "NSMutableCopying" {
        required: [c"mutableCopyWithZone:", c"@24@0:8^{_NSZone=}16";],
    }
}

protocol! {
    pub static NS_FAST_ENUMERATION = "NSFastEnumeration" {
        required: [
            c"countByEnumeratingWithState:objects:count:", c"Q40@0:8^{?=Q^@^Q[5Q]}16^@24Q32";
        ],
    }
}
